import hashlib
import lzma
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from sudachipy import Dictionary

from colloc_fast import read_corpus
from colloc_fast.corpus.parse.builtin._parser import Parser
from colloc_fast.corpus.parse.builtin._writer import write_conllu
from colloc_fast.corpus.parse.builtin.parser import WEIGHTS, JapaneseParser
from colloc_fast.corpus.parse.builtin.training.__main__ import train
from colloc_fast.corpus.parse.builtin.training.treebanks import Annotation, conllu_trees, wac_trees
from colloc_fast.corpus.parse.run import parse_text
from colloc_fast.corpus.parse.sentences import with_plain_punctuation
from tests.corpus.parse import twin

EXAMPLE = Path(__file__).parents[3] / "examples" / "papers.conllu"
PARSER = JapaneseParser()
SUDACHI = Dictionary().create()
TRAINED = np.fromfile(WEIGHTS, np.int8)
# These reach the trees that trained weights avoid, and tie often.
RANDOM = np.random.default_rng(0).integers(-2, 3, len(TRAINED), np.int8)
PIECES = (
    "雨 の 鳥が 魚を 海では 見た 白い について 調べている こと 、 。 ， 「 」 ( ) 12 ab ㍿ 😀 … ｱ"
)


def rows(text, terms=None):
    [[sentence]] = (JapaneseParser(terms) if terms else PARSER).parse([text])
    return [line.split("\t") for line in sentence.decode().splitlines()[1:-1]]


@settings(max_examples=60, deadline=None)
@given(
    st.lists(st.sampled_from([*PIECES.split(), " ", "空の" * 12]), min_size=1, max_size=20),
    st.booleans(),
)
def test_the_kernel_agrees_with_its_twin(pieces, is_trained):
    text, weights = " ".join("".join(pieces).split()) or "雨", TRAINED if is_trained else RANDOM
    sentences = PARSER.tokenize(["前の文。", text])
    Parser(weights).parse(sentences)
    morphemes = SUDACHI.tokenize(with_plain_punctuation(text))
    assert write_conllu(sentences)[1].decode() == twin.parse(weights, text, morphemes)


def test_a_sentence_gets_all_its_columns():
    found = rows("白い猫が魚についてわかった。")
    assert [" ".join(row[1:4] + row[6:8]) for row in found] == [
        *("白い 白い ADJ 2 acl", "猫 猫 NOUN 8 nsubj", "が が ADP 2 case", "魚 魚 NOUN 8 obl"),
        *("に に ADP 4 case", "つい つく VERB 5 fixed", "て て SCONJ 5 fixed"),
        *("わかっ わかる VERB 0 root", "た た AUX 8 aux", "。 。 PUNCT 8 punct"),
    ]
    assert "".join(row[9].partition("BILabel=")[2][0] for row in found) == "BBIBIIIBII"
    assert found[7][9].endswith("|BunsetuPositionType=ROOT|Norm=分かる|Reading=ワカッ")


def test_symbols_and_figures_get_no_false_reading():
    readings = {row[1]: row[9].partition("Reading=")[2] for row in rows("10個と三十個☆")}
    assert readings == {"10": "", "個": "コ", "と": "ト", "三十": "サンジュウ", "☆": ""}


@pytest.mark.parametrize(
    "text",
    [
        "😀😀",
        "雨だ。\n\n。\n\n👨‍👩‍👧 ♪",
        "雨の" * 20_000,
        "あ" + "ﷺ" * 3000,
        "これは㍿の A B|C _ #1 漢字(かんじ)でスゴーーーイ…",
    ],
    ids=["emoji", "marks", "past Sudachi's limit", "expanding", "rewritten"],
)
def test_no_text_is_lost(tmp_path, text):
    (tmp_path / "a.txt").write_text(text, "utf-8")
    summary = parse_text(tmp_path / "a.txt", parsed := tmp_path / "a.conllu", model="builtin")
    found = [line.split("\t") for line in parsed.read_text("utf-8").split("\n") if "\t" in line]
    assert "".join("".join(row[1] for row in found).split()) == "".join(text.split())
    assert all(len(row) == 10 and all(row) for row in found)
    assert sum(row[6] == "0" for row in found) == summary.sentences
    assert read_corpus(parsed, strict=True).reading.skipped == 0


def test_answers_follow_the_text_where_tokens_are_cut_otherwise():
    annotation = Annotation()
    annotation.add(
        [
            *(("科学", "NOUN", 2, "compound", True), ("者", "NOUN", 4, "nsubj", False)),
            *(("が", "ADP", 2, "case", False), ("来た", "VERB", 0, "root", True)),
        ]
    )
    opens, upos, role, _, target = annotation.answers([3, 1, 1, 1]).T  # 科学者 が 来 た
    assert (list(opens), list(upos), list(role)) == ([1, 0, 1, 0], [0, 13, -1, 4], [0, 3, -1, 0])
    assert list(target) == [1, 3, 3, -1]


def test_only_wac_s_early_articles_are_learnt_from(tmp_path):
    record = "# S-ID:wiki{:08}\n* 1D\n雨 _ _ 名詞 6\nだ _ _ 判定詞 4\n* -1D\n{} _ _ 名詞 6\nEOS\n"
    records = record.format(79_999, "朝") + record.format(80_000, "夜")
    (tmp_path / "wac.xz").write_bytes(lzma.compress(records.encode()))
    [(text, words)] = wac_trees(tmp_path / "wac.xz")
    assert (text, [word[2] for word in words]) == ("雨だ朝", [3, 1, 0])


def test_training_learns_its_trees_and_repeats_itself(tmp_path):
    (path := tmp_path / "a.xz").write_bytes(lzma.compress(EXAMPLE.read_bytes(), preset=0))
    trees = list(conllu_trees(path))[:100]
    corpora = dict.fromkeys(("journal", "aozora", "gsd", "wac"), trees)
    first, second = (hashlib.sha256(weights := train(corpora)).digest() for _ in range(2))
    assert first == second
    Parser(weights).parse(sentences := PARSER.tokenize(text for text, _ in trees))
    lines = b"".join(write_conllu(sentences)).decode().split("\n")
    found = [line.split("\t") for line in lines if "\t" in line]
    taught = [word for _, words in trees for word in words]
    is_right = [(int(a[6]), a[7]) == b[2:4] for a, b in zip(found, taught, strict=True)]
    assert np.mean(is_right) > 0.97

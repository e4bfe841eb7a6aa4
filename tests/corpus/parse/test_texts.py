import textwrap
import unicodedata
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from colloc_fast.common.errors import InputError
from colloc_fast.corpus.parse import texts
from colloc_fast.corpus.parse.sentences import MAX_SENTENCE, passages, with_plain_punctuation
from colloc_fast.documents.paragraphs import unwrapped
from tests.documents.files import blocks

PAPERS = sorted((Path(__file__).parents[3] / "examples" / "papers").glob("*.txt"))


def split(text, language="ja"):
    return [piece for part in unwrapped(text).split("\n") for piece in passages(part, language)]


@pytest.mark.parametrize(
    "marked",
    [
        "雨が降る。|風も吹く！|本当か？|そうだ",
        "詳細は2.1節で述べる．|2．3節では，値を0．5とする．|結果は3.14．|次に進む．",
        "これを示す.|次に, 表1を見る.|3章で述べる.",
        "1．はじめに",
        "図2. 全体の構成",
        "Aho et al. の手法やU．S．の例，example.comを見る．|尺度はBLEU．|次に進む．",
        "彼は「もう遅い。帰ろう。」と言った。|「そうだね。」|「また明日。」|二人は別れた。",
        "「『行く。』と書いた。本当だ。」と聞く。|手法（後述する。）全体を示す。",
        "1) 閉じない「括弧がある。|それでも区切る。",
        "なぜか？という問いがある。|Yahoo!検索を使う。|なぜか？|ところで雨だ。",
        "いいね！|でも高い！|やっぱり？|はい！|なぜ？がある、なぜ？の問い、本当？って思う。",
        "それは．．．分からない。|本当！？|うそだ。",
    ],
)
def test_japanese_sentences(marked):
    assert split(marked.replace("|", "")) == marked.split("|")


def test_a_long_quotation_is_taken_sentence_by_sentence():
    assert len(split("「" + "雨が降っている。" * 100 + "」と言った。")) == 100


@pytest.mark.parametrize(
    "lines",
    [
        ["1 はじめに", "雨が降る日には、傘を持って出かける人が多い。", "おわりに", "晴れた。"],
        [
            "係り受けとは",
            "文節の間の関係であり、木の形で表すことができる。",
            "背景、目的",
            "略す。",
        ],
        ["今日はいい天気ですね", "えーと、そうですね私も", "明日は雨らしいですよ", "困りますね"],
        [
            "次の点を調べた。",
            "・語の長さと文の長さの関係",
            "・句読点の打ち方と語順の関係",
            "以上。",
        ],
        ["# 街路樹の配置と気温についての調査", "気温を測った。", "- 晴れた日の", "- 雨の日"],
    ],
)
def test_headings_items_and_unpunctuated_lines_stand_alone(lines):
    longer = "どの行も、折り返されてはいないことが見て取れるほどに長い文である。"
    if any("。" in line for line in lines):
        lines = [*lines, longer]
    assert split("\n".join(lines)) == lines


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("本研究では新しい手法を提\n案する。", "本研究では新しい手法を提案する。"),
        (
            "本研究では\nまず，\n手法を\n詳しく順に説明する．",
            "本研究ではまず，手法を詳しく順に説明する．",
        ),
        ("値は第2.\n1節のTr\nansfo\nrmerだ。", "値は第2.1節のTransformerだ。"),
        ("私の住む町はNew\nYorkの北だ。", "私の住む町はNew Yorkの北だ。"),
    ],
)
def test_wrapped_lines_are_joined(text, expected):
    assert split(text) == [expected]


@pytest.mark.parametrize("width", [20, 27, 35, 40, 60])
@pytest.mark.parametrize("marks", ["、。", "，．"])
@pytest.mark.parametrize("gap", ["\n", "\n\n"])
def test_the_example_reads_alike_at_any_width(width, marks, gap):
    for paper in PAPERS:
        text = paper.read_text("utf-8")
        expected = text.replace("。", "。\n").split()
        style = str.maketrans("、。", marks)
        wrapped = gap.join(textwrap.fill(part, width) for part in text.translate(style).split())
        found = split(wrapped)
        if len(expected[0]) >= width - 2 and gap == "\n":  # the title looks like a full line
            expected[:2] = [expected[0] + expected[1]]
        assert found == [sentence.translate(style) for sentence in expected]


def test_english_is_unwrapped_and_left_for_the_parser_to_split():
    body = "Tidal flats are well-known homes of clams, whose numbers fall. We count them. " * 5
    text = f"Clams\n{textwrap.fill(body, 38)}\n\nMethods\n- Dig\n- Count"
    assert split(text, "en") == ["Clams", body.strip(), "Methods", "- Dig", "- Count"]


def test_a_long_text_is_not_cut_in_mid_sentence():
    sentences = [f"これは{number}番目の文である。" for number in range(20_000)]
    assert split("".join(sentences)) == sentences
    assert split(textwrap.fill("".join(sentences[:3000]), 31)) == sentences[:3000]
    pieces = split("Cats chase mice. " * 2000, "en")
    assert len(pieces) > 1 and all(piece.endswith("mice.") for piece in pieces)


def test_an_endless_sentence_is_cut_at_commas_or_else_anywhere():
    assert {piece[-1] for piece in split("雨が降って、" * 1000)} == {"、"}
    assert [len(piece) for piece in split("あ" * 2001)] == [MAX_SENTENCE, MAX_SENTENCE, 1]


@given(st.text("あをA1。．.，,？「」（）・#- \u3000\n", max_size=80), st.sampled_from(["ja", "en"]))
def test_no_character_is_lost_or_moved(text, language):
    pieces = split(text, language)
    assert "".join("".join(pieces).split()) == "".join(text.split())
    assert all(len(with_plain_punctuation(piece)) == len(piece) > 0 for piece in pieces)


def test_the_parser_sees_plain_punctuation_but_numbers_are_left():
    assert with_plain_punctuation("2．1節では，1，000語, 計3，「よい．」は0.5．") == (
        "2．1節では、1，000語、 計3、「よい。」は0.5。"
    )


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("cp932"),
        lambda text: text.encode("euc-jp"),
        lambda text: text.replace("\n", "\r\n").encode("utf-16"),
        lambda text: text.replace("\n", "\r").encode(),
        lambda text: text.replace("\n", "\u2028").encode(),
        lambda text: text.replace("\n", " \t\n").encode(),
        lambda text: text.replace("\n\n", "\n\ufeff\u3000").strip().encode("utf-8-sig"),
        lambda text: unicodedata.normalize("NFD", text).encode(),
    ],
)
def test_a_file_reads_alike_however_it_was_saved(tmp_path, save):
    text = PAPERS[0].read_text("utf-8")
    wrapped = "\n\n".join(textwrap.fill(part, 30) for part in text.split())
    (tmp_path / "saved").write_bytes(save(wrapped))
    assert [s for block in blocks(tmp_path / "saved") for s in passages(block, "ja")] == split(text)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("# text = 雨\n1\t雨\t雨\tNOUN\t_\t_\t0\troot\t_\t_\n", "parsed already"),
        ("* 0 -1D 0/0 0.0\n雨\t名詞\nEOS\n", "parsed already"),
        ("# S-ID:1\n* -1D <文頭>\n", "parsed already"),
    ],
)
def test_what_is_not_raw_text_is_refused(tmp_path, content, message):
    (tmp_path / "input").write_text(content, "utf-8")
    with pytest.raises(InputError, match=message):
        blocks(tmp_path / "input")


@pytest.mark.parametrize(
    ("text", "is_foreign"),
    [
        ("Hello.", True),
        ("비가 온다.", True),
        ("今天下雨，所以我们没有出去。" * 10, True),
        ("自然言語処理", False),
        ("An English abstract comes first. " * 10 + "そのあとに、本文がつづく。", False),
    ],
)
def test_telling_japanese(text, is_foreign):
    script = texts.Script()
    script.add(text)
    assert script.is_foreign() == is_foreign

"""Real corpora, against the figures of an independent implementation."""

import re
import unicodedata
from collections import Counter

import pytest

from colloc_fast.common.errors import InputError
from colloc_fast.corpus import read_corpus
from colloc_fast.files.inputs import open_text
from tests.corpus.samples import sentences, trees


def sizes(corpus):
    return corpus.sentence_count, corpus.node_count, corpus.edge_count


def test_the_journal_corpus(shared):
    corpus = read_corpus(shared / "data/large/ja-journal.conllu.xz")
    assert sizes(corpus) == (110_842, 2_115_548, 2_004_690)
    assert len(corpus.document_names) == 468
    expected = (shared / "expected/ja-journal.first500.trees").read_text("utf-8")
    assert trees(corpus.slice(0, 500)) == expected.splitlines()


def test_the_treebanks(shared):
    corpus = read_corpus(shared / "data/formats/wac.knp.xz")
    assert (sizes(corpus), corpus.reading.skipped) == ((15_881, 127_100, 111_204), 17)
    assert sizes(read_corpus(shared / "data/formats/en_ewt.conllu")) == (4033, 44_070, 40_037)


@pytest.mark.parametrize("label", ["form", "lemma", "pos"])
def test_ginza_gives_the_same_trees_in_both_formats(label, shared):
    conllu, cabocha = (
        Counter(map(tuple, sentences(read_corpus(path, label=label))))
        for path in sorted((shared / "data/formats").glob("ginza-*"), reverse=True)
    )
    assert ((conllu & cabocha).total(), conllu.total()) == (826, 827)


@pytest.mark.parametrize("name", ["en_ewt.conllu", "de_gsd-ud-dev.conllu", "ja_gsd-ud-dev.conllu"])
def test_rebuilt_text_is_the_treebanks_own(name, shared):
    path = shared / "data/formats" / name
    corpus = read_corpus(path)
    written = re.findall(r"# sent_id = (.*)\n(?:#.*\n)*?# text = (.*)", path.read_text("utf-8"))
    expected = {id: line.split() for id, line in written}
    for id, line in zip(corpus.strings("sentence_id"), corpus.strings("text"), strict=True):
        assert line.split() == expected[id]


def holds(encoding, text):
    return text.encode(encoding, "replace").decode(encoding) == text


def test_every_sample_however_it_is_saved(shared, read):
    for path in sorted((shared / "data/formats").iterdir()):
        if "f0-tree" in path.name:
            with pytest.raises(InputError, match="-f1"):
                read_corpus(path)
            continue
        assert read_corpus(path).reading.skipped <= {"wac": 17, "gin": 1}.get(path.name[:3], 0)
        with open_text(path) as file:
            end = "\n\n" if path.suffix == ".conllu" else "\nEOS\n"
            records = [record + end for record in file.read(150_000).split(end)[:-1]]
        text = "".join(records)
        clean = trees(read(text))
        for data in (
            "\ufeff" + text.replace("\n", "\r\n"),
            text.encode("utf-16"),
            unicodedata.normalize("NFD", text),
        ):
            assert trees(read(data)) == clean, path.name
        assert trees(read(text.rstrip("\n") * 2)) == clean * 2, path.name
        for encoding in ("cp1252",) if path.name[:3] in ("de_", "en_") else ("euc_jp", "cp932"):
            held = "".join(record for record in records if holds(encoding, record))
            if held:
                assert trees(read(held.encode(encoding))) == trees(read(held)), path.name


CASES = {
    "bunsetsu-against-tree.conllu": "(ついて話す(に(橋)))",
    "byte-order-mark.conllu": "(falls(snow))" * 2,
    "euc-jp.cabocha": "(見る(を(表)))",
    "function-offset.cabocha": "(登山(は(趣味)))",
    "head-missing.conllu": "(um)(hum(bees))",
    "joiner-in-word.conllu": "(name(log_file))(file_name(log))(file(log))",
    "marker-tokens.cabocha": r"(見る(と(#))(と(\*))(を(EOS)))",
    "multiword-range.conllu": "(sitzen(wir)(ufer(an)(dem)))",
    "no-basic-phrase.knp": "(見る(を(海)))(見る(を(山道)))",
    "one-pair-only.conllu": "(honk(geese))" * 3,
    "text-in-features.knp": "(見る(を(>)))",
    "two-roots.conllu": "(fell(rain))(rose(rivers))",
    "underscore-form.conllu": "(type(_)(twice))(hoot(owls))",
    "whitespace-tokens.conllu": r"(ice\ tea(red(　)(\ )))(break(cups(\t)))(ring(bells))",
}


@pytest.mark.parametrize("name", CASES)
def test_cases_from_bug_reports(name, shared):
    assert "".join(trees(read_corpus(shared / "cases" / name, strict=True))) == CASES[name]

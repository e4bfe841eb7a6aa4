import gzip
from pathlib import Path
from random import Random

import numpy as np
import pytest

from colloc_fast.common.errors import CollocError, InputError
from colloc_fast.corpus import Coded, Strings, index, read_corpus, write_index
from colloc_fast.corpus.columns import TEXT_COLUMNS
from tests.corpus import samples
from tests.corpus.samples import contents, documents, row, sentences, trees, write_as_is

TEXT = "# newdoc id = d\n# sent_id = 1\n" + row(1, "Cafés", 2, lemma="café") + row(2, "open", 0)
# Release 0.1.0 wrote these files.
VERSION_1 = Path(__file__).parent / "version-1"


@pytest.fixture
def corpus(read):
    corpus = read(TEXT, label="lemma", keep_text=True)
    write_index(corpus, "saved")
    return corpus


def test_an_index_gives_its_corpus_back(corpus, save):
    mapped = read_corpus("saved")
    assert contents(mapped) == contents(corpus)
    assert not mapped.heads.flags.writeable
    assert mapped.reading.formats == ("index",)
    packed = save(gzip.compress(Path("saved").read_bytes()), "packed")
    assert contents(read_corpus(packed, keep_text=True)) == contents(corpus)


@pytest.mark.parametrize("label", ["form", "lemma", "pos"])
def test_one_index_serves_every_label(corpus, label):
    assert trees(read_corpus("saved", label=label)) == trees(read_corpus("input", label=label))


def test_other_inputs_follow_the_label_of_an_index(corpus, save):
    joined = read_corpus([save(Path("input").read_bytes(), "other"), "saved"])
    assert (trees(joined), documents(joined)) == (["(open(café))"] * 2, ["d", "d (saved)"])
    assert read_corpus(["saved", "input"], dedupe=True).reading.duplicates == 1


def test_version_1_opens_whole(tmp_path):
    words = read_corpus(VERSION_1 / "words.colloc", keep_text=True)
    assert (words.unit, words.label_kind, documents(words)) == ("words", "lemma", ["a", "b"])
    assert sentences(words) == [
        [("café", 1, 1), ("open", -1, 1)],
        [("the", 1, 0), ("café", 2, 1), ("open", -1, 1)],
    ]
    assert [words.columns[name].tolist() for name in TEXT_COLUMNS] == [
        ["Cafés opened.", "The café opens"],
        ["a1", "b1"],
        [0, 7, 0, 4, 10],
        [6, 13, 3, 9, 15],
    ]
    assert trees(words.where("document=b")) == ["(open(café(the)))"]
    assert words.sentences_with("lemma", [words.vocabulary.find("the")]).tolist() == [1]
    bunsetsu = read_corpus(VERSION_1 / "bunsetsu.colloc")
    assert (trees(bunsetsu), bunsetsu.strings("text")[0]) == (["(示した(に(表)))"], "表に示した")
    bare = read_corpus(VERSION_1 / "no-text.colloc")
    assert (trees(bare), bare.has("text")) == (["(a(b)(c))"], False)
    write_index(words, tmp_path / "again")
    assert contents(read_corpus(tmp_path / "again")) == contents(words)


def test_what_version_1_lacks_says_to_index_again():
    path = VERSION_1 / "words.colloc"
    for needs_more in (
        lambda: read_corpus(path, label="form"),
        lambda: read_corpus(path).coded("rel"),
        lambda: read_corpus(path).where("author=x"),
        lambda: read_corpus(path).relabelled(open=["NOUN"]),
        lambda: read_corpus(VERSION_1 / "no-text.colloc", keep_text=True),
    ):
        with pytest.raises(CollocError, match=r"index.* again"):
            needs_more()


def test_a_newer_index_is_refused(corpus, read):
    data = Path("saved").read_bytes()
    with pytest.raises(InputError, match="version 3, newer"):
        read(data[:8] + b"\3" + data[9:])


@pytest.mark.parametrize("path", ["saved", VERSION_1 / "words.colloc"])
def test_no_damage_changes_the_corpus_unnoticed(corpus, read, path):
    data, sound = Path(path).read_bytes(), contents(read_corpus(path))
    for at in [*range(12, len(data), 13), *range(64, len(data), 64)]:
        try:
            damaged = contents(read(data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]))
        except InputError as error:
            assert "index is damaged" in str(error)
        else:
            assert damaged == sound  # the byte was no part of a column
    for size in range(8, len(data), 61):
        with pytest.raises(InputError, match="index is damaged"):
            read(data[:size])


def strings(data, offsets):
    return Strings(np.array(data, np.uint8), np.array(offsets))


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *(("lemma", value) for value in ([0, 2], [-1, 0], [0])),
        *(("head", value) for value in ([1, 0], [2, -1], [-2, -1], [-1])),
        *(("sentence_start", value) for value in ([], [0, 3], [1, 2], [0, 0, 2])),
        ("document", [1]),
        ("is_content", [2, 1]),
        ("lemma", strings([97, 255], [0, 1, 2])),
        ("lemma", strings([195, 169], [0, 1, 2])),
        ("lemma", strings([97, 97], [0, 3, 2])),
        *(("span_end", value) for value in ([6, 99], [4, 11], [6, 0], [6])),
        *(("stop_token", value) for value in ([1, 3], [1, 1])),
        ("head_token", [0, 2]),
    ],
)
@pytest.mark.parametrize("sample", [False, True])
def test_right_checksums_do_not_excuse_wrong_arrays(name, value, sample, corpus):
    old = corpus.columns[name]
    if isinstance(value, Strings):
        new = Coded(old.ids, value)
    elif isinstance(old, Coded):
        new = Coded(np.array(value, np.int32), old.values)
    else:
        new = np.array(value, old.dtype)
    write_as_is(corpus, {name: new}, "saved")
    with pytest.raises(InputError, match="index is damaged"):
        loaded = read_corpus("saved")
        contents(loaded.select([0]) if sample else loaded)


def test_postings_agree_with_a_scan(read, monkeypatch):
    monkeypatch.setattr(index, "POSTINGS_AT_ONCE", 100)
    random = Random(7)
    text = "".join(samples.as_conllu(*samples.random_bunsetsu(random)) for _ in range(100))
    plain = read(text, keep_text=True)
    write_index(plain, "saved", lambda corpus: {"sizes": np.diff(corpus.sentence_start)})
    stored, half = read_corpus("saved"), np.arange(plain.sentence_count) % 2 == 0
    assert (
        stored.columns.extra("sizes")[1:3].tolist() == np.diff(plain.sentence_start)[1:3].tolist()
    )
    assert stored.select(half).columns.extra("sizes") is stored.columns.extra("other") is None
    for corpus in (plain, stored, stored.select(half), stored.select([9, 2, 2])):
        for name, offsets in [("lemma", "sentence_start"), ("token_form", "token_start")]:
            ids, values = corpus.coded(name)
            by_sentence = np.split(ids, corpus.numbers(offsets)[1:-1])
            assert corpus.frequencies(name).tolist() == [
                ids.tolist().count(id) for id in range(len(values))
            ]
            for count in [0, *[1] * 20, 2, 5, 30]:
                wanted = random.sample(range(len(values)), count)
                expected = [at for at, own in enumerate(by_sentence) if {*own} & {*wanted}]
                assert corpus.sentences_with(name, wanted).tolist() == expected


def test_saving_a_large_corpus_leaves_it_as_it_was(tmp_path):
    source = tmp_path / "large.trees"
    source.write_text("(a(b)(c))\n" * 100_000)
    corpus = read_corpus(source)
    write_index(corpus, tmp_path / "large.colloc")
    for kept in (corpus, read_corpus(tmp_path / "large.colloc")):
        assert kept.labels.tolist() == [0, 1, 2] * 100_000

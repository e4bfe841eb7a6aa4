import gzip
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from random import Random
from threading import Barrier, BrokenBarrierError

import numpy as np
import pytest

from colloc_fast import Dictionary, count, find, sketch
from colloc_fast.common.errors import CollocError, InputError
from colloc_fast.corpus import Coded, Strings, read_corpus, write_index
from colloc_fast.corpus.columns import TEXT_COLUMNS
from colloc_fast.corpus.index import arrays, builder
from tests.cli.running import EXAMPLE
from tests.corpus import samples
from tests.corpus.samples import contents, documents, row, sentences, trees, write_as_is

TEXT = "# newdoc id = d\n# sent_id = 1\n" + row(1, "Cafés", 2, lemma="café") + row(2, "open", 0)
# Release 0.1.0 wrote these files.
VERSION_1 = Path(__file__).parent / "version-1"
# Release 0.2.0 wrote this one, of TEXT.
VERSION_2 = Path(__file__).parent / "version-2" / "words.colloc"


@pytest.fixture
def corpus(read):
    corpus = read(TEXT, label="lemma", keep_text=True)
    write_index(corpus, "saved")
    return corpus


def test_an_index_gives_its_corpus_back(corpus, save):
    stored = read_corpus("saved")
    assert contents(stored) == contents(corpus)
    assert stored.reading.formats == ("index",)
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


def test_version_2_opens_whole(corpus):
    columns, expected = contents(read_corpus(VERSION_2))[2], contents(corpus)[2]
    assert columns == expected | {"metadata": columns["metadata"]}  # which names a folder
    assert count(read_corpus(VERSION_2), "café open")[0].uses == 1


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
    with pytest.raises(InputError, match="version 4, newer"):
        read(data[:8] + b"\4" + data[9:])


@pytest.mark.parametrize("path", ["saved", VERSION_1 / "words.colloc", VERSION_2])
def test_no_damage_changes_the_corpus_unnoticed(corpus, read, path):
    data, sound = Path(path).read_bytes(), contents(read_corpus(path))
    for at in range(12, len(data), len(data) // 150):
        try:
            damaged = contents(read(data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :]))
        except InputError as error:
            assert "index is damaged" in str(error)
        else:
            assert damaged == sound  # the byte was no part of a column
    for size in range(8, len(data), len(data) // 30):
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
    monkeypatch.setattr(builder, "POSTING_BYTES_AT_ONCE", 100)
    random = Random(7)
    text = "".join(samples.as_conllu(*samples.random_bunsetsu(random)) for _ in range(300))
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
            for size in [0, *[1] * 20, 2, 5, 30]:
                wanted = random.sample(range(len(values)), size)
                expected = [at for at, own in enumerate(by_sentence) if {*own} & {*wanted}]
                assert corpus.sentences_with(name, wanted).tolist() == expected


def random_corpus(read, random, size=60):
    sentences = (samples.as_conllu(*samples.random_bunsetsu(random)) for _ in range(size))
    return read("".join(f"# newdoc id = {n // 9}\n{text}" for n, text in enumerate(sentences)))


@pytest.mark.parametrize("seed", range(5))
def test_any_sentences_read_back_as_they_were(read, monkeypatch, seed):
    random = Random(seed)
    plain = random_corpus(read, random)
    write_index(plain, "whole", lambda _: {})
    monkeypatch.setattr(builder, "NODES_AT_ONCE", random.randrange(1, 50))
    monkeypatch.setattr("colloc_fast.corpus.index.stored.RECORDS_AT_ONCE", random.randrange(1, 50))
    write_index(plain, "saved", lambda _: {})
    assert Path("saved").read_bytes() == Path("whole").read_bytes()
    assert contents(read_corpus("saved")) == contents(plain)
    for size in (0, 1, 5, 100):
        chosen = random.choices(range(plain.sentence_count), k=size)
        assert contents(read_corpus("saved").select(chosen)) == contents(plain.select(chosen))


@pytest.mark.parametrize("seed", range(5))
def test_ranges_of_an_array_are_its_slices(tmp_path, seed):
    random = np.random.default_rng(seed)
    array = random.integers(0, 2**31, random.integers(200_000), np.int32)
    with open(tmp_path / "arrays", "wb") as stream:
        writer = arrays.ArrayWriter(stream)
        writer.write("a", "<i4", np.split(array, np.sort(random.integers(0, len(array), 9))))
        writer.finish({})
    file = arrays.OpenFile(open(tmp_path / "arrays", "rb"), "arrays")  # noqa: SIM115
    reader = arrays.ArrayReader(file, file.contents()["arrays"])
    for longest in (1, 40, 3000, 100_000):
        firsts = random.integers(0, len(array), 50)
        for starts in (firsts, np.sort(firsts)):
            stops = np.minimum(starts + random.integers(0, longest + 1, 50), len(array))
            slices = [array[start:stop] for start, stop in zip(starts, stops, strict=True)]
            assert np.array_equal(reader.ranges("a", starts, stops), np.concatenate(slices))


def answers(corpus):
    return (
        list(find(corpus, "必要がある")),
        list(count(corpus, "(行う(を(?)))")),
        list(sketch(corpus, "示す")),
        repr(list(Dictionary(corpus).lookup("示す"))),
    )


def test_no_flipped_bit_changes_a_look_up(save):
    write_index(read_corpus(EXAMPLE), "saved")
    data, random = Path("saved").read_bytes(), Random(1)
    sound, refused = answers(read_corpus("saved")), 0
    for number in range(120):
        damaged = bytearray(data)
        damaged[random.randrange(12, len(data))] ^= 1 << random.randrange(8)
        try:
            assert answers(read_corpus(save(bytes(damaged), f"{number}.colloc"))) == sound
        except InputError as error:
            assert "index is damaged" in str(error)
            refused += 1
    assert refused > 30


@pytest.mark.parametrize("other", [b"", bytes(1 << 20), None], ids=["nothing", "zeros", "an index"])
def test_a_file_copied_over_an_open_index_is_an_error(read, other):
    for seed, name in enumerate(["saved", "other"]):
        write_index(random_corpus(read, Random(seed)), name, lambda _: {})
    opened = read_corpus("saved")
    with open("saved", "wb") as file:
        file.write(Path("other").read_bytes() if other is None else other)
    with pytest.raises(InputError, match="overwritten while in use"):
        contents(opened)


def test_forged_arrays_give_an_error_or_sound_trees(read, monkeypatch):
    random, write = Random(3), arrays.ArrayWriter.write
    plain = random_corpus(read, random, 8)
    write_index(plain, "saved", lambda _: {})

    def forging(writer, name, dtype, pieces):
        array = np.concatenate([np.empty(0, dtype), *pieces]).astype(dtype)
        if name == target and len(array):
            array[random.randrange(len(array))] = random.choice([0, 1, 100, np.iinfo(dtype).max])
        write(writer, name, dtype, [array[: -1 if name == target and number % 4 == 0 else None]])

    monkeypatch.setattr(arrays.ArrayWriter, "write", forging)
    for number, target in enumerate([*read_corpus("saved").columns.arrays.entries] * 2):
        write_index(plain, f"{number}-{target}", lambda _: {})
        for sample in ([3, 0], None):
            with suppress(InputError):
                forged = read_corpus(f"{number}-{target}")
                forged.sentences_with("lemma", [0, 1, 2])
                forged = forged.select(sample) if sample else forged
                assert contents(forged.with_columns(dict(forged.columns))) == contents(forged)


def test_threads_get_one_and_the_same_column(corpus, monkeypatch):
    opened, both = read_corpus("saved"), Barrier(2)
    make = opened.columns._make

    def meeting(name):
        with suppress(BrokenBarrierError):
            both.wait(0.05)
        return make(name)

    monkeypatch.setattr(opened.columns, "_make", meeting)
    with ThreadPoolExecutor(2) as pool:
        first, second = pool.map(opened.strings, ["text"] * 2)
    assert first is second

"""Finding, sorting and renumbering strings, against the same in plain Python."""

import unicodedata
from random import Random

import numpy as np
import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from colloc_fast import InputError
from colloc_fast.corpus._ranges import find_in_ranges, in_byte_order, ranges_holding
from colloc_fast.corpus.index import arrays
from colloc_fast.corpus.index import strings as stored
from colloc_fast.corpus.strings import DECODED_AT_ONCE, Strings
from colloc_fast.indexing.sentence_ids import renumbered
from colloc_fast.search.words import plain

TRICKY = st.text("aAＡ\0 +가é́ßẞΣσςİｶﾞがか゛’'­😀㋿", max_size=6)


@given(st.lists(st.text()), st.sampled_from([0, DECODED_AT_ONCE - 1]))
def test_strings_are_decoded_as_they_were_encoded(texts, padding):
    strings = Strings.of(texts := ["語"] * padding + texts)
    assert list(strings) == strings.tolist() == texts


@given(st.lists(st.text("a\0語", max_size=12)))
def test_strings_sort_as_python_s_do(texts):
    order = in_byte_order(*Strings.of(texts).buffers).tolist()
    assert order == sorted(range(len(texts)), key=texts.__getitem__)


@given(st.lists(st.text("ab語", max_size=4)), st.text("ab語", max_size=2))
def test_strings_that_start_with_a_part_end_with_it_or_hold_it(texts, part):
    tests = {(0, 1): str.startswith, (1, 0): str.endswith, (1, 1): str.__contains__}
    for ends, test in tests.items():
        found = ranges_holding(*Strings.of(texts).buffers, part.encode(), *ends).tolist()
        assert found == [at for at, text in enumerate(texts) if test(text, part)]


@given(st.lists(st.lists(st.integers(0, 2)), min_size=1), st.lists(st.integers(0, 99)))
def test_values_are_found_in_their_ranges(lists, seeds):
    items, offsets = np.array(sum(lists, []), np.int32), np.cumsum([0, *map(len, lists)])  # noqa: RUF017
    chosen, wanted = np.array(seeds, np.int32) % len(lists), np.array(seeds, np.int64) % 3
    assert find_in_ranges(items, offsets, chosen, wanted).T.tolist() == [
        [number, at]
        for number, (own, value) in enumerate(zip(chosen, wanted, strict=True))
        for at in range(offsets[own], offsets[own + 1])
        if items[at] == value
    ]


def test_no_character_s_outline_is_changed_by_plain():
    characters = (chr(code) for code in range(0x20000) if not 0xD800 <= code < 0xE000)
    changed = {c: plain(c) for c in characters if unicodedata.name(c, "") and plain(c) != c}
    before, after = (Strings.of(own).outlines() for own in (changed, changed.values()))
    assert len(changed) > 5000
    assert before.tolist() == after.tolist()


@given(st.lists(TRICKY), st.lists(TRICKY))
@example(["학교+가 앞+에", "ΟΔΟΣ"], [])
def test_all_that_is_spelt_alike_is_found(texts, others):
    strings, words = Strings.of(texts), [*map(plain, texts), *texts, *others]
    assert strings.find_all(words) == [texts.index(w) if w in texts else -1 for w in words]
    for word, found in zip(words, strings.alike(words), strict=True):
        assert {*found} >= {(at, text) for at, text in enumerate(texts) if plain(text) == word}


def test_an_index_reads_only_the_strings_that_are_asked_for(tmp_path, monkeypatch):
    random, path = Random(0), tmp_path / "strings"
    texts = sorted({"".join(random.choices("aAbé語", k=9)) for _ in range(3000)})
    with path.open("wb") as stream:
        writer = arrays.ArrayWriter(stream)
        stored.write_strings(writer, "words", Strings.of([*texts, "😀"]), True)
        writer.finish({})
    monkeypatch.setattr(stored, "STRINGS_PER_CALL", 0)
    monkeypatch.setattr(stored, "STRINGS_PER_READ", 0)
    sound, ids, refused = path.read_bytes(), random.sample(range(len(texts)), 9), 0
    for flipped in [None, *random.sample(range(12, len(sound) - 300), 60)]:
        data = bytearray(sound)
        data[flipped or 0] ^= bool(flipped)
        (own := tmp_path / str(flipped)).write_bytes(data)
        file = arrays.OpenFile(own.open("rb"), "strings")
        strings = stored.StoredStrings(arrays.ArrayReader(file, file.contents()["arrays"]), "words")
        try:
            assert [strings[strings.find(texts[at])] for at in ids] == [texts[at] for at in ids]
            assert strings.find("lacking") == -1
            assert strings._whole is None
        except InputError:
            refused += 1
        if not flipped:
            assert strings.find("😀") == len(texts)
    assert 10 < refused < 60


@pytest.mark.parametrize(
    ("id", "number", "new"), [("9-12", 10, "10-12"), ("a-b-c", -1, "a-b-c"), ("12", 3, "3")]
)
def test_a_sentence_s_id_takes_its_document_s_number(id, number, new):
    assert renumbered(Strings.of(["1-1", id]), np.array([1, number])).tolist() == ["1-1", new]

"""The compiled loops against the obvious ways to do the same."""

import re

from hypothesis import given
from hypothesis import strategies as st

from taxonomy.extraction._literals import Literals
from taxonomy.extraction._sentences import may_hold_cells, sentence_spans
from taxonomy.extraction._words import WordClasses, places_of
from taxonomy.extraction.english.sentences import _BOUNDARY, _CELL_END
from taxonomy.extraction.english.tagging import _TOKEN, _find_tokens

LETTERS = "abA é語🙂"
PIECES = [*"aZ7é語🙂_.,,-'\"&+(s);:?!|\n    ", "such", "as", "for", "example", "known", "St", "000"]
PIECES += ["well", "overlapping", "underlapping", ". The "]
TEXTS = st.lists(st.sampled_from(PIECES), max_size=40).map("".join)


@given(st.sets(st.text(LETTERS, min_size=3, max_size=12), max_size=40), st.data())
def test_literals(strings, data):
    text = "".join(data.draw(st.lists(st.sampled_from([*sorted(strings), *LETTERS]))))
    found = [at for at in range(len(text)) for string in strings if text.startswith(string, at)]
    literals = Literals(dict.fromkeys(strings, lambda _, at: at != 3))
    assert sorted(literals.starts(text)) == [at for at in found if at != 3]


@given(TEXTS)
def test_tokens(text):
    assert _find_tokens(text) == _TOKEN.findall(text)


def slow_spans(text, places, reach):
    end = 0
    for place in places:
        if not end <= place < len(text):
            continue
        start = max(end, place - reach)
        start = text.rfind("\n", start, place) + 1 or start
        if boundary := re.compile(".*" + _BOUNDARY.pattern).match(text, start, place + 1):
            start = boundary.end()
        end = min((text + "\n").index("\n", place), place + reach)
        if closing := _BOUNDARY.search(text, place, end):
            end = closing.end()
        for cell in _CELL_END.finditer(text, start, end):
            if cell.start() >= place:
                end = cell.start()
                break
            start = cell.end()
        yield start, place, end


@given(TEXTS, st.lists(st.integers(0, 80)).map(sorted), st.integers(1, 60))
def test_sentences(text, places, reach):
    spans = sentence_spans(text, places, reach, _BOUNDARY, _CELL_END)
    assert spans == list(slow_spans(text, places, reach))
    assert may_hold_cells(text) == bool(re.search("[;|]|,(?! )", text))


def test_places():
    assert places_of(frozenset(("is", "a")), ["it", "is", "a", "bird", "is"]) == [1, 2, 4]


def test_word_classes_outlast_a_full_table():
    words = list(map(str, range(400_000)))
    classes = WordClasses(lambda word: word[-1])
    assert classes(words) == classes(words) == "0123456789" * 40_000

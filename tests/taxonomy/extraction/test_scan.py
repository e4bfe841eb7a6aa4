"""The compiled loops against the obvious ways to do the same."""

from hypothesis import given
from hypothesis import strategies as st

from taxonomy.extraction._scan import Literals, WordClasses, find_tokens
from taxonomy.extraction.english.tagging import _OPENERS, _TOKEN

LETTERS = "abA é語🙂"
PIECES = [*"aZ7é語🙂_.,,-'\"&+(s    ", "such", "as", "for", "example", "known", "St", "000"]


@given(st.sets(st.text(LETTERS, min_size=3, max_size=4), max_size=40), st.data())
def test_literals(strings, data):
    text = "".join(data.draw(st.lists(st.sampled_from([*sorted(strings), *LETTERS]))))
    expected = [at for at in range(len(text)) for string in strings if text.startswith(string, at)]
    assert sorted(Literals(strings).starts(text)) == expected


@given(st.lists(st.sampled_from(PIECES), max_size=40).map("".join))
def test_tokens(text):
    assert find_tokens(text, _TOKEN, _OPENERS) == _TOKEN.findall(text)


def test_word_classes_outlast_a_full_table():
    words = list(map(str, range(400_000)))
    classes = WordClasses(lambda word: word[-1])
    assert classes(words) == classes(words) == "0123456789" * 40_000

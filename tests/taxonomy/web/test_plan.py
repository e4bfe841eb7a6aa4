import pytest

from colloc_fast.common.errors import CollocError
from taxonomy import Store, extract
from taxonomy.extraction.language import plurals
from taxonomy.web.plan import Side, plan, seed_words
from tests.taxonomy.web.texts import CRANES, PLACES


@pytest.fixture
def store(tmp_path):
    animals = [f"The {place} has animals such as birds." for place in PLACES]
    with Store(tmp_path / "taxonomy.db", create=True) as store:
        store.add(extract(str(number), text) for number, text in enumerate(CRANES + animals))
        yield store


@pytest.mark.parametrize(
    "pair",
    [
        *("crane cranes", "country countries", "mouse mice", "Goose Geese", "bass basses"),
        *("key keys", "leaf leaves", "CPU CPUs", "C++ C++", "blorch blorches", "cranes cranes"),
        *("index indexes indices", "formula formulae formulas", "instrument instruments"),
    ],
)
def test_plurals(pair):
    noun, *expected = pair.split()
    assert plurals(noun) == expected


@pytest.mark.parametrize("word", ["bird of prey", "birds of prey"])
def test_each_pattern_is_asked_in_both_numbers(word):
    sides = {query.phrase: query.side for query in plan([word], None, 1)}
    for form in ("bird of prey", "birds of prey"):
        for phrase in ("such as {}", "as {}", "including {}", "especially {}", "{} and other"):
            assert sides[phrase.format(form)] is Side.HYPERNYMS
        for phrase in ("{} such as", "such {} as", "{} including", "{} especially", "and other {}"):
            assert sides[phrase.format(form)] is Side.HYPONYMS


def test_follow_ups_come_after_the_word_and_look_the_other_way(store):
    queries = plan(["bird"], store, 1)
    assert [query.phrase for query in queries[:2]] == ["such as birds", "birds such as"]
    assert {(query.term, query.side, query.purpose) for query in queries} == {
        ("bird", Side.HYPERNYMS, "word"),
        ("bird", Side.HYPONYMS, "word"),
        ("animal", Side.HYPONYMS, "cosine"),
        *((bird, Side.HYPERNYMS, "score") for bird in ("crane", "heron", "stork")),
    }
    assert len({query.phrase for query in queries}) == len(queries)


def test_depth_adds_a_level_at_a_time(store):
    def phrases(depth):
        return {query.phrase for query in plan(["animal"], store, depth)}

    assert "such as birds" in phrases(1) - phrases(0)
    assert {"birds such as", "such as herons"} <= phrases(2) - phrases(1)
    assert "herons such as" in phrases(3) - phrases(2)
    assert phrases(10**9) == phrases(4)


@pytest.mark.parametrize("word", ["", '"*"', "x" * 101, "bad\udcffbyte"])
def test_a_word_that_no_query_can_hold(word):
    with pytest.raises(CollocError, match="cannot search for"):
        seed_words(["crane", word])

import pytest

from taxonomy.extraction.language import (
    broader,
    halves,
    head,
    is_under,
    query_keys,
    singular,
    term_key,
)


def test_singular():
    plurals = "mice leaves species countries CPUs physics zorblings Churches sea-mice virus"
    expected = "mouse leaf species country CPU physics zorbling Church sea-mouse virus"
    assert " ".join(map(singular, plurals.split())) == expected


def test_keys():
    assert term_key("U.S.") == term_key("us")
    assert term_key("Me\u0301xico") == term_key("México") == "mexico"
    assert "bird of prey" in query_keys("  the Birds of  Prey")
    assert query_keys("The Who") == ["who", "the who"]


def test_a_word_of_its_own_is_no_other_words_plural():
    words = ["cola", "chili", "mechanics", "optics", "statistics"]
    assert list(map(singular, words)) == words
    assert list(map(singular, ["critics", "retroviruses"])) == ["critic", "retrovirus"]


def test_classical_plurals_join_their_singulars():
    plurals = "mitochondria hyphae stomata sporangia villi alveoli taxa zoonoses cyanobacteria"
    expected = "mitochondrion hypha stoma sporangium villus alveolus taxon zoonosis cyanobacterium"
    assert " ".join(map(singular, plurals.split())) == expected
    singulars = [*expected.split(), "reggae", "ravioli", "hypoxia", "begonia", "sonata", "lazuli"]
    assert list(map(singular, singulars)) == singulars


@pytest.mark.parametrize(
    ("term", "classes"),
    [
        ("bird", []),
        ("small sea bird", ["sea bird", "bird"]),
        ("bird of prey", ["bird"]),
        ("West African state", ["african state", "state"]),
        ("Third World nation", ["nation"]),
        ("Golden Globe Award", ["award"]),
        ("Marks & Spencer shop", ["shop"]),
        ("table tennis player", ["player"]),
    ],
)
def test_a_name_or_compound_is_not_cut_into_a_class(term, classes):
    assert broader(term) == classes
    assert head(term_key(term)) == (classes or [term])[-1]


def test_is_under_agrees():
    assert is_under("small sea bird", "sea bird")
    assert is_under("Third World nation", "nation")
    assert not is_under("Third World nation", "world nation")


def test_halves():
    assert halves("saint vincent and the grenadines") == ("saint vincent", "grenadines")
    assert halves("andorra") is None

"""The default method's scores and senses, and how words are looked up."""

import pytest

from taxonomy import Store, Taxonomy, UnknownWordError, extract
from taxonomy.scoring import default
from taxonomy.scoring.default import CONSTANTS
from taxonomy.store.searches import Searches
from tests.taxonomy.helpers import say


def scores(store, word, min_score=0):
    return {r.hypernym: r.score for r in Taxonomy(store, min_score=min_score).hypernyms(word)}


def test_confidence_grows_with_documents(store):
    for documents in range(1, 5):
        say(store, "we saw birds such as owls.")
        weight = documents * (CONSTANTS["lead"] if documents > 1 else 1)
        assert scores(store, "owl") == {"bird": pytest.approx(weight / (weight + 2))}


def test_a_pattern_weighs_by_its_reliability(store):
    say(store, "we saw birds such as owls.")
    say(store, "we saw birds, including wrens.")
    store.add([extract("article", "A kite is a bird.")])
    found = Taxonomy(store).hyponyms("bird")
    assert [relation.hyponym for relation in found] == ["kite", "owl", "wren"]
    assert found[0].score == 0.5


def test_the_threshold_rises_with_the_corpus(store, monkeypatch):
    say(store, "we saw birds such as owls.")
    say(store, "we saw birds such as wrens.", 9)
    assert Taxonomy(store).min_score == 0.25
    assert scores(store, "owl", None)
    monkeypatch.setattr(default, "SMALL_CORPUS", 1)
    for large, threshold in ((100, 0.38), (10, 0.5), (5, 0.5)):
        monkeypatch.setattr(default, "LARGE_CORPUS", large)
        assert Taxonomy(store).min_score == threshold
        assert not scores(store, "owl", None)


def test_pages_from_a_search_need_the_full_threshold(store):
    Searches(store.writer).finish_page(
        "http://a/", "read", extract("http://a/", "We saw birds such as owls.")
    )
    assert Taxonomy(store).min_score == 0.5


def test_membership_and_the_score_of_a_pair(store):
    say(store, "we saw sea birds such as gulls.", 3)
    taxonomy = Taxonomy(store, min_score=0.9)
    assert [word in taxonomy for word in ("Gulls", "bird", "gul", "")] == [True, True, False, False]
    assert taxonomy.score("gulls", "Birds") > taxonomy.score("gull", "sea bird") == 0.6
    assert taxonomy.score("gull", "fish") == taxonomy.score("gul", "bird") == 0


def test_a_name_is_not_cut_into_classes(store):
    say(store, "we saw Third World nations such as Mali.", 2)
    assert set(scores(store, "Mali")) == {"nation", "Third World nation"}


def test_one_document_counts_for_less_than_several(store):
    store.add([extract("book", " ".join(f"Day {n} had birds such as owls." for n in range(4)))])
    say(store, "we saw birds such as wrens.", 4)
    wren, owl = Taxonomy(store).hyponyms("bird")
    assert (wren.hyponym, wren.documents, owl.documents) == ("wren", 4, 1)
    weight = 4**0.7 * CONSTANTS["lead"]
    assert owl.score == pytest.approx(weight / (weight + 2))


@pytest.mark.parametrize("method", ["default", "paper"])
@pytest.mark.parametrize("copy", ["We saw birds such as owls.", "we saw birds, such as owls[4]"])
def test_a_copy_adds_no_weight(store, method, copy):
    store.add([extract("m", "We saw birds such as owls. We fed birds such as owls.")])
    say(store, "we heard birds such as owls.")
    before = Taxonomy(store, method).hypernyms("owl")
    assert store.add(extract(name, f"Other words. \n\n{copy}") for name in "az") == 0
    assert Taxonomy(store, method).hypernyms("owl") == before
    assert before[0].documents == 2
    assert len(Taxonomy(store).why("owl", "bird")) == 3


def test_a_rare_sense_survives_and_a_stray_does_not(store):
    say(store, "we saw birds such as cranes, herons and storks.", 60)
    say(store, "we saw animals such as cranes, herons and foxes.", 10)
    say(store, "we hired machines such as cranes, diggers and tractors.", 3)
    say(store, "we hired machines such as diggers and tractors.", 5)
    say(store, "we saw shapes such as cranes.")
    say(store, "we spelt words such as cranes.", 5)
    taxonomy = Taxonomy(store, min_score=0.5)
    bird, machine = taxonomy.senses("crane")
    assert (bird.name, [r.hypernym for r in bird.relations]) == ("bird", ["bird", "animal"])
    [relation] = machine.relations
    assert relation.plain_score < taxonomy.min_score <= relation.score
    assert relation in taxonomy.hypernyms("crane")
    assert relation in taxonomy.hyponyms("machine")
    assert "shape" not in scores(store, "crane", 0.5)


def test_each_sense_has_its_own_spelling(store):
    say(store, "we saw countries such as Turkey.", 6)
    say(store, "we saw birds such as turkeys.", 4)
    taxonomy = Taxonomy(store)
    assert [r[:2] for r in taxonomy.hypernyms("turkey")] == [
        ("Turkey", "country"),
        ("turkey", "bird"),
    ]


def test_hyponyms_include_those_of_compounds(store):
    say(store, "we saw Western European countries such as France.", 2)
    say(store, "we saw Asian countries such as Japan.")
    say(store, "we saw countries such as Japan.")
    taxonomy = Taxonomy(store)
    assert [r.hyponym for r in taxonomy.hyponyms("country")] == ["France", "Japan"]
    assert [r.hyponym for r in taxonomy.hyponyms("european COUNTRIES")] == ["France"]
    assert set(scores(store, "france")) == {
        "country",
        "European country",
        "Western European country",
    }


def test_the_corpus_tells_which_names_hold_and(store):
    say(store, "we saw lands such as Cuba, Trinidad and Tobago, and Peru.", 3)
    say(store, "we saw lands such as Peru, Trinidad and Tobago.", 3)
    say(store, "we saw lands such as Cuba and Peru, Chile and Mali.", 2)
    say(store, "we saw lands such as Cuba, Mali and Peru.", 6)
    found = {relation.hyponym for relation in Taxonomy(store).hyponyms("land")}
    assert found >= {"Cuba", "Peru", "Trinidad and Tobago"}
    assert not found & {"Trinidad", "Tobago", "Cuba and Peru"}


@pytest.mark.parametrize("word", ["mouse", "MICE", " Mice ", "the mouse"])
def test_any_case_and_the_plural(store, word):
    say(store, "we saw rodents such as mice.", 2)
    assert [r[:2] for r in Taxonomy(store).hypernyms(word)] == [("mouse", "rodent")]


def test_a_name_that_looks_plural_is_found(store):
    say(store, "we run systems such as Windows.", 3)
    say(store, "we sell fittings such as windows.", 2)
    assert list(scores(store, "windows")) == ["system"]
    assert list(scores(store, "window")) == ["fitting"]


def test_an_unknown_word_gets_near_matches(store):
    say(store, "we saw birds such as herons.")
    with pytest.raises(UnknownWordError, match="near matches: heron"):
        Taxonomy(store).senses("herron")
    with pytest.raises(UnknownWordError, match="taxonomy harvest"):
        Taxonomy(store).hyponyms("")
    assert Taxonomy(store).hypernyms("bird") == []


@pytest.mark.parametrize(
    ("method", "min_score"), [("default", None), ("default", 0.5), ("paper", None)]
)
def test_all_queries_agree(demo_db, method, min_score):
    with Store(demo_db) as store:
        taxonomy = Taxonomy(store, method, min_score)
        everything = Taxonomy(store, method, 0)
        bulk = [relation for relations in taxonomy.relations() for relation in relations]
        words = store.hyponym_keys()
        assert bulk == [relation for word in words for relation in taxonomy.hypernyms(word)]
        # The bounds that save work drop nothing.
        assert bulk == [
            r for word in words for r in everything.hypernyms(word) if r.score >= taxonomy.min_score
        ]
        assert all(taxonomy.citations(relation) for relation in bulk)
        if method == "default":
            assert all(relation in taxonomy.hyponyms(relation.hypernym) for relation in bulk)


def test_a_participle_is_no_class(store):
    store.add([extract("article", "Ann Lee was an author best known for her plays.")])
    assert list(scores(store, "Ann Lee")) == ["author"]


def test_other_dogs_do_not_make_people_dogs(tmp_path, monkeypatch):
    monkeypatch.setattr("taxonomy.scoring.default.LARGE_CLASS", 30)
    with Store(tmp_path / "dogs.db", create=True) as store:
        say(store, "We met people such as Ada and Bo.", 20)
        say(store, "We saw mammals such as people.", 20)
        say(store, "It likes people and other dogs.", 6)
        assert [r.hypernym for r in Taxonomy(store).hypernyms("person")] == ["mammal"]

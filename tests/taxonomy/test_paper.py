"""`--method paper` on a corpus small enough to work through.

The sentences about bat, by pattern:

                  mammal  animal  pollinator  equipment  softball equipment | all
    such as          6      30        1           2              1          |  40
    including        1       2        -           1              -          |   4
    especially       -       -        1           -              -          |   1

Each head noun also has 20 hyponyms of its own, seen in two patterns. With bat, a vector has 21
entries, so two that share only bat have the cosine 1/21 = 0.048: just under the threshold.
"""

import pytest

from taxonomy import Taxonomy
from tests.taxonomy.helpers import say


def add_members(store, hypernym, names):
    for cue in ("such as", "including"):
        say(store, f"we saw {hypernym} {cue} {', '.join(names[:-1])} and {names[-1]}.")


@pytest.fixture
def bats(store):
    for hypernym, such_as, including in [
        ("mammals", 6, 1),
        ("animals", 30, 2),
        ("pollinators", 1, 0),
        ("equipment", 2, 1),
        ("softball equipment", 1, 0),
    ]:
        say(store, f"we saw {hypernym} such as bats.", such_as)
        say(store, f"we saw {hypernym} including bats.", including)
    say(store, "we saw pollinators, especially bats.")
    say(store, "we saw bats and other pests.", 9)  # not one of the paper's patterns
    for hypernym in ("mammals", "animals", "pollinators", "equipment"):
        add_members(store, hypernym, [f"{hypernym[:3].title()}{n}" for n in range(20)])
    return store


def clusters(store):
    senses = Taxonomy(store, "paper").senses("bat")
    return {sense.name: {relation.hypernym for relation in sense.relations} for sense in senses}


def test_scores_sum_over_patterns(bats):
    found = {r.hypernym: r.plain_score for r in Taxonomy(bats, "paper").hypernyms("bat")}
    assert found == pytest.approx(
        {
            "mammal": 6 / 40 + 1 / 4,
            "animal": 30 / 40 + 2 / 4,
            "pollinator": 1 / 40 + 1 / 1,
            "equipment": 2 / 40 + 1 / 4,
            "softball equipment": 1 / 40,
        }
    )


def test_step_1_merges_the_same_head(bats):
    assert clusters(bats) == {
        "animal": {"animal"},
        "pollinator": {"pollinator"},
        "mammal": {"mammal"},
        "equipment": {"equipment", "softball equipment"},
    }


def test_step_2_merges_a_hyponym_with_its_hypernym_and_takes_its_name(bats):
    say(bats, "we saw animals such as mammals.")
    assert clusters(bats)["mammal"] == {"mammal", "animal"}
    assert set(clusters(bats)) == {"mammal", "pollinator", "equipment"}


def test_step_3_merges_by_the_cosine_of_the_naming_words(bats):
    say(bats, "we saw animals such as mammals.")
    # Shared with animal, which no longer names a cluster.
    add_members(bats, "pollinators", ["Ani0", "Ani1"])
    # Seen in one pattern only.
    say(bats, "we saw pollinators such as Mam0.", 3)
    assert set(clusters(bats)) == {"mammal", "pollinator", "equipment"}
    # Now bat and Mam0 are shared: 2 / sqrt(21 * 24) = 0.089.
    say(bats, "we saw pollinators including Mam0.")
    assert clusters(bats)["mammal"] == {"mammal", "animal", "pollinator"}


def test_rescoring_divides_by_the_sense_and_feeds_back(bats):
    say(bats, "we saw animals such as mammals.")
    taxonomy = Taxonomy(bats, "paper")
    assert {r.hypernym: r.score for r in taxonomy.hypernyms("bat")} == pytest.approx(
        {
            "mammal": 6 / 36 + 1 / 3,  # "especially" has no evidence in this sense, and adds 0
            "animal": 30 / 36 + 2 / 3,
            "pollinator": 1 / 1 + 1 / 1,
            "equipment": 2 / 3 + 1 / 1,
            "softball equipment": 1 / 3,  # 0.025 before: under the threshold
        }
    )
    [relation] = taxonomy.hyponyms("softball equipment")
    assert (relation.hyponym, relation.score) == ("bat", pytest.approx(1 / 3))
    # A noun's hyponyms take in its compounds'.
    [relation] = [r for r in taxonomy.hyponyms("equipment") if r.hyponym == "bat"]
    assert (relation.score, relation.documents) == (pytest.approx(3 / 3 + 1 / 1), 4)


def test_the_threshold(store):
    say(store, "we saw birds such as owls.", 33)
    say(store, "we saw rare hats such as owls.")
    assert [r.hypernym for r in Taxonomy(store, "paper").hypernyms("owl")] == ["bird"]  # 1/34
    say(store, "we saw rare hats such as owls.")
    assert [r.hypernym for r in Taxonomy(store, "paper").hypernyms("owl")] == ["bird", "rare hat"]


def test_why_keeps_to_the_four_patterns(bats):
    assert Taxonomy(bats, "paper").why("bat", "pest") == []
    assert len(Taxonomy(bats).why("bat", "pest")) == 9

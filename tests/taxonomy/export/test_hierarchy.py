import pytest
from hypothesis import given
from hypothesis import strategies as st

from colloc_fast import CollocError
from tests.taxonomy.export.relations import BIRDS, hierarchy_of, relation


def pairs(edges):
    return {(edge.child.id, edge.parent.id) for edge in edges}


def test_nodes_are_senses_and_members_find_theirs():
    hierarchy = hierarchy_of(*BIRDS[:-1])
    assert pairs(hierarchy.edges) == {
        ("sandhill.1", "crane.1"),
        ("crane.1", "wading bird.1"),
        ("wading bird.1", "bird.1"),
        ("bird.1", "animal.1"),
        ("tower crane.1", "crane.2"),
        ("crane.2", "machine.1"),
    }
    assert ("crane.1", "animal.1") in pairs(hierarchy.implied)
    assert [n.sense for n in hierarchy.nodes if n.term == "crane"] == ["bird", "machine"]


def test_each_sense_keeps_its_spelling():
    hierarchy = hierarchy_of(relation("Turkey", "country"), relation("turkey", "bird"))
    assert {(e.child.term, e.parent.term) for e in hierarchy.edges} == {
        ("Turkey", "country"),
        ("turkey", "bird"),
    }


def test_the_weakest_edge_of_a_cycle_goes():
    hierarchy = hierarchy_of(relation("a", "b"), relation("b", "c", score=0.6), relation("c", "a"))
    assert pairs(hierarchy.circular) == {("b.1", "c.1")}


def test_a_class_is_not_put_under_a_sense_that_its_members_do_not_share():
    lands = [relation(f"land{n}", kind, "state") for n in range(6) for kind in ("country", "state")]
    hierarchy = hierarchy_of(relation("country", "genre"), *lands)
    assert pairs(hierarchy.under("genre").edges) == {("country.1", "genre.1")}
    assert len(hierarchy.under("Countries").edges) == 6


def test_a_sense_with_no_vote_does_not_win():
    lead = [relation("lead", kind, "metal") for kind in ("metal", "heavy metal", "element")]
    hierarchy = hierarchy_of(relation("heavy metal", "genre"), *lead)
    assert pairs(hierarchy.under("genre").edges) == {("heavy metal.1", "genre.1")}
    assert ("lead.1", "heavy metal.2") in pairs(hierarchy.under("metal").edges)


def test_nothing_chooses_between_senses_for_a_member_with_no_other_hypernym():
    senses = relation("bass", "fish"), relation("bass", "instrument")
    assert ("bongo.1", "bass.3") in pairs(hierarchy_of(*senses, relation("bongo", "bass")).edges)


def test_a_large_class_does_not_hang_on_thin_evidence():
    members = [relation(f"kind{number}", "species") for number in range(30)]
    for documents, below in ((2, 1), (3, 31)):
        hierarchy = hierarchy_of(relation("species", "bird", documents=documents), *members)
        assert len(hierarchy.under("bird").edges) == below


def test_a_relation_in_no_sense_is_kept_but_not_inherited():
    stray = relation("bat", "word", sense="", score=0.9)
    hierarchy = hierarchy_of(relation("bat", "mammal"), stray, relation("vampire", "bat"))
    assert pairs(hierarchy.under("word").edges) == {("bat.2", "word.1")}
    assert ("vampire.1", "bat.1") in pairs(hierarchy.edges)


def test_a_root_needs_something_under_it():
    with pytest.raises(CollocError, match="nothing is under 'sandhill'"):
        hierarchy_of(*BIRDS).under("sandhill")


def reaches(edges, start, goal):
    return start == goal or any(a == start and reaches(edges - {(a, b)}, b, goal) for a, b in edges)


terms = st.sampled_from(["a", "b", "c", "d", "x a", "y x a", "x b"])
facts = st.tuples(st.sampled_from(["one", "two", ""]), st.sampled_from([0.5, 0.7, 0.9]))


@given(st.dictionaries(st.tuples(terms, terms), facts, max_size=16))
def test_no_cycle_no_implied_edge_and_nothing_lost(stated):
    relations = [relation(*pair, *fact) for pair, fact in stated.items()]
    hierarchy = hierarchy_of(*relations)
    edges = pairs(hierarchy.edges)
    for child, parent in edges:
        assert not reaches(edges, parent, child)
        assert not reaches(edges - {(child, parent)}, child, parent)
    assert all(reaches(edges, child, parent) for child, parent in pairs(hierarchy.implied))
    assert all(reaches(edges, parent, child) for child, parent in pairs(hierarchy.circular))
    every = hierarchy.edges + hierarchy.implied + hierarchy.circular
    assert sorted(edge.relation for edge in every if edge.relation) == sorted(relations)

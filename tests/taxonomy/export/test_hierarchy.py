"""Cycles and implied edges."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from colloc_fast import CollocError
from tests.taxonomy.export.relations import HIERARCHY, edge, hierarchy_of


def pairs(edges):
    return {(edge.child.id, edge.parent.id) for edge in edges}


def test_the_weakest_edge_of_a_cycle_goes():
    hierarchy = hierarchy_of(edge("a", "b"), edge("b", "c", score=0.6), edge("c", "a"))
    assert pairs(hierarchy.circular) == {("b", "c")}


def test_an_inferred_edge_never_ousts_a_stated_one():
    inferred = edge("b", "a", 0)._replace(basis="inferred")
    hierarchy = hierarchy_of(edge("a", "b", 1, score=0.33), inferred)
    assert (pairs(hierarchy.edges), hierarchy.circular) == ({("a", "b")}, [])


@pytest.mark.parametrize(("documents", "implied"), [(7, {("bird", "animal")}), (8, set())])
def test_a_weaker_path_never_replaces_an_edge(documents, implied):
    path = edge("bird", "small animal", 7), edge("small animal", "animal", 0)
    assert pairs(hierarchy_of(*path, edge("bird", "animal", documents)).implied) == implied


def test_a_large_class_keeps_its_best_attested_member():
    stated = [edge(f"bird {n}", parent, n) for n in range(1, 21) for parent in ("bird", "wader")]
    hierarchy = hierarchy_of(*stated, edge("wader", "bird", 0))
    assert {child for child, up in pairs(hierarchy.edges) if up == "bird"} == {"bird 20", "wader"}


def test_a_root_keeps_what_is_under_all_its_senses():
    assert pairs(HIERARCHY.under("Cranes").edges) == {
        ("sandhill.crane", "crane.bird"),
        ("tower crane.crane", "crane.machine"),
    }
    with pytest.raises(CollocError, match="nothing is under 'sandhill'"):
        HIERARCHY.under("sandhill")


def reaches(edges, start, goal):
    return start == goal or any(a == start and reaches(edges - {(a, b)}, b, goal) for a, b in edges)


terms = st.sampled_from("abcdef")


@given(st.dictionaries(st.tuples(terms, terms), st.integers(1, 9), max_size=14))
def test_no_cycle_nothing_lost_and_only_strong_paths_imply(stated):
    hierarchy = hierarchy_of(*(edge(*pair, documents) for pair, documents in stated.items()))
    edges, implied, circular = map(pairs, (hierarchy.edges, hierarchy.implied, hierarchy.circular))
    assert sorted([*edges, *implied, *circular]) == sorted(stated)
    assert not any(reaches(edges, parent, child) for child, parent in edges)
    assert all(reaches(edges, parent, child) for child, parent in circular)
    for pair in edges | implied:
        strong = {other for other in edges | implied if stated[other] >= stated[pair]}
        assert reaches(strong - {pair}, *pair) == (pair in implied)
        assert reaches(edges, *pair)

"""What the text adds to a seed, and what a user's decisions change."""

import csv
import random

import numpy as np
import pytest
from rdflib import SKOS, Graph, Literal, URIRef
from rdflib.compare import isomorphic
from scipy.optimize import minimize
from scipy.special import expit

from colloc_fast import CollocError
from taxonomy import Store, Taxonomy, extract
from taxonomy.export import export
from taxonomy.growing.learning import RIDGE, regressed
from taxonomy.outputs import is_own_output
from taxonomy.seeds import Concept, Seed
from tests.taxonomy.export.world import SEED, write_world
from tests.taxonomy.helpers import run, say

THESAURUS = """@prefix skos: <http://www.w3.org/2004/02/skos/core#> .
<urn:s> a skos:ConceptScheme ; skos:hasTopConcept <urn:a> .
<urn:a> a skos:Concept ; skos:prefLabel "Animals"@en, "Tiere"@de ; skos:note [ skos:note 1.50 ] .
<urn:b> a skos:Concept ; skos:prefLabel "Birds (zoology)"@en ; skos:broader <urn:a> .
<urn:g> a skos:Concept ; skos:prefLabel "Gulls"@en ; skos:broader <urn:b> ; skos:related <urn:a> .
"""


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    with Store(write_world(tmp_path_factory.mktemp("world") / "world.db")) as store:
        say(store, "we saw countries such as the US and the United States.", 3)
        say(store, "we saw nations such as the USA.", 3)
        yield store


@pytest.fixture
def exported(store, tmp_path):
    """The rows of an export, given the seed's text and the rows of decisions."""

    def rows(seed=None, decisions="", **options):
        (tmp_path / "seed").write_text(seed or "")
        taxonomy = decided(store, tmp_path, decisions)
        export(taxonomy, tmp_path / "out.csv", seed=seed and tmp_path / "seed", **options)
        return list(csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines()))

    return rows


def decided(store, folder, rows, method="default"):
    (folder / "decisions.csv").write_text(f"hyponym,hypernym,decision,hypernym_id\n{rows}")
    return Taxonomy(store, method, decisions=folder / "decisions.csv")


def parents(rows, term, column="hypernym_id"):
    return sorted(row[column] for row in rows if row["hyponym"] == term)


def test_the_seed_comes_out_unchanged(exported):
    rows = [row for row in exported(SEED) if row["basis"] == "seed"]
    links = {
        (term, row["hyponym_id"], row["hypernym_id"])
        for row in rows
        for term in filter(None, (row["hyponym"], row["hyponym_synonyms"]))
    }
    assert links == {tuple(line.split(",")) for line in SEED.splitlines()[2:]}


def test_a_new_term_goes_under_the_narrowest_class_with_its_sentence(exported):
    rows = exported(SEED, new=True)
    assert parents(rows, "ostrich") == ["4.b"]
    assert parents(rows, "herring gull") == ["5"]
    assert parents(rows, "gull") == parents(rows, "crane") == []
    assert parents(rows, "France", "hyponym_type") == ["instance"]
    assert parents(rows, "ant", "hypernym") == ["insect"]  # which is new too
    assert all(row["sentence"] and row["basis"] != "seed" for row in rows)
    scores = [float(row["score"]) for row in rows]
    assert scores == sorted(scores, reverse=True)


def test_a_known_word_gets_a_sense_that_the_seed_lacks(exported):
    seed = SEED.replace("crane,7,3\n", "").replace("derrick,10,7\n", "")
    seed = seed.replace("machine,3,1", "machine,3,")
    assert parents(exported(seed), "crane") == ["3", "4.b"]


def test_a_root_and_terms_narrow_what_is_grown(exported):
    assert {row["hypernym"] for row in exported(SEED, root="beasts")} >= {"animal", "bird"}
    rows = exported(SEED, new=True, terms=["Ostriches", "zyx"])
    assert [row["hyponym"] for row in rows] == ["ostrich"]


def test_a_thesaurus_keeps_every_statement(store, tmp_path):
    (tmp_path / "seed.ttl").write_text(THESAURUS)
    export(Taxonomy(store), tmp_path / "out.ttl", seed=tmp_path / "seed.ttl")
    graph, own = Graph().parse(tmp_path / "out.ttl"), Graph()
    for triple in graph:
        if not any(term.startswith("urn:colloc-fast:") for term in triple):
            own.add(triple)
    assert isomorphic(own, Graph().parse(data=THESAURUS))
    ostrich = graph.value(None, SKOS.prefLabel, Literal("ostrich", "en"))
    assert graph.value(ostrich, SKOS.broader) == URIRef("urn:b")
    assert graph.value(ostrich, SKOS.inScheme) == URIRef("urn:s")
    assert "birds such as gulls, ostriches" in graph.value(ostrich, SKOS.example)
    assert (None, SKOS.prefLabel, Literal("gull", "en")) not in graph
    assert is_own_output((tmp_path / "out.ttl").read_bytes())
    export(Taxonomy(store), tmp_path / "new.ttl", seed=tmp_path / "seed.ttl", new=True)
    assert set(Graph().parse(tmp_path / "new.ttl")) == set(graph) - set(own)


def test_growing_an_export_again_adds_nothing_twice(store, tmp_path):
    (tmp_path / "seed").write_text(SEED)
    first = export(Taxonomy(store), tmp_path / "once.ttl", seed=tmp_path / "seed")
    second = export(Taxonomy(store), tmp_path / "twice.ttl", seed=tmp_path / "once.ttl", new=True)
    assert {e.child.key for e in second.edges}.isdisjoint(node.key for node in first.nodes)


@pytest.mark.parametrize("method", ["default", "paper"])
@pytest.mark.parametrize("text", ["", "We saw metals such as tin.", "We saw birds such as emus."])
def test_next_to_no_text_leaves_the_seed_whole(tmp_path, text, method):
    (tmp_path / "seed").write_text(SEED)
    with Store(tmp_path / "small.db", create=True) as store:
        store.add([extract("a", text)])
        grown = export(Taxonomy(store, method), tmp_path / "out.tsv", seed=tmp_path / "seed")
    assert len(grown.nodes) == 13 + ("emus" in text)


def test_a_large_seed_teaches_which_sense_is_meant_and_which_class_to_doubt(tmp_path):
    rng = random.Random(0)
    names = [f"{a}{b}{c}on" for a in "bdfgklmnpt" for b in "aeiou" for c in "bdfgklmnptvz"]
    rng.shuffle(names)
    known, new = names[:500], names[500:]
    classes = {"stone": "mineral", "part": "mineral", "music": "rock", "geology": "rock"}
    concepts = [Concept(id, [term], [], "") for id, term in classes.items()]
    concepts += [Concept("tool", ["tool"], [], "")]
    concepts += [Concept(name, [name], ["geology"], "") for name in known]
    seed = Seed("seed", concepts, ((concept.labels[0], concept.id) for concept in concepts))
    with Store(tmp_path / "large.db", create=True) as store:
        store.add(
            extract(f"{name} {kind}", f"We saw {kind}s such as {name}.")
            for name in names
            for kind in ("rock", "tool")
        )
        grown = export(Taxonomy(store), tmp_path / "out.tsv", seed=seed, new=True)
    assert {edge.parent.id for edge in grown.edges} == {"geology"}
    assert len(grown.edges) > 0.9 * len(new)


def test_the_regression_finds_what_a_general_optimiser_does():
    rng = np.random.default_rng(0)
    table = np.c_[np.ones(300), rng.normal(size=(300, 3))]
    verdicts, known = rng.random(300) < expit(table @ [-1, 2, 0, -1]), np.arange(300) < 200

    def loss(weights):
        odds = table[known] @ weights
        return (
            np.logaddexp(0, odds) - verdicts[known] * odds
        ).sum() + RIDGE / 2 * weights @ weights

    expected = expit(table @ minimize(loss, np.zeros(4)).x)
    assert regressed(list(table.T[1:]), known, verdicts[known]) == pytest.approx(expected, abs=1e-3)


@pytest.mark.parametrize("method", ["default", "paper"])
def test_decisions_change_the_queries(store, tmp_path, method):
    rows = "Cranes,machines,drop\nkiwi,bird,keep\nUS,USA,same\nUSA,United States,same\ngull,bird,"
    taxonomy = decided(store, tmp_path, rows, method)
    assert "machine" not in {term for r in taxonomy.hypernyms("crane") for term in (r[1], r.sense)}
    assert "crane" not in [r.hyponym for r in taxonomy.hyponyms("machine")]
    assert {"kiwi", "gull"} <= {r.hyponym for r in taxonomy.hyponyms("bird")}
    assert "decisions.csv:3" in taxonomy.inference("kiwi", "bird").reason
    assert {r[:2] for r in taxonomy.hypernyms("US")} == {
        ("United States", "country"),
        ("United States", "nation"),
    }
    assert "USA" in taxonomy.why("United States", "nation")[0].sentence


def test_a_dropped_edge_goes_alone_whatever_its_basis(exported):
    def pairs(rows):
        return {(row["hyponym"], row["hypernym"]) for row in rows}

    dropped = {("ostrich", "bird"), ("hammer drill", "drill"), ("wader", "bird")}
    before = pairs(exported())
    after = pairs(exported(decisions="".join(f"{a},{b},drop\n" for a, b in dropped)))
    assert before - after == dropped


def test_a_kept_edge_is_in_the_tree_though_implied_or_doubted(exported):
    rows = exported(decisions="gull,animal,keep\ninsect,factor,keep\nkiwi,ratite,keep")
    kept = {(row["hyponym"], row["hypernym"]) for row in rows if row["basis"] == "decision"}
    assert kept == {("gull", "animal"), ("insect", "factor"), ("kiwi", "ratite")}


def test_classes_that_are_the_same_pool_their_members(store, tmp_path):
    taxonomy = decided(store, tmp_path, "nation,country,same")
    assert "USA" in [relation.hyponym for relation in taxonomy.hyponyms("country")]
    export(taxonomy, tmp_path / "out.ttl", root="nations")
    graph = Graph().parse(tmp_path / "out.ttl")
    country = graph.value(None, SKOS.altLabel, Literal("nation", "en"))
    assert str(graph.value(country, SKOS.prefLabel)) == "country"
    assert (None, SKOS.prefLabel, Literal("nation", "en")) not in graph


def test_decisions_review_a_seeds_additions(exported):
    rows = exported(
        SEED, "mouse,animal,drop\nsandhill,crane,keep,7\nkiwi,bird,keep\nMali,Peru,same"
    )
    assert parents(rows, "mouse") == parents(rows, "Mali") == []
    assert (parents(rows, "sandhill")[-1], parents(rows, "kiwi")) == ("7", ["4.b"])
    assert parents(rows, "Peru", "hyponym_synonyms") == ["Mali"]


def test_an_edge_is_kept_under_a_new_class_or_else_named(exported):
    rows = exported(SEED, "derrick,hoist,keep\nhoist,machine,keep")
    assert "hoist" in parents(rows, "derrick", "hypernym")
    with pytest.warns(RuntimeWarning, match="csv:2: this edge is left out.* lacks hoist"):
        rows = exported(SEED, "derrick,hoist,keep")
    assert "hoist" not in parents(rows, "derrick", "hypernym")


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("gull,bird,yes", "csv:2: 'yes' is no decision"),
        ("gull,,keep", "csv:2: the row needs both"),
        ("gull,bird,keep\ngulls,birds,drop", "csv:3: this contradicts .*csv:2"),
        ("gull,bird,keep\nbird,gull,keep", "form a cycle"),
    ],
)
def test_a_wrong_decision_is_named_with_its_line(store, tmp_path, rows, message):
    with pytest.raises(CollocError, match=message):
        decided(store, tmp_path, rows)


def test_the_command_grows_a_seed_with_decisions(store, tmp_path):
    (tmp_path / "seed").write_text(SEED)
    decided(store, tmp_path, "ostrich,bird,drop")
    files = "--seed", tmp_path / "seed", "--decisions", tmp_path / "decisions.csv"
    result = run("export", "--new", *files, "--db", store.path)
    assert "\nsnipe\t" in result.stdout
    assert "ostrich\t" not in result.stdout
    assert "to the seed's 13 concepts" in result.stderr

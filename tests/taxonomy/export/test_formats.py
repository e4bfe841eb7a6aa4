import csv
import json
import os
import re
import subprocess
import sys

import networkx as nx
import openpyxl
import pytest
from rdflib import RDF, SKOS, Graph, URIRef

from taxonomy import harvest
from taxonomy.export.formats import write_edges, write_graphml
from taxonomy.export.skos import write_skos
from tests.taxonomy.export.relations import HIERARCHY, HOSTILE, cite, edge, hierarchy_of

TERMS = sorted((edge.child.term, edge.parent.term) for edge in HIERARCHY.edges)


def test_rdflib_reads_skos_back_whole(tmp_path):
    write_skos(HIERARCHY, cite, tmp_path / "out.ttl", HOSTILE, "https://example.org/terms/")
    graph = Graph().parse(tmp_path / "out.ttl")
    labels = {concept: str(label) for concept, label in graph.subject_objects(SKOS.prefLabel)}
    broader = set(graph.subject_objects(SKOS.broader))
    assert sorted((labels[child], labels[parent]) for child, parent in broader) == TERMS
    assert broader == {(b, a) for a, b in graph.subject_objects(SKOS.narrower)}
    assert len(set(graph.subjects(RDF.type, SKOS.Concept))) == len(HIERARCHY.nodes)
    assert {labels[top] for top in graph.objects(None, SKOS.hasTopConcept)} == {"animal", "machine"}
    crane = URIRef("https://example.org/terms/crane.machine")
    assert str(graph.value(crane, SKOS.scopeNote)) == "machine"


def test_skos_marks_instances_and_inferred_edges_and_keeps_its_scheme_apart(tmp_path):
    edges = edge("Medicare", "scheme"), edge("pension scheme", "scheme", 0)
    write_skos(hierarchy_of(*edges), cite, tmp_path / "out.ttl", "Plans", "urn:x:")
    graph = Graph().parse(tmp_path / "out.ttl")
    assert set(graph.objects(URIRef("urn:x:scheme"), RDF.type)) == {SKOS.ConceptScheme}
    instance = URIRef("http://purl.org/iso25964/skos-thes#broaderInstantial")
    inferred = URIRef("urn:colloc-fast:vocabulary:inferredBroader")
    for link, term in (instance, "Medicare"), (inferred, "pension scheme"):
        [pair] = graph.subject_objects(link)
        assert [str(graph.value(end, SKOS.prefLabel)) for end in pair] == [term, "scheme"]


def test_networkx_reads_graphml_back_whole(tmp_path):
    write_graphml(HIERARCHY, cite, tmp_path / "out.graphml")
    graph = nx.read_graphml(tmp_path / "out.graphml")
    labels = {id: label.replace(r"\x01", "\x01") for id, label in graph.nodes(data="label")}
    assert sorted((labels[child], labels[parent]) for child, parent in graph.edges) == TERMS
    assert all(re.fullmatch(r"[A-Za-z0-9._:-]+", name) for name in graph), "no NMTOKEN"
    edge = graph.edges["bird.animal", "animal"]
    assert (edge["score"], edge["documents"], edge["basis"]) == (0.8, 5, "text")
    assert edge["sentence"].startswith(HOSTILE[:-1])


def test_text_stays_text_in_tables(tmp_path):
    for ending in ("jsonl", "csv", "xlsx", "tsv"):
        write_edges(HIERARCHY, cite, tmp_path / f"out.{ending}")
    rows = map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())
    assert sorted((row["hyponym"], row["hypernym"]) for row in rows) == TERMS
    rows = csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())
    assert next(rows)["hyponym"] == f"'{HOSTILE}"
    cell = openpyxl.load_workbook(tmp_path / "out.xlsx").active["A2"]
    assert (cell.data_type, cell.value[:-1].startswith(HOSTILE[:-1])) == ("s", True)
    assert {line.count("\t") for line in (tmp_path / "out.tsv").read_text().splitlines()} == {14}


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    folder = tmp_path_factory.mktemp("export")
    statements = ["mammals such as cats and dogs", "animals such as cats, dogs and mammals"]
    statements.append("metals such as copper")
    records = (
        {"id": f"{who} {statement}", "text": f"{who} wrote about {statement}."}
        for who in ("Ann", "Bob", "Cai", "Dev", "Eve", "Fay")
        for statement in statements
    )
    (folder / "in.jsonl").write_text("".join(json.dumps(record) + "\n" for record in records))
    harvest([folder / "in.jsonl"], folder / "taxonomy.db", jobs=1)

    def export(*arguments, seed="0"):
        command = [sys.executable, "-m", "taxonomy", "export", "--db", folder / "taxonomy.db"]
        environment = os.environ | {"PYTHONHASHSEED": seed}
        return subprocess.run(
            [*command, *arguments], capture_output=True, text=True, env=environment
        )

    return export


@pytest.mark.parametrize("method", ["default", "paper"])
def test_the_command_prints_the_edges_under_a_root(run, method):
    result = run("--root", "Animals", "--method", method)
    rows = [line.split("\t") for line in result.stdout.splitlines()[1:]]
    assert [row[:2] for row in rows] == [["cat", "mammal"], ["dog", "mammal"], ["mammal", "animal"]]
    assert rows[0][9].endswith("mammals such as cats and dogs.")
    assert "4 senses and 3 edges; left out 2 implied" in result.stderr


@pytest.mark.parametrize("ending", ["ttl", "graphml", "html"])
def test_the_same_input_gives_the_same_bytes(run, tmp_path, ending):
    output, contents = tmp_path / f"out.{ending}", set()
    for seed in "12":
        run("-o", output, seed=seed).check_returncode()
        contents.add(output.read_bytes())
    [content] = contents
    assert b"copper" in content


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--root", "mamal"], "near matches: mammal"),
        (["--terms", os.devnull], "holds no term"),
        (["-o", "out.owl"], ".html or .ttl"),
        (["--base-iri", "my terms"], "absolute IRI"),
    ],
)
def test_mistakes_get_one_message(run, arguments, message):
    result = run(*arguments)
    assert result.returncode == 1
    assert message in result.stderr
    assert "Traceback" not in result.stderr

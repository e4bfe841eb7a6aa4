"""A program that follows release 0.1.0's manual keeps working: its names, arguments and results."""

import inspect
import pickle
import pkgutil
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[1] / "examples"
PAPERS = EXAMPLES / "papers.conllu"
# Each name, with the arguments that may go by position and, after *, those that go by name.
CALLS = {
    "colloc_fast:read_corpus": "paths * label encoding strict dedupe keep_text jobs progress",
    "colloc_fast:Settings": "* min_count min_size gapped ordered select sort",
    "colloc_fast:mine": "corpus settings * jobs progress",
    "colloc_fast:frequent_patterns": "corpus settings * wildcard jobs progress",
    "colloc_fast:compare": "corpus settings * jobs progress",
    "colloc_fast:CollocError": None,
    "colloc_fast:Dictionary": "corpus settings",
    "colloc_fast.corpus:read_corpus": "paths * label keep_text",
    "colloc_fast.corpus:corpus_from_docs": "docs * keep_text",
    "colloc_fast.corpus:write_index": "corpus path",
    "colloc_fast.corpus:concatenate": "corpora",
    "colloc_fast.corpus:read_blocks": "path",
    "colloc_fast.corpus:parse_block": "block label keep_text",
    "colloc_fast.corpus:merge_parts": "parts",
    "colloc_fast.corpus.parse.run:parse_text": "texts output * jobs progress executor",
    "colloc_fast.corpus.parse.conllu:doc_to_conllu": "doc",
    "colloc_fast.cluster:read_corpus": "client paths * dedupe keep_text",
    "colloc_fast.cluster:mine": "corpus settings",
    "colloc_fast.cluster:write_index": "corpus path",
    "colloc_fast.cluster:parse_text": "client texts output",
    "taxonomy:harvest": "paths database * client",
    "taxonomy:extract": "source text",
    "taxonomy:Store": "path * create",
    "taxonomy:Taxonomy": "store method * min_score",
    "taxonomy.export:export": "taxonomy output * root",
    "taxonomy.export:build_hierarchy": "words",
    "taxonomy.web.engines:SearXNG": "url",
    "taxonomy.web.engines:Engine": None,
    "taxonomy.web.searching:search": "words engine contact database settings",
    "taxonomy.web.settings:Settings": "* budget limits",
}


@pytest.mark.parametrize("name", CALLS)
def test_name_takes_its_arguments(name):
    if "cluster" in name:
        pytest.importorskip("distributed")
    called = pkgutil.resolve_name(name)
    if CALLS[name] is None:
        assert inspect.isclass(called)
        return
    by_position, _, by_name = map(str.split, CALLS[name].partition("*"))
    signature = inspect.signature(called)
    bound = signature.bind(*by_position, **dict.fromkeys(by_name))
    assert list(bound.arguments)[: len(by_position)] == by_position


def test_collocations_and_the_dictionary(tmp_path):
    from colloc_fast import Dictionary, Settings, compare, frequent_patterns, mine, read_corpus

    corpus = read_corpus(PAPERS, keep_text=True)
    rows = mine(corpus, Settings(gapped=True, min_size=3))
    assert isinstance(rows, list)
    assert {"text", "count", "assoc", "pattern"} <= set(rows[0]._fields)
    assert mine(corpus, Settings(min_count=10**6)).why_empty
    assert next(frequent_patterns(corpus, Settings(min_size=1))).pattern
    both = compare(corpus, Settings())
    assert both.unot.collocations and both.freqt.seconds > 0 and both.shared
    assert both.only_unot is not None

    dictionary = Dictionary(corpus, Settings(select="core", sort="count", min_count=3))
    entries = dictionary.lookup("挙げられる")
    assert entries[0].variants and "挙げられ" in entries[0].examples[0].sentence
    assert list(entries.rows()) and dictionary.entries() and dictionary.collocations
    dictionary.write_page(tmp_path / "papers.html", title="Papers")
    assert "<title>Papers" in (tmp_path / "papers.html").read_text("utf-8")


def test_a_corpus_read_in_steps_sliced_and_indexed(tmp_path):
    from colloc_fast import corpus as api

    whole = api.read_corpus([PAPERS], label="lemma", keep_text=True)
    assert (whole.reading.skipped, list(whole.reading.problems)) == (0, [])
    blocks = pickle.loads(pickle.dumps(list(api.read_blocks(PAPERS))))
    parts = pickle.loads(pickle.dumps([api.parse_block(b, "lemma", True) for b in blocks]))
    assert api.merge_parts(parts).sentence_count == whole.sentence_count
    assert api.concatenate([whole.slice(0, 2), whole.slice(5, 8)]).sentence_count == 5
    api.write_index(whole, tmp_path / "papers.colloc")
    assert [type(b).__name__ for b in api.read_blocks(tmp_path / "papers.colloc")] == ["Whole"]


def test_the_taxonomy(tmp_path):
    from taxonomy import Store, Taxonomy, extract, harvest
    from taxonomy.export import build_hierarchy, export

    report = harvest([EXAMPLES / "animals-and-sports.txt"], tmp_path / "t.db")
    assert report.failures == report.problems == []
    with Store(tmp_path / "t.db", create=True) as store:
        store.add([extract("notes", "We saw birds such as cranes and herons.")])
        taxonomy = Taxonomy(store, "paper", min_score=0.1)
        senses = taxonomy.senses("crane")
        assert all(sense.name for sense in senses)
        assert "bird" in [relation.hypernym for sense in senses for relation in sense.relations]
        assert taxonomy.hyponyms("bird") and taxonomy.why("crane", "bird")
        edges = build_hierarchy(taxonomy.relations()).under("bird").edges
        assert ("heron", "bird") in [(e.child.term, e.parent.term) for e in edges if e.score]
        export(taxonomy, tmp_path / "birds.graphml", root="bird")
    assert "heron" in (tmp_path / "birds.graphml").read_text("utf-8")

"""From sentences to the hierarchy: senses of classes, what is inherited, roots and terms."""

import string

import pytest

from colloc_fast import CollocError
from colloc_fast.documents.terms import read_term_list
from taxonomy import Store, Taxonomy
from taxonomy.export import build_hierarchy, export
from tests.taxonomy.export.world import write_world
from tests.taxonomy.helpers import run, say


@pytest.fixture(scope="module")
def database(tmp_path_factory):
    return write_world(tmp_path_factory.mktemp("world") / "world.db")


@pytest.fixture(scope="module")
def taxonomy(database):
    with Store(database) as store:
        yield Taxonomy(store)


@pytest.fixture(scope="module")
def whole(taxonomy):
    return build_hierarchy(taxonomy.relations())


def terms_under(hierarchy, word):
    return {edge.child.term for edge in hierarchy.under(word).edges}


def pairs(edges):
    return {(edge.child.term, edge.parent.term) for edge in edges}


def test_a_class_is_one_node_with_its_hypernyms_and_its_members(whole):
    assert [node.id for node in whole.nodes if node.term == "bird"] == ["bird.animal"]
    assert {("bird", "animal"), ("gull", "bird")} <= pairs(whole.edges)
    assert {"ostrich", "moth"} <= terms_under(whole, "animal")


def test_members_find_their_sense(whole):
    parents = {e.child.term: e.parent.id for e in whole.edges if e.parent.term == "crane"}
    assert parents == {"sandhill": "crane.bird", "brolga": "crane.bird", "derrick": "crane.machine"}


def test_a_class_is_not_put_under_a_sense_that_its_members_do_not_share(whole, database):
    assert terms_under(whole, "genre") == {"country", "jazz", "rock"}
    senses = [node.sense for node in whole.nodes if node.term == "country"]
    assert senses == ["e.g. France", "genre"]
    assert "country (e.g. France)" in run("senses", "country", "--db", database).stderr


def test_nodes_are_the_senses_that_queries_give(whole, taxonomy):
    for node in whole.nodes:
        if node.id != node.key and node.term != "Birds":  # which a query takes for bird
            assert node.sense in [sense.name for sense in taxonomy.senses(node.term)]


def test_what_is_said_of_some_birds_is_not_passed_on_to_all(whole):
    assert terms_under(whole, "small animal") == {"mouse"}


def test_a_contradicted_edge_moves_nothing(whole):
    assert ("invertebrate", "vertebrate") in pairs(whole.loose)
    assert "gull" in terms_under(whole, "vertebrate")
    assert "insect" not in terms_under(whole, "vertebrate")


def test_a_role_has_its_members_but_inherits_none(whole):
    assert {node.term for node in whole.roles} == {"factor"}
    assert ("insect", "factor") in pairs(whole.loose)
    assert {"age", "cost"} <= terms_under(whole, "factor")
    assert "ant" not in terms_under(whole, "factor")


def bases(hierarchy):
    return {(edge.child.term, edge.parent.term): edge.basis for edge in hierarchy.edges}


@pytest.mark.parametrize(
    ("child", "parent", "basis", "reason"),
    [
        ("poet", "person", "pronoun", "the relative pronoun for people in 3 sentences"),
        ("wader", "bird", "inferred", "5 of its members are called so, such as "),
        ("ostrich", "bird", "text", "9 sentences"),
        ("hammer drill", "drill", "name", "its name ends so"),
    ],
)
def test_what_is_inferred_is_shown_as_such(whole, taxonomy, database, child, parent, basis, reason):
    assert bases(whole)[child, parent] == basis
    result = run("why", child, parent, "--db", database)
    assert (result.returncode, reason in result.stderr) == (0, True)
    assert ("No sentence says so" in result.stderr) == (basis != "text")
    inference = taxonomy.inference(child, parent)
    assert inference is None if basis == "text" else reason in inference.reason


def test_a_compound_that_is_called_nothing_like_its_head_is_not_under_it(whole):
    assert terms_under(whole, "drill") == {"auger", "hammer drill"}


def test_a_noun_that_mostly_takes_another_pronoun_is_no_person(whole):
    assert terms_under(whole, "person") == {"Ada", "poet", "Keats"}
    assert ("band", "poet") in pairs(whole.loose)


def test_a_large_class_with_a_vague_name_is_named_by_a_member(tmp_path):
    database = write_world(tmp_path / "world.db")
    with Store(database) as store:
        say(store, "we saw groups such as languages.", 4)
        for times, name in enumerate(string.ascii_uppercase, 3):
            say(store, f"we saw languages such as {name}ish.", times)
        nodes = build_hierarchy(Taxonomy(store).relations()).nodes
    assert [(n.id, n.sense) for n in nodes if n.key == "language"] == [("language", "e.g. Zish")]
    assert "language (e.g. Zish)" in run("senses", "language", "--db", database).stderr


@pytest.mark.parametrize("method", ["default", "paper"])
def test_a_root_gives_that_part_of_the_whole(database, tmp_path, method):
    with Store(database) as store:
        whole = build_hierarchy(Taxonomy(store, method).relations())
        for term in {edge.parent.term for edge in whole.edges}:
            part = export(Taxonomy(store, method), tmp_path / "part.tsv", root=term)
            assert part == whole.under(term)


def test_a_hierarchy_over_a_users_terms(taxonomy, tmp_path):
    terms = ["Animals", "moth", "gull", "herring gull", "ice cream", "vanilla ice cream", "zyx"]
    hierarchy = export(taxonomy, tmp_path / "out.tsv", terms=[*terms, "GULLS"])
    assert {(e.child.term, e.parent.term, e.basis) for e in hierarchy.edges} == {
        ("gull", "Animals", "text"),
        ("moth", "Animals", "path"),
        ("herring gull", "gull", "name"),
        ("vanilla ice cream", "ice cream", "name"),
    }
    assert sorted(node.term for node in hierarchy.nodes) == sorted(terms)
    assert [node.term for node in hierarchy.unplaced] == ["zyx"]


def test_a_term_with_no_other_place_takes_a_weak_one(database, tmp_path):
    with Store(database) as store:
        taxonomy = Taxonomy(store, min_score=0.5)
        [edge] = export(taxonomy, tmp_path / "out.tsv", terms=["age", "factor"]).edges
    assert (edge.child.term, edge.basis) == ("age", "weak")


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_of_terms_as_editors_save_it(database, tmp_path, encoding):
    path = tmp_path / "terms.txt"
    path.write_bytes("Beyoncé \r\n\r\nsingers\r\nzyx".encode(encoding))
    result = run("export", "--terms", path, "--db", database)
    assert result.stdout.splitlines()[1].startswith("Beyoncé\tsingers\t")
    assert "Nothing links 1 term to the others: zyx" in result.stderr


def test_a_table_is_no_list_of_terms(tmp_path):
    (tmp_path / "terms.tsv").write_text("gull\n1\tbird\n")
    with pytest.raises(CollocError, match=r"terms\.tsv"):
        read_term_list(tmp_path / "terms.tsv")


def test_no_export_replaces_a_table_that_has_been_reviewed(tmp_path):
    (path := tmp_path / "review.csv").write_text("hyponym,hypernym,decision\ngull,fish,drop\n")
    with pytest.raises(CollocError, match="holds decisions"):
        export(None, path)


@pytest.mark.parametrize(
    ("others", "is_inferred"), [("salt", True), ("salt, ash, tar, wax", False)]
)
def test_a_few_members_do_not_place_their_class(tmp_path, others, is_inferred):
    with Store(tmp_path / "small.db", create=True) as store:
        say(store, f"It holds substances such as {others}, glucose, urea, starch and insulin.", 2)
        say(store, "It holds molecules such as glucose, urea, starch and insulin.", 5)
        say(store, "It holds liquids such as glucose.")
        found = bases(build_hierarchy(Taxonomy(store).relations()))
    assert (found.get(("substance", "molecule")) == "inferred") == is_inferred


def built(folder, sentences):
    with Store(folder / "own.db", create=True) as store:
        for sentence, times in sentences.items():
            say(store, sentence, times)
        return build_hierarchy(Taxonomy(store).relations())


def test_a_compound_goes_under_the_sense_that_it_is_like(tmp_path):
    sentences = {
        "We saw rocks such as basalt and granite.": 4,
        "We heard genres such as rock, punk rock and jazz.": 5,
        "We saw birds such as cranes, sandhill cranes and gulls.": 4,
        "We saw machines such as cranes, diggers and tractors.": 4,
    }
    named = {e.child.term: e.parent.id for e in built(tmp_path, sentences).edges if not e.relation}
    assert named == {"punk rock": "rock.genre", "sandhill crane": "crane.bird"}


def test_a_class_that_its_own_documents_define_is_one_node(tmp_path):
    text = (
        "A cell is a unit. We saw units such as meters, grams, volts, watts, amps and ohms. "
        "We saw cells such as neurons, spores, gametes, eggs and fibers. "
        "We saw structures such as neurons, spores, gametes, eggs and fibers."
    )
    hierarchy = built(tmp_path, {text: 1})
    assert [node.id for node in hierarchy.nodes if node.key == "cell"] == ["cell.unit"]
    assert {"cell", "neuron"} <= terms_under(hierarchy, "unit")


def test_a_noun_whose_members_are_things_is_no_person(tmp_path):
    sentences = {
        "We met persons such as Ada.": 3,
        "We met makers who sell, and makers such as Sony, Fiat, Nokia and Sega.": 3,
        "We met companies that sell, and companies such as Sony, Fiat, Nokia and Sega.": 4,
    }
    assert terms_under(built(tmp_path, sentences), "person") == {"Ada"}


def test_a_members_stray_class_stays_outside_the_tree(tmp_path):
    sentences = {
        "We saw metals such as tin, lead, zinc and iron.": 9,
        "We saw toys such as kites, dolls, balls and tops.": 4,
        "We saw gifts such as kites, dolls, balls and tops.": 4,
        "We saw toys such as tin.": 1,
    }
    hierarchy = built(tmp_path, sentences)
    assert ("kite", "gift") in pairs(hierarchy.edges)
    assert ("tin", "toy") not in pairs(hierarchy.edges)

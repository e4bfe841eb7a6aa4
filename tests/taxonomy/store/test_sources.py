"""Versions of files, documents that only look alike, our own output, `sources` and `forget`."""

import json
import re
import shutil
from pathlib import Path
from zipfile import ZipFile

import pytest
from click.testing import CliRunner

from colloc_fast.common.errors import CollocError
from taxonomy import Store, Taxonomy, batches, extract, harvest, store
from taxonomy.cli import taxonomy
from taxonomy.export import ENDINGS
from taxonomy.extraction import VERSION, Evidence, Match, Pattern, Statement
from taxonomy.store.searches import Searches
from tests.documents.files import PICTURE, pdf
from tests.systems import needs_links
from tests.taxonomy.helpers import DEMO, contents, harvested_pairs

DB = "taxonomy.db"
OWLS = [f"We {verb} birds such as owls." for verb in ("saw", "fed", "drew", "heard")]


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def said(*arguments, stdin=None):
    return CliRunner().invoke(taxonomy, arguments, stdin, catch_exceptions=False).output


def write(name, *texts):
    if name.endswith(".jsonl"):
        texts = [json.dumps({"id": f"row_{n}", "text": text}) for n, text in enumerate(texts)]
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text("\n".join(texts))
    return name


def documents(word="owl"):
    with Store(DB) as opened:
        return Taxonomy(opened, min_score=0).hypernyms(word)[0].documents


def test_only_the_latest_version_counts():
    said("harvest", write("a.txt", "We saw fish such as whales in the bay.", OWLS[0]))
    summary = said("harvest", write("a.txt", "We saw mammals such as whales in the bay.", OWLS[0]))
    assert "Replaced the earlier version of a.txt" in summary
    assert "removing 1 old sentence" in summary
    assert harvested_pairs(DB) == {("whale", "mammal"), ("owl", "bird")}


def survey(morning="birds such as owls", heading="morning"):
    return write(
        "s.csv", f"who,{heading},evening", f"A,We fed {morning}.,I buy metals such as tin."
    )


def test_each_column_of_a_table_keeps_its_own_evidence():
    for column in ("morning", "evening", "morning"):
        assert harvest(survey(), text_field=column).replaced == []
    assert harvested_pairs(DB) == {("owl", "bird"), ("tin", "metal")}
    harvest(survey("birds such as larks"), text_field="morning")
    assert harvested_pairs(DB) == {("lark", "bird"), ("tin", "metal")}
    harvest(survey("birds such as larks", "dawn"), text_field="dawn")
    harvest(survey("nothing", "dawn"), text_field=["dawn", "evening"])
    assert harvested_pairs(DB) == {("tin", "metal")}


def test_files_that_left_a_folder_are_named():
    write("texts/b.txt", OWLS[1])
    lost = Path(write("texts/a.txt", OWLS[0])).resolve()
    assert "no longer" not in said("harvest", "texts")
    lost.unlink()
    assert re.search(r"no longer there: \S*texts/a\.txt\. ", said("harvest", "texts"))
    assert documents() == 2
    said("forget", str(lost))
    assert harvest("texts").gone == []


@pytest.mark.parametrize("text", ["We use tools such as saws.", "No cue."])
def test_a_name_reused_for_other_content_is_warned_of(text):
    said("harvest", write("a.txt", *OWLS))
    assert re.search(
        r"Warning: replaced .* a\.txt.*4 sentences", said("harvest", write("a.txt", text))
    )


def test_an_unreadable_version_leaves_the_old_and_an_empty_one_does_not():
    harvest(write("a.txt", OWLS[0]))
    Path("a.txt").write_bytes(b"\x1f\x8b cut")
    assert "earlier version stays" in harvest("a.txt").failures[0]
    assert documents() == 1
    assert harvest(write("a.txt")).replaced == [("a.txt", 0, 1)]
    assert harvested_pairs(DB) == set()


def test_an_archive_s_lost_member_goes_with_its_earlier_version():
    for members in (0, 1, 2), (0, 2):
        with ZipFile("a.zip", "w") as archive:
            for n in members:
                archive.writestr(f"in/{n}.txt", OWLS[n])
        report = harvest("a.zip", jobs=1)
    assert (report.replaced, documents()) == ([("a.zip/in/1.txt", 0, 1)], 2)
    assert harvest("a.zip/in/0.txt").replaced == []


@needs_links
def test_a_link_is_the_file_that_it_leads_to():
    harvest(write("in/a.txt", OWLS[0]))
    Path("folder").symlink_to("in")
    Path("file").symlink_to("in/a.txt")
    for link, text in ("folder", OWLS[1]), ("file", OWLS[2]):
        write("in/a.txt", text)
        assert (len(harvest(link).replaced), documents()) == (1, 1)


def test_shards_with_the_same_ids_are_other_documents():
    harvest([write(f"{n}.jsonl", text) for n, text in enumerate(OWLS)])
    assert documents() == 4


@pytest.mark.parametrize("rows", [1, 2])
def test_shards_that_were_joined_are_other_documents(rows):
    shards = [Path(write("a.jsonl", *OWLS[n : n + rows])).read_text() for n in range(0, 4, rows)]
    harvest(write("all", *shards))
    assert documents() == 4


def test_records_with_one_address_are_one_document():
    rows = [json.dumps({"url": "https://example.org/", "text": text}) for text in OWLS]
    harvest([write(f"{n}.json", row) for n, row in enumerate(rows)])
    assert documents() == 1


def test_files_that_begin_alike_are_other_documents():
    opening = "Nothing is said here.\n" * 30_000
    harvest([write(f"{n}.txt", opening, OWLS[n]) for n in range(2)], jobs=1)
    assert documents() == 2


def test_streams_add_up():
    for text in OWLS[0], OWLS[1], OWLS[0]:
        said("harvest", "-", stdin=text)
    assert documents() == 2


@pytest.mark.parametrize("form", ["{}\n", '{{"text": "{}"}}\n'])
def test_streams_that_begin_alike_are_other_documents(form):
    filler = form.format("Nothing is said here. " * 50) * 1000
    opening = form.format("We use tools such as saws.") + filler
    for text in OWLS[0], OWLS[1], OWLS[0]:
        said("harvest", "-", "-j1", stdin=opening + form.format(text))
    assert (documents(), documents("saw")) == (2, 1)


def test_a_long_stream_is_one_document():
    said("harvest", "-", "-j1", stdin=("Nothing is said here.\n" * 30_000).join(OWLS[:2]))
    assert documents() == 1
    said("forget", "standard input")
    assert not any(contents(DB, sources=True))


def test_small_files_are_read_by_workers_as_by_one_process(monkeypatch):
    monkeypatch.setattr("taxonomy.harvesting.PIECE_BYTES", 1000)
    files = [write(f"{n}.txt", text) for n, text in enumerate([*OWLS, ""])]
    assert harvest(files, jobs=2) == harvest(files, "one.db", jobs=1)
    assert contents(DB, sources=True) == contents("one.db", sources=True)
    write(files[0], "We saw birds such as hawks.")
    report = harvest(files, jobs=2)
    assert (report.documents, report.known_documents, documents()) == (1, 3, 3)


def test_a_table_without_rows_is_named():
    assert harvest(write("a.csv", "id,text")).has_cue == {"a.csv": False}


def test_scanned_pages_are_named_on_every_run():
    Path("a.pdf").write_bytes(pdf([[(50, 700, 10, OWLS[0])], [PICTURE]]))
    for _ in range(2):
        assert "part of a.pdf: page 2 is a picture" in said("harvest", "a.pdf")
    assert documents() == 1


def test_a_first_sentence_stays_one_sighting_in_a_joined_copy():
    def reading(source, pattern):
        match = Match("owl", "bird", pattern, 0)
        return Evidence(source, [Statement("An owl is a bird.", [match])], 1)

    with Store(DB, create=True) as opened:
        opened.add([reading("all", Pattern.IS_A), reading("own", Pattern.FIRST_SENTENCE)])
        assert {sighting.pattern for sighting in opened.sightings("owl")} == {
            Pattern.FIRST_SENTENCE
        }
        opened.forget("own")
        assert [sighting.pattern for sighting in opened.sightings("owl")] == [Pattern.IS_A]


def test_the_cases_that_users_brought(shared):
    folder = shared / "user-files" / "evidence"
    for order in ("docs", "all.txt"), ("all.txt", "docs"):
        for name in order:
            harvest(folder / "joined-copy" / name)
        assert documents("heron") == 2
        Path(DB).unlink()
    harvest(folder / "restarting-ids")
    assert documents("heron") == 4


def test_our_own_output_is_skipped_and_named():
    shutil.copy(DEMO, "demo.txt")
    harvest("demo.txt")
    before = contents(DB, sources=True)
    for ending in ENDINGS:
        said("export", "--min-score", "0", "-o", f"export{ending}")
    said("why", "bat", "mammal", "-o", "why.csv")
    Path("export.tsv").rename("renamed.txt")
    Path("wide.txt").write_text(Path("renamed.txt").read_text("utf-8"), "utf-16")
    shutil.copy(DB, "backup")
    report = harvest(".", jobs=1)
    assert (len(report.own_outputs), report.failures) == (len(ENDINGS) + 3, [])
    assert contents(DB, sources=True) == before
    assert "Skipped why.csv: taxonomy's own output" in said("harvest", "demo.txt", "why.csv")


def test_a_newer_extractor_replaces_old_readings(monkeypatch):
    def misread(source):
        match = Match("saw", "bird", Pattern.SUCH_AS, 0)
        return Evidence(source, [Statement(OWLS[0], [match])], 1)

    with monkeypatch.context() as patch:
        patch.setattr(batches, "extract_all", lambda texts, _: [misread(texts[0].source)])
        harvest([write("a.txt", OWLS[0]), write("copy.txt", OWLS[0])], jobs=1)
    with Store(DB, create=True) as opened:
        Searches(opened.writer).finish_page("http://a/", "read", misread("http://a/"))
        for table in "batches", "statements":
            opened.connection.execute(f"UPDATE {table} SET extractor = ?", (VERSION - 1,))
    assert "An older extractor read 3" in said("sources")
    assert harvest("a.txt").documents == 1
    assert harvested_pairs(DB) == {("owl", "bird")}
    assert harvest("a.txt").documents == 0
    with Store(DB, create=True) as opened:
        assert Searches(opened.writer).page_outcome("http://a/") is None
        Searches(opened.writer).finish_page("http://a/", "read", extract("http://a/", OWLS[1]))
        assert Searches(opened.writer).page_outcome("http://a/") == "read"
    assert "An older extractor read 1" in said("sources")


def test_sources_are_listed_and_forgotten(tmp_path):
    harvest([write("in/a.txt", OWLS[0]), write("inn.jsonl", *OWLS[1:])])
    assert said("sources").splitlines()[:3] == [
        "source\tkind\tdocuments\tsentences\textractor",
        f"{tmp_path.as_posix()}/in/a.txt\tfile\t1\t1\tcurrent",
        f"{tmp_path.as_posix()}/inn.jsonl\tfile\t3\t3\tcurrent",
    ]
    shutil.rmtree("in")
    assert "Forgot 2 documents; removed 2 sightings" in said("forget", "in", "row_1")
    assert documents() == 2
    harvest("inn.jsonl")
    assert documents() == 3
    said("forget", "inn.jsonl")
    assert not any(contents(DB, sources=True))


@pytest.mark.parametrize(
    ("name", "cause"), [("c", "no source"), ("", "no source"), ("row_0", "several")]
)
def test_a_wrong_name_forgets_nothing(name, cause):
    harvest([write("a.jsonl", OWLS[0]), write("b.jsonl", OWLS[1])])
    with pytest.raises(CollocError, match=cause), Store(DB) as opened:
        opened.forget(["a.jsonl", name])
    assert documents() == 2


def test_every_upsert_names_its_columns():
    """SQLite before 3.35 calls a database malformed if one in its schema does not."""
    files = [
        file for file in Path(store.__file__).parent.iterdir() if file.suffix in (".py", ".sql")
    ]
    assert not [file for file in files if re.search(r"ON CONFLICT\W*DO", file.read_text("utf-8"))]


def test_a_writer_keeps_no_log_that_other_hosts_cannot_share():
    with Store(DB, create=True) as opened:
        opened.add([extract("a", OWLS[0])])
        assert [file.name for file in Path().iterdir()] == [DB]


def test_results_cite_no_full_path(tmp_path):
    folder, database = tmp_path / "home" / "texts", tmp_path / "t.db"
    (folder / "pets").mkdir(parents=True)
    (folder / "pets" / "a.txt").write_text("We keep animals such as cats.")
    (folder / "b.csv").write_text("id,text\nann@example.org,We saw animals such as dogs.\n")
    harvest(folder, database, jobs=1)

    def cited(word):
        with Store(database) as store:
            quoted = store.quotations(set(store.sentences(word))).values()
            names = [citation.source for citation in store.citations(word, "animal")]
        assert names == [name for _, name in quoted]
        return names

    assert (cited("cat"), cited("dog")) == (["pets/a.txt"], ["b.csv:2"])
    with Store(database, create=True) as store:
        assert store.forget("b.csv:2").sightings == 1
    harvest(folder, database, jobs=1)
    with Store(database, create=True) as store, store.transaction(write=True):  # as format 2 has it
        store.connection.execute("UPDATE sources SET name = place")
        store.connection.execute("UPDATE documents SET name = 'ann@b.org' WHERE name LIKE '%:2'")
    assert (cited("cat"), cited("dog")) == (["a.txt"], ["b.csv"])

"""The Python API as the manual gives it."""

import pickle
import subprocess
import sys
from dataclasses import replace

import pytest
from click.testing import CliRunner

import colloc_fast
import taxonomy
from colloc_fast import CollocError, Dictionary, Settings, compare, frequent_patterns, mine
from colloc_fast.cli.index import index
from tests.cli.running import EXAMPLE


@pytest.fixture(scope="module")
def corpus():
    return colloc_fast.read_corpus(EXAMPLE, keep_text=True)


@pytest.mark.parametrize(
    "settings",
    [
        Settings(min_count=3),
        replace(Settings(), min_count=3),
        pickle.loads(pickle.dumps(Settings(min_count=3))),
    ],
)
def test_changing_one_setting_of_a_dictionary_changes_only_that(corpus, settings):
    core, paper = (Dictionary(corpus, Settings(min_count=3, select=s)) for s in ("core", "paper"))
    assert Dictionary(corpus, settings).collocations == core.collocations != paper.collocations
    assert "(示す(に(表⟨NUM⟩))(を(結果)))" in [row.pattern for row in core.collocations]


def test_a_choice_holds_even_if_it_is_the_default_elsewhere(corpus):
    settings = Settings(min_count=3, select="paper", sort=str(Settings().sort), min_size=2)
    assert Dictionary(corpus, settings).settings == settings.over(Settings())
    assert Settings() != Settings(select="paper") == Settings(select="paper")
    assert min(row.size for row in frequent_patterns(corpus, settings)) == 2


def test_changing_one_setting_keeps_single_nodes(corpus):
    assert min(row.size for row in frequent_patterns(corpus, Settings(min_count=3))) == 1
    assert {row.size for row in frequent_patterns(corpus, Settings(max_size=1))} == {1}
    with pytest.raises(CollocError, match="min_size=2 is above max_size=1"):
        mine(corpus, Settings(max_size=1))


def test_slices_and_entries_give_frames(corpus):
    rows = mine(corpus, Settings(min_count=3))
    assert rows[:5].to_pandas()["text"].tolist() == [row.text for row in list(rows)[:5]]
    entry = Dictionary(corpus).entry("挙げる")
    assert entry.to_pandas()["uses"].tolist() == [row.uses for row in entry.rows()] != []
    assert len(entry.table()[:1].to_polars()) == 1
    assert colloc_fast.sketch(corpus, "示す")[:1].headword.lemma == "示す"


@pytest.mark.parametrize("library", ["pandas", "polars"])
def test_metadata_from_a_frame(corpus, library):
    names = corpus.document_names.tolist()[:2]
    frame = pytest.importorskip(library).DataFrame({"name": names, "year": [1950.0, None]})
    for given in [frame, frame.set_index("name")] if library == "pandas" else [frame]:
        described = corpus.with_metadata(given)
        assert [described.metadata(at).get("year", "") for at in range(3)] == ["1950", "", ""]


def test_an_index_from_python_is_the_commands(corpus, tmp_path):
    colloc_fast.write_index(corpus, tmp_path / "python.colloc")
    CliRunner().invoke(index, [str(EXAMPLE), "-o", str(tmp_path / "command.colloc")])
    colloc_fast.index_inputs(EXAMPLE, tmp_path / "inputs.colloc")
    python, command, inputs = (
        tmp_path / f"{name}.colloc" for name in ("python", "command", "inputs")
    )
    assert inputs.read_bytes() == command.read_bytes()
    # A corpus does not know its inputs, which come last.
    ledger = colloc_fast.read_corpus(command).columns.arrays.entries["extra.files_1.data"].start
    assert python.read_bytes()[:ledger] == command.read_bytes()[:ledger]
    ours, theirs = (
        colloc_fast.read_corpus(own).columns.arrays.entries for own in (python, command)
    )
    assert ours == {name: entry for name, entry in theirs.items() if entry.start < ledger}


def test_compare_runs_both_miners(corpus):
    comparison = compare(corpus, Settings(min_count=3))
    assert comparison.unot.collocations == mine(corpus, Settings(min_count=3))
    assert comparison.freqt.collocations == mine(corpus, Settings(min_count=3, ordered=True))


@pytest.mark.parametrize("package", [colloc_fast, taxonomy])
def test_public_names_load_on_first_use(package):
    assert all(getattr(package, name) for name in package.__all__)
    code = f"import sys, {package.__name__}; print('numpy' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"

"""Searches that blow up. The guard counts steps, so nothing here is timed."""

import warnings
from random import Random

import pytest

from colloc_fast import CollocError, Settings, frequent_patterns, mine, read_corpus
from colloc_fast.common.console import watching
from colloc_fast.mining import guard, search, selection
from colloc_fast.mining._listing import Listing, Printer
from colloc_fast.mining._miner import Frontier
from colloc_fast.mining._unot import Unot
from colloc_fast.mining.forest import prune
from colloc_fast.mining.sampling import sample
from tests.mining.trees import corpus_from


class CancelledError(Exception):
    pass


@pytest.fixture(autouse=True)
def little_patience(monkeypatch):
    monkeypatch.setattr(guard, "GRACE_STEPS", 100_000)
    monkeypatch.setattr(search, "TASK_STEPS", 10_000)


def flat(head, cells):
    return f"({head}{''.join(f'({cell})' for cell in cells)})"


def lists(items, chosen, count=60):
    random = Random(0)
    return [flat("list", random.sample(range(items), chosen)) for _ in range(count)]


def templates(length):
    return [
        flat("form", (f"x{copy}" if at == copy % length else f"w{at}" for at in range(length)))
        for copy in range(3 * length)
    ]


def in_documents(tmp_path, **documents):
    text = "".join(
        f"# newdoc id = {name}\n" + "\n".join(trees) + "\n" for name, trees in documents.items()
    )
    (tmp_path / "corpus").write_text(text)
    return read_corpus(tmp_path / "corpus")


def first_warning(run):
    def cancel(progress):
        if progress.warning:
            raise CancelledError(progress.warning)

    with watching(cancel), pytest.raises(CancelledError) as stopped:
        run()
    return str(stopped.value)


PROSE = [f"(saw(cat{at % 3})(dog{at % 2}))" for at in range(300)]


@pytest.mark.parametrize("ordered", [False, True])
@pytest.mark.parametrize("jobs", [1, 3])
def test_a_template_is_named_with_its_remedy(tmp_path, ordered, jobs):
    corpus = in_documents(tmp_path, story=PROSE, forms=templates(24), tale=PROSE)
    settings = Settings(ordered=ordered, max_size=8)
    warning = first_warning(lambda: mine(corpus, settings, jobs=jobs))
    assert "cause most: forms (100%)." in warning
    assert "\n  forms, sentence " in warning
    assert "dedupe_near=True" in warning


def test_lists_that_are_no_repeats_get_a_size_that_is_quick():
    corpus = corpus_from(*lists(22, 18))
    warning = first_warning(lambda: list(frequent_patterns(corpus)))
    assert "dedupe" not in warning
    size = int(warning.split("max_size=")[1].split()[0])
    with warnings.catch_warnings(action="error"):
        assert max(row.size for row in frequent_patterns(corpus, Settings(max_size=size))) == size


def test_a_warning_comes_once_and_changes_no_result(monkeypatch):
    corpus = corpus_from(*lists(16, 13))
    with pytest.warns(RuntimeWarning, match="blowing up") as caught:
        rows = list(frequent_patterns(corpus, jobs=2))
    assert len(caught) == 1
    monkeypatch.setattr(guard, "GRACE_STEPS", 10**12)
    assert rows == list(frequent_patterns(corpus, jobs=2))


def test_what_cannot_fit_is_refused_before_memory_fills(monkeypatch):
    monkeypatch.setattr(selection, "memory_limit", lambda: 2 * 10**9)
    seen = []
    with watching(seen.append), pytest.raises(CollocError, match="there is room for 1,000"):
        mine(corpus_from(*lists(40, 30, 200)), jobs=1)
    mined = max(progress.done for progress in seen if progress.description == "Mining")
    assert mined < 50_000  # of the two million that would fit


@pytest.mark.filterwarnings("ignore:this search is blowing up")
def test_what_barely_fits_is_not_refused(monkeypatch):
    corpus, settings = corpus_from(*lists(15, 12)), Settings()
    _, forest = prune(corpus, settings, 1)
    table = selection.CountTable(corpus.edge_count, ordered=False)
    for block in selection.count_patterns(forest, None, settings, 1):
        table.add(block)
    expected = mine(corpus)
    monkeypatch.setattr(selection, "memory_limit", lambda: 3 * table.bytes_used)
    assert mine(corpus) == expected


@pytest.mark.filterwarnings("ignore:this search is blowing up")
def test_samples_estimate_the_number_of_patterns():
    corpus = corpus_from(*lists(15, 11), *PROSE)
    alphabet, forest = prune(corpus, Settings(), 1)
    miner = Unot(forest, Listing(Printer(alphabet), 1, 10, wildcard=False), 10, 10)
    whole = Frontier(forest, 0, forest.label_count)
    estimates = [
        sum(draw.weight * draw.result[1] for draw in sample([whole], miner, seed, int))
        for seed in range(40)
    ]
    assert sum(estimates) / 40 == pytest.approx(len(list(frequent_patterns(corpus))), rel=0.15)


def test_every_phase_reports_and_totals_are_true():
    seen = []
    with watching(seen.append):
        assert mine(corpus_from(*PROSE, *["(red(tape))"] * 20))
    last = {progress.description: progress for progress in seen}
    assert {"Counting", "Mining", "Selecting", "Finding wordings", "Ranking"} <= set(last)
    assert last["Mining"].total is None
    assert all(phase.total in (None, phase.done) for phase in last.values())

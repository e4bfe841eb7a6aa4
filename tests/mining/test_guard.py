"""Searches that blow up. The guard counts steps, so nothing here is timed."""

import warnings
from contextlib import nullcontext
from itertools import chain
from random import Random

import numpy as np
import pytest

from colloc_fast import CollocError, Settings, frequent_patterns, mine, read_corpus
from colloc_fast.common.console import watching
from colloc_fast.mining import guard, search, selection
from colloc_fast.mining._listing import Listing, Printer
from colloc_fast.mining._miner import Frontier
from colloc_fast.mining._table import node_records
from colloc_fast.mining._unot import Unot
from colloc_fast.mining.forest import prune
from colloc_fast.mining.sampling import Draw, sample
from tests.mining.trees import corpus_from


class CancelledError(Exception):
    pass


@pytest.fixture(autouse=True)
def little_patience(monkeypatch):
    monkeypatch.setattr(guard, "GRACE_STEPS", 100_000)
    monkeypatch.setattr(search, "TASK_STEPS", 10_000)
    # One thread then has one task at a time, so what is sampled does not depend on scheduling.
    monkeypatch.setattr(search, "BACKLOG", 1)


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
    warning = first_warning(lambda: list(frequent_patterns(corpus, jobs=1)))
    assert "dedupe" not in warning
    size = int(warning.split("max_size=")[1].split()[0])
    with warnings.catch_warnings(action="error"):
        rows = frequent_patterns(corpus, Settings(max_size=size), jobs=1)
        assert max(row.size for row in rows) == size


def test_a_warning_comes_once_and_changes_no_result(monkeypatch):
    corpus = corpus_from(*lists(16, 13))
    with pytest.warns(RuntimeWarning, match="blowing up") as caught:
        rows = list(frequent_patterns(corpus, jobs=1))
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


def draws_of(weight):
    """A sampler whose estimate of the table is `weight` times one record's bytes."""
    record = node_records(np.ones((1, 3), np.int64))
    return [[Draw(weight, 2, 1, record, np.array([2], np.int32))]]


@pytest.mark.parametrize(
    ("weights", "is_refused"),
    [([9, 9, 9, 0.001], False), ([0.99] * 30, False), ([1.01] * 30, False), ([3] * 30, True)],
)
def test_a_refusal_takes_long_odds(weights, is_refused):
    corpus, table = corpus_from(*PROSE), selection.CountTable(0, ordered=False)
    table.add(draws_of(1)[0][0].result)
    watch = guard.Guard(corpus, prune(corpus, Settings(), 1)[1], Settings(), table.bytes_used)
    with pytest.raises(CollocError, match="room") if is_refused else nullcontext():
        watch.spend(10**9, lambda seed: draws_of(weights[seed]))


@pytest.mark.parametrize("jobs", [1, 16])
def test_an_ordinary_search_is_not_warned_about_however_much_is_in_hand(monkeypatch, jobs):
    monkeypatch.setattr(guard, "GRACE_STEPS", 1)
    monkeypatch.setattr(guard.Guard, "earn", lambda *_: None)  # so that it is sampled
    monkeypatch.setattr(search, "TASK_NODES", 50)
    monkeypatch.setattr(search, "BACKLOG", 32)
    random = Random(0)
    corpus = corpus_from(*(flat(at % 40, random.sample(range(8), 2)) for at in range(8000)))
    with warnings.catch_warnings(action="error"):
        mine(corpus, jobs=jobs)


@pytest.mark.filterwarnings("ignore:this search is blowing up")
def test_samples_estimate_the_number_of_patterns():
    corpus = corpus_from(*lists(15, 11), *PROSE)
    alphabet, forest = prune(corpus, Settings(), 1)
    miner = Unot(forest, Listing(Printer(alphabet), 1, 10, wildcard=False), 10, 10)
    whole = Frontier(forest, 0, forest.label_count)
    estimates = [
        sum(draw.weight * draw.result[1] for draw in chain(*sample([whole], miner, seed, int)))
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

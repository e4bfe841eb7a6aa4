"""The cosine kernel and the linkages, against plain twins."""

from itertools import combinations
from math import sqrt

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from taxonomy.senses._average import average_link
from taxonomy.senses._cosine import SparseVectors
from taxonomy.senses._members import weigh_members
from taxonomy.senses.linkage import single_link


def plain_cosine(first, second):
    norms = sqrt(sum(x * x for x in first.values()) * sum(x * x for x in second.values()))
    return sum(x * second.get(column, 0) for column, x in first.items()) / norms if norms else 0


weights = st.integers(-40, 40).map(lambda number: number / 8)  # so that sums are exact
vector_lists = st.lists(st.dictionaries(st.integers(0, 12), weights), min_size=1, max_size=8)


@given(vector_lists, st.booleans(), st.data())
def test_cosines_match_the_twin(vectors, binary, data):
    if binary:
        vectors = [dict.fromkeys(vector, 1.0) for vector in vectors]
    kernel = SparseVectors()
    for count, vector in enumerate(vectors, 1):  # calls between additions share the scratch space
        columns = sorted(vector)
        values = None if binary else np.array([vector[column] for column in columns], float)
        assert kernel.add(np.array(columns, np.int32), values) == count - 1
        rows = data.draw(st.lists(st.integers(0, count - 1), max_size=6))
        column, weight = data.draw(st.integers(0, 14)), data.draw(st.sampled_from([0.0, 1.0]))
        for arguments, changed in (((), {}), ((column, weight), {column: weight})):
            chosen = [vectors[row] | changed for row in rows]
            expected = [plain_cosine(first, second) for first in chosen for second in chosen]
            assert kernel.cosines(rows, *arguments).ravel() == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize(
    ("columns", "values"),
    [([2, 1], None), ([1, 1], None), ([-1], None), ([1], []), ([1], [np.nan])],
)
def test_a_bad_vector_is_refused(columns, values):
    with pytest.raises(ValueError, match="must"):
        SparseVectors().add(
            np.array(columns, np.int32), None if values is None else np.array(values)
        )


@pytest.mark.parametrize("row", [-1, 0])
def test_a_missing_row_is_refused(row):
    with pytest.raises(IndexError):
        SparseVectors().cosines([row])


def plain_average_link(table, sizes, threshold):
    def mean(pair):
        cells = [(sizes[i] * sizes[j], table[i, j]) for i in pair[0] for j in pair[1]]
        return sum(size * cell for size, cell in cells) / sum(size for size, _ in cells)

    clusters = [[item] for item in range(len(sizes))]
    while len(clusters) > 1 and mean(best := max(combinations(clusters, 2), key=mean)) > threshold:
        clusters = [cluster for cluster in clusters if cluster not in best]
        clusters.append(sorted(best[0] + best[1]))
    return sorted(clusters)


@pytest.mark.parametrize("seed", range(40))
def test_average_link_matches_the_twin(seed):
    random = np.random.default_rng(seed)
    size = seed % 10 + 1
    table = np.triu(random.random((size, size)) ** 3)
    table += table.T
    sizes = (random.random(size) + 0.1).tolist()
    assert average_link(table, sizes, 0.25) == plain_average_link(table, sizes, 0.25)


@given(st.lists(st.tuples(st.integers(0, 9), st.integers(0, 9)), max_size=12))
def test_single_link_matches_the_twin(links):
    reach = np.eye(10, dtype=bool)
    for first, second in links:
        reach[first, second] = reach[second, first] = True
    groups = {tuple(row.nonzero()[0].tolist()) for row in np.linalg.matrix_power(reach, 10)}
    assert single_link(10, links) == sorted(map(list, groups))


@pytest.mark.parametrize("seed", range(20))
def test_weighing_members_matches_the_twin(seed):
    random = np.random.default_rng(seed)
    columns, (counts, patterns) = np.arange(seed), random.integers(1, 4, (2, seed))
    totals = counts + random.integers(0, 2, seed) * 9
    found, weights, sums = weigh_members(np.array([columns, counts, patterns]), totals, 99, 1, 2)
    known = totals > 1
    pmi = np.log(counts / totals * 99 / counts.sum())
    assert found.tolist() == columns[known].tolist()
    assert weights == pytest.approx((pmi.clip(0) * np.log1p(counts))[known], abs=1e-3)
    expected = {
        "sightings": counts.sum(),
        "once": sum(counts == 1),
        "defined": sum(patterns & 1),
        "listed": sum(patterns != 2),
        "known": counts[known].sum(),
        "again": (counts[known] - 1) / (totals[known] - 1) @ counts[known],
    }
    assert sums == pytest.approx(expected, abs=1e-2)

"""The cosine kernel beside scipy.sparse: `pytest benches/test_cosine.py`.

The work is that of `hyponyms country`: for each candidate, the cosines between the vectors of all
its hypernyms, without the candidate's own column.
"""

import numpy as np
import pytest
from scipy import sparse

from benches.taxonomy_data import full_database
from taxonomy import Store
from taxonomy.senses._cosine import SparseVectors


@pytest.fixture(scope="module", params=["weighted", "binary"])
def work(request):
    """The matrix of head nouns by hyponyms, and each candidate's rows and column."""
    with Store(full_database()) as store:
        heads, columns, counts = zip(
            *store.connection.execute("SELECT head, id, sentences FROM pairs"), strict=True
        )
        words = list(map(store.column, store.hyponyms_under("country", ())))
    rows = np.unique(heads, return_inverse=True)[1]
    weights = np.log1p(counts) if request.param == "weighted" else np.ones(len(counts))
    matrix = sparse.csr_array((weights, (rows, columns)))
    by_column = matrix.tocsc()
    return matrix, [(by_column[:, [word]].indices.tolist(), word) for word in words], request.param


def with_scipy(matrix, tasks):
    results = []
    for rows, column in tasks:
        chosen = matrix[rows]
        chosen.data[chosen.indices == column] = 0
        products = (chosen @ chosen.T).toarray()
        norms = np.sqrt(products.diagonal())
        norms[norms == 0] = 1
        results.append(products / norms / norms[:, None])
    return results


def test_scipy(benchmark, work):
    matrix, tasks, benchmark.group = work
    assert len(benchmark(with_scipy, matrix, tasks)) > 100


def test_kernel(benchmark, work):
    matrix, tasks, benchmark.group = work

    def with_kernel():  # adding a vector is what multiplies it, so that is timed too
        vectors, added = SparseVectors(), {}
        for row in sorted({row for rows, _ in tasks for row in rows}):
            entries = slice(*matrix.indptr[row : row + 2])
            weights = matrix.data[entries] if benchmark.group == "weighted" else None
            added[row] = vectors.add(matrix.indices[entries].astype(np.int32), weights)
        return [vectors.cosines([added[row] for row in rows], column) for rows, column in tasks]

    results = benchmark(with_kernel)
    for found, expected in zip(results, with_scipy(matrix, tasks), strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-9)

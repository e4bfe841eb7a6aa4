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
        words = [
            store.column(key) for key, count, _ in store.hyponyms_under("country") if count > 1
        ]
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
    vectors = SparseVectors()
    for start, end in zip(matrix.indptr[:-1], matrix.indptr[1:], strict=True):
        weights = matrix.data[start:end] if benchmark.group == "weighted" else None
        vectors.add(matrix.indices[start:end].astype(np.int32), weights)
    results = benchmark(lambda: [vectors.cosines(*task) for task in tasks])
    for found, expected in zip(results, with_scipy(matrix, tasks), strict=True):
        np.testing.assert_allclose(found, expected, atol=1e-9)

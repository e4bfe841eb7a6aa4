"""Average-link clusters from a dense, symmetric matrix of similarities.

SciPy's linkage does not fit: it cannot weight the points, and takes longer to import than a query.
A merge scans the table, so n points cost n³ steps; a word has at most some hundreds of hypernyms.
"""

from libcpp.vector cimport vector


def average_link(const double[:, ::1] similarities, vector[double] weights, double threshold):
    """Merge the closest two clusters while their weighted mean similarity is over the threshold.

    Ties go to the first pair.
    """
    cdef size_t size = weights.size(), first, second, kept = 0, gone = 0
    cdef vector[double] table
    cdef vector[size_t] alive
    cdef double best, total
    if <size_t>similarities.shape[0] != size or <size_t>similarities.shape[1] != size:
        raise ValueError("there must be one row and one column for each weight")
    for first in range(size):
        alive.push_back(first)
        for second in range(size):
            table.push_back(similarities[first, second])
    clusters = [[first] for first in range(size)]
    while True:
        best = threshold
        for first in range(alive.size()):
            for second in range(first + 1, alive.size()):
                if table[alive[first] * size + alive[second]] > best:
                    best = table[alive[first] * size + alive[second]]
                    kept, gone = first, second
        if best == threshold:
            return [sorted(cluster) for cluster in clusters]
        clusters[kept].extend(clusters.pop(gone))
        first, second = alive[kept], alive[gone]
        alive.erase(alive.begin() + gone)
        total = weights[first] + weights[second]
        for kept in alive:
            table[first * size + kept] = table[kept * size + first] = (
                table[first * size + kept] * (weights[first] / total)
                + table[second * size + kept] * (weights[second] / total)
            )
        weights[first] = total

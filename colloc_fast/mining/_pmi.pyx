"""Association scores (Takayama, Kato, Ohno and Matsubara, 2014): means over a pattern's edges.

Cutting an edge of T leaves the parent's side and the child's side. With N edges in the corpus,

    PMI = log2(f(T) * N / (f(parent's side with a *) * f(child's side, below some parent)))

logDice (Rychlý, 2008) and log-likelihood (Dunning, 1993) use the same four numbers. Terms are
sorted before they are added, so not even the last bit depends on the order of the labels.
Cost: two look-ups for each edge.
"""

cimport cython
from libc.stdint cimport int32_t
from libcpp.algorithm cimport sort

from colloc_fast.mining._pattern cimport CAPACITY, Item, Pattern, PatternSet, detach, subtree
from colloc_fast.mining._table cimport CountTable, Record, load_pattern, record_stars
from colloc_fast.mining.logarithms cimport log, log2
from colloc_fast.platform cimport prefetch
from colloc_fast.types cimport count_t

import numpy as np

ctypedef double (*Measure)(double count, Cut cut, double total) noexcept nogil


cdef double pmi(double count, Cut cut, double total) noexcept nogil:
    return log2(count * total / (cut.parent_side * cut.child_side))


cdef double log_dice(double count, Cut cut, double total) noexcept nogil:
    return 14 + log2(2 * count / (cut.parent_side + cut.child_side))


cdef inline double cell_term(double seen, double row, double column, double total) noexcept nogil:
    return seen * log(seen * total / (row * column)) if seen > 0 else 0


cdef double log_likelihood(double count, Cut cut, double total) noexcept nogil:
    """G², negative where the two sides meet less often than by chance."""
    # Same-label siblings multiply counts, so a cell can come out below 0. It is then taken as 0.
    cdef double parent_only = max(cut.parent_side - count, 0)
    cdef double child_only = max(cut.child_side - count, 0)
    cdef double neither = max(total - count - parent_only - child_only, 0)
    cdef double parent = count + parent_only, no_parent = child_only + neither
    cdef double child = count + child_only, no_child = parent_only + neither
    total = parent + no_parent
    cdef double value = 2 * (
        cell_term(count, parent, child, total)
        + cell_term(parent_only, parent, no_child, total)
        + cell_term(child_only, no_parent, child, total)
        + cell_term(neither, no_parent, no_child, total)
    )
    return value if count * total >= parent * child else -value


cdef inline double mean(Measure measure, Scorer scorer, int edges, double count) noexcept nogil:
    cdef double terms[CAPACITY]
    cdef double total = 0
    cdef int edge
    for edge in range(edges):
        terms[edge] = measure(count, scorer.cuts[edge], scorer.table.edge_count)
    sort(&terms[0], &terms[edges])
    for edge in range(edges):
        total += terms[edge]
    return total / edges


@cython.final
cdef class Scorer:
    """One thread's view of a table. The patterns that it needed and lacked are in `missing`."""

    def __init__(self, CountTable table not None):
        table.index()
        self.table = table
        self.missing = PatternSet()

    def score(self, const int32_t[::1] ids):
        """The counts of these patterns of the table, and a row of settings.SCORES for each."""
        cdef count_t[::1] counts = np.empty(ids.shape[0], np.uint64)
        cdef double[:, ::1] scores = np.full((ids.shape[0], 3), np.nan)
        cdef Pattern pattern
        cdef const Record* record
        cdef Py_ssize_t row
        with nogil:
            for row in range(ids.shape[0]):
                record = self.table.records.at(ids[row])
                counts[row] = record.count
                load_pattern(record, &pattern)
                if self.cut(&pattern):
                    scores[row, 0] = mean(pmi, self, pattern.size - 1, counts[row])
                    scores[row, 1] = mean(log_dice, self, pattern.size - 1, counts[row])
                    scores[row, 2] = mean(log_likelihood, self, pattern.size - 1, counts[row])
        return counts.base, scores.base

    cdef int look_up(self, const Pattern* pattern, const Record** record) except -1 nogil:
        """Whether the table has the pattern."""
        record[0] = self.table.find(pattern, self.table.home(pattern))
        if record[0] == NULL:
            self.missing.add(pattern)
        return record[0] != NULL

    cdef int cut(self, const Pattern* pattern) except -1 nogil:
        """Fill `cuts`; return whether every count was there."""
        cdef int count = 2 * (pattern.size - 1), found = 0, node, at
        cdef Side* sides = self.sides.resize(count)
        cdef const Record* record
        for node in range(1, pattern.size):
            at = 2 * (node - 1)
            sides[at].site = detach(pattern, node, self.table.ordered, &sides[at].pattern)
            subtree(pattern, node, &sides[at + 1].pattern)
        # A look-up misses the cache twice, so all are made together.
        for at in range(count):
            sides[at].home = self.table.home(&sides[at].pattern)
            prefetch(&self.table.slots[sides[at].home])
        for at in range(count):
            record = self.table.slots[sides[at].home]
            if record != NULL:
                prefetch(record)
                prefetch(<const char*>(record + 1) + sides[at].pattern.size * sizeof(Item))
        for at in range(count):
            record = self.table.find(&sides[at].pattern, sides[at].home)
            if record == NULL:
                self.missing.add(&sides[at].pattern)
            elif at % 2:
                self.cuts[at // 2].child_side = record.attached
            else:
                self.cuts[at // 2].parent_side = record_stars(record)[sides[at].site]
            found += record != NULL
        return found == count

    cdef int assoc(self, const Pattern* pattern, count_t count, double* value) except -1 nogil:
        """Set the pattern's Assoc; return whether it could be worked out."""
        if not self.cut(pattern):
            return False
        value[0] = mean(pmi, self, pattern.size - 1, count)
        return True

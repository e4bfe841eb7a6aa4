"""Finds the labels and edges that may be frequent, so that the rest can go before mining.

A filter is an array of one-byte counters that stop at the threshold. Labels get a counter each.
Edges share counters by hash (Park, Chen and Yu, 1995): a collision lets a rare edge through,
which the miner then rejects, but never holds a frequent one back. Threads share one filter, and
a full counter is only read, so common labels cause no contention. Cost: O(nodes).
"""

cimport cython
from libc.stdint cimport int32_t, uint8_t
from libcpp.algorithm cimport sort
from libcpp.pair cimport pair
from libcpp.string_view cimport string_view
from libcpp.vector cimport vector

from colloc_fast.mining._pattern cimport CAPACITY, Item
from colloc_fast.platform cimport count_up_to, peek
from colloc_fast.types cimport label_t, offset_t

import numpy as np


cdef enum:
    BATCH = 1024


cdef struct Batch:
    # Counters to raise. Loops without branches fill and thin it, so their cache misses overlap.
    int size
    uint8_t* cells[BATCH]


cdef inline void note(Batch* batch, uint8_t* cell, bint counts, uint8_t enough) noexcept nogil:
    batch.cells[batch.size] = cell
    batch.size += counts  # if not, the next one overwrites it
    if batch.size == BATCH:
        flush(batch, enough)


cdef void flush(Batch* batch, uint8_t enough) noexcept nogil:
    cdef int at, kept = 0
    for at in range(batch.size):
        batch.cells[kept] = batch.cells[at]
        kept += peek(batch.cells[at]) < enough
    for at in range(kept):
        count_up_to(batch.cells[at], enough)
    batch.size = 0


@cython.final
cdef class FrequencyFilter:
    def __init__(self, size, min_count):
        self.size = min(max(size, 1), 2 ** 32 - 1)
        self.enough = min(min_count, 255)
        self.counters = np.zeros(self.size, np.uint8)
        cdef uint8_t[::1] cells = self.counters
        self.cells = &cells[0]

    def count_labels(self, corpus, offset_t first, offset_t stop):
        """Count the labels of these sentences, in a filter as large as the vocabulary."""
        cdef const label_t[::1] labels = corpus.labels
        cdef const offset_t[::1] start = corpus.sentence_start
        cdef offset_t node
        cdef Batch batch
        batch.size = 0
        with nogil:
            for node in range(start[first], start[stop]):
                note(&batch, self.cells + labels[node], True, self.enough)
            flush(&batch, self.enough)

    def count_edges(self, corpus, const label_t[::1] ranks, offset_t first, offset_t stop):
        """Count the edges of these sentences whose two labels have a rank."""
        cdef const label_t[::1] labels = corpus.labels
        cdef const int32_t[::1] heads = corpus.heads
        cdef const offset_t[::1] start = corpus.sentence_start
        cdef offset_t sentence, node
        cdef label_t parent, child
        cdef bint counts
        cdef Batch batch
        batch.size = 0
        with nogil:
            for sentence in range(first, stop):
                for node in range(start[sentence], start[sentence + 1]):
                    parent = ranks[labels[start[sentence] + max(heads[node], 0)]]
                    child = ranks[labels[node]]
                    counts = (parent | child | heads[node]) >= 0  # none of the three is -1
                    note(&batch, self.edge_cell(parent, child), counts, self.enough)
            flush(&batch, self.enough)

    def admit(self, patterns):
        """Let every edge of these patterns pass."""
        cdef const int32_t[:, ::1] items = patterns.items()
        cdef label_t path[CAPACITY]
        cdef Py_ssize_t at
        cdef Item item
        for at in range(items.shape[0]):
            item = Item(items[at, 0], items[at, 1])
            path[item.depth] = item.label
            if item.depth:
                self.edge_cell(path[item.depth - 1], item.label)[0] = self.enough

    def passed_labels(self, vocabulary):
        """The ids of the labels that passed, by code point."""
        cdef const uint8_t[::1] data = vocabulary.data
        cdef const offset_t[::1] offsets = vocabulary.offsets
        cdef const char* text = <const char*>&data[0] if data.shape[0] else NULL
        cdef vector[pair[string_view, label_t]] passed
        cdef string_view name
        cdef label_t label
        for label in range(offsets.shape[0] - 1):
            if self.cells[label] >= self.enough:
                name = string_view(text + offsets[label], offsets[label + 1] - offsets[label])
                passed.push_back(pair[string_view, label_t](name, label))
        sort(passed.begin(), passed.end())
        cdef label_t[::1] ids = np.empty(passed.size(), np.int32)
        for label in range(ids.shape[0]):
            ids[label] = passed[label].second
        return ids.base

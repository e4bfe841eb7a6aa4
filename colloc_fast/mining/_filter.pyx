"""Finds the labels and edges that may be frequent, so that the rest can go before mining.

Counters have one byte, and stop at 255. Labels get one each. Edges share them by hash (Park, Chen
and Yu, 1995): a collision lets a rare edge through, which the miner then rejects, but never holds
a frequent one back. A filter keeps one bit of each, so that it stays in the cache. Labels here are
ids in the corpus's vocabulary, not ranks. Cost: O(nodes).
"""

cimport cython
from libc.stdint cimport UINT64_MAX, int32_t, uint8_t, uint64_t
from libc.string cimport memcpy
from libcpp.algorithm cimport sort
from libcpp.pair cimport pair
from libcpp.string_view cimport string_view
from libcpp.vector cimport vector

from colloc_fast.platform cimport prefetch
from colloc_fast.spans cimport address
from colloc_fast.types cimport label_t, offset_t

from array import array

ctypedef pair[string_view, label_t] Named

cdef enum:
    FULL = 255
    AHEAD = 32  # edges whose counters are being fetched


cdef uint64_t whole_words(cells):
    """About as many cells as this: a multiple of 64 that `pair_cell` can reach."""
    return 64 * (min(cells, 2 ** 31) // 64 + 1)


@cython.final
cdef class PairFilter:
    """Passes the pairs of numbers that were admitted, and some others."""

    def __init__(self, cells, *, bint passes_all=False):
        self.cells = whole_words(cells)
        self.bits.assign(self.cells // 64, UINT64_MAX if passes_all else 0)


@cython.final
cdef class Frequencies:
    """One thread's counts. Sharing them would take atomic steps, which cost three times as much."""

    cdef object corpus
    cdef vector[uint8_t] by_label, by_edge

    def __init__(self, corpus, nodes=0):
        """It has counters for as many edges as a corpus of so many nodes, if that is more."""
        self.corpus = corpus
        cdef size_t labels = whole_words(len(corpus.vocabulary))
        # The spare ones count the roots.
        cdef size_t cells = whole_words(max(corpus.node_count, nodes) // 2) + 64
        with nogil:
            self.by_label.resize(labels)
            self.by_edge.resize(cells)

    def count(self, offset_t first, offset_t stop):
        """Add these sentences."""
        cdef const label_t[::1] labels = self.corpus.buffer(self.corpus.label_kind)
        cdef const int32_t[::1] heads = self.corpus.buffer("head")
        cdef const offset_t[::1] starts = self.corpus.buffer("sentence_start")
        cdef uint8_t* by_label = self.by_label.data()
        cdef uint8_t* by_edge = self.by_edge.data()
        cdef size_t cells = self.by_edge.size() - 64, spare = cells, cell
        cdef size_t waiting[AHEAD]
        cdef offset_t sentence, start, node
        cdef label_t label
        cdef int32_t head
        with nogil:
            for node in range(AHEAD):
                waiting[node] = spare
            for sentence in range(first, stop):
                start = starts[sentence]
                for node in range(start, starts[sentence + 1]):
                    label, head = labels[node], heads[node]
                    count_one(by_label + label)
                    count_one(by_edge + waiting[<size_t>node % AHEAD])
                    cell = pair_cell(labels[start + max(head, 0)], label, cells)
                    waiting[<size_t>node % AHEAD] = cell = max(cell, spare * (head < 0))
                    prefetch(by_edge + cell)
            for cell in waiting:
                count_one(by_edge + cell)

    def add(self, Frequencies other not None):
        add_counters(self.by_label, other.by_label)
        add_counters(self.by_edge, other.by_edge)

    def labels(self, min_count):
        """The labels that may be frequent."""
        cdef uint8_t enough = min(min_count, FULL)
        cdef size_t label
        return [label for label in range(self.by_label.size()) if self.by_label[label] >= enough]

    def edges(self, min_count):
        cdef uint8_t enough = min(min_count, FULL)
        cdef PairFilter edges = PairFilter(self.by_edge.size() - 65)
        cdef const uint8_t* counters = &self.by_edge[0]
        cdef size_t word, bit
        cdef uint64_t bits
        with nogil:
            for word in range(edges.bits.size()):
                bits = 0
                for bit in range(64):
                    bits |= <uint64_t>(counters[64 * word + bit] >= enough) << bit
                edges.bits[word] = bits
        return edges


cdef inline void count_one(uint8_t* counter) noexcept nogil:
    counter[0] += counter[0] < FULL


cdef int add_counters(vector[uint8_t]& sums, const vector[uint8_t]& more) except -1:
    cdef uint8_t block[64]  # a local copy of a fixed size, which lets the compiler use vectors
    cdef uint8_t* own
    cdef size_t word, at
    if sums.size() != more.size():
        raise ValueError("the counts are of different corpora")
    for word in range(sums.size() // 64):
        own = &sums[64 * word]
        memcpy(block, &more[64 * word], 64)
        for at in range(64):
            own[at] += min(block[at], <uint8_t>~own[at])
    return 0


def rank_labels(vocabulary, labels):
    """These labels by code point; and each label's place among them, or -1."""
    cdef const uint8_t[::1] data = vocabulary.buffers[0]
    cdef const offset_t[::1] offsets = vocabulary.buffers[1]
    cdef vector[pair[uint64_t, Named]] keys  # the first eight bytes settle most comparisons
    cdef string_view name
    cdef uint64_t prefix
    cdef label_t label
    cdef size_t at
    by_rank, by_label = array("i", labels), array("i", [-1]) * len(vocabulary)
    cdef label_t[::1] ids = by_rank, ranks = by_label
    with nogil:
        keys.reserve(ids.shape[0])
        for label in ids:
            name = string_view(address(data) + offsets[label], offsets[label + 1] - offsets[label])
            prefix = 0
            for at in range(min(name.size(), sizeof(prefix))):
                prefix |= <uint64_t>data[offsets[label] + at] << 56 - 8 * at
            keys.push_back(pair[uint64_t, Named](prefix, Named(name, label)))
        sort(keys.begin(), keys.end())
        for at in range(keys.size()):
            ids[at] = keys[at].second.second
            ranks[ids[at]] = at
    return by_rank, by_label

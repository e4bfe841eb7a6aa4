"""Cuts sentences into fragments, along the edges that fail a filter or have a rare label.

Fragments are laid out as in a forest, with ranks for labels. Sentences come in batches that stay
in the cache. Whether an edge is kept cannot be predicted, so the loops over all words have no
branches, and their cache misses overlap. Cost: O(nodes), and a sort of each node's children.
"""

cimport cython
from libc.stdint cimport int32_t, uint32_t, uint64_t
from libcpp.algorithm cimport sort

from colloc_fast.mining._filter cimport PairFilter
from colloc_fast.mining.nodes cimport Node
from colloc_fast.types cimport label_t, node_t, offset_t

cdef enum:
    BATCH = 1024  # words


@cython.final
cdef class Cutter:
    def __init__(self, corpus, ranks, PairFilter edges not None, *, bint ordered):
        self.labels, self.heads = corpus.buffer(corpus.label_kind), corpus.buffer("head")
        self.starts = corpus.buffer("sentence_start")
        self.ranks, self.edges, self.ordered = ranks, edges, ordered

    cdef offset_t cut(self, offset_t first, offset_t stop) except -1 nogil:
        """Take up a batch of these sentences, from the first; return the one after it."""
        cdef offset_t after = first + 1
        self.first_word = self.starts[first]
        while after < stop and self.starts[after + 1] - self.first_word <= BATCH:
            after += 1
        self.link(first, after)
        self.lay_out()
        return after

    cdef int link(self, offset_t first, offset_t stop) except -1 nogil:
        cdef const label_t* labels = &self.labels[self.first_word]
        cdef const int32_t* heads = &self.heads[self.first_word]
        cdef node_t size = self.starts[stop] - self.first_word, count = 0, start, word, head, at
        cdef Word* words = self.words.resize(size)
        cdef node_t* passed = self.passed.resize(size)
        cdef uint32_t* cells = self.cells.resize(size)
        cdef label_t* ranks = self.word_ranks.resize(size)
        cdef const label_t* by_label = &self.ranks[0]
        cdef offset_t sentence
        for sentence in range(first, stop):
            start = self.starts[sentence] - self.first_word
            for word in range(start, <node_t>(self.starts[sentence + 1] - self.first_word)):
                head = start + max(heads[word], 0)
                words[word] = Word(max(head, size * (heads[word] < 0)), sentence, -1, CUT)
                cells[word] = self.edges.cell(labels[head], labels[word])
                self.edges.fetch(cells[word])
        for word in range(size):
            ranks[word] = by_label[labels[word]]
        ranks[size] = -1  # above the roots
        for word in range(size):
            passed[count] = word
            # An `|` of numbers is negative if either is.
            count += self.edges.passes(cells[word]) & (ranks[word] | ranks[words[word].head] >= 0)
        for at in range(count - 1, -1, -1):
            word = passed[at]
            head = words[word].head
            words[word].next_sibling = words[head].first_child
            words[head].first_child = word
        return 0

    cdef int lay_out(self) except -1 nogil:
        cdef const label_t* ranks = self.word_ranks.data
        cdef const Word* words = self.words.data
        cdef node_t size = self.words.size, count = 0, stop = 0, parent = 0, first, word, at
        cdef Node* nodes = self.nodes.resize(size)
        cdef node_t* origins = self.origins.resize(size)
        cdef node_t* roots = self.roots.resize(size)
        for word in range(size):
            roots[count] = word
            count += (words[word].next_sibling == CUT) & (words[word].first_child >= 0)
        for at in range(count):
            word, roots[at] = roots[at], stop
            origins[stop] = word
            nodes[stop] = new_node(ranks[word], -1 - words[word].sentence)
            stop += 1
            while parent < stop:
                first, word = stop, words[origins[parent]].first_child
                nodes[parent].first_child = first * (word >= 0)
                while word >= 0:
                    origins[stop], nodes[stop] = word, new_node(ranks[word], parent)
                    stop += 1
                    word = words[word].next_sibling
                if stop > first + 1:
                    self.sort_siblings(first, stop)
                parent += 1
        nodes[stop].parent, roots[count] = -1, stop
        self.nodes.size = self.origins.size = stop
        self.roots.size = count
        return 0

    cdef int sort_siblings(self, node_t first, node_t stop) except -1 nogil:
        """Mark those that share a label. If order is free, put them in order of label."""
        cdef uint64_t* keys = self.siblings.resize(stop - first)
        cdef Node* nodes = self.nodes.data + first
        cdef node_t* origins = self.origins.data + first
        cdef node_t count = stop - first, at, earlier, later
        for at in range(count):
            keys[at] = <uint64_t>nodes[at].label << 32 | (at if self.ordered else origins[at])
        if count == 2:
            keys[0], keys[1] = min(keys[0], keys[1]), max(keys[0], keys[1])
        else:
            sort(keys, keys + count)
        for at in range(0 if self.ordered else count):
            nodes[at].label, origins[at] = keys[at] >> 32, <node_t>keys[at]
        for at in range(1, count):
            if keys[at] >> 32 == keys[at - 1] >> 32:
                earlier = <node_t>keys[at - 1] if self.ordered else at - 1
                later = <node_t>keys[at] if self.ordered else at
                nodes[earlier].shares_label = nodes[later].shares_label = True
                nodes[later].repeats_label = True
        return 0


cdef inline Node new_node(label_t label, node_t parent) noexcept nogil:
    return Node(label, parent, 0, 1, False, False, False, 0)

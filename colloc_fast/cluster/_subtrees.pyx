"""Sends a shard's subtrees to the partitions that mine them, and reads them back as a corpus.

A pattern's seed is its first edge, and each frequent edge belongs to one partition. That
gets the subtree under the edge's upper node, down to the rare edges. The child across a rare edge
comes as a blank, so degrees and sibling positions hold. The parent comes too, once for all its
children. So a pattern has the same occurrences and neighbours there as in the corpus.

A tree travels in pre-order as variable-length numbers: BLANK, or a label and a degree.
Cost: O(nodes + edges + bytes sent).
"""

cimport cython
from libc.stdint cimport INT32_MAX, int32_t, uint8_t, uint32_t
from libcpp.algorithm cimport sort
from libcpp.pair cimport pair
from libcpp.vector cimport vector

from colloc_fast.corpus.trees cimport Links, link_children
from colloc_fast.mining._filter cimport pair_cell
from colloc_fast.platform cimport prefetch
from colloc_fast.types cimport label_t, node_t, offset_t

import numpy as np

from colloc_fast.common.errors import LimitError, argument

cdef enum:
    BLANK = 0
    RARE = 1        # a parent across a rare edge
    FIRST_RANK = 2


cdef struct Edge:
    label_t parent, child
    int32_t partition


cdef struct Word:
    int32_t partition    # of the edge from its parent; -1 if that is rare
    offset_t start  # its subtree's bytes in the fragment's code
    offset_t stop


# A partition and a parent, then the top of a subtree to send there.
ctypedef pair[pair[int32_t, node_t], node_t] Delivery


cdef inline int put(vector[uint8_t]& code, uint32_t number) except -1 nogil:
    cdef uint8_t byte  # GCC inlines `push_back` of a variable, but not of an expression
    while number >= 128:
        byte = number & 127 | 128
        code.push_back(byte)
        number >>= 7
    byte = number
    code.push_back(byte)
    return 0


cdef inline uint32_t get(const uint8_t** at) noexcept nogil:
    cdef uint32_t number = 0, shift = 0, byte = 128
    while byte & 128:
        byte = at[0][0]
        number |= (byte & 127) << shift
        shift += 7
        at[0] += 1
    return number


def partition_subtrees(corpus, const label_t[::1] ranks, plan):
    """The code for each of the plan's partitions."""
    cdef const label_t[::1] labels = corpus.labels
    cdef const int32_t[::1] heads = corpus.heads
    cdef const offset_t[::1] start = corpus.sentence_start
    cdef Partitioner partitioner = Partitioner(plan)
    cdef offset_t sentence, first
    cdef node_t size, at
    with nogil:
        for sentence in range(start.shape[0] - 1):
            first, size = start[sentence], start[sentence + 1] - start[sentence]
            partitioner.labels.resize(size)
            for at in range(size):
                partitioner.labels[at] = ranks[labels[first + at]]
            partitioner.heads = &heads[first]
            partitioner.link()
            partitioner.split_sentence()
    cdef vector[vector[uint8_t]]* outputs = &partitioner.outputs
    return [
        (<char*>outputs[0][at].data())[:outputs[0][at].size()] if outputs[0][at].size() else b""
        for at in range(plan.count)
    ]


@cython.final
@cython.internal
cdef class Partitioner:
    cdef vector[Edge] edges  # open addressing; at most a third full
    cdef vector[vector[uint8_t]] outputs
    cdef vector[node_t] sent  # by partition, the last top whose subtree went there
    cdef vector[offset_t] sent_in  # by partition, the number of that top's fragment
    cdef offset_t fragment
    # Of the sentence in hand.
    cdef vector[label_t] labels
    cdef const int32_t* heads
    cdef vector[Links] links
    cdef vector[Word] words
    # Of the fragment in hand.
    cdef vector[uint8_t] code
    cdef vector[node_t] order
    cdef vector[Delivery] deliveries

    def __init__(self, plan):
        cdef const int32_t[:, ::1] rows = plan.edges
        cdef Py_ssize_t at
        self.edges.assign(3 * rows.shape[0] + 1, Edge(-1, -1, -1))
        for at in range(rows.shape[0]):
            self.find(rows[at, 0], rows[at, 1])[0] = Edge(rows[at, 0], rows[at, 1], rows[at, 2])
        self.outputs.resize(plan.count)
        self.sent.resize(plan.count)
        self.sent_in.resize(plan.count)

    cdef inline Edge* find(self, label_t parent, label_t child) noexcept nogil:
        """Where this edge is, or the empty cell in which it belongs."""
        cdef Edge* edges = self.edges.data()
        cdef size_t cell = pair_cell(parent, child, self.edges.size())
        while edges[cell].partition >= 0 and (
            edges[cell].parent != parent or edges[cell].child != child
        ):
            cell = cell + 1 if cell + 1 < self.edges.size() else 0
        return edges + cell

    cdef int link(self) except -1 nogil:
        cdef const label_t* labels = self.labels.data()
        cdef node_t size = self.labels.size(), count = 0, at
        cdef label_t parent
        self.order.resize(size)
        for at in range(size):  # without a branch, so that the fetches overlap
            parent = labels[max(self.heads[at], 0)]
            prefetch(&self.edges[pair_cell(parent, labels[at], self.edges.size())])
            self.order[count] = at
            count += (self.heads[at] | parent | labels[at]) >= 0
        link_children(self.heads, size, self.links)
        self.words.assign(size, Word(-1, 0, 0))
        self.order.resize(count)
        for at in self.order:
            self.words[at].partition = self.find(labels[self.heads[at]], labels[at]).partition
        return 0

    cdef int split_sentence(self) except -1 nogil:
        cdef node_t top
        for top in range(<node_t>self.words.size()):
            if self.words[top].partition < 0 and self.links[top].degree and self.labels[top] >= 0:
                self.encode(top)
                self.plan_deliveries()
                self.send(top)
        return 0

    cdef int encode(self, node_t top) except -1 nogil:
        """Write the fragment under this word, and list its words in pre-order."""
        cdef Word* words = self.words.data()
        cdef const Links* links = self.links.data()
        cdef node_t at = top
        self.code.clear()
        self.order.clear()
        while True:
            if at != top and words[at].partition < 0:
                put(self.code, BLANK)
            else:
                self.order.push_back(at)
                words[at].start = self.code.size()
                put(self.code, FIRST_RANK + self.labels[at])
                put(self.code, links[at].degree)
                if links[at].degree:
                    at = links[at].first_child
                    continue
                words[at].stop = self.code.size()
            while at != top and links[at].next_sibling < 0:
                at = self.heads[at]
                words[at].stop = self.code.size()
            if at == top:
                return 0
            at = links[at].next_sibling

    cdef int plan_deliveries(self) except -1 nogil:
        """For each partition, the highest words that have one of its edges below them."""
        cdef const Word* words = self.words.data()
        cdef const Links* links = self.links.data()
        cdef node_t at, child
        cdef int32_t partition
        self.fragment += 1
        self.deliveries.clear()
        for at in self.order:
            child = links[at].first_child
            while child >= 0:
                partition = words[child].partition
                if partition >= 0 and (
                    self.sent_in[partition] != self.fragment
                    or words[self.sent[partition]].stop <= words[at].start
                ):
                    self.sent[partition], self.sent_in[partition] = at, self.fragment
                    self.deliveries.push_back(
                        Delivery(pair[int32_t, node_t](partition, self.heads[at]), at)
                    )
                child = links[child].next_sibling
        sort(self.deliveries.begin(), self.deliveries.end())
        return 0

    cdef int send(self, node_t top) except -1 nogil:
        cdef Delivery* due = self.deliveries.data()
        cdef size_t first = 0, stop, at
        cdef vector[uint8_t]* out
        cdef Word* word
        cdef node_t parent
        while first < self.deliveries.size():
            stop = first + 1
            while stop < self.deliveries.size() and due[stop].first == due[first].first:
                stop += 1
            out, parent = &self.outputs[due[first].first.first], due[first].first.second
            if parent >= 0:
                put(out[0], RARE if due[first].second == top else FIRST_RANK + self.labels[parent])
                put(out[0], stop - first)
            for at in range(first, stop):
                word = &self.words[due[at].second]
                out.insert(
                    out.end(), self.code.begin() + word.start, self.code.begin() + word.stop
                )
            first = stop
        return 0


def read_subtrees(const uint8_t[::1] code):
    """A corpus's labels, heads and sentence starts. A label is a rank plus 1, or 0 if rare."""
    # A node takes a byte or more, and a tree four. Room that is not written takes no memory.
    cdef label_t[::1] labels = np.empty(code.shape[0], np.int32)
    cdef int32_t[::1] heads = np.empty(code.shape[0], np.int32)
    cdef offset_t[::1] start = np.zeros(code.shape[0] // 4 + 1, np.int64)
    cdef const uint8_t* at = &code[0]
    cdef const uint8_t* stop = at + code.shape[0]
    cdef vector[node_t] vacancies  # a parent for each child that is still to come
    cdef offset_t nodes = 0, trees = 0
    cdef uint32_t token, _
    cdef node_t parent
    with nogil:
        while at < stop and nodes < INT32_MAX:
            token = get(&at)
            labels[nodes], heads[nodes] = max(token, <uint32_t>RARE) - RARE, -1
            if not vacancies.empty():
                heads[nodes] = vacancies.back()
                vacancies.pop_back()
            parent = nodes - start[trees]
            for _ in range(get(&at) if token != BLANK else 0):
                vacancies.push_back(parent)
            nodes += 1
            if vacancies.empty():
                trees += 1
                start[trees] = nodes
    if at < stop:
        raise LimitError(
            "the subtrees at one frequent edge pass 2.1 billion nodes; "
            f"try {argument('dedupe', True)}"
        )
    return labels.base[:nodes], heads.base[:nodes], start.base[:trees + 1]

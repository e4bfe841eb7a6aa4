"""Sorts candidate nodes by label, by counting, and keeps the labels that are frequent.

A label's support is the number of corpus nodes that its candidates have as their top.
Candidates with one top must be adjacent. Only touched buckets are reset, so the cost is
O(candidates) however many labels there are.
"""

cimport cython
from libcpp.algorithm cimport sort
from libcpp.vector cimport vector

from colloc_fast.mining._forest cimport Forest, Node, Occurrence
from colloc_fast.types cimport count_t, label_t


@cython.final
cdef class Buckets:
    def __init__(self, Forest forest not None, count_t min_count):
        self.forest, self.min_count = forest, min_count
        self.by_label.resize(forest.label_count)

    cdef int tally(self, const vector[Occurrence]& candidates) except -1 nogil:
        """Fill `frequent`, in order of label. The caller may then remove some."""
        cdef const Node* node
        cdef Bucket* bucket
        cdef label_t label
        cdef size_t at
        for label in self.touched:
            self.by_label[label] = Bucket(0, 0, 0, 0)
        self.touched.clear()
        self.frequent.clear()
        for at in range(candidates.size()):
            node = &self.forest.nodes[candidates[at].node]
            bucket = &self.by_label[node.label]
            if bucket.size == 0:
                self.touched.push_back(node.label)
            bucket.size += 1
            if bucket.last_top != candidates[at].top:
                bucket.last_top = candidates[at].top
                bucket.support += node.copies
        for label in self.touched:
            if self.by_label[label].support >= self.min_count:
                self.frequent.push_back(label)
        sort(self.frequent.begin(), self.frequent.end())
        return 0

    cdef int deal(
        self, const vector[Occurrence]& candidates, vector[Occurrence]& dealt
    ) except -1 nogil:
        """Append those of each frequent[k], in order, as dealt[starts[k]:starts[k + 1]]."""
        cdef size_t base = dealt.size(), at
        cdef Bucket* bucket
        cdef label_t label
        self.starts.assign(1, base)
        if self.frequent.empty():
            return 0
        for label in self.frequent:
            self.by_label[label].cursor = self.starts.back() - base + 1
            self.starts.push_back(self.starts.back() + self.by_label[label].size)
        dealt.resize(self.starts.back())
        for at in range(candidates.size()):
            bucket = &self.by_label[self.forest.nodes[candidates[at].node].label]
            if bucket.cursor:
                dealt[base + bucket.cursor - 1] = candidates[at]
                bucket.cursor += 1
        return 0

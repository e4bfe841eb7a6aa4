"""Sorts candidate nodes by label, by counting, and keeps the labels that are frequent.

A label's support is the number of corpus nodes that its candidates have as their root.
Candidates with one root must be adjacent. Only touched buckets are reset, so the cost is
O(candidates) however many labels there are. What happens to a candidate cannot be predicted, so
the loops over them have no branches.
"""

cimport cython
from libc.stdint cimport uint32_t
from libcpp.algorithm cimport sort
from libcpp.vector cimport vector

from colloc_fast.mining._forest cimport Forest, Node, Occurrence
from colloc_fast.platform cimport prefetch
from colloc_fast.types cimport count_t, label_t


@cython.final
cdef class Buckets:
    def __init__(self, Forest forest not None, count_t min_count):
        self.forest, self.min_count = forest, min_count
        self.by_label.resize(forest.label_count)
        self.touched.resize(forest.label_count + 1)

    cdef int tally(self, const vector[Occurrence]& candidates) except -1 nogil:
        """Fill `frequent`, in order of label. The caller may then remove some."""
        cdef const Node* nodes = self.forest.nodes
        cdef const Occurrence* entries = candidates.const_data()
        cdef size_t size = candidates.size(), count = 0, at
        cdef Bucket* buckets = self.by_label.data()
        cdef Bucket* bucket
        cdef label_t* touched = self.touched.data()
        cdef Node node
        for at in range(self.touched_count):
            buckets[touched[at]] = Bucket(0, 0, 0, 0)
        if self.labels.size() < size:
            self.labels.resize(size)
        cdef label_t* labels = self.labels.data()
        for at in range(size):
            prefetch(nodes + entries[min(at + 24, size - 1)].node)
            node = nodes[entries[at].node]
            bucket = &buckets[node.label]
            labels[at] = touched[count] = node.label
            count += bucket.size == 0  # keeps what was just written only if the label is new
            bucket.size += 1
            # Negated, true is all ones and false is 0: so this adds the copies only at a new root.
            bucket.support += node.copies & -<uint32_t>(bucket.last_root != entries[at].root)
            bucket.last_root = entries[at].root
        self.touched_count = count
        self.frequent.clear()
        for at in range(count):
            if buckets[touched[at]].support >= self.min_count:
                self.frequent.push_back(touched[at])
        sort(self.frequent.begin(), self.frequent.end())
        return 0

    cdef int distribute(
        self, const vector[Occurrence]& candidates, vector[Occurrence]& bucketed
    ) except -1 nogil:
        """Append those of each frequent[k], in order, as bucketed[starts[k]:starts[k + 1]]."""
        cdef size_t base = bucketed.size(), at
        cdef const Occurrence* entries = candidates.const_data()
        cdef const label_t* labels = self.labels.data()
        cdef Bucket* buckets = self.by_label.data()
        cdef uint32_t cursor
        cdef label_t label
        self.starts.assign(1, base)
        if self.frequent.empty():
            return 0
        for label in self.frequent:
            buckets[label].cursor = self.starts.back() - base + 1
            self.starts.push_back(self.starts.back() + buckets[label].size)
        cdef uint32_t total = self.starts.back() - base
        bucketed.resize(base + total + 1)  # the last entry takes the unwanted ones
        cdef Occurrence* out = bucketed.data() + base
        for at in range(candidates.size()):
            cursor = buckets[labels[at]].cursor
            # An unwanted label's cursor stays 0. Less one, it wraps round, to the last entry.
            out[min(<uint32_t>(cursor - 1), total)] = entries[at]
            buckets[labels[at]].cursor = cursor + (cursor != 0)
        bucketed.pop_back()
        return 0

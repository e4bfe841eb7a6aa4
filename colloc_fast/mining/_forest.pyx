"""The corpus as the miners see it: the fragments that remain when rare labels and edges are cut.

A fragment lies in breadth-first order. So siblings are adjacent, by label or (if ordered) in
sentence order, and a sorted list of nodes has sorted parents and children.

A leaf can be the root only of a one-node pattern. So leaves are not listed by label, and two extra
nodes for each label stand for them all, which spares the search a third of its first pass.

Each range of sentences is a chunk, built where its corpus nodes would lie, so threads need no
merge. Unused nodes stay zero, which takes no memory. Node 0 is unused, so that none of them
passes for a child, and so is the last of each chunk. Nodes are 16 bytes; what only some searches
need lies beside them: contexts, for `*` counts and closedness, or origins, which lead back to
the corpus.
"""

cimport cython
from libc.stdint cimport INT32_MAX, uint8_t, uint32_t
from libcpp.vector cimport vector

from colloc_fast.types cimport label_t, node_t, offset_t

import numpy as np

from colloc_fast.common.errors import LimitError
from colloc_fast.common.memory import zeroed


@cython.final
cdef class Forest:
    def __init__(self, node_count, label_count, chunk_count, *, ordered, keep):
        cdef size_t size = 1 + node_count + chunk_count * (2 * label_count + 1)
        if size > INT32_MAX:
            raise LimitError("one process mines up to 2.1 billion nodes; use a cluster")
        self.ordered, self.label_count, self.memory = ordered, label_count, []
        self.size = size
        self.chunks.resize(chunk_count)
        self.nodes = <Node*>self.allocate(size * sizeof(Node))
        if keep == "contexts":
            self.contexts = <Context*>self.allocate(size * sizeof(Context))
            if ordered:
                self.left_siblings = <uint32_t*>self.allocate(size * sizeof(uint32_t))
        elif keep == "origins":
            self.origins = <node_t*>self.allocate(size * sizeof(node_t))

    cdef void* allocate(self, size_t size) except NULL:
        cdef uint8_t[::1] zeros = zeroed(size)
        self.memory.append(zeros.base)
        return &zeros[0]

    def trace(self, const node_t[::1] nodes):
        """For each of these nodes, the sentence of its first copy, and its number of copies."""
        cdef offset_t[:, ::1] found = np.empty((2, nodes.shape[0]), np.int64)
        cdef Py_ssize_t at
        cdef node_t above
        for at in range(nodes.shape[0]):
            if not 0 < <size_t>nodes[at] < self.size or not self.nodes[nodes[at]].copies:
                raise IndexError(nodes[at])
            above = nodes[at]
            while above >= 0:
                above = self.nodes[above].parent
            found[0, at], found[1, at] = -1 - above, self.nodes[nodes[at]].copies
        return found.base

    def label_sizes(self):
        """How many nodes are listed under each label."""
        cdef offset_t[::1] sizes = np.zeros(self.label_count, np.int64)
        cdef const node_t* start
        cdef size_t chunk
        cdef label_t label
        for chunk in range(self.chunks.size()):
            start = self.chunks[chunk].label_start.data()
            for label in range(self.label_count):
                sizes[label] += start[label + 1] - start[label]
        return sizes.base

    cdef int index_labels(self, Chunk* chunk, node_t first, node_t stop) except -1 nogil:
        cdef const Node* nodes = self.nodes
        cdef vector[node_t] listed
        cdef node_t node, count = 0
        cdef label_t label
        listed.resize(stop - first + 1)
        for node in range(first, stop):  # no branch: leaves come at random
            listed[count] = node
            count += (nodes[node].parent < 0) | (nodes[nodes[node].first_child].parent == node)
        listed.resize(count)
        # A counting sort. Counts sit two cells up, so that placing the nodes leaves the starts.
        chunk.label_start.assign(self.label_count + 2, 0)
        chunk.by_label.resize(count)
        for node in listed:
            chunk.label_start[nodes[node].label + 2] += 1
        for label in range(self.label_count):
            chunk.label_start[label + 2] += chunk.label_start[label + 1]
        for node in listed:
            label = nodes[node].label
            chunk.by_label[chunk.label_start[label + 1]] = node
            chunk.label_start[label + 1] += 1
        return 0

    cdef int list_label(self, label_t label, vector[Occurrence]& found) except -1 nogil:
        """Append the occurrences of the one-node pattern."""
        cdef Chunk* chunk
        cdef size_t number
        cdef node_t at
        for number in range(self.chunks.size()):
            chunk = &self.chunks[number]
            for at in range(chunk.label_start[label], chunk.label_start[label + 1]):
                found.push_back(Occurrence(chunk.by_label[at], chunk.by_label[at], 1))
        return 0

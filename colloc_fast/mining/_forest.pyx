"""The corpus as the miners see it: the fragments that remain when rare labels and edges are cut.

A fragment lies in breadth-first order. So siblings are adjacent, by label or (if ordered) in
sentence order, and a sorted list of nodes has sorted parents and children.

Reading a node at random costs more than all else that a search does with it. So the first two
levels of the search read none: one-node patterns have their totals, and the edges are listed by
their parent's label. Nodes that have lost all their edges are not stored.

Each range of sentences is a chunk, built where its corpus nodes would lie, so threads need no
merge. Unused nodes stay zero, which takes no memory. Node 0 is unused, so that none of them
passes for a child, and so is the last of each chunk.
"""

cimport cython
from libc.stdint cimport INT32_MAX, uint8_t, uint32_t

from colloc_fast.mining.nodes cimport Node
from colloc_fast.types cimport label_t, node_t, offset_t

from colloc_fast.common.errors import LimitError
from colloc_fast.common.lazy import np
from colloc_fast.common.memory import zeroed


@cython.final
cdef class Forest:
    def __init__(self, node_count, label_count, chunk_count, *, ordered):
        self.size = 1 + node_count + chunk_count
        if self.size > INT32_MAX:
            raise LimitError("one process mines up to 2.1 billion nodes; use a cluster")
        self.ordered, self.label_count, self.memory = ordered, label_count, []
        self.chunks.resize(chunk_count)
        self.totals.resize(label_count)
        self.nodes = <Node*>self.allocate(self.size * sizeof(Node))
        if ordered:
            self.left_siblings = <uint32_t*>self.allocate(self.size * sizeof(uint32_t))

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

    def label_ranges(self, size_t edges):
        """Runs of labels, each up to the one that reaches this many edges; and their edges."""
        cdef label_t first = 0, label
        cdef size_t size = 0
        ranges = []
        for label in range(self.label_count):
            size += self.label_size(label)
            if size >= edges or label + 1 == self.label_count:
                ranges.append((first, label + 1, size))
                first, size = label + 1, 0
        return ranges

    cdef size_t label_size(self, label_t label) noexcept nogil:
        """How many edges are listed under it."""
        cdef size_t size = 0, number
        for number in range(self.chunks.size()):
            size += self.chunks[number].starts[label + 1] - self.chunks[number].starts[label]
        return size

    cdef int index_edges(self, Chunk* chunk, node_t first, node_t stop) except -1 nogil:
        """A counting sort. Roots come at random, so they are not skipped but sorted last."""
        cdef const Node* nodes = self.nodes
        cdef label_t last = self.label_count, label
        cdef node_t node, parent
        # Counts sit two cells up, so that placing the edges leaves the starts.
        chunk.starts.assign(last + 3, 0)
        cdef node_t* starts = chunk.starts.data()
        for node in range(first, stop):
            starts[parent_label(nodes, node, last) + 2] += 1
        for label in range(last):
            starts[label + 2] += starts[label + 1]
        cdef Edge* edges = chunk.edges.resize(starts[last + 1])
        for node in range(first, stop):
            label, parent = parent_label(nodes, node, last), nodes[node].parent
            edges[starts[label + 1]] = Edge(node, nodes[node].label, nodes[node].copies > 1)
            starts[label + 1] += parent >= 0
        return 0


cdef inline label_t parent_label(const Node* nodes, node_t node, label_t none) noexcept nogil:
    cdef node_t is_root = nodes[node].parent >> 31  # all ones, or 0. Node 0 has label 0.
    return nodes[nodes[node].parent & ~is_root].label | (none & is_root)

"""FREQT's extension rule (Asai et al., 2002), for ordered trees.

A new leaf goes anywhere on the right-most path: under the last leaf, or to the right of a node
of that path. There it occurs in as many ways as its left siblings together have.
"""

cimport cython

from colloc_fast.mining._miner cimport Miner
from colloc_fast.mining.counts cimport add_product
from colloc_fast.mining.nodes cimport Node, Occurrence, candidate, read_ahead
from colloc_fast.types cimport count_t, node_t


@cython.final
cdef class Freqt(Miner):
    cdef int extend(self) except -1 nogil:
        cdef int depth = self.counter.pattern.items[self.counter.pattern.size - 1].depth
        if self.is_open(depth + 1):
            self.offer_children()
            self.branch(depth + 1)
        while depth:
            if self.is_open(depth):
                self.offer_right_siblings()
                self.branch(depth)
            if not self.is_open_above(depth):
                break
            self.ascend(1)
            depth -= 1
        return 0

    cdef int offer_children(self) except -1 nogil:
        cdef Occurrence entry
        cdef node_t child
        cdef size_t at
        for at in range(self.current.size):
            entry = read_ahead(self.nodes, self.current, at)
            child = self.nodes[entry.node].first_child
            while self.nodes[child].parent == entry.node:
                self.candidates.push(candidate(self.nodes, child, entry.root, entry.weight))
                child += 1
        return 0

    cdef int offer_right_siblings(self) except -1 nogil:
        cdef const Node* nodes = self.nodes
        cdef const Occurrence* entries = self.current.data
        cdef size_t at = 0
        cdef node_t node, parent, root
        cdef count_t ways
        while at < self.current.size:
            node, root, ways = entries[at].node, entries[at].root, 0
            parent = nodes[node].parent
            while nodes[node].parent == parent:
                if ways:
                    self.candidates.push(candidate(nodes, node, root, ways))
                if at < self.current.size and entries[at].node == node:
                    ways = add_product(ways, entries[at].weight, 1)
                    at += 1
                node += 1
        return 0

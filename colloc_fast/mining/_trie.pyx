"""Leads a search to chosen patterns only.

Right-most extension reaches a pattern through the prefixes of its sequence, so the search can
follow a trie of the sequences. Cost: O(the patterns' total size).
"""

cimport cython
from libc.stdint cimport int32_t

from colloc_fast._interner cimport Interner
from colloc_fast.mining._pattern cimport Pattern, PatternSet


@cython.final
cdef class PatternTrie:
    def __init__(self, PatternSet patterns not None):
        cdef Pattern pattern
        cdef TrieEdge edge
        cdef int32_t id
        cdef int node
        self.edges = Interner()
        with nogil:
            for id in range(patterns.codes.size()):
                patterns.load(id, &pattern)
                edge.trie_node = START
                for node in range(pattern.size):
                    edge.item = pattern.items[node]
                    if node:
                        self.depths[edge.trie_node] |= depth_bit(edge.item.depth)
                    edge.trie_node = self.edges.add(&edge, sizeof(TrieEdge))
                    self.depths.resize(self.edges.size())
                self.is_goal.resize(self.edges.size())
                self.is_goal[edge.trie_node] = True

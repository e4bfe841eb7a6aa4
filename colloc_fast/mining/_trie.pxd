cimport cython
from libc.stdint cimport int32_t, uint64_t
from libcpp.vector cimport vector

from colloc_fast._interner cimport Interner
from colloc_fast.mining._pattern cimport Item

cdef enum:
    START = -1  # the trie node before any pattern's first node


cdef struct TrieEdge:
    int32_t trie_node
    Item item


cdef inline uint64_t depth_bit(int depth) noexcept nogil:
    """A set of depths is one word. Those from 63 on share a bit, which at worst wastes a look."""
    return <uint64_t>1 << min(depth, 63)


@cython.final
cdef class PatternTrie:
    cdef Interner edges
    cdef vector[bint] is_goal
    cdef vector[uint64_t] depths  # by trie node, as bits, where its edges put a leaf

    cdef inline int32_t follow(self, int32_t trie_node, Item item) noexcept nogil:
        """The trie node that this extension leads to, or -1 if no wanted pattern lies that way."""
        cdef TrieEdge edge
        edge.trie_node, edge.item = trie_node, item
        return self.edges.find(&edge, sizeof(TrieEdge))

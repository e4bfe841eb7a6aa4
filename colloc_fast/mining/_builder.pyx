"""Stores a cutter's fragments in a forest, with what their nodes were in the uncut sentences.

A fragment that was seen lately is not stored again: the first one gains a copy. Recent fragments
are found through a small table with one entry for each hash. No result depends on what is merged.
Cost: O(nodes).
"""

cimport cython
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memset
from libcpp.vector cimport vector

from colloc_fast.mining._cutter cimport Cutter, Word
from colloc_fast.mining._forest cimport Chunk, Forest, Totals
from colloc_fast.mining.lists cimport List
from colloc_fast.mining.nodes cimport MAX_CHILDREN, MAX_COPIES, Node
from colloc_fast.platform cimport prefetch
from colloc_fast.types cimport label_t, node_t, offset_t

from colloc_fast.common.errors import LimitError

cdef enum:
    # The table stays in the cache, unless the chunk is so long that memory matters more.
    LONG_CHUNK = 1 << 22  # words
    FEW_RECENT = 1 << 15
    MANY_RECENT = 1 << 19


cdef struct Family:
    # Of a word, in the whole sentence.
    uint32_t children
    uint32_t left_siblings


cdef struct Recent:
    uint32_t hash
    node_t root


cdef int refuse_word() except -1 with gil:
    raise LimitError("a word has over two million dependents; split its sentence")


def build_chunk(
    Forest forest not None, Cutter cutter not None, size_t number, offset_t first, offset_t stop
):
    """Add the sentences from `first` to `stop`, as the chunk with this number."""
    cdef Chunk* chunk = &forest.chunks.at(number)
    cdef node_t first_node = 1 + cutter.starts[first] + number
    cdef size_t words = cutter.starts[stop] - cutter.starts[first]
    cdef ForestBuilder builder = ForestBuilder(forest, cutter, first_node, words)
    cdef label_t label
    with nogil:
        while first < stop:
            first = cutter.cut(first, stop)
            builder.count_words()
            builder.describe_nodes()
            builder.add_fragments()
        forest.nodes[builder.stop].parent = -1
        forest.index_edges(chunk, first_node, builder.stop)
    forest.corpus_edges += builder.totals[0].attached  # the GIL keeps other chunks out
    for label in range(forest.label_count):
        forest.corpus_edges += builder.totals[label + 1].attached
        forest.totals[label].nodes += builder.totals[label + 1].nodes
        forest.totals[label].attached += builder.totals[label + 1].attached
        forest.totals[label].children += builder.totals[label + 1].children


@cython.final
@cython.internal
cdef class ForestBuilder:
    cdef Forest forest
    cdef Cutter cutter
    cdef node_t stop  # the next free node
    cdef vector[Recent] recent
    cdef vector[Totals] totals  # by rank plus one, so that rare words need no test
    # Of the batch in hand.
    cdef List[Family] families
    cdef List[uint64_t] sums  # of the hashes of the nodes before each, so a fragment needs no loop

    def __init__(self, Forest forest, Cutter cutter, node_t start, size_t words):
        self.forest, self.cutter, self.stop = forest, cutter, start
        self.recent.resize(MANY_RECENT if words >= LONG_CHUNK else FEW_RECENT)
        self.totals.resize(forest.label_count + 1)

    cdef int count_words(self) except -1 nogil:
        cdef const label_t* ranks = self.cutter.word_ranks.data
        cdef const Word* words = self.cutter.words.data
        cdef node_t size = self.cutter.words.size, word
        cdef Family* families = self.families.resize(size)
        cdef Totals* totals
        memset(families, 0, (size + 1) * sizeof(Family))
        for word in range(size):
            prefetch(&self.totals[ranks[word] + 1])
            families[word].left_siblings = families[words[word].head].children
            families[words[word].head].children += 1
        for word in range(size):
            totals = &self.totals[ranks[word] + 1]
            totals.nodes += 1
            totals.attached += words[word].head < size
            totals.children += families[word].children
        return 0

    cdef int describe_nodes(self) except -1 nogil:
        cdef Node* nodes = self.cutter.nodes.data
        cdef const node_t* origins = self.cutter.origins.data
        cdef node_t size = self.cutter.nodes.size, word_count = self.cutter.words.size, node
        cdef uint64_t* sums = self.sums.resize(size)
        cdef uint64_t hash
        cdef uint32_t children
        cdef bint is_attached
        sums[0] = 0
        for node in range(size):
            children = self.families.data[origins[node]].children
            if children > MAX_CHILDREN:
                refuse_word()
            is_attached = self.cutter.words.data[origins[node]].head < word_count
            nodes[node].children, nodes[node].is_attached = children, is_attached
            hash = <uint64_t>nodes[node].label << 32 | max(nodes[node].first_child - node, 0) << 1
            hash = (hash | is_attached) * 0x9E3779B97F4A7C15ULL
            sums[node + 1] = sums[node] + (hash ^ hash >> 29) * 0x9E3779B97F4A7C15ULL
        return 0

    cdef int add_fragments(self) except -1 nogil:
        cdef const node_t* roots = self.cutter.roots.data
        cdef const uint64_t* sums = self.sums.data
        cdef Recent* recent
        cdef uint64_t hash
        cdef size_t at
        cdef node_t first, size
        for at in range(self.cutter.roots.size):
            prefetch(self.entry(sums[roots[at + 1]] - sums[roots[at]]))
        for at in range(self.cutter.roots.size):
            hash = sums[roots[at + 1]] - sums[roots[at]]
            recent = self.entry(hash)
            prefetch(self.forest.nodes + recent.root * (recent.hash == <uint32_t>hash))
        for at in range(self.cutter.roots.size):
            first, size = roots[at], roots[at + 1] - roots[at]
            hash = sums[first + size] - sums[first]
            recent = self.entry(hash)
            if recent.hash == <uint32_t>hash and self.can_merge(first, size, recent.root):
                self.merge(first, size, recent.root)
            else:
                recent[0] = Recent(<uint32_t>hash, self.stop)
                self.store(first, size)
            if self.forest.ordered:
                self.add_left_siblings(first, size, recent.root)
        return 0

    cdef inline Recent* entry(self, uint64_t hash) noexcept nogil:
        """The high half chooses it. The low half is kept there, to reject most misses."""
        return &self.recent[(hash >> 32) * self.recent.size() >> 32]

    cdef inline bint can_merge(self, node_t first, node_t size, node_t root) noexcept nogil:
        """Whether the cutter's fragment equals the one at `root`, whose sums have room for it."""
        cdef const Node* old = self.forest.nodes + root
        cdef const Node* new = self.cutter.nodes.data + first
        cdef node_t at
        if not 0 < old.copies < MAX_COPIES or old.is_attached != new.is_attached:
            return False
        for at in range(size):
            if (
                old[at].label != new[at].label
                or (at and old[at].parent - root != new[at].parent - first)
                or old[at].children + new[at].children > MAX_CHILDREN
            ):
                return False
        return self.stop == root + size or old[size].parent < 0

    cdef inline void merge(self, node_t first, node_t size, node_t root) noexcept nogil:
        cdef Node* old = self.forest.nodes + root
        cdef node_t at
        for at in range(size):
            old[at].children += self.cutter.nodes.data[first + at].children
            old[at].copies += 1

    cdef inline void store(self, node_t first, node_t size) noexcept nogil:
        cdef const Node* new = self.cutter.nodes.data + first
        cdef Node* nodes = self.forest.nodes + self.stop
        cdef node_t shift = self.stop - first, at
        for at in range(size):
            nodes[at] = new[at]
            nodes[at].parent = new[at].parent + shift
            nodes[at].first_child = new[at].first_child + shift * (new[at].first_child != 0)
        nodes[0].parent = new[0].parent
        self.stop += size

    cdef void add_left_siblings(self, node_t first, node_t size, node_t root) noexcept nogil:
        cdef const node_t* origins = self.cutter.origins.data + first
        cdef uint32_t* sums = self.forest.left_siblings + root
        cdef node_t at
        for at in range(1, size):
            sums[at] += self.families.data[origins[at]].left_siblings

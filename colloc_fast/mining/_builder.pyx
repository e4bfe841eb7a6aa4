"""Cuts sentences into fragments, and lays them out in a forest.

A fragment that was seen lately is not stored again: the first one gains a copy. Recent fragments
are found through a small table with one entry for each hash, which stays in the cache; a table
of all fragments merges few more and takes much longer. No result depends on what is merged.
Cost: O(nodes).
"""

cimport cython
from libc.stdint cimport int32_t, uint32_t, uint64_t
from libc.string cimport memset
from libcpp.algorithm cimport sort
from libcpp.vector cimport vector

from colloc_fast.corpus.trees cimport Links, link_children
from colloc_fast.mining._forest cimport MAX_CHUNK_NODES, Context, Forest, Node, Chunk
from colloc_fast.mining._filter cimport FrequencyFilter
from colloc_fast.types cimport label_t, node_t, offset_t

from colloc_fast.common.errors import LimitError

cdef enum:
    RECENT_BITS = 15


cdef struct Word:
    # A node of the sentence in hand.
    label_t label
    # In the whole sentence.
    int32_t children
    int32_t left_siblings
    bint is_attached


cdef struct Leaves:
    # Sums over a label's words that have no child in their fragment.
    uint32_t copies
    uint32_t children


cdef struct Recent:
    uint32_t hash
    node_t root


cdef inline uint64_t by_label(label_t label, node_t node) noexcept nogil:
    """A sort key whose low half is the node."""
    return <uint64_t>label << 32 | <uint64_t>node


def build_chunk(
    Forest forest not None, corpus, const label_t[::1] ranks, FrequencyFilter edges not None, chunk
):
    """Add the sentences from `first` to `stop`, where `chunk` is (its number, first, stop)."""
    cdef const label_t[::1] labels = corpus.labels
    cdef const int32_t[::1] heads = corpus.heads
    cdef const offset_t[::1] start = corpus.sentence_start
    cdef offset_t number = chunk[0], first = chunk[1], stop = chunk[2], sentence, at
    cdef Chunk* target = &forest.chunks.at(number)
    cdef node_t first_node = 1 + start[first] + number * (2 * forest.label_count + 1)
    if start[stop] - start[first] >= MAX_CHUNK_NODES:
        raise LimitError("a sentence has over 500 million nodes; split it")
    cdef ForestBuilder builder = ForestBuilder(forest, edges, first_node)
    with nogil:
        for sentence in range(first, stop):
            at = start[sentence]
            builder.link(&labels[at], &heads[at], start[sentence + 1] - at, &ranks[0])
            builder.add_sentence(sentence, at, start[sentence + 1] - at)
        if forest.origins == NULL:  # a single node is never looked for
            builder.add_leaves()
        forest.nodes[builder.stop].parent = -1
        forest.index_labels(target, first_node, builder.stop)


@cython.final
@cython.internal
cdef class ForestBuilder:
    cdef Forest forest
    cdef FrequencyFilter edges
    cdef node_t stop  # the next free node
    cdef vector[Word] word_memory
    cdef Word* words
    # These two follow only the edges that are kept.
    cdef vector[node_t] parents
    cdef vector[Links] links
    cdef vector[uint64_t] order  # the words of the fragment in hand, as sort keys
    cdef vector[node_t] roots
    cdef vector[Recent] recent
    # By label plus one, so that rare words need no test; then by whether they have a parent.
    cdef vector[Leaves] leaves
    cdef vector[uint64_t] siblings

    def __init__(self, Forest forest, FrequencyFilter edges, node_t start):
        self.forest, self.edges, self.stop = forest, edges, start
        self.recent.resize(1 << RECENT_BITS)
        self.leaves.resize(2 * (forest.label_count + 1))

    cdef int link(
        self, const label_t* labels, const int32_t* heads, node_t size, const label_t* ranks
    ) except -1 nogil:
        """Fill `words` and `links`. Separate loops without branches overlap their cache misses."""
        cdef node_t at
        cdef label_t above
        cdef int is_kept
        if self.order.size() < <size_t>size:
            self.order.resize(size)
            self.roots.resize(size)
            self.parents.resize(size)
            self.word_memory.resize(size + 1)
            self.words = self.word_memory.data() + 1
        cdef Word* words = self.words
        cdef node_t* parents = self.parents.data()
        self.word_memory[0] = Word(-1, 0, 0, False)  # as words[-1], it stands above the roots
        for at in range(size):
            words[at] = Word(ranks[labels[at]], 0, 0, False)
        for at in range(size):
            above = words[heads[at]].label
            # An `|` of numbers is negative if any is, and an `&` if all are. -1 is all ones.
            is_kept = self.edges.passes(above, words[at].label) & ((above | words[at].label) >= 0)
            parents[at] = heads[at] | (is_kept - 1)  # the head, or -1 if the edge is cut
        if self.forest.contexts != NULL:
            for at in range(size):
                words[at].is_attached = heads[at] >= 0
                words[at].left_siblings = words[heads[at]].children
                words[heads[at]].children += 1
        link_children(parents, size, self.links)
        return 0

    cdef void count_leaves(self, node_t size) noexcept nogil:
        cdef const Word* words = self.words
        cdef const Links* links = self.links.data()
        cdef Leaves* leaves = self.leaves.data()
        cdef node_t at, entry
        for at in range(size):
            # A word with a child goes to entry 0, with the rare ones.
            entry = 2 * (words[at].label + 1) + words[at].is_attached
            entry *= links[at].first_child < 0
            leaves[entry].copies += 1
            leaves[entry].children += words[at].children

    cdef int add_sentence(self, int32_t sentence, node_t start, node_t size) except -1 nogil:
        cdef node_t at, root_count = 0, node
        for at in range(size):
            self.roots[root_count] = at
            root_count += (self.parents[at] < 0) & (self.links[at].first_child >= 0)
        if self.forest.origins == NULL:
            self.count_leaves(size)
        for at in range(root_count):
            size = self.lay_out(self.roots[at], sentence)
            if self.forest.origins == NULL:
                self.merge_or_keep(size)
                continue
            for node in range(size):
                self.forest.origins[self.stop + node] = start + <node_t>self.order[node]
            self.stop += size
        return 0

    cdef void add_leaves(self) noexcept nogil:
        """For each label, a node for its leaves that have a parent, and one for the others."""
        cdef size_t at
        for at in range(2, self.leaves.size()):
            if self.leaves[at].copies:
                self.forest.nodes[self.stop] = Node(at // 2 - 1, -1, 0, self.leaves[at].copies)
                if self.forest.contexts != NULL:
                    self.forest.contexts[self.stop].children = self.leaves[at].children
                    self.forest.contexts[self.stop].is_attached = at % 2
                self.stop += 1

    cdef inline node_t lay_out(self, node_t root, int32_t sentence) noexcept nogil:
        """Write the fragment under this word from `stop` on, and return its size."""
        cdef Node* nodes = self.forest.nodes + self.stop
        cdef uint64_t* order = self.order.data()
        cdef node_t size = 1, parent = 0, first, child
        order[0] = root
        nodes[0] = Node(self.words[root].label, -1 - sentence, 0, 1)
        while parent < size:
            first, child = size, self.links[<node_t>order[parent]].first_child
            nodes[parent].first_child = self.stop + first
            while child >= 0:
                order[size] = by_label(self.words[child].label, child)
                nodes[size] = Node(self.words[child].label, self.stop + parent, 0, 1)
                size += 1
                child = self.links[child].next_sibling
            if size > first + 1 and not self.forest.ordered:
                sort(order + first, order + size)
                for child in range(first, size):
                    nodes[child].label = order[child] >> 32
            parent += 1
        return size

    cdef inline int merge_or_keep(self, node_t size) except -1 nogil:
        cdef Node* nodes = self.forest.nodes
        cdef uint64_t hash = self.words[self.order[0]].is_attached
        cdef node_t node, root
        for node in range(self.stop, self.stop + size):
            hash += by_label(nodes[node].label, nodes[node].first_child - self.stop)
            hash = (hash ^ hash >> 29) * 0x9E3779B97F4A7C15ULL
        # The highest bits choose the entry. Lower ones are kept there, to reject most misses.
        cdef Recent* recent = &self.recent[hash >> (64 - RECENT_BITS)]
        if recent.hash == <uint32_t>(hash >> 16) and self.is_copy_of(recent.root, size):
            root = recent.root
            for node in range(root, root + size):
                nodes[node].copies += 1
        else:
            root = self.stop
            recent[0] = Recent(<uint32_t>(hash >> 16), root)
            self.stop += size
        if self.forest.contexts != NULL:
            self.add_contexts(root, size)
        return 0

    cdef inline bint is_copy_of(self, node_t root, node_t size) noexcept nogil:
        """Whether the fragment that was just laid out equals the one at `root`."""
        cdef const Node* old = self.forest.nodes + root
        cdef const Node* new = self.forest.nodes + self.stop
        cdef node_t at
        for at in range(size):
            if old[at].label != new[at].label:
                return False
            if at and old[at].parent - root != new[at].parent - self.stop:
                return False
        if self.forest.contexts != NULL:
            if self.forest.contexts[root].is_attached != self.words[self.order[0]].is_attached:
                return False
        return old[size].parent < 0

    cdef int add_contexts(self, node_t root, node_t size) except -1 nogil:
        cdef const Node* nodes = self.forest.nodes
        cdef Context* contexts = self.forest.contexts + root
        cdef uint32_t* left_siblings = self.forest.left_siblings
        cdef const Word* word
        cdef node_t at, first
        if nodes[root].copies == 1:  # a new page that is read before it is written faults twice
            memset(contexts, 0, size * sizeof(Context))
        for at in range(size):
            word = &self.words[<node_t>self.order[at]]
            contexts[at].children += word.children
            contexts[at].is_attached = word.is_attached
            if left_siblings != NULL and at:
                left_siblings[root + at] += word.left_siblings
        if nodes[root].copies == 1:
            first = root + 1
            for at in range(root + 2, root + size + 1):
                if at == root + size or nodes[at].parent != nodes[first].parent:
                    if at > first + 1:
                        self.mark_same_label(first, at)
                    first = at
        return 0

    cdef int mark_same_label(self, node_t first, node_t stop) except -1 nogil:
        cdef Context* contexts = self.forest.contexts
        cdef node_t at
        self.siblings.clear()
        for at in range(first, stop):
            self.siblings.push_back(by_label(self.forest.nodes[at].label, at))
        sort(self.siblings.begin(), self.siblings.end())
        for at in range(1, stop - first):
            if self.siblings[at] >> 32 == self.siblings[at - 1] >> 32:
                contexts[<node_t>self.siblings[at - 1]].shares_label = True
                contexts[<node_t>self.siblings[at]].shares_label = True
                contexts[<node_t>self.siblings[at]].repeats_label = True
        return 0

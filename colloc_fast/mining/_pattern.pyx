"""Patterns as depth-label sequences (Asai, Arimura, Uno and Nakano, 2003), and edits to them.

A pattern lists its nodes in pre-order, each as (depth, label). An unordered pattern is kept
left-heavy: among siblings, the subtree with the heavier sequence comes first, where deeper is
heavier, then a smaller label, then longer. So equal trees have equal sequences.

A site is where a child can hang. Site p is after the last child of node p. Ordered patterns
also have a site before each child. Every edit costs O(size * depth) at worst.
"""

cimport cython
from libc.stdint cimport int32_t
from libc.string cimport memcmp, memcpy

from colloc_fast._interner cimport Interner
from colloc_fast.types cimport label_t

from colloc_fast.common.lazy import np

cdef extern from "<algorithm>" namespace "std" nogil:
    void rotate(Item* first, Item* middle, Item* last)


cdef inline int subtree_stop(const Pattern* pattern, int node) noexcept nogil:
    cdef int stop = node + 1
    while stop < pattern.size and pattern.items[stop].depth > pattern.items[node].depth:
        stop += 1
    return stop


cdef inline int last_at_most(const Pattern* pattern, int node, int depth) noexcept nogil:
    """The nearest earlier node that is no deeper than `depth`."""
    node -= 1
    while pattern.items[node].depth > depth:
        node -= 1
    return node


cdef bint outweighs(const Pattern* pattern, int a, int b) noexcept nogil:
    """Whether the subtree at `a` belongs before that of its sibling `b`."""
    cdef int a_size = subtree_stop(pattern, a) - a, b_size = subtree_stop(pattern, b) - b
    cdef int at
    for at in range(min(a_size, b_size)):
        if is_heavier(pattern.items[a + at], pattern.items[b + at]):
            return True
        if is_heavier(pattern.items[b + at], pattern.items[a + at]):
            return False
    return a_size > b_size


cdef int canonicalise(Pattern* pattern, int node) noexcept nogil:
    """Restore the left-heavy order after the subtree at `node` changed; return its new number."""
    cdef Item* items = pattern.items
    cdef int ancestor = node, stop, other, shift
    while ancestor > 0:
        stop = subtree_stop(pattern, ancestor)
        other = last_at_most(pattern, ancestor, items[ancestor].depth)
        if items[other].depth == items[ancestor].depth and outweighs(pattern, ancestor, other):
            rotate(items + other, items + ancestor, items + stop)
            shift = other - ancestor
        elif (
            stop < pattern.size
            and items[stop].depth == items[ancestor].depth
            and outweighs(pattern, stop, ancestor)
        ):
            shift = subtree_stop(pattern, stop) - stop
            rotate(items + ancestor, items + stop, items + stop + shift)
        else:
            ancestor = last_at_most(pattern, ancestor, items[ancestor].depth - 1)
            continue
        ancestor += shift
        node += shift
    return node


cdef void describe(const Pattern* pattern, bint ordered, int known, Shape* shape) noexcept nogil:
    """Fill `shape`, which may describe a pattern with the same first `known` nodes already."""
    cdef const Item* items = &pattern.items[0]
    cdef int node, parent, left, fresh = known
    if known == 0:
        shape.size, shape.first_repeat = 0, CAPACITY
    for node in range(shape.size - 1, known - 1, -1):
        shape.last_child[shape.parent[node]] = shape.left[node]
        shape.degree[shape.parent[node]] -= 1
    if shape.first_repeat < CAPACITY:  # any node may have had isomorphic siblings
        fresh = 0
    if shape.first_repeat >= known:
        shape.first_repeat = CAPACITY
    for node in range(known, pattern.size):
        parent, left = node - 1, -1
        while parent >= 0 and items[parent].depth >= items[node].depth:
            shape.stop[parent] = node
            parent, left = shape.parent[parent], parent
        shape.parent[node], shape.left[node] = parent, left
        shape.last_child[node], shape.degree[node] = -1, 0
        if node:
            shape.last_child[parent] = node
            shape.degree[parent] += 1
        if left >= 0 and items[left].label == items[node].label and not ordered:
            shape.first_repeat = min(shape.first_repeat, node)
    shape.size = pattern.size
    node = pattern.size - 1
    while node >= 0:
        shape.stop[node] = pattern.size
        node = shape.parent[node]
    for node in range(fresh, pattern.size):
        shape.multiplicity[node], shape.orbit[node], shape.first[node] = 1, 1, node
    if shape.first_repeat < CAPACITY:
        find_isomorphic(pattern, shape)


cdef void find_isomorphic(const Pattern* pattern, Shape* shape) noexcept nogil:
    cdef int node, left, size, at
    for node in range(1, pattern.size):
        left, size = shape.left[node], shape.stop[node] - node
        if node - left == size and left >= 0:
            if memcmp(&pattern.items[left], &pattern.items[node], size * sizeof(Item)) == 0:
                shape.multiplicity[node] = shape.multiplicity[left] + 1
                for at in range(size):
                    shape.first[node + at] = shape.first[left + at]
    # So far only the last of a run of isomorphic siblings knows the run's length.
    for node in range(pattern.size - 1, 0, -1):
        left = shape.left[node]
        if left >= 0 and shape.first[left] == shape.first[node]:
            shape.multiplicity[left] = shape.multiplicity[node]
    for node in range(1, pattern.size):
        shape.orbit[node] = shape.orbit[shape.parent[node]] * shape.multiplicity[node]


cdef int attach(
    const Pattern* pattern, int site, label_t label, bint ordered, Pattern* larger
) noexcept nogil:
    """Make `larger` the pattern with one more node in `site`; return that node's number."""
    cdef int node = 0, depth = 0, at
    if site >= pattern.size:
        node = site - pattern.size + 1
        depth = pattern.items[node].depth
    elif site != ABOVE:
        node = subtree_stop(pattern, site)
        depth = pattern.items[site].depth + 1
    larger.size = pattern.size + 1
    memcpy(larger.items, pattern.items, node * sizeof(Item))
    larger.items[node] = Item(depth, label)
    for at in range(node, pattern.size):
        larger.items[at + 1] = pattern.items[at]
        larger.items[at + 1].depth += site == ABOVE
    return node if ordered else canonicalise(larger, node)


cdef int detach(const Pattern* pattern, int node, bint ordered, Pattern* rest) noexcept nogil:
    """Make `rest` the pattern without the subtree at `node`; return the site that it left."""
    cdef int stop = subtree_stop(pattern, node), depth = pattern.items[node].depth
    cdef int parent = last_at_most(pattern, node, depth - 1)
    rest.size = pattern.size - (stop - node)
    memcpy(rest.items, pattern.items, node * sizeof(Item))
    memcpy(&rest.items[node], &pattern.items[stop], (pattern.size - stop) * sizeof(Item))
    if not ordered:
        return canonicalise(rest, parent)
    if node < rest.size and rest.items[node].depth == depth:
        return site_before(rest.size, node)
    return parent


cdef void subtree(const Pattern* pattern, int node, Pattern* part) noexcept nogil:
    cdef int at
    part.size = subtree_stop(pattern, node) - node
    for at in range(part.size):
        part.items[at] = pattern.items[node + at]
        part.items[at].depth -= pattern.items[node].depth


@cython.final
cdef class PatternSet:
    """Distinct patterns, numbered in order of first sight."""

    def __cinit__(self):
        self.codes = Interner()

    def __init__(self, const int32_t[:, ::1] items=None):
        """Empty, or with the patterns of what `items()` gave."""
        cdef Py_ssize_t first = 0, stop
        if items is None:
            return
        for stop in range(1, items.shape[0] + 1):
            if stop == items.shape[0] or items[stop, 0] == 0:
                self.codes.add(&items[first, 0], (stop - first) * sizeof(Item))
                first = stop

    def __reduce__(self):
        return PatternSet, (self.items(),)

    cdef void load(self, int32_t id, Pattern* pattern) noexcept nogil:
        pattern.size = self.codes.length(id) // sizeof(Item)
        memcpy(pattern.items, self.codes.key(id), self.codes.length(id))

    def __len__(self):
        return self.codes.size()

    def items(self):
        """Every pattern's (depth, label) rows, end to end. Depth 0 starts a pattern."""
        code = self.codes.data.data()[:self.codes.data.size()] if len(self) else b""
        return np.frombuffer(code, np.int32).reshape(-1, 2)

    def sizes(self):
        return np.diff(np.flatnonzero(np.append(self.items()[:, 0], np.int32(0)) == 0))

    def update(self, PatternSet other not None):
        cdef int32_t id
        for id in range(other.codes.size()):
            self.codes.add(other.codes.key(id), other.codes.length(id))

    def take(self, const int32_t[::1] ids):
        """The patterns with these ids, in this order."""
        cdef PatternSet taken = PatternSet()
        cdef int32_t id
        for id in ids:
            if not 0 <= id < self.codes.size():
                raise IndexError(id)
            taken.codes.add(self.codes.key(id), self.codes.length(id))
        return taken

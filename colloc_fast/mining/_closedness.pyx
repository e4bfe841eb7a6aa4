"""Records what scoring needs of each pattern, tests closedness, and skips hopeless branches.

Closedness compares a pattern with the frequent ones that have one more node. Those are read off
its own occurrences, so they need not have been visited.

A branch is skipped by occurrence matching (Chi, Xia, Yang and Muntz, 2005). If every occurrence
has a spare node with one label, in a slot that right-most extension can no longer fill with it,
then every pattern below has an equally common extension, and none is closed. With like siblings
that can fail: (a(b(c))(b)) occurs twice in (a(b(c))(b(c))), and that tree itself once. It fails
only if the new node makes a subtree the twin of a sibling. A node makes a subtree heavier, so
that sibling is to its left, is complete already, and holds a node like the new one.
"""

cimport cython
from libcpp.vector cimport vector

from colloc_fast.mining._buckets cimport Buckets
from colloc_fast.mining._forest cimport Forest, Node, Occurrence
from colloc_fast.mining._counter cimport OccurrenceCounter
from colloc_fast.mining._miner cimport Visitor
from colloc_fast.mining._pattern cimport (
    ABOVE, Item, Pattern, Shape, attach, describe, first_like, slot_count
)
from colloc_fast.mining._wildcards cimport WildcardCounter
from colloc_fast.mining._table cimport Record, Super
from colloc_fast.mining.counts cimport narrow
from colloc_fast.types cimport count_t, label_t, node_t, wide_t


cdef inline int append(vector[char]& block, const void* data, size_t size) except -1 nogil:
    block.insert(block.end(), <char*>data, <char*>data + size)
    return 0


cdef int new_orbit(OccurrenceCounter matcher, int slot, label_t label) noexcept nogil:
    """From how many of its nodes an occurrence of the larger pattern was seen as an extension."""
    cdef Pattern larger
    cdef Shape shape
    if matcher.ordered or slot == ABOVE:
        return 1
    cdef int place = attach(matcher.pattern, slot, label, False, &larger)
    describe(&larger, False, 0, &shape)
    return shape.orbit[place]


cdef bint is_passed(OccurrenceCounter matcher, int slot, label_t label) noexcept nogil:
    """Whether right-most extension can no longer put this label in this slot."""
    cdef int size = matcher.pattern.size, last
    if slot >= size or matcher.shape.stop[slot] < size:
        return True
    last = matcher.shape.last_child[slot]
    return not matcher.ordered and last >= 0 and label < matcher.pattern.items[last].label


cdef bint may_make_twins(OccurrenceCounter matcher, int slot, label_t label) noexcept nogil:
    """Whether a new leaf has its like among its siblings, or under a like left sibling above."""
    cdef const Item* items = &matcher.pattern.items[0]
    cdef const Shape* shape = &matcher.shape
    cdef int place = slot, first, at
    if matcher.ordered:
        return False
    while place >= 0:
        first = first_like(matcher.pattern, shape, place)
        for at in range(first, shape.stop[slot] if place == slot else place):
            if items[at].depth == items[slot].depth + 1 and items[at].label == label:
                return True
        place = shape.parent[place]
    return False


@cython.final
cdef class ClosednessVisitor(Visitor):
    """Gathers Records. Without a margin it only counts: nothing is closed and nothing skipped."""

    cdef WildcardCounter places
    cdef Buckets buckets
    cdef bint judges
    cdef count_t margin
    cdef vector[char] block
    cdef vector[Occurrence] parents, dealt
    # Of the pattern in hand.
    cdef Record record
    cdef vector[Super] supers
    cdef bint is_hopeless

    def __init__(self, Forest forest not None, min_count, margin):
        self.places = WildcardCounter()
        self.buckets = Buckets(forest, min_count)
        self.judges, self.margin = margin is not None, margin or 0

    def take(self):
        block = self.block.data()[:self.block.size()] if self.block.size() else b""
        self.block.clear()
        return block

    cdef int visit(self, OccurrenceCounter matcher, const vector[Occurrence]& leaves) except -1 nogil:
        cdef int size = matcher.pattern.size, slots = slot_count(size, matcher.ordered), slot
        cdef bint judges = self.judges and size > 1
        cdef count_t stars
        self.places.match(matcher, leaves, judges)
        self.record = Record(
            narrow(self.places.sums[0].copies), self.places.sums[0].attached, size, slots, 0, judges
        )
        self.supers.clear()
        self.is_hopeless = False
        if judges:
            self.list_parents(matcher.nodes)
            self.examine(matcher, ABOVE, self.parents)
            for slot in range(slots):
                if not self.is_hopeless:
                    self.examine(matcher, slot, self.places.spare[slot])
        if self.record.is_closed:
            self.record.supers = self.supers.size()
        append(self.block, &self.record, sizeof(Record))
        append(self.block, matcher.pattern.items, size * sizeof(Item))
        for slot in range(slots):
            stars = self.places.star_count(matcher, slot)
            append(self.block, &stars, sizeof(count_t))
        append(self.block, self.supers.data(), self.record.supers * sizeof(Super))
        return not self.is_hopeless

    cdef int list_parents(self, const Node* nodes) except -1 nogil:
        """For each top, its parent as the new top."""
        cdef Occurrence top
        cdef node_t parent
        self.parents.clear()
        for top in self.places.tops:
            parent = nodes[top.node].parent
            if parent >= 0:
                self.parents.push_back(Occurrence(parent, parent, top.weight))
        return 0

    cdef int examine(
        self, OccurrenceCounter matcher, int slot, const vector[Occurrence]& spare
    ) except -1 nogil:
        """Compare the pattern with each frequent one that has one more node in this slot."""
        cdef size_t number, at
        cdef label_t label
        cdef wide_t ways
        cdef count_t count
        if spare.empty():
            return 0
        self.dealt.clear()
        self.buckets.tally(spare)
        self.buckets.deal(spare, self.dealt)
        for number in range(self.buckets.frequent.size()):
            label, ways = self.buckets.frequent[number], 0
            for at in range(self.buckets.starts[number], self.buckets.starts[number + 1]):
                ways += <wide_t>self.dealt[at].weight * matcher.nodes[self.dealt[at].node].copies
            count = narrow(ways // new_orbit(matcher, slot, label))
            self.supers.push_back(Super(slot, label, count))
            if <wide_t>count + self.margin >= self.record.count:
                self.record.is_closed = False
                if slot == ABOVE:
                    self.is_hopeless |= ways == self.record.count and self.has_own_parents(matcher)
                elif is_passed(matcher, slot, label) and not may_make_twins(matcher, slot, label):
                    self.is_hopeless |= self.always_fits(matcher, slot, number)
        return 0

    cdef bint has_own_parents(self, OccurrenceCounter matcher) noexcept nogil:
        """Tops that share a parent are one top of the larger pattern, which could then be rare."""
        cdef Occurrence top
        for top in self.places.tops:
            if matcher.contexts[top.node].has_like:
                if matcher.nodes[top.node].copies < self.buckets.min_count:
                    return False
        return True

    cdef bint always_fits(self, OccurrenceCounter matcher, int slot, size_t number) noexcept nogil:
        """Whether every occurrence has a spare node from this bucket."""
        cdef wide_t ways = 0
        cdef Occurrence spare
        cdef size_t at
        for at in range(self.buckets.starts[number], self.buckets.starts[number + 1]):
            spare = self.dealt[at]
            if not matcher.contexts[spare.node].follows_like:  # so that none counts twice
                ways += <wide_t>spare.weight * matcher.nodes[spare.node].copies
        return ways == self.places.sums[0 if matcher.ordered else slot].copies

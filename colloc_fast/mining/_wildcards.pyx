"""Follows a pattern's occurrences down from the top to every place, for the `*` rule.

A `*` takes no child and a pattern has at most one, so its counts need no lists of their own:
they are sums of degrees over a place's matches. Of equivalent places only the first is
followed, and it stands for all. Cost: O(tops * size) where no siblings share a label.
"""

cimport cython
from libcpp.vector cimport vector

from colloc_fast.mining._forest cimport (
    Context, Node, Occurrence, child_count, prefetch, read_ahead, run_length
)
from colloc_fast.mining._counter cimport Group, OccurrenceCounter, Shares
from colloc_fast.mining._pattern cimport CAPACITY, Shape, slot_before, slot_count
from colloc_fast.mining.counts cimport narrow
from colloc_fast.types cimport count_t, node_t, wide_t


cdef int refuse_forest() except -1 with gil:
    raise ValueError("the forest must keep contexts")


cdef inline int slot_at(OccurrenceCounter matcher, int place, int member) noexcept nogil:
    """The slot of a spare child that comes when `member` is the next sibling to match."""
    if matcher.ordered and member < matcher.shape.stop[place]:
        return slot_before(matcher.pattern.size, member)
    return place


cdef inline bint has_like_children(OccurrenceCounter matcher, node_t node) noexcept nogil:
    cdef node_t child = matcher.nodes[node].first_child
    while matcher.nodes[child].parent == node:
        if matcher.contexts[child].has_like:
            return True
        child += 1
    return False


@cython.final
cdef class WildcardCounter:
    def __cinit__(self):
        self.spare.resize(2 * CAPACITY)

    cdef int match(
        self, OccurrenceCounter matcher, const vector[Occurrence]& leaves, bint keep_spare
    ) except -1 nogil:
        cdef size_t top
        cdef node_t soon
        cdef int at
        if matcher.contexts == NULL:
            refuse_forest()
        self.keeps_spare = keep_spare
        for at in range(matcher.pattern.size):
            self.sums[at] = Sums(0, 0, 0, 0)
        for at in range(slot_count(matcher.pattern.size, matcher.ordered)):
            self.spare[at].clear()
        matcher.list_tops(leaves, self.tops)
        for top in range(self.tops.size()):
            soon = self.tops[min(top + 12, self.tops.size() - 1)].node
            prefetch(matcher.contexts + soon)
            prefetch(matcher.contexts + matcher.nodes[soon].first_child + 1)
            self.spread(matcher, 0, read_ahead(matcher.nodes, self.tops, top))
        return 0

    cdef count_t star_count(self, OccurrenceCounter matcher, int slot) except? -1 nogil:
        """The count of the pattern with a `*` in this slot."""
        cdef const Shape* shape = &matcher.shape
        cdef int place = slot - matcher.pattern.size + 1, left
        cdef wide_t count
        if not matcher.ordered:
            place = shape.first[slot]
            return narrow(self.sums[place].children - self.sums[place].copies * shape.degree[place])
        # Take the children up to the slot's right end, less those up to its left end.
        if place > 0:
            count, left = self.sums[place].left_siblings, shape.left[place]
        else:
            count, left = self.sums[slot].children, shape.last_child[slot]
        if left >= 0:
            count -= self.sums[left].left_siblings + self.sums[left].copies
        return narrow(count)

    cdef int spread(self, OccurrenceCounter matcher, int place, Occurrence entry) except -1 nogil:
        cdef const Node* nodes = matcher.nodes
        cdef const Context* context = &matcher.contexts[entry.node]
        cdef Sums* sums = &self.sums[place]
        cdef int member = place + 1, stop = matcher.shape.stop[place], n
        cdef node_t child = nodes[entry.node].first_child
        sums.copies += <wide_t>entry.weight * nodes[entry.node].copies
        sums.attached += <wide_t>entry.weight * context.attached
        sums.children += <wide_t>entry.weight * context.children
        sums.left_siblings += <wide_t>entry.weight * context.left_siblings
        if matcher.ordered and member < stop and has_like_children(matcher, entry.node):
            return self.spread_sequence(matcher, place, entry)
        while nodes[child].parent == entry.node and (member < stop or self.keeps_spare):
            n = 1
            if member == stop or nodes[child].label != matcher.pattern.items[member].label:
                if self.keeps_spare:
                    self.spare[slot_at(matcher, place, member)].push_back(
                        Occurrence(child, entry.top, entry.weight)
                    )
            elif not matcher.contexts[child].has_like:
                self.spread(matcher, member, Occurrence(child, entry.top, entry.weight))
                member = matcher.shape.stop[member]
            else:
                n = run_length(nodes, child)
                self.spread_group(matcher, matcher.group(member), entry, child, n)
                member = matcher.group(member).stop
            child += n
        return 0

    cdef int spread_group(
        self, OccurrenceCounter matcher, const Group* group, Occurrence entry, node_t first, int n
    ) except -1 nogil:
        cdef const Shares* shares = matcher.share_group(group, first, n)
        cdef count_t elsewhere = entry.weight // shares.total, ways
        cdef int at, kind
        for at in range(n):
            ways = elsewhere * shares.spare[at]
            if ways and self.keeps_spare:
                self.spare[matcher.shape.parent[group.first]].push_back(
                    Occurrence(first + at, entry.top, ways)
                )
            for kind in range(group.kinds):
                ways = elsewhere * shares.matched[kind * n + at]
                if ways:
                    self.spread(matcher, group.place[kind], Occurrence(first + at, entry.top, ways))
        return 0

    cdef int spread_sequence(self, OccurrenceCounter matcher, int place, Occurrence entry) except -1 nogil:
        cdef const Shares* shares = matcher.share_sequence(place, entry.node)
        cdef count_t elsewhere = entry.weight // shares.total, ways
        cdef node_t first = matcher.nodes[entry.node].first_child
        cdef size_t n = child_count(matcher.nodes, entry.node), gap, at
        cdef size_t siblings = matcher.shape.degree[place]
        cdef int member = place + 1
        for gap in range(siblings + 1):
            for at in range(n):
                ways = elsewhere * shares.spare[gap * n + at]
                if ways and self.keeps_spare:
                    self.spare[slot_at(matcher, place, member)].push_back(
                        Occurrence(first + at, entry.top, ways)
                    )
                ways = elsewhere * shares.matched[gap * n + at] if gap < siblings else 0
                if ways:
                    self.spread(matcher, member, Occurrence(first + at, entry.top, ways))
            if gap < siblings:
                member = matcher.shape.stop[member]
        return 0

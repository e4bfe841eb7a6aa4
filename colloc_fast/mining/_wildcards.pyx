"""Follows a pattern's occurrences down from the root to every pattern node, for the `*` rule.

A `*` takes no child and a pattern has at most one, so its counts need no lists of their own: they
are sums of degrees over a pattern node's matches. Of equivalent pattern nodes only the first is
followed, and it stands for all. Cost: O(uses * size) where no siblings share a label.
"""

cimport cython

from colloc_fast.mining._forest cimport Totals
from colloc_fast.mining._counter cimport Group, OccurrenceCounter, Matchings
from colloc_fast.mining._pattern cimport CAPACITY, Shape, site_before, site_count
from colloc_fast.mining.counts cimport narrow
from colloc_fast.mining.lists cimport List
from colloc_fast.mining.nodes cimport (
    Node, Occurrence, candidate, child_count, read_root_ahead, run_length
)
from colloc_fast.types cimport count_t, node_t, wide_t


cdef inline int site_at(OccurrenceCounter counter, int pattern_node, int member) noexcept nogil:
    """The site of a spare child that comes when `member` is the next sibling to match."""
    if counter.ordered and member < counter.shape.stop[pattern_node]:
        return site_before(counter.pattern.size, member)
    return pattern_node


cdef inline bint has_repeated_label(OccurrenceCounter counter, node_t node) noexcept nogil:
    cdef node_t child = counter.nodes[node].first_child
    while counter.nodes[child].parent == node:
        if counter.nodes[child].shares_label:
            return True
        child += 1
    return False


@cython.final
cdef class WildcardCounter:
    def __cinit__(self):
        self.spare.resize(2 * CAPACITY)

    cdef int match(
        self, OccurrenceCounter counter, const List[Occurrence]& leaves, bint keep_spare
    ) except -1 nogil:
        cdef const Node* nodes = counter.nodes
        cdef Occurrence root
        cdef Totals totals
        cdef node_t parent
        cdef size_t number
        cdef int at
        if counter.pattern.size == 1:
            totals = counter.forest.totals[counter.pattern.items[0].label]
            self.sums[0], self.attached = Sums(totals.nodes, totals.children, 0), totals.attached
            return 0
        self.keeps_spare, self.attached, self.parents.size = keep_spare, 0, 0
        for at in range(counter.pattern.size):
            self.sums[at] = Sums(0, 0, 0)
        for at in range(site_count(counter.pattern.size, counter.ordered)):
            self.spare[at].size = 0
        counter.list_roots(leaves, self.roots)
        for number in range(self.roots.size):
            root = read_root_ahead(nodes, self.roots, number)
            root.node = root.root
            parent = nodes[root.node].parent
            # Without a branch: a fragment's root writes a candidate, of node 0, and drops it.
            self.parents.push(candidate(nodes, max(parent, 0), parent, root.weight))
            self.parents.size -= parent < 0
            self.attached += (
                <wide_t>root.weight * (nodes[root.node].copies * nodes[root.node].is_attached)
            )
            self.descend(counter, 0, root)
        return 0

    cdef count_t star_count(self, OccurrenceCounter counter, int site) except? -1 nogil:
        """The count of the pattern with a `*` in this site."""
        cdef const Shape* shape = &counter.shape
        cdef int pattern_node = site - counter.pattern.size + 1, left
        cdef wide_t count
        if not counter.ordered:
            pattern_node = shape.first[site]
            count = self.sums[pattern_node].children
            return narrow(count - self.sums[pattern_node].copies * shape.degree[pattern_node])
        # Take the children up to the site's right end, less those up to its left end.
        if pattern_node > 0:
            count, left = self.sums[pattern_node].left_siblings, shape.left[pattern_node]
        else:
            count, left = self.sums[site].children, shape.last_child[site]
        if left >= 0:
            count -= self.sums[left].left_siblings + self.sums[left].copies
        return narrow(count)

    cdef int descend(
        self, OccurrenceCounter counter, int pattern_node, Occurrence entry
    ) except -1 nogil:
        cdef const Node* nodes = counter.nodes
        cdef Sums* sums = &self.sums[pattern_node]
        cdef int member = pattern_node + 1, stop = counter.shape.stop[pattern_node], n
        cdef node_t child = nodes[entry.node].first_child
        sums.copies += <wide_t>entry.weight * nodes[entry.node].copies
        if counter.ordered:
            sums.left_siblings += <wide_t>entry.weight * counter.forest.left_siblings[entry.node]
        sums.children += <wide_t>entry.weight * nodes[entry.node].children
        if counter.ordered and member < stop and has_repeated_label(counter, entry.node):
            return self.descend_sequence(counter, pattern_node, entry)
        while nodes[child].parent == entry.node and (member < stop or self.keeps_spare):
            n = 1
            if member == stop or nodes[child].label != counter.pattern.items[member].label:
                if self.keeps_spare:
                    self.spare[site_at(counter, pattern_node, member)].push(
                        candidate(nodes, child, entry.root, entry.weight)
                    )
            elif not nodes[child].shares_label:
                self.descend(counter, member, Occurrence(child, entry.root, entry.weight))
                member = counter.shape.stop[member]
            else:
                n = run_length(nodes, child)
                self.descend_group(counter, counter.group(member), entry, child, n)
                member = counter.group(member).stop
            child += n
        return 0

    cdef int descend_group(
        self, OccurrenceCounter counter, const Group* group, Occurrence entry, node_t first, int n
    ) except -1 nogil:
        cdef const Matchings* matchings = counter.match_group(group, first, n)
        cdef count_t elsewhere = entry.weight // matchings.total, ways
        cdef int at, kind
        for at in range(n):
            ways = elsewhere * matchings.spare[at]
            if ways and self.keeps_spare:
                self.spare[counter.shape.parent[group.first]].push(
                    candidate(counter.nodes, first + at, entry.root, ways)
                )
            for kind in range(group.kinds):
                ways = elsewhere * matchings.matched[kind * n + at]
                if ways:
                    self.descend(
                        counter, group.leader[kind], Occurrence(first + at, entry.root, ways)
                    )
        return 0

    cdef int descend_sequence(
        self, OccurrenceCounter counter, int pattern_node, Occurrence entry
    ) except -1 nogil:
        cdef const Matchings* matchings = counter.match_sequence(pattern_node, entry.node)
        cdef count_t elsewhere = entry.weight // matchings.total, ways
        cdef node_t first = counter.nodes[entry.node].first_child
        cdef size_t n = child_count(counter.nodes, entry.node), interval, at
        cdef size_t siblings = counter.shape.degree[pattern_node]
        cdef int member = pattern_node + 1
        for interval in range(siblings + 1):
            for at in range(n):
                ways = elsewhere * matchings.spare[interval * n + at]
                if ways and self.keeps_spare:
                    self.spare[site_at(counter, pattern_node, member)].push(
                        candidate(counter.nodes, first + at, entry.root, ways)
                    )
                if interval == siblings:
                    continue
                ways = elsewhere * matchings.matched[interval * n + at]
                if ways:
                    self.descend(counter, member, Occurrence(first + at, entry.root, ways))
            if interval < siblings:
                member = counter.shape.stop[member]
        return 0

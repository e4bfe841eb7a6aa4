"""Counts the ways that a pattern occurs at a node, without listing them.

Only siblings with one label compete for the same children. For such a group, a state says how
many members of each kind are matched, and the ways to match all are the last coefficient of

    the product over children i of (1 + the sum over kinds j of ways(j, i) * x_j).

Dividing by child i's factor gives the ways without that child. Cost: O(children * states *
kinds). Ordered siblings are a subsequence of the children, counted forwards and backwards in
O(children * siblings).
"""

cimport cython
from libc.stdint cimport uint32_t
from libcpp.vector cimport vector

from colloc_fast.mining._forest cimport Forest
from colloc_fast.mining._pattern cimport CAPACITY, Pattern, describe
from colloc_fast.mining.counts cimport add_product, narrow, times
from colloc_fast.mining.lists cimport List
from colloc_fast.mining.nodes cimport Occurrence, child_count, run_length
from colloc_fast.platform cimport lowest_bit
from colloc_fast.types cimport count_t, label_t, node_t, wide_t

from colloc_fast.common.errors import LimitError, argument


cdef int refuse_group() except -1 with gil:
    raise LimitError(
        "a frequent pattern has too many siblings that share a label and differ below it; "
        f"lower {argument('max_size')}"
    )


cdef inline int reserve(vector[count_t]& cells, size_t size) except -1 nogil:
    if cells.size() < size:
        cells.resize(size)
    return 0


@cython.final
cdef class OccurrenceCounter:
    def __init__(self, Forest forest not None):
        self.forest, self.ordered = forest, forest.ordered
        self.nodes = forest.nodes
        self.matchings.resize(CAPACITY)

    cdef void prepare(self, const Pattern* pattern, int known) noexcept nogil:
        """Take up a pattern, which must stay unchanged for as long as it is matched."""
        cdef int pattern_node
        if not self.masks.empty():
            self.masks.clear()
            for pattern_node in range(self.shape.size):
                self.groups[pattern_node].members = 0
        self.pattern, self.known = pattern, known
        describe(pattern, self.ordered, known, &self.shape)

    cdef int make_group(self, int first) except -1 nogil:
        cdef Group* group = &self.groups[first]
        cdef int pattern_node = first, multiplicity, state
        group.first, group.kinds, group.states = first, 0, 1
        group.masks = self.masks.size()
        self.masks.push_back(0)
        while (
            pattern_node < self.shape.stop[self.shape.parent[first]]
            and self.pattern.items[pattern_node].label == self.pattern.items[first].label
        ):
            multiplicity = self.shape.multiplicity[pattern_node]
            if group.states * (multiplicity + 1) > 1 << MAX_KINDS:
                refuse_group()
            for state in range(group.states * multiplicity):
                self.masks.push_back(self.masks[group.masks + state] | 1 << group.kinds)
            group.leader[group.kinds], group.stride[group.kinds] = pattern_node, group.states
            group.kinds += 1
            group.members += multiplicity
            group.states *= multiplicity + 1
            pattern_node += multiplicity * (self.shape.stop[pattern_node] - pattern_node)
        group.stop = pattern_node
        return 0

    cdef int list_roots(
        self, const List[Occurrence]& leaves, List[Occurrence]& roots
    ) except -1 nogil:
        """Sum the right-most leaf's list by root. Each entry keeps one of its leaves."""
        cdef int orbit = self.shape.orbit[self.pattern.size - 1]
        cdef wide_t ways = 0
        cdef const Occurrence* entries = leaves.data
        cdef size_t at
        roots.size = 0
        for at in range(leaves.size):
            ways += entries[at].weight
            if at + 1 == leaves.size or entries[at + 1].root != entries[at].root:
                ways = ways // orbit if orbit > 1 else ways
                roots.push(Occurrence(entries[at].node, entries[at].root, narrow(ways)))
                ways = 0
        return 0

    cdef count_t count_at(self, int pattern_node, node_t node) except? -1 nogil:
        """The ways that the subtree at `pattern_node` occurs at a node that has its label."""
        if self.shape.degree[pattern_node] == 0:
            return 1
        if self.ordered:
            return self.count_sequence(pattern_node, node).total
        cdef node_t child = self.nodes[node].first_child
        cdef int member = pattern_node + 1, n
        cdef count_t ways = 1
        cdef const Group* group
        cdef label_t label
        while member < self.shape.stop[pattern_node] and ways:
            label = self.pattern.items[member].label
            while self.nodes[child].parent == node and self.nodes[child].label < label:
                child += 1
            if self.nodes[child].parent != node or self.nodes[child].label != label:
                return 0
            n = run_length(self.nodes, child)
            group = self.group(member)
            if n < group.members:
                return 0
            if n == 1:
                ways = times(ways, self.count_at(member, child))
            else:
                ways = times(ways, self.count_group(group, child, n).total)
            member = group.stop
        return ways

    cdef Matchings* count_group(self, const Group* group, node_t first, int n) except NULL nogil:
        """Find `total` for the n children from `first`. `matched` is left with ways(j, i)."""
        cdef Matchings* matchings = &self.matchings[self.pattern.items[group.first].depth]
        cdef const uint32_t* masks
        cdef int child, kind, state
        cdef uint32_t fits, kinds
        reserve(matchings.matched, <size_t>group.kinds * n)
        matchings.forward.assign(group.states, 0)
        matchings.fits.clear()
        cdef count_t* ways = matchings.matched.data()
        cdef count_t* product = matchings.forward.data()
        product[0] = 1
        for child in range(n):
            fits = 0  # a bit for each kind that can match this child
            for kind in range(group.kinds):
                ways[kind * n + child] = self.count_at(group.leader[kind], first + child)
                fits |= (ways[kind * n + child] != 0) << kind
            matchings.fits.push_back(fits)
            masks = &self.masks[group.masks]  # count_at may have moved them
            for state in range(group.states - 1 if fits else 0, 0, -1):
                kinds = masks[state] & fits
                while kinds:
                    kind = lowest_bit(kinds)
                    kinds &= kinds - 1  # clears that bit
                    product[state] = add_product(
                        product[state], ways[kind * n + child], product[state - group.stride[kind]]
                    )
        self.steps += <count_t>n * group.states
        matchings.total = product[group.states - 1]
        return matchings

    cdef Matchings* match_group(self, const Group* group, node_t first, int n) except NULL nogil:
        cdef Matchings* matchings = self.count_group(group, first, n)
        cdef const uint32_t* masks = &self.masks[group.masks]
        cdef int child, kind, state, full = group.states - 1
        cdef uint32_t kinds
        reserve(matchings.spare, n)
        reserve(matchings.backward, group.states)
        cdef count_t* ways = matchings.matched.data()
        cdef count_t* without = matchings.backward.data()
        for child in range(n):
            # Nothing here overflows: each term is part of a coefficient that was checked.
            for state in range(group.states):
                without[state] = matchings.forward[state]
                kinds = masks[state] & matchings.fits[child]
                while kinds:
                    kind = lowest_bit(kinds)
                    kinds &= kinds - 1
                    without[state] -= ways[kind * n + child] * without[state - group.stride[kind]]
            matchings.spare[child] = without[full]
            for kind in range(group.kinds):
                ways[kind * n + child] *= without[full - group.stride[kind]]
        return matchings

    cdef Matchings* count_sequence(self, int pattern_node, node_t node) except NULL nogil:
        """Find `total` for the node's children. `matched` is left with ways(j, i)."""
        cdef Matchings* matchings = &self.matchings[self.pattern.items[pattern_node].depth]
        cdef node_t first = self.nodes[node].first_child
        cdef size_t n = child_count(self.nodes, node), i, j
        cdef size_t siblings = self.shape.degree[pattern_node]
        cdef int member = pattern_node + 1
        matchings.matched.assign(siblings * n, 0)
        # forward[j * (n + 1) + i]: the ways to fit the first j siblings in the first i children.
        matchings.forward.assign((siblings + 1) * (n + 1), 1)
        cdef count_t* before = matchings.forward.data()
        cdef count_t* row
        for j in range(siblings):
            row = before + n + 1
            row[0] = 0
            for i in range(n):
                if before[i] and self.nodes[first + i].label == self.pattern.items[member].label:
                    matchings.matched[j * n + i] = self.count_at(member, first + i)
                row[i + 1] = add_product(row[i], before[i], matchings.matched[j * n + i])
            before = row
            member = self.shape.stop[member]
        self.steps += n * siblings
        matchings.total = before[n]
        return matchings

    cdef Matchings* match_sequence(self, int pattern_node, node_t node) except NULL nogil:
        cdef Matchings* matchings = self.count_sequence(pattern_node, node)
        cdef int n = child_count(self.nodes, node), siblings = self.shape.degree[pattern_node], i, j
        cdef size_t cell
        cdef count_t ways
        reserve(matchings.spare, <size_t>(siblings + 1) * n)
        # after[j]: the ways to fit sibling j and the rest in the children after i. It may wrap
        # only where it is multiplied by 0, since each product is part of the checked total.
        matchings.backward.assign(siblings + 1, 0)
        cdef count_t* after = matchings.backward.data()
        after[siblings] = 1
        for i in range(n - 1, -1, -1):
            for j in range(siblings + 1):
                cell = <size_t>j * n + i
                matchings.spare[cell] = matchings.forward[cell + j] * after[j]
                if j < siblings:
                    ways = matchings.matched[cell] * after[j + 1]
                    matchings.matched[cell] = matchings.forward[cell + j] * ways
                    after[j] += ways
        return matchings

"""Counts the ways that a pattern occurs at a node, without listing them.

Only siblings with one label compete for the same children. For such a group, a state says how
many members of each kind are placed, and the ways to place all are the last coefficient of

    the product over children i of (1 + the sum over kinds j of ways(j, i) * x_j).

Dividing by child i's factor gives the ways without that child. Cost: O(children * states *
kinds). Ordered siblings are a subsequence of the children, counted forwards and backwards in
O(children * siblings).
"""

cimport cython
from libc.stdint cimport uint32_t
from libcpp.vector cimport vector

from colloc_fast.mining._forest cimport Forest, Occurrence, child_count, run_length
from colloc_fast.mining._pattern cimport CAPACITY, Pattern, describe
from colloc_fast.mining.counts cimport add_product, narrow, times
from colloc_fast.types cimport count_t, label_t, node_t, wide_t

from colloc_fast.common.errors import LimitError

cdef extern from * nogil:
    int lowest_bit "__builtin_ctz"(uint32_t bits)


cdef int refuse_group() except -1 with gil:
    raise LimitError(
        "a frequent pattern has too many siblings that share a label and differ below it; "
        "lower --max-size"
    )


cdef inline int reserve(vector[count_t]& cells, size_t size) except -1 nogil:
    if cells.size() < size:
        cells.resize(size)
    return 0


@cython.final
cdef class OccurrenceCounter:
    def __init__(self, Forest forest not None):
        self.forest, self.ordered = forest, forest.ordered
        self.nodes, self.contexts = forest.nodes, forest.contexts
        self.shares.resize(CAPACITY)

    cdef void prepare(self, const Pattern* pattern, int known) noexcept nogil:
        """Take up a pattern, which must stay unchanged for as long as it is matched."""
        cdef int place
        if not self.masks.empty():
            self.masks.clear()
            for place in range(self.shape.size):
                self.groups[place].members = 0
        self.pattern, self.known = pattern, known
        describe(pattern, self.ordered, known, &self.shape)

    cdef int make_group(self, int first) except -1 nogil:
        cdef Group* group = &self.groups[first]
        cdef int place = first, twins, state
        group.first, group.kinds, group.states = first, 0, 1
        group.masks = self.masks.size()
        self.masks.push_back(0)
        while (
            place < self.shape.stop[self.shape.parent[first]]
            and self.pattern.items[place].label == self.pattern.items[first].label
        ):
            twins = self.shape.twins[place]
            if group.states * (twins + 1) > 1 << MAX_KINDS:
                refuse_group()
            for state in range(group.states * twins):
                self.masks.push_back(self.masks[group.masks + state] | 1 << group.kinds)
            group.place[group.kinds], group.stride[group.kinds] = place, group.states
            group.kinds += 1
            group.members += twins
            group.states *= twins + 1
            place += twins * (self.shape.stop[place] - place)
        group.stop = place
        return 0

    cdef int list_tops(
        self, const vector[Occurrence]& leaves, vector[Occurrence]& tops
    ) except -1 nogil:
        """Turn the list of the right-most leaf into that of the top place."""
        cdef int orbit = self.shape.orbit[self.pattern.size - 1]
        cdef wide_t ways = 0
        cdef size_t at
        tops.clear()
        for at in range(leaves.size()):
            ways += leaves[at].weight
            if at + 1 == leaves.size() or leaves[at + 1].top != leaves[at].top:
                ways = ways // orbit if orbit > 1 else ways
                tops.push_back(Occurrence(leaves[at].top, leaves[at].top, narrow(ways)))
                ways = 0
        return 0

    cdef count_t count_at(self, int place, node_t node) except? -1 nogil:
        """The ways that the subtree at `place` occurs at a node that has its label."""
        if self.shape.degree[place] == 0:
            return 1
        if self.ordered:
            return self.count_sequence(place, node).total
        cdef node_t child = self.nodes[node].first_child
        cdef int member = place + 1, n
        cdef count_t ways = 1
        cdef const Group* group
        cdef label_t label
        while member < self.shape.stop[place] and ways:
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

    cdef Shares* count_group(self, const Group* group, node_t first, int n) except NULL nogil:
        """Find `total` for the n children from `first`. `matched` is left with ways(j, i)."""
        cdef Shares* shares = &self.shares[self.pattern.items[group.first].depth]
        cdef const uint32_t* masks
        cdef int child, kind, state
        cdef uint32_t fits, kinds
        reserve(shares.matched, <size_t>group.kinds * n)
        shares.forward.assign(group.states, 0)
        shares.fits.clear()
        cdef count_t* ways = shares.matched.data()
        cdef count_t* product = shares.forward.data()
        product[0] = 1
        for child in range(n):
            fits = 0
            for kind in range(group.kinds):
                ways[kind * n + child] = self.count_at(group.place[kind], first + child)
                fits |= (ways[kind * n + child] != 0) << kind
            shares.fits.push_back(fits)
            masks = &self.masks[group.masks]  # count_at may have moved them
            for state in range(group.states - 1 if fits else 0, 0, -1):
                kinds = masks[state] & fits
                while kinds:
                    kind = lowest_bit(kinds)
                    kinds &= kinds - 1
                    product[state] = add_product(
                        product[state], ways[kind * n + child], product[state - group.stride[kind]]
                    )
        self.steps += <count_t>n * group.states
        shares.total = product[group.states - 1]
        return shares

    cdef Shares* share_group(self, const Group* group, node_t first, int n) except NULL nogil:
        cdef Shares* shares = self.count_group(group, first, n)
        cdef const uint32_t* masks = &self.masks[group.masks]
        cdef int child, kind, state, full = group.states - 1
        cdef uint32_t kinds
        reserve(shares.spare, n)
        reserve(shares.backward, group.states)
        cdef count_t* ways = shares.matched.data()
        cdef count_t* without = shares.backward.data()
        for child in range(n):
            # Nothing here overflows: each term is part of a coefficient that was checked.
            for state in range(group.states):
                without[state] = shares.forward[state]
                kinds = masks[state] & shares.fits[child]
                while kinds:
                    kind = lowest_bit(kinds)
                    kinds &= kinds - 1
                    without[state] -= ways[kind * n + child] * without[state - group.stride[kind]]
            shares.spare[child] = without[full]
            for kind in range(group.kinds):
                ways[kind * n + child] *= without[full - group.stride[kind]]
        return shares

    cdef Shares* count_sequence(self, int place, node_t node) except NULL nogil:
        """Find `total` for the node's children. `matched` is left with ways(j, i)."""
        cdef Shares* shares = &self.shares[self.pattern.items[place].depth]
        cdef node_t first = self.nodes[node].first_child
        cdef size_t n = child_count(self.nodes, node), siblings = self.shape.degree[place], i, j
        cdef int member = place + 1
        shares.matched.assign(siblings * n, 0)
        # forward[j * (n + 1) + i]: the ways to fit the first j siblings in the first i children.
        shares.forward.assign((siblings + 1) * (n + 1), 1)
        cdef count_t* before = shares.forward.data()
        cdef count_t* row
        for j in range(siblings):
            row = before + n + 1
            row[0] = 0
            for i in range(n):
                if before[i] and self.nodes[first + i].label == self.pattern.items[member].label:
                    shares.matched[j * n + i] = self.count_at(member, first + i)
                row[i + 1] = add_product(row[i], before[i], shares.matched[j * n + i])
            before = row
            member = self.shape.stop[member]
        self.steps += n * siblings
        shares.total = before[n]
        return shares

    cdef Shares* share_sequence(self, int place, node_t node) except NULL nogil:
        cdef Shares* shares = self.count_sequence(place, node)
        cdef int n = child_count(self.nodes, node), siblings = self.shape.degree[place], i, j
        cdef size_t cell
        cdef count_t ways
        reserve(shares.spare, <size_t>(siblings + 1) * n)
        # after[j]: the ways to fit sibling j and the rest in the children after i. It may wrap
        # only where it is multiplied by 0, since each product is part of the checked total.
        shares.backward.assign(siblings + 1, 0)
        cdef count_t* after = shares.backward.data()
        after[siblings] = 1
        for i in range(n - 1, -1, -1):
            for j in range(siblings + 1):
                cell = <size_t>j * n + i
                shares.spare[cell] = shares.forward[cell + j] * after[j]
                if j < siblings:
                    ways = shares.matched[cell] * after[j + 1]
                    shares.matched[cell] = shares.forward[cell + j] * ways
                    after[j] += ways
        return shares

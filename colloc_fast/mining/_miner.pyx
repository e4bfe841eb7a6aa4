"""The depth-first search by right-most extension that UNOT and FREQT share.

A pattern's occurrence list has one entry for each node that its right-most leaf can match, sorted
by node, with the number of ways. Occurrences that differ only off the right-most path are one
entry, so a list is never longer than the forest. Where the leaf has equivalent pattern nodes, an
occurrence is counted once for each. Support only falls as a pattern grows, so a depth at which no
new leaf was frequent is left out of the whole branch.

A frontier is a stack of the branches still to be searched. Their parents are all prefixes of
one pattern. A miner works on it for a bounded time, and it can be split between calls: that
gives threads even loads, results a fixed order, and Ctrl-C a quick answer.
"""

cimport cython
from libc.stdint cimport uint64_t
from libcpp.vector cimport vector

from colloc_fast.mining._buckets cimport Buckets
from colloc_fast.mining._forest cimport Forest, Occurrence
from colloc_fast.mining._trie cimport START, PatternTrie, depth_bit
from colloc_fast.mining._counter cimport OccurrenceCounter
from colloc_fast.mining._pattern cimport CAPACITY, MAX_SIZE, Item, Pattern, PatternSet
from colloc_fast.mining.counts cimport narrow
from colloc_fast.types cimport count_t, label_t, node_t, wide_t

import numpy as np

from colloc_fast.common.errors import LimitError, argument

cdef enum:
    STEPS_PER_PATTERN = 32  # a pattern's fixed cost, in occurrences


cdef int refuse_size() except -1 with gil:
    raise LimitError(
        f"frequent patterns grow past {<int>MAX_SIZE} nodes; set a lower {argument('max_size')}"
    )


@cython.final
cdef class Frontier:
    @staticmethod
    def of_labels(Forest forest not None, label_t first, label_t stop):
        """The one-node patterns of these labels."""
        cdef Frontier frontier = Frontier()
        cdef label_t label
        with nogil:
            for label in range(min(stop, forest.label_count) - 1, max(first, 0) - 1, -1):
                frontier.branches.push_back(
                    Branch(1, Item(0, label), START, frontier.occurrences.size(), depth_bit(1))
                )
                forest.list_label(label, frontier.occurrences)
        return frontier

    def __len__(self):
        return self.branches.size()

    def split(self, size_t limit):
        """Remove the next branches: one at least, else up to half the occurrences or `limit`."""
        cdef Frontier front = Frontier()
        if self.branches.empty():
            return front
        cdef size_t total = self.occurrences.size(), first = self.branches.size() - 1, at
        while first and total - self.branches[first - 1].start <= min(total // 2, limit):
            first -= 1
        cdef size_t start = self.branches[first].start
        cdef Branch branch
        front.pattern = self.pattern
        front.occurrences.assign(self.occurrences.begin() + start, self.occurrences.end())
        for at in range(first, self.branches.size()):
            branch = self.branches[at]
            branch.start -= start
            front.branches.push_back(branch)
        self.branches.resize(first)
        self.occurrences.resize(start)
        return front

    def outline(self):
        """For each branch, the size of its pattern and the length of its occurrence list."""
        return [
            (self.branches[at].size, self.stop(at) - self.branches[at].start)
            for at in range(self.branches.size())
        ]

    def branch(self, size_t number):
        """A copy of one branch."""
        cdef Frontier copy = Frontier()
        cdef Branch branch = self.branches.at(number)
        copy.pattern = self.pattern
        copy.occurrences.assign(
            self.occurrences.begin() + branch.start, self.occurrences.begin() + self.stop(number)
        )
        branch.start = 0
        copy.branches.push_back(branch)
        return copy

    def roots(self, size_t limit):
        """The roots of up to `limit` occurrences, evenly spaced."""
        cdef size_t total = self.occurrences.size(), count = min(total, limit), at
        cdef node_t[::1] roots = np.empty(count, np.int32)
        for at in range(count):
            roots[at] = self.occurrences[at * total // count].root
        return roots.base

    cdef size_t stop(self, size_t number) noexcept:
        if number + 1 == self.branches.size():
            return self.occurrences.size()
        return self.branches[number + 1].start


cdef class Visitor:
    """What is done with each frequent pattern."""

    cdef int visit(
        self, OccurrenceCounter counter, const vector[Occurrence]& leaves
    ) except -1 nogil:
        """Look at the counter's pattern. Return whether to search below it."""
        with gil:
            raise NotImplementedError

    def take(self):
        """What was gathered since the last call."""
        raise NotImplementedError


cdef class Miner:
    """One thread's search. With a trie, only the patterns in it are visited.

    With seeds, only the patterns whose first two nodes are among them are.
    """

    def __init__(
        self,
        Forest forest not None,
        Visitor visitor not None,
        min_count,
        max_size,
        PatternTrie trie=None,
        PatternSet seeds=None,
    ):
        self.nodes, self.visitor, self.trie, self.seeds = forest.nodes, visitor, trie, seeds
        self.counter = OccurrenceCounter(forest)
        self.buckets = Buckets(forest, min_count)
        self.max_size = min(max_size or CAPACITY, CAPACITY)

    def explore(self, Frontier frontier not None, count_t budget):
        """Search for about `budget` steps, and return what the visitor gathered."""
        self.frontier, self.is_under_way = frontier, False
        self.counter.steps = self.visited = 0
        self.candidates.clear()  # an error may have left some
        with nogil:
            while not frontier.branches.empty() and self.counter.steps < budget:
                self.step()
        self.frontier = None
        return self.visitor.take()

    @property
    def steps(self):
        """How many the last call of `explore` took."""
        return self.counter.steps

    cdef int step(self) except -1 nogil:
        cdef Branch branch = self.frontier.branches.back()
        cdef vector[Occurrence]* stack = &self.frontier.occurrences
        cdef Pattern* pattern = &self.frontier.pattern
        cdef count_t support = 0
        cdef size_t at, first
        self.frontier.branches.pop_back()
        if branch.start:
            self.current.assign(stack.begin() + branch.start, stack.end())
        else:  # saves copying, and keeping, a common label's list
            self.current.swap(stack[0])
        stack.resize(branch.start)
        self.counter.steps += STEPS_PER_PATTERN + self.current.size() * branch.size
        if branch.size > MAX_SIZE:
            refuse_size()
        self.trie_node, self.visitor.has_extensions = branch.trie_node, False
        if branch.size == 1:  # larger ones were tested when they were made
            for at in range(self.current.size()):
                support += self.nodes[self.current[at].node].copies
                if support >= self.buckets.min_count:
                    break
            if support < self.buckets.min_count or not self.is_wanted(1, branch.item):
                return 0
        pattern.size = branch.size
        pattern.items[branch.size - 1] = branch.item
        self.counter.prepare(pattern, branch.size - 1 if self.is_under_way else 0)
        self.is_under_way = True
        if self.trie is not None:
            self.trie_node = self.trie.follow(self.trie_node, branch.item)
        if self.is_goal():
            self.visited += 1
            if not self.visitor.visit(self.counter, self.current):
                return 0
        if pattern.size < self.max_size:
            first = self.frontier.branches.size()
            self.open_depths = branch.depths
            if self.trie is not None:
                self.open_depths &= self.trie.depths[self.trie_node]
            # A depth that is not looked at may still be frequent.
            self.frequent_depths = branch.depths & ~self.open_depths
            if self.visitor.has_extensions:
                self.adopt_extensions()
            else:
                self.extend()
            for at in range(first, self.frontier.branches.size()):
                self.inherit_depths(&self.frontier.branches[at])
        return 0

    cdef void inherit_depths(self, Branch* branch) noexcept nogil:
        """Keep open the shallower depths that were frequent, the leaf's own, and the next."""
        cdef uint64_t own = depth_bit(branch.item.depth)
        branch.depths = self.frequent_depths & (own - 1) | own | depth_bit(branch.item.depth + 1)

    cdef int extend(self) except -1 nogil:
        """Climb the right-most path with `current`, calling `branch` on each depth's candidates."""
        with gil:
            raise NotImplementedError

    cdef int adopt_extensions(self) except -1 nogil:
        cdef vector[Occurrence]* stack = &self.frontier.occurrences
        cdef Occurrence* lists = self.visitor.bucketed.data()
        cdef int size = self.frontier.pattern.size + 1
        cdef const Extension* extension
        cdef size_t at
        for at in range(self.visitor.extensions.size()):
            extension = &self.visitor.extensions[at]
            self.frequent_depths |= depth_bit(extension.item.depth)
            if self.is_wanted(size, extension.item):
                self.frontier.branches.push_back(
                    Branch(size, extension.item, self.trie_node, stack.size(), 0)
                )
                stack.insert(stack.end(), lists + extension.start, lists + extension.stop)
        return 0

    cdef int branch(self, int depth) except -1 nogil:
        """Push the frequent ones among `candidates`, as new leaves at this depth."""
        cdef vector[label_t]* labels = &self.buckets.frequent
        cdef int size = self.frontier.pattern.size + 1
        cdef size_t at, kept = 0
        if self.candidates.empty():
            return 0
        self.counter.steps += self.candidates.size()
        self.buckets.tally(self.candidates)
        if not labels.empty():
            self.frequent_depths |= depth_bit(depth)
        for at in range(labels.size()):
            if self.is_wanted(size, Item(depth, labels[0][at])):
                labels[0][kept] = labels[0][at]
                kept += 1
        labels.resize(kept)
        self.buckets.distribute(self.candidates, self.frontier.occurrences)
        for at in range(kept):
            self.frontier.branches.push_back(
                Branch(size, Item(depth, labels[0][at]), self.trie_node, self.buckets.starts[at], 0)
            )
        self.candidates.clear()
        return 0

    cdef bint is_wanted(self, int size, Item item) noexcept nogil:
        cdef Item* items = self.frontier.pattern.items
        items[size - 1] = item
        if size == 2 and self.seeds is not None:
            if self.seeds.codes.find(items, 2 * sizeof(Item)) < 0:
                return False
        return self.trie is None or self.trie.follow(self.trie_node, item) >= 0

    cdef bint is_goal(self) noexcept nogil:
        """Whether the pattern in hand is to be visited, and not just on the way to others."""
        if self.seeds is not None and self.frontier.pattern.size == 1:
            return False
        return self.trie is None or self.trie.is_goal[self.trie_node]

    cdef int ascend(self, int multiplicity) except -1 nogil:
        """Move `current` up to the parent, where each isomorphic sibling had counted it."""
        cdef Occurrence* entries = self.current.data()
        cdef size_t size = self.current.size(), kept = 0, at
        cdef wide_t ways = 0
        cdef node_t parent
        for at in range(size):
            parent = self.nodes[entries[at].node].parent
            ways += entries[at].weight
            if at + 1 == size or self.nodes[entries[at + 1].node].parent != parent:
                ways = ways // multiplicity if multiplicity > 1 else ways
                entries[kept] = Occurrence(parent, entries[at].root, narrow(ways))
                kept += 1
                ways = 0
        self.current.resize(kept)
        return 0

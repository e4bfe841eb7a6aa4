"""The depth-first search by right-most extension that UNOT and FREQT share.

A pattern's occurrence list has one entry for each node that its right-most leaf can match, sorted
by node, with the number of ways. Occurrences that differ only off the right-most path are one
entry, so a list is never longer than the forest. Where the leaf has equivalent pattern nodes, an
occurrence is counted once for each. Support only falls as a pattern grows, so a depth at which no
new leaf was frequent is left out of the whole branch. A one-node pattern has no list: the
forest has its counts and its edges.

A frontier is a stack of the branches still to be searched. Their parents are all prefixes of
one pattern. A miner works on it for a bounded time, and it can be split between calls: that
gives threads even loads, results a fixed order, and Ctrl-C a quick answer.
"""

cimport cython
from libc.stdint cimport uint64_t

from colloc_fast.mining._buckets cimport Bucket, Buckets
from colloc_fast.mining._forest cimport Forest
from colloc_fast.mining._trie cimport START, PatternTrie, depth_bit
from colloc_fast.mining._counter cimport OccurrenceCounter
from colloc_fast.mining._pattern cimport CAPACITY, MAX_SIZE, Item, Pattern, PatternSet
from colloc_fast.mining.counts cimport narrow
from colloc_fast.mining.lists cimport List
from colloc_fast.mining.nodes cimport AHEAD, Node, Occurrence
from colloc_fast.platform cimport prefetch
from colloc_fast.types cimport count_t, label_t, node_t, wide_t

from colloc_fast.common.lazy import np

cdef enum:
    SHORT_LIST = 1024  # entries, whose nodes stay in the cache


@cython.final
cdef class Frontier:
    def __init__(self, Forest forest not None, label_t first=0, label_t stop=0):
        """The one-node patterns of these labels."""
        cdef label_t label
        self.forest = forest
        for label in range(min(stop, forest.label_count) - 1, max(first, 0) - 1, -1):
            self.branches.push(
                Branch(forest.totals[label].nodes, 1, Item(0, label), START, 0, depth_bit(1))
            )

    def __len__(self):
        return self.branches.size

    def split(self, size_t limit):
        """Remove the next branches: one at least, else up to half the occurrences or `limit`."""
        cdef Frontier front = Frontier(self.forest)
        if not self.branches.size:
            return front
        cdef const Branch* branches = self.branches.data
        cdef size_t total = self.occurrences.size, first = self.branches.size - 1, at
        while first and total - branches[first - 1].start <= min(total // 2, limit):
            first -= 1
        cdef size_t start = branches[first].start
        front.pattern = self.pattern
        front.occurrences.extend(self.occurrences.data + start, total - start)
        front.branches.extend(branches + first, self.branches.size - first)
        for at in range(front.branches.size):
            front.branches.data[at].start -= start
        self.branches.size, self.occurrences.size = first, start
        return front

    def outline(self):
        """For each branch, the size of its pattern and the length of the list that it starts on."""
        cdef const Branch* branch
        cdef size_t at, length
        rows = []
        for at in range(self.branches.size):
            branch = self.branches.data + at
            length = self.stop(at) - branch.start
            rows.append((branch.size, length or self.forest.label_size(branch.item.label)))
        return rows

    def branch(self, size_t number):
        """A copy of one branch."""
        if number >= self.branches.size:
            raise IndexError(number)
        cdef Frontier copy = Frontier(self.forest)
        cdef Branch branch = self.branches.data[number]
        cdef size_t start = branch.start
        copy.pattern, branch.start = self.pattern, 0
        copy.occurrences.extend(self.occurrences.data + start, self.stop(number) - start)
        copy.branches.push(branch)
        return copy

    def nodes(self, size_t limit):
        """The nodes of up to `limit` occurrences, evenly spaced."""
        cdef size_t total = self.occurrences.size, count = min(total, limit), at
        cdef node_t[::1] nodes = np.empty(count, np.int32)
        for at in range(count):
            nodes[at] = self.occurrences.data[at * total // count].node
        return nodes.base

    cdef size_t stop(self, size_t number) noexcept:
        if number + 1 == self.branches.size:
            return self.occurrences.size
        return self.branches.data[number + 1].start


cdef class Visitor:
    """What is done with each frequent pattern."""

    cdef int visit(
        self, OccurrenceCounter counter, const List[Occurrence]& leaves, wide_t ways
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
        self.counter.steps = self.visitor.visited = 0
        self.candidates.size = 0  # an error may have left some
        with nogil:
            while frontier.branches.size and self.counter.steps < budget:
                self.step()
        self.frontier = None
        return self.visitor.take()

    @property
    def steps(self):
        """How many the last call of `explore` took."""
        return self.counter.steps

    @property
    def visited(self):
        """How many patterns it dealt with."""
        return self.visitor.visited

    cdef int step(self) except -1 nogil:
        cdef List[Branch]* branches = &self.frontier.branches
        cdef List[Occurrence]* stack = &self.frontier.occurrences
        cdef Pattern* pattern = &self.frontier.pattern
        cdef size_t at, first
        branches.size -= 1
        cdef Branch branch = branches.data[branches.size]
        self.current.size = 0
        self.current.extend(stack.data + branch.start, stack.size - branch.start)
        stack.size = branch.start
        self.counter.steps += STEPS_PER_PATTERN + self.current.size * branch.size
        if branch.size > MAX_SIZE:
            refuse_size()
        self.trie_node, self.visitor.has_extensions = branch.trie_node, False
        self.visitor.settled_depths = 0
        if not self.take_up(&branch):
            return 0
        pattern.size = branch.size
        pattern.items[branch.size - 1] = branch.item
        self.counter.prepare(pattern, branch.size - 1 if self.is_under_way else 0)
        self.is_under_way = True
        if self.trie is not None:
            self.trie_node = self.trie.follow(self.trie_node, branch.item)
        if self.is_goal():
            self.visitor.visited += 1
            if not self.visitor.visit(self.counter, self.current, branch.ways):
                return 0
        if pattern.size < self.max_size:
            first = branches.size
            self.open_depths = branch.depths & ~self.visitor.settled_depths
            if self.trie is not None:
                self.open_depths &= self.trie.depths[self.trie_node]
            # A depth that is not looked at may still be frequent.
            self.frequent_depths = branch.depths & ~self.open_depths
            if pattern.size == 1:
                if self.is_open(1):
                    self.branch_edges(branch.item.label)
            elif self.visitor.has_extensions:
                self.adopt_extensions()
            else:
                self.extend()
            for at in range(first, branches.size):
                self.inherit_depths(branches.data + at)
        return 0

    cdef inline bint take_up(self, Branch* branch) noexcept nogil:
        """Return whether it is frequent and wanted, which for one node or two was not yet known."""
        cdef size_t at
        if branch.size == 1:
            return branch.ways >= self.buckets.min_count and self.is_wanted(1, branch.item)
        for at in range(min(self.current.size, <size_t>AHEAD)):
            prefetch(self.nodes + self.current.data[at].node)
        if branch.size == 2 and not self.complete_pairs(branch):
            return False
        if self.current.size <= SHORT_LIST and branch.item.depth < 62:
            self.close_depths(branch)
        return True

    cdef inline bint complete_pairs(self, Branch* branch) noexcept nogil:
        """Give a list of edges its roots and its ways, and return whether it is frequent."""
        cdef Occurrence* entries = self.current.data
        cdef const Node* node
        cdef count_t support = 0, ways = 0
        cdef node_t root = 0
        cdef size_t at
        for at in range(self.current.size):
            node = self.nodes + entries[at].node
            if at + AHEAD < self.current.size:
                prefetch(self.nodes + entries[at + AHEAD].node)
            prefetch(self.nodes + node.parent)
            prefetch(self.nodes + node.first_child + 1)
            prefetch(node + 3)
            ways += node.copies
            support += node.copies * (node.parent != root)
            entries[at].root = root = node.parent
        branch.ways = ways
        return support >= self.buckets.min_count

    cdef inline void close_depths(self, Branch* branch) noexcept nogil:
        """No leaf can go below the last if its nodes have no child, or beside it if no sibling."""
        cdef const Node* node
        cdef bint has_child = False, has_sibling = False
        cdef size_t at
        for at in range(self.current.size):
            node = self.nodes + self.current.data[at].node
            prefetch(self.nodes + node.first_child)
            has_child |= node.first_child != 0
            has_sibling |= (node[1].parent == node.parent) | node.shares_label
            if at >= AHEAD and has_child and has_sibling:
                return
        branch.depths &= ~(<uint64_t>(2 * (not has_child) + (not has_sibling)) << branch.item.depth)

    cdef inline void inherit_depths(self, Branch* branch) noexcept nogil:
        """Keep open the shallower depths that were frequent, the leaf's own, and the next."""
        cdef uint64_t own = depth_bit(branch.item.depth)
        branch.depths = self.frequent_depths & (own - 1) | own | depth_bit(branch.item.depth + 1)

    cdef int extend(self) except -1 nogil:
        """Climb the right-most path with `current`, calling `branch` on each depth's candidates."""
        with gil:
            raise NotImplementedError

    cdef int adopt_extensions(self) except -1 nogil:
        cdef List[Occurrence]* stack = &self.frontier.occurrences
        cdef const Occurrence* entries = self.visitor.bucketed.data
        cdef int size = self.frontier.pattern.size + 1
        cdef const Extension* extension
        cdef size_t at
        for at in range(self.visitor.extensions.size):
            extension = self.visitor.extensions.data + at
            self.frequent_depths |= depth_bit(extension.item.depth)
            if self.is_wanted(size, extension.item):
                self.push(extension.ways, extension.item, stack.size)
                stack.extend(entries, extension.length)
            entries += extension.length
        return 0

    cdef int branch_edges(self, label_t label) except -1 nogil:
        """Push the pairs with this root that may be frequent."""
        self.counter.steps += self.counter.forest.label_size(label)
        self.buckets.tally_edges(label)
        if self.push_wanted(1):
            self.buckets.distribute_edges(label, self.frontier.occurrences)
        return 0

    cdef int branch(self, int depth) except -1 nogil:
        """Push the frequent ones among `candidates`, as new leaves at this depth."""
        if self.candidates.size:
            self.counter.steps += self.candidates.size
            self.buckets.tally(self.candidates)
            if self.push_wanted(depth):
                self.buckets.distribute(self.candidates, self.frontier.occurrences)
            self.candidates.size = 0
        return 0

    cdef inline int push_wanted(self, int depth) except -1 nogil:
        """Keep the frequent buckets that are wanted, and push their branches. Return how many."""
        cdef uint64_t* frequent = self.buckets.frequent.data
        cdef size_t start = self.frontier.occurrences.size, kept = 0, at
        cdef int size = self.frontier.pattern.size + 1
        cdef const Bucket* bucket
        cdef Item item
        for at in range(self.buckets.frequent.size):
            self.frequent_depths |= depth_bit(depth)
            bucket = self.buckets.bucket(at)
            item = Item(depth, bucket.label)
            if self.is_wanted(size, item):
                self.push(bucket.ways, item, start)
                start += bucket.size
                frequent[kept] = frequent[at]
                kept += 1
        self.buckets.frequent.size = kept
        return kept

    cdef inline int push(self, wide_t ways, Item item, size_t start) except -1 nogil:
        cdef int size = self.frontier.pattern.size + 1
        self.frontier.branches.push(
            Branch(ways, size, Item(item.depth, item.label), self.trie_node, start, 0)
        )
        return 0

    cdef inline bint is_wanted(self, int size, Item item) noexcept nogil:
        cdef Item* items = &self.frontier.pattern.items[0]
        items[size - 1] = item
        if size == 2 and self.seeds is not None:
            if self.seeds.codes.find(items, 2 * sizeof(Item)) < 0:
                return False
        return self.trie is None or self.trie.follow(self.trie_node, item) >= 0

    cdef inline bint is_goal(self) noexcept nogil:
        """Whether the pattern in hand is to be visited, and not just on the way to others."""
        if self.seeds is not None and self.frontier.pattern.size == 1:
            return False
        return self.trie is None or self.trie.is_goal[self.trie_node]

    cdef int ascend(self, int multiplicity) except -1 nogil:
        """Move `current` up to the parent, where each isomorphic sibling had counted it."""
        cdef Occurrence* entries = self.current.data
        cdef size_t size = self.current.size, kept = 0, at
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
        self.current.size = kept
        return 0

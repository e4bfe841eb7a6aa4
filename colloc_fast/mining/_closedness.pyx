r"""Records what scoring needs of each pattern, tests closedness, and prunes the search.

Closedness compares a pattern with the frequent ones that have one more node. Those are read off
its own occurrences, so they need not have been visited.

Branches are pruned by occurrence matching (Chi, Xia, Yang and Muntz, 2005). Say that wherever
a has the child c in the corpus, it has the child b too:

    corpus:   a        in hand:  a        below it:  a      a     a     ...
             /|\                 |                  / \     |    / \
            b c d                c                 c   d    c   c   e
                                                            |
                                                            f

Right-most extension adds siblings in order of label, so no pattern below (a(c)) gets b under a.
Yet b fits every occurrence of each. So each has an equally common extension, none is closed, and
the branch is pruned. The closed ones are reached by way of (a(b)). A parent that every occurrence
has prunes in the same way, since extension never adds a node above the root.

Same-label siblings can break this, by merging two occurrences into one:

    corpus:   a        in hand:  a        It occurs twice, and a spare c fits both times.
             / \                / \       But with that c it is the whole tree, which occurs
            b   b              b   b      once. So the count falls, and it may be closed.
            |   |              |
            c   c              c

That happens only if the new node makes a subtree isomorphic to a sibling's. A node makes a subtree
heavier, so that sibling is to its left, is complete already, and has the new node's label at the
new node's depth. `may_be_isomorphic` looks for such a node.
"""

cimport cython
from libc.stdint cimport uint64_t
from libcpp.vector cimport vector

from colloc_fast.mining._buckets cimport Bucket, Buckets
from colloc_fast.mining._forest cimport Forest
from colloc_fast.mining._counter cimport OccurrenceCounter
from colloc_fast.mining._miner cimport Extension, Visitor
from colloc_fast.mining._pattern cimport (
    ABOVE, CAPACITY, Item, Pattern, Shape, attach, describe, group_start, site_count
)
from colloc_fast.mining._wildcards cimport WildcardCounter
from colloc_fast.mining._table cimport Record, Super, append_record
from colloc_fast.mining.counts cimport narrow
from colloc_fast.mining.lists cimport List
from colloc_fast.mining.nodes cimport Candidate, Node, Occurrence
from colloc_fast.types cimport count_t, label_t, wide_t


cdef int new_orbit(OccurrenceCounter counter, int site, label_t label) noexcept nogil:
    """From how many of its nodes an occurrence of the larger pattern was seen as an extension."""
    cdef Pattern larger
    cdef Shape shape
    if counter.ordered or site == ABOVE:
        return 1
    cdef int pattern_node = attach(counter.pattern, site, label, False, &larger)
    describe(&larger, False, 0, &shape)
    return shape.orbit[pattern_node]


cdef bint is_unreachable(OccurrenceCounter counter, int site, label_t label) noexcept nogil:
    """Whether right-most extension can no longer put this label in this site."""
    cdef int size = counter.pattern.size, last
    if site >= size or counter.shape.stop[site] < size:
        return True
    last = counter.shape.last_child[site]
    return not counter.ordered and last >= 0 and label < counter.pattern.items[last].label


cdef bint may_be_isomorphic(OccurrenceCounter counter, int site, label_t label) noexcept nogil:
    """Whether a new leaf could make two sibling subtrees the same. It errs towards yes.

    A new b under the a of (a(b)) could, and so could a new c under the second b of (a(b(c))(b)).
    """
    cdef const Item* items = &counter.pattern.items[0]
    cdef const Shape* shape = &counter.shape
    cdef int pattern_node = site, first, at
    if counter.ordered:
        return False
    while pattern_node >= 0:
        first = group_start(counter.pattern, shape, pattern_node)
        for at in range(first, shape.stop[site] if pattern_node == site else pattern_node):
            if items[at].depth == items[site].depth + 1 and items[at].label == label:
                return True
        pattern_node = shape.parent[pattern_node]
    return False


@cython.final
cdef class ClosednessVisitor(Visitor):
    """Gathers Records. Without a margin it only counts: nothing is closed and nothing pruned."""

    cdef WildcardCounter wildcards
    cdef Buckets buckets
    cdef bint tests_closed
    cdef count_t margin
    cdef vector[char] block
    # Of the pattern in hand.
    cdef Record record
    cdef vector[count_t] stars
    cdef vector[Super] supers
    cdef bint is_pruned

    def __init__(self, Forest forest not None, min_count, margin):
        self.wildcards = WildcardCounter()
        self.buckets = Buckets(forest, min_count)
        self.tests_closed, self.margin = margin is not None, margin or 0

    def take(self):
        block = self.block.data()[:self.block.size()] if self.block.size() else b""
        self.block.clear()
        return block

    cdef int visit(
        self, OccurrenceCounter counter, const List[Occurrence]& leaves, wide_t ways
    ) except -1 nogil:
        cdef int size = counter.pattern.size, sites = site_count(size, counter.ordered), site
        cdef bint tests_closed = self.tests_closed and size > 1
        self.wildcards.match(counter, leaves, tests_closed)
        cdef count_t count = narrow(self.wildcards.sums[0].copies)
        self.record = Record(count, self.wildcards.attached, 0, size, counter.ordered, tests_closed)
        self.supers.clear()
        self.extensions.size = self.bucketed.size = 0
        # Without same-label siblings, spare nodes are just what UNOT would list as new leaves.
        self.has_extensions = (
            tests_closed and not counter.ordered and counter.shape.first_repeat == CAPACITY
        )
        self.is_pruned = False
        if tests_closed:
            self.compare_supers(counter, ABOVE, self.wildcards.parents)
            for site in range(sites):
                if not self.is_pruned:
                    self.compare_supers(counter, site, self.wildcards.spare[site])
        if self.record.is_closed:
            self.record.supers = self.supers.size()
        self.stars.resize(sites)
        for site in range(sites):
            self.stars[site] = self.wildcards.star_count(counter, site)
        append_record(
            self.block, &self.record, counter.pattern.items, self.stars.data(), self.supers.data()
        )
        return not self.is_pruned

    cdef int compare_supers(
        self, OccurrenceCounter counter, int site, const List[Candidate]& spare
    ) except -1 nogil:
        """Compare the pattern with each frequent one that has one more node in this site."""
        cdef const Bucket* bucket
        cdef size_t number
        cdef count_t count
        cdef int orbit
        if not spare.size:
            return 0
        counter.steps += spare.size
        self.buckets.tally(spare)
        for number in range(self.buckets.frequent.size):
            bucket = self.buckets.bucket(number)
            orbit = new_orbit(counter, site, bucket.label)
            count = narrow(bucket.ways // orbit if orbit > 1 else bucket.ways)
            self.supers.push_back(Super(site, bucket.label, count))
            if <wide_t>count + self.margin >= self.record.count:
                self.record.is_closed = False
                if self.prunes(counter, site, bucket):
                    self.is_pruned = True
                    return 0
        if self.has_extensions and site != ABOVE:
            self.add_extensions(counter, site)
        return 0

    cdef int add_extensions(self, OccurrenceCounter counter, int site) except -1 nogil:
        """Of the labels that were just tallied, those that right-most extension can add."""
        cdef uint64_t* frequent = self.buckets.frequent.data
        cdef int depth = counter.pattern.items[site].depth + 1
        cdef size_t kept = 0, number
        cdef const Bucket* bucket
        for number in range(self.buckets.frequent.size):
            bucket = self.buckets.bucket(number)
            if not is_unreachable(counter, site, bucket.label):
                self.extensions.push(Extension(bucket.ways, Item(depth, bucket.label), bucket.size))
                frequent[kept] = frequent[number]
                kept += 1
        self.buckets.frequent.size = kept
        if kept:
            self.buckets.distribute(self.wildcards.spare[site], self.bucketed)
        return 0

    cdef bint prunes(
        self, OccurrenceCounter counter, int site, const Bucket* bucket
    ) noexcept nogil:
        """Whether this extension leaves nothing closed in the branch."""
        if site == ABOVE:
            return bucket.ways == self.record.count and self.has_own_parents(counter.nodes)
        return (
            is_unreachable(counter, site, bucket.label)
            and not may_be_isomorphic(counter, site, bucket.label)
            and self.is_occurrence_matched(counter, site, bucket.label)
        )

    cdef bint has_own_parents(self, const Node* nodes) noexcept nogil:
        """Uses that share a parent are one use of the larger pattern, which could then be rare."""
        cdef const Node* root
        cdef size_t at
        for at in range(self.wildcards.roots.size):
            root = nodes + self.wildcards.roots.data[at].root
            if root.shares_label and root.copies < self.buckets.min_count:
                return False
        return True

    cdef bint is_occurrence_matched(
        self, OccurrenceCounter counter, int site, label_t label
    ) noexcept nogil:
        """Whether every occurrence has a spare node with this label in this site."""
        cdef const Candidate* spare
        cdef wide_t ways = 0
        cdef size_t at
        for at in range(self.wildcards.spare[site].size):
            spare = self.wildcards.spare[site].data + at
            # Only the first of same-label siblings, so that no occurrence counts twice.
            if spare.label == label and not counter.nodes[spare.entry.node].repeats_label:
                ways += <wide_t>spare.entry.weight * spare.copies
        return ways == self.wildcards.sums[0 if counter.ordered else site].copies

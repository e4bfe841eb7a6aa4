"""Lists the occurrences of chosen patterns, as corpus nodes, in one pass over the corpus.

Scores need only counts; wordings and examples need the occurrences themselves. Sentences are cut
along the edges that no pattern has. Each node then gets, from the leaves up, the twigs that it may
be the root of. A twig is a bare label, or a twig with one more child, which is a twig too:

    (a(b(c))(d))  is  a + (b + c) + d

Unordered children are added by falling number, so bare labels, which are commonest, come last.
Two of them may have counted on the same node, so a twig is only a hint. Where it is a whole
pattern, the pattern's nodes are matched in pre-order by backtracking. Isomorphic siblings take
their nodes in rising order, so each set of nodes comes once.
Cost: about O(nodes + occurrences * size).
"""

cimport cython
from libc.stdint cimport int16_t, int32_t, uint8_t, uint64_t
from libcpp.algorithm cimport reverse, sort
from libcpp.vector cimport vector

from colloc_fast.mining._cutter cimport Cutter
from colloc_fast.mining._filter cimport PairFilter, pair_cell
from colloc_fast.mining._pattern cimport CAPACITY, Item, Pattern, PatternSet, Shape, describe
from colloc_fast.mining.lists cimport List
from colloc_fast.mining.nodes cimport Node, child_count
from colloc_fast.platform cimport prefetch
from colloc_fast.types cimport label_t, node_t, offset_t

import numpy as np

from colloc_fast.common.errors import LimitError, argument

cdef enum:
    MAX_TRIES = 50_000_000  # for one pattern at one root: under a second
    CELLS_PER_EDGE = 16  # keeps the filters sparse
    BATCH = 2048  # patterns
    NONE = -1

# The cells of an occurrence's row.
cdef enum:
    PATTERN, SIZE, SENTENCE, NODES


cdef struct Twig:
    int32_t stem, child  # the twigs that it is made of
    int32_t pattern      # the one that it is, or NONE
    # Whether it is part of another, in each role.
    uint8_t is_stem
    uint8_t is_child


cdef struct Step:
    # A pattern node, as backtracking needs it.
    int32_t twig
    int16_t parent
    int16_t left       # the sibling before it, or -1
    int16_t follows    # whether its match must come after that sibling's
    int16_t followers  # how many later siblings' matches must come after its own


cdef struct Hit:
    int32_t pattern
    node_t root


cdef int refuse_sentence() except -1 with gil:
    raise LimitError(
        "a collocation occurs in too many ways to spell, in a sentence with a very long run of "
        f"equal dependents; lower {argument('max_size')}"
    )


@cython.final
cdef class Twigs:
    """The twigs of some patterns. A label's number is its rank; the others' follow those."""

    cdef readonly PairFilter edges
    cdef readonly size_t batch_count
    cdef PairFilter known  # the twigs of over one edge; it spares look-ups that would fail
    cdef bint ordered
    cdef label_t label_count
    cdef vector[Twig] table  # open addressing, by stem and child; at most half full
    cdef List[Step] steps
    cdef vector[int32_t] starts  # each pattern's first step

    def __init__(self, PatternSet patterns not None, alphabet, *, bint ordered):
        cdef const label_t[::1] ranks = alphabet.ranks
        cdef size_t edge_count = patterns.codes.data.size() // sizeof(Item) - len(patterns)
        cdef vector[label_t] labels  # by rank, in the corpus that `ranks` is for
        cdef Pattern pattern
        cdef int32_t id
        self.ordered, self.label_count = ordered, len(alphabet)
        self.batch_count = len(patterns) // BATCH + 1
        self.edges = PairFilter(CELLS_PER_EDGE * edge_count)
        self.known = PairFilter(CELLS_PER_EDGE * edge_count // 2)
        with nogil:
            self.table.assign(2 * edge_count + 1, Twig(NONE, NONE, NONE, False, False))
            labels.resize(self.label_count + 1)
            for id in range(ranks.shape[0]):
                labels[ranks[id] + 1] = id
            self.starts.push_back(0)
            for id in range(patterns.codes.size()):
                patterns.load(id, &pattern)
                self.add_pattern(id, &pattern, labels.data() + 1)

    cdef int add_pattern(
        self, int32_t id, const Pattern* pattern, const label_t* labels
    ) except -1 nogil:
        cdef Step* steps = self.steps.room(pattern.size)
        cdef int32_t children[CAPACITY]
        cdef int node, child, count, left
        cdef label_t label, below
        cdef Shape shape
        describe(pattern, self.ordered, 0, &shape)
        for node in range(pattern.size):
            left = shape.left[node]
            steps[node] = Step(pattern.items[node].label, shape.parent[node], left, False, 0)
            if left >= 0:
                steps[node].follows = self.ordered or shape.first[node] == shape.first[left]
        for node in range(pattern.size - 1, -1, -1):
            if steps[node].follows:
                steps[steps[node].left].followers = steps[node].followers + 1
            label, child = pattern.items[node].label, node + 1
            for count in range(shape.degree[node]):
                below = labels[pattern.items[child].label]
                self.edges.admit(self.edges.cell(labels[label], below))
                children[count] = steps[child].twig
                child = shape.stop[child]
            if not self.ordered:
                sort(&children[0], &children[shape.degree[node]])
                reverse(&children[0], &children[shape.degree[node]])
            for count in range(shape.degree[node]):
                steps[node].twig = self.add(steps[node].twig, children[count])
        if pattern.size > 1:
            self.table[steps[0].twig - self.label_count].pattern = id
        self.steps.size += pattern.size
        self.starts.push_back(self.steps.size)
        return 0

    cdef int32_t add(self, int32_t stem, int32_t child) noexcept nogil:
        cdef size_t cell = self.cell(stem, child)
        if max(stem, child) >= self.label_count:
            self.known.admit(self.known.cell(stem, child))
        self.table[cell].stem, self.table[cell].child = stem, child
        if stem >= self.label_count:
            self.table[stem - self.label_count].is_stem = True
        if child >= self.label_count:
            self.table[child - self.label_count].is_child = True
        return self.label_count + cell

    cdef inline size_t cell(self, int32_t stem, int32_t child) noexcept nogil:
        """Where this twig is, or the empty cell in which it belongs."""
        cdef const Twig* table = self.table.data()
        cdef size_t cell = pair_cell(stem, child, self.table.size())
        while table[cell].stem != NONE and (table[cell].stem != stem or table[cell].child != child):
            cell = cell + 1 if cell + 1 < self.table.size() else 0
        return cell


@cython.final
cdef class Locator:
    """Finds the occurrences in one range of sentences, and keeps them."""

    cdef Twigs twigs
    cdef Cutter cutter
    cdef vector[List[int32_t]] found  # for each batch of patterns, a row for each occurrence
    cdef readonly size_t bytes_used
    # Of the cutter's batch. Node n has hints[bounds[n + 1]:bounds[n]]: twigs that are children.
    cdef List[int32_t] hints
    cdef List[size_t] bounds
    cdef List[Hit] hits
    # Of the node in hand: its children's twigs, inverted, in the high half; the child in the low.
    cdef List[uint64_t] offers
    # Of the hit in hand.
    cdef int32_t pattern
    cdef const Step* steps
    cdef int size
    cdef node_t image[CAPACITY]
    cdef offset_t tries

    def __init__(self, Twigs twigs not None, Cutter cutter not None):
        self.twigs, self.cutter = twigs, cutter
        self.found.resize(twigs.batch_count)

    def search(self, offset_t first, offset_t stop, size_t room):
        """Look through these sentences, or until the occurrences take more bytes than `room`."""
        with nogil:
            while first < stop and self.bytes_used <= room:
                first = self.cutter.cut(first, stop)
                self.find_hits()
                self.follow_hits()

    cdef int find_hits(self) except -1 nogil:
        cdef const Node* nodes = self.cutter.nodes.data
        cdef const Twig* table = self.twigs.table.data()
        cdef node_t count = self.cutter.nodes.size, node, child
        cdef size_t* bounds = self.bounds.resize(count)
        cdef label_t above
        cdef size_t at
        for node in range(count):
            above = nodes[max(nodes[node].parent, 0)].label
            prefetch(table + pair_cell(above, nodes[node].label, self.twigs.table.size()))
        bounds[count] = self.hints.size = self.hits.size = 0
        for node in range(count - 1, -1, -1):
            self.hints.push(nodes[node].label)
            child = nodes[node].first_child
            if nodes[child].parent == node:
                self.offers.size = 0
                while nodes[child].parent == node:
                    for at in range(bounds[child + 1], bounds[child]):
                        self.offers.push(<uint64_t>~self.hints.data[at] << 32 | child)
                    child += 1
                if self.offers.size > 1:
                    sort(self.offers.data, self.offers.data + self.offers.size)
                self.grow(node, nodes[node].label, 0, 0)
            bounds[node] = self.hints.size
        return 0

    cdef int grow(self, node_t node, int32_t stem, size_t first, node_t least) except -1 nogil:
        """Note the twigs that add to `stem` the offers from `first`, of children from `least`."""
        cdef const Twig* twig
        cdef int32_t offered, last = NONE, number
        cdef size_t at, cell
        cdef node_t child
        cdef bint is_edge
        for at in range(first, self.offers.size):
            offered, child = ~(self.offers.data[at] >> 32), <node_t>self.offers.data[at]
            if offered == last or child < least:  # the first child that fits leaves most room
                continue
            last = offered
            is_edge = max(stem, offered) < self.twigs.label_count  # then it passed the cutter
            if not (is_edge or self.twigs.known.passes(self.twigs.known.cell(stem, offered))):
                continue
            cell = self.twigs.cell(stem, offered)
            twig, number = &self.twigs.table[cell], self.twigs.label_count + cell
            if twig.pattern != NONE:
                prefetch(&self.twigs.starts[twig.pattern])
                self.hits.push(Hit(twig.pattern, node))
            if twig.is_child:
                self.hints.push(number)
            if twig.is_stem:
                if self.twigs.ordered:
                    self.grow(node, number, 0, child + 1)
                else:
                    self.grow(node, number, at + 1, 0)
        return 0

    cdef int follow_hits(self) except -1 nogil:
        cdef const int32_t* starts = self.twigs.starts.data()
        cdef const Hit* hits = self.hits.data
        cdef Py_ssize_t at
        for at in range(<Py_ssize_t>self.hits.size):
            prefetch(self.twigs.steps.data + starts[hits[at].pattern] + 1)
        for at in range(<Py_ssize_t>self.hits.size - 1, -1, -1):
            self.pattern, self.image[0], self.tries = hits[at].pattern, hits[at].root, 0
            self.steps = self.twigs.steps.data + starts[self.pattern]
            self.size = starts[self.pattern + 1] - starts[self.pattern]
            self.fill(1)
        return 0

    cdef int fill(self, int pattern_node) except -1 nogil:
        """Try each match for this pattern node, given the matches of those before it."""
        cdef const Node* nodes = self.cutter.nodes.data
        cdef const Step* step = self.steps + pattern_node
        cdef node_t parent = self.image[step.parent], first = nodes[parent].first_child, child
        cdef node_t stop = first + child_count(nodes, parent) - step.followers
        if step.follows:
            first = self.image[step.left] + 1
        self.tries += stop - first if stop > first else 1
        for child in range(first, stop):
            if self.tries > MAX_TRIES:
                refuse_sentence()
            if self.has_twig(child, step.twig) and self.is_free(step.left, child):
                self.image[pattern_node] = child
                if pattern_node + 1 < self.size:
                    self.fill(pattern_node + 1)
                else:
                    self.keep()
        return 0

    cdef inline bint has_twig(self, node_t node, int32_t twig) noexcept nogil:
        cdef size_t at
        if twig < self.twigs.label_count:
            return twig == self.cutter.nodes.data[node].label
        for at in range(self.bounds.data[node + 1], self.bounds.data[node]):
            if self.hints.data[at] == twig:
                return True
        return False

    cdef inline bint is_free(self, int left, node_t child) noexcept nogil:
        while left >= 0 and self.image[left] != child:
            left = self.steps[left].left
        return left < 0

    cdef inline int keep(self) except -1 nogil:
        cdef const node_t* origins = self.cutter.origins.data
        cdef List[int32_t]* rows = &self.found[self.pattern // BATCH]
        cdef int32_t* row = rows.room(NODES + self.size)
        cdef int at
        row[PATTERN], row[SIZE] = self.pattern, self.size
        row[SENTENCE] = self.cutter.words.data[origins[self.image[0]]].sentence
        for at in range(self.size):
            row[NODES + at] = self.cutter.first_word + origins[self.image[at]]
        rows.size += NODES + self.size
        self.bytes_used += (NODES + self.size) * sizeof(int32_t)
        self.tries += self.size
        return 0


def gather(list locators not None, size_t batch):
    """One batch: its patterns, sizes and counts; their sentences and nodes. Locators give it up."""
    cdef int32_t[::1] sizes = np.zeros(BATCH, np.int32), counts = np.zeros(BATCH, np.int32)
    cdef vector[List[int32_t]] found
    cdef const int32_t* row
    cdef size_t number
    found.resize(len(locators))
    for number in range(found.size()):
        found[number].swap((<Locator?>locators[number]).found.at(batch))
    # By pattern: where its next occurrence goes.
    cdef offset_t next_sentence[BATCH + 1]
    cdef offset_t next_node[BATCH + 1]
    cdef int pattern, at
    with nogil:
        for number in range(found.size()):
            row = found[number].data
            while row < found[number].data + found[number].size:
                counts[row[PATTERN] % BATCH] += 1
                sizes[row[PATTERN] % BATCH] = row[SIZE]
                row += NODES + row[SIZE]
        next_sentence[0] = next_node[0] = 0
        for pattern in range(BATCH):
            next_sentence[pattern + 1] = next_sentence[pattern] + counts[pattern]
            next_node[pattern + 1] = next_node[pattern] + <offset_t>counts[pattern] * sizes[pattern]
    cdef int32_t[::1] sentences = np.empty(next_sentence[BATCH], np.int32)
    cdef int32_t[::1] nodes = np.empty(next_node[BATCH], np.int32)
    with nogil:
        for number in range(found.size()):
            row = found[number].data
            while row < found[number].data + found[number].size:
                pattern = row[PATTERN] % BATCH
                sentences[next_sentence[pattern]] = row[SENTENCE]
                for at in range(row[SIZE]):
                    nodes[next_node[pattern] + at] = row[NODES + at]
                next_sentence[pattern] += 1
                next_node[pattern] += row[SIZE]
                row += NODES + row[SIZE]
    found_ids = np.flatnonzero(counts)
    return (
        found_ids + batch * BATCH,
        sizes.base[found_ids],
        counts.base[found_ids],
        sentences.base,
        nodes.base,
    )

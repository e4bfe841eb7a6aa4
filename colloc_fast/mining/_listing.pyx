"""Writes patterns as S-expressions, and frequent ones as rows of TSV.

Labels are escaped once, and a pattern mostly starts like the one before, so a row costs a few
copies: O(its length).

A repeated sentence has millions of frequent parts, which need no search. Say that each occurrence
of (a(b)) has just one c under its a. UNOT lists what can follow b from the last label back:

    (a(b))   (a(b)(e))   (a(b)(d))   (a(b)(d)(e))   (a(b)(c))   ...

What can follow c, other than its own children, is then the same again, with the same counts. So
those three rows are copied with (c) put in. Same-label siblings on the way from the root to c
would compete for it, so there must be none.
"""

cimport cython
from libc.stdint cimport uint8_t
from libc.string cimport memcpy, memset
from libcpp.vector cimport vector

from colloc_fast.corpus.escape cimport append_escaped
from colloc_fast.mining._counter cimport OccurrenceCounter
from colloc_fast.mining._miner cimport STEPS_PER_PATTERN, Visitor, refuse_size
from colloc_fast.mining._pattern cimport (
    CAPACITY, MAX_SIZE, STAR, Item, Pattern, PatternSet, attach, site_count
)
from colloc_fast.mining._trie cimport depth_bit
from colloc_fast.mining._wildcards cimport WildcardCounter
from colloc_fast.mining.counts cimport narrow
from colloc_fast.mining.lists cimport List
from colloc_fast.mining.nodes cimport Node, Occurrence
from colloc_fast.types cimport count_t, label_t, node_t, offset_t, wide_t


cdef struct Draft:
    # The pattern that was written last. Each node's text stops after its label.
    List[char] text
    size_t stops[CAPACITY]


cdef struct Row:
    count_t count
    size_t start, stop  # of its pattern's text and line end
    int size


cdef bint has_rivals(const Node* nodes, const List[Occurrence]& leaves) noexcept nogil:
    """Whether some node, from one of these leaves up to its root, has a same-label sibling."""
    cdef node_t node
    cdef size_t at
    for at in range(leaves.size):
        node = leaves.data[at].node
        while node != leaves.data[at].root:
            if nodes[node].shares_label:
                return True
            node = nodes[node].parent
    return False


cdef inline int append_cell(List[char]& out, count_t number) except -1 nogil:
    cdef char* cell = out.room(21)
    cdef count_t rest = number // 10
    cdef int digits = 1, at
    while rest:
        rest //= 10
        digits += 1
    for at in range(digits - 1, -1, -1):
        cell[at] = <char>b"0" + number % 10
        number //= 10
    cell[digits] = b"\t"
    out.size += digits + 1
    return 0


@cython.final
cdef class Printer:
    cdef vector[char] openings  # "(label", for `*` and then for each rank
    cdef vector[offset_t] starts

    def __init__(self, alphabet):
        cdef const uint8_t[::1] data = alphabet.vocabulary.buffers[0]
        cdef const offset_t[::1] offsets = alphabet.vocabulary.buffers[1]
        cdef const label_t[::1] labels = alphabet.labels
        cdef const char* text = <const char*>&data[0] if data.shape[0] else NULL
        cdef label_t label
        self.openings, self.starts = list(b"(*"), [0, 2]
        for label in labels:
            self.openings.push_back(b"(")
            append_escaped(
                self.openings, text + offsets[label], offsets[label + 1] - offsets[label]
            )
            self.starts.push_back(self.openings.size())

    def texts(self, PatternSet patterns not None, const offset_t[::1] ids=None):
        """Each pattern, or those with these ids, as an S-expression."""
        cdef offset_t count = len(patterns) if ids is None else ids.shape[0], at, id
        cdef List[char] out
        cdef Pattern pattern
        cdef Draft draft
        for at in range(count):
            id = at if ids is None else ids[at]
            if not 0 <= id < patterns.codes.size():
                raise IndexError(id)
            patterns.load(id, &pattern)
            self.append_line(out, &pattern, &draft, 0)
        return out.data[:out.size - 1].decode().split("\n") if out.size else []

    cdef int append_line(
        self, List[char]& out, const Pattern* pattern, Draft* draft, int known
    ) except -1 nogil:
        """The draft holds the text of the first `known` nodes already."""
        cdef const offset_t* starts = self.starts.data() - STAR
        cdef size_t at = draft.stops[known - 1] if known else 0, length
        cdef int node, closed
        cdef Item item
        cdef char* text
        for node in range(known, pattern.size):
            item = pattern.items[node]
            length = starts[item.label + 1] - starts[item.label]
            closed = pattern.items[node - 1].depth + 1 - item.depth if node else 0
            text = draft.text.resize(at + length + 2 * CAPACITY)
            memset(text + at, c")", closed)
            memcpy(text + at + closed, &self.openings[starts[item.label]], length)
            at += closed + length
            draft.stops[node] = at
        closed = pattern.items[pattern.size - 1].depth + 1
        text = out.room(at + closed + 1)
        memcpy(text, draft.text.data, at)
        memset(text + at, c")", closed)
        text[at + closed] = b"\n"
        out.size += at + closed + 1
        return 0


@cython.final
cdef class Listing(Visitor):
    """Gathers the rows `count size pattern`, and how many they are. For a full search only."""

    cdef Printer printer
    cdef WildcardCounter wildcards  # None without `*` rows
    cdef int min_size, max_size
    cdef List[char] text
    cdef List[Row] rows
    # By size, the rows of the prefixes of the pattern in hand; from `least_prefix` nodes on.
    cdef size_t prefix_rows[CAPACITY]
    cdef int least_prefix
    cdef Draft draft
    cdef int known  # how many nodes of the draft are those of the pattern in hand

    def __init__(self, Printer printer not None, int min_size, int max_size, *, wildcard):
        self.printer, self.min_size, self.max_size = printer, min_size, max_size
        self.wildcards = WildcardCounter() if wildcard else None
        self.least_prefix = CAPACITY

    def take(self):
        taken = self.text.data[:self.text.size] if self.rows.size else b"", self.rows.size
        self.text.size, self.rows.size, self.least_prefix = 0, 0, CAPACITY
        return taken

    cdef int visit(
        self, OccurrenceCounter counter, const List[Occurrence]& leaves, wide_t ways
    ) except -1 nogil:
        cdef int size = counter.pattern.size, orbit = counter.shape.orbit[size - 1]
        self.known = min(self.known, counter.known)
        self.add_row(counter.pattern, narrow(ways // orbit if orbit > 1 else ways))
        if self.wildcards is not None and size != self.max_size:
            self.wildcards.match(counter, leaves, False)
            self.add_star_rows(counter)
        elif self.wildcards is None and not counter.ordered and size >= self.min_size:
            self.prefix_rows[size] = self.rows.size - 1
            self.least_prefix = min(self.least_prefix, size)
            if self.least_prefix < size and self.repeats_prefix(counter, leaves):
                self.copy_rows(counter)
                self.settled_depths = depth_bit(counter.pattern.items[size - 1].depth + 1) - 1
        return True

    cdef inline bint repeats_prefix(
        self, OccurrenceCounter counter, const List[Occurrence]& leaves
    ) noexcept nogil:
        """Whether the last node fits just once in each occurrence of the rest."""
        cdef int size = counter.pattern.size
        cdef const Row* prefix = self.rows.data + self.prefix_rows[size - 1]
        return (
            prefix.count == self.rows.data[self.prefix_rows[size]].count
            and counter.pattern.items[size - 1].depth < 63  # deeper ones share a bit
            and not has_rivals(counter.nodes, leaves)
        )

    cdef int copy_rows(self, OccurrenceCounter counter) except -1 nogil:
        """Those since the prefix's, each with the last node put in."""
        cdef int size = counter.pattern.size
        cdef const Item* items = &counter.pattern.items[0]
        cdef int closed = items[size - 2].depth + 1 - items[size - 1].depth
        cdef size_t before = self.draft.stops[size - 2] + closed
        cdef size_t upto = self.draft.stops[size - 1], number, after
        cdef char* text
        cdef Row row
        for number in range(self.prefix_rows[size - 1] + 1, self.prefix_rows[size]):
            row = self.rows.data[number]
            if row.size == self.max_size:
                continue
            if row.size == MAX_SIZE:
                refuse_size()
            append_cell(self.text, row.count)
            append_cell(self.text, row.size + 1)
            after = row.stop - row.start - before
            text = self.text.room(upto + 1 + after)
            memcpy(text, self.draft.text.data, upto)
            text[upto] = b")"
            memcpy(text + upto + 1, self.text.data + row.start + before, after)
            self.text.size += upto + 1 + after
            self.rows.push(Row(row.count, text - self.text.data, self.text.size, row.size + 1))
            counter.steps += STEPS_PER_PATTERN + row.size
            self.visited += 1
        return 0

    cdef int add_star_rows(self, OccurrenceCounter counter) except -1 nogil:
        cdef Pattern starred
        cdef int site
        for site in range(site_count(counter.pattern.size, counter.ordered)):
            if counter.ordered or counter.shape.first[site] == site:
                attach(counter.pattern, site, STAR, counter.ordered, &starred)
                self.known = 0
                self.add_row(&starred, self.wildcards.star_count(counter, site))
        self.known = 0
        return 0

    cdef inline int add_row(self, const Pattern* pattern, count_t count) except -1 nogil:
        cdef size_t start
        if count and pattern.size >= self.min_size:
            append_cell(self.text, count)
            append_cell(self.text, pattern.size)
            start = self.text.size
            self.printer.append_line(self.text, pattern, &self.draft, self.known)
            self.rows.push(Row(count, start, self.text.size, pattern.size))
            self.known = pattern.size
        return 0

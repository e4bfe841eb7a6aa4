"""Writes patterns as S-expressions, and frequent ones as rows of TSV.

Labels are escaped once, and a pattern mostly starts like the one before, so a row costs a few
copies: O(its length).
"""

cimport cython
from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memcpy, memset
from libcpp.vector cimport vector

from colloc_fast.corpus.escape cimport append_escaped
from colloc_fast.mining._counter cimport OccurrenceCounter
from colloc_fast.mining._miner cimport Visitor
from colloc_fast.mining._pattern cimport (
    CAPACITY, STAR, Item, Pattern, PatternSet, attach, site_count
)
from colloc_fast.mining._wildcards cimport WildcardCounter
from colloc_fast.mining.counts cimport narrow
from colloc_fast.mining.lists cimport List
from colloc_fast.mining.nodes cimport Occurrence
from colloc_fast.types cimport count_t, label_t, offset_t, wide_t


cdef struct Draft:
    # The pattern that was written last. Each node's text stops after its label.
    List[char] text
    size_t stops[CAPACITY]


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

    def texts(self, PatternSet patterns not None):
        """Each pattern as an S-expression."""
        cdef List[char] out
        cdef Pattern pattern
        cdef Draft draft
        cdef int32_t id
        with nogil:
            for id in range(patterns.codes.size()):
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
    cdef List[char] rows
    cdef size_t row_count
    cdef Draft draft
    cdef int known  # how many nodes of the draft are those of the pattern in hand

    def __init__(self, Printer printer not None, int min_size, int max_size, *, wildcard):
        self.printer, self.min_size, self.max_size = printer, min_size, max_size
        self.wildcards = WildcardCounter() if wildcard else None

    def take(self):
        taken = self.rows.data[:self.rows.size] if self.row_count else b"", self.row_count
        self.rows.size = self.row_count = 0
        return taken

    cdef int visit(
        self, OccurrenceCounter counter, const List[Occurrence]& leaves, wide_t ways
    ) except -1 nogil:
        cdef int orbit = counter.shape.orbit[counter.pattern.size - 1]
        self.known = min(self.known, counter.known)
        self.add_row(counter.pattern, narrow(ways // orbit if orbit > 1 else ways))
        if self.wildcards is not None and counter.pattern.size != self.max_size:
            self.wildcards.match(counter, leaves, False)
            self.add_star_rows(counter)
        return True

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
        if count and pattern.size >= self.min_size:
            append_cell(self.rows, count)
            append_cell(self.rows, pattern.size)
            self.printer.append_line(self.rows, pattern, &self.draft, self.known)
            self.known = pattern.size
            self.row_count += 1
        return 0

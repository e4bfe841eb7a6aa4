"""Sightings, and how they are read from the store's rows.

SQLite hands over one run of bytes far quicker than the rows in it. The cells come column by column,
and byte 0xFF, which UTF-8 never has, stands between them. Reading takes time in proportion to them.
"""

cimport cython
from libc.stdint cimport int64_t, uint8_t, uint64_t
from libc.string cimport memcmp
from libcpp.vector cimport vector

cdef enum:  # the columns
    KEY, HEAD, SENTENCE, SOURCE, PATTERN, DOUBTS, HYPONYM, HYPERNYM, IS_FAIR, COLUMNS


@cython.final
@cython.no_gc
cdef class Sighting:
    """One sentence's evidence about a hyponym, in one document: the `source`.

    `hyponym` and `hypernym` are as spelt. It `is_fair` unless a search for another word picked it.
    """

    def __init__(self, head, sentence, source, pattern, doubts, hyponym, hypernym, is_fair):
        self.head, self.sentence, self.source = head, sentence, source
        self.pattern, self.doubts = pattern, doubts
        self.hyponym, self.hypernym, self.is_fair = hyponym, hypernym, is_fair


@cython.final
@cython.internal
cdef class Cells:
    cdef const char *data
    cdef vector[Py_ssize_t] starts

    cdef bint is_same(self, Py_ssize_t cell, Py_ssize_t other) noexcept:
        cdef Py_ssize_t size = self.starts[cell + 1] - self.starts[cell]
        return size == self.starts[other + 1] - self.starts[other] and not memcmp(
            self.data + self.starts[cell], self.data + self.starts[other], size - 1
        )

    cdef str text(self, Py_ssize_t cell):
        return self.data[self.starts[cell]:self.starts[cell + 1] - 1].decode("utf-8")

    cdef int64_t integer(self, Py_ssize_t cell) noexcept:
        cdef const char *digit = self.data + self.starts[cell]
        cdef bint is_negative = digit[0] == b"-"
        cdef uint64_t value = 0
        digit += is_negative
        while b"0" <= digit[0] <= b"9":
            value = 10 * value + <uint64_t>(digit[0] - ord("0"))
            digit += 1
        return <int64_t>(0 - value if is_negative else value)


def read_sightings(bytes data not None, dict heads not None):
    """Each hyponym key's sightings. `heads` keeps one string for each head noun, to be shared."""
    cdef Cells cells = Cells()
    cdef Py_ssize_t place, row, rows
    cdef Sighting new, last = None
    cdef list own = None
    cdef dict found = {}
    cells.data = data
    cells.starts.push_back(0)
    for place in range(len(data)):
        if <uint8_t>cells.data[place] == 0xFF:
            cells.starts.push_back(place + 1)
    if cells.starts.size() % COLUMNS:
        raise ValueError("the columns differ in length")
    rows = cells.starts.size() // COLUMNS
    cells.starts.push_back(len(data) + 1)
    for row in range(rows):
        if not row or not cells.is_same(KEY * rows + row, KEY * rows + row - 1):
            own = found.setdefault(cells.text(KEY * rows + row), [])
        new = Sighting.__new__(Sighting)
        # Most strings repeat the last row's, and most hypernyms are their head.
        place = HEAD * rows + row
        if row and cells.is_same(place, place - 1):
            new.head = last.head
        else:
            head = cells.text(place)
            new.head = heads.setdefault(head, head)
        is_head = cells.is_same(HYPERNYM * rows + row, place)
        new.hypernym = new.head if is_head else cells.text(HYPERNYM * rows + row)
        place = HYPONYM * rows + row
        new.hyponym = last.hyponym if row and cells.is_same(place, place - 1) else cells.text(place)
        new.sentence = cells.integer(SENTENCE * rows + row)
        new.source = cells.integer(SOURCE * rows + row)
        new.pattern = cells.integer(PATTERN * rows + row)
        new.doubts = cells.integer(DOUBTS * rows + row)
        new.is_fair = cells.integer(IS_FAIR * rows + row)
        own.append(new)
        last = new
    return found

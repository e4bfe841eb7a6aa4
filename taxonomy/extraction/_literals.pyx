"""Finds many strings in one pass, by shift-and (Baeza-Yates and Gonnet 1992) over character pairs.

Strings are grouped by length. The state has a byte for each of the last eight pairs, and in each
byte a bit for each group: it is set while the pairs so far could be those of one of its strings.
Only where a bit lasts to the top byte are that group's strings compared with the text.
"""

cimport cython
from libc.stdint cimport uint32_t, uint64_t
from libc.string cimport memcmp
from libcpp.vector cimport vector

from colloc_fast.characters cimport code_points

cdef enum:
    SHORTEST = 3
    GROUPS = 8
    PAIRS = 8
    HASHES = 1 << 12


cdef inline uint32_t pair_hash(uint32_t first, uint32_t second) noexcept:
    return ((first << 5) ^ second) & (HASHES - 1)


@cython.final
cdef class Literals:
    """Strings of three characters or more, each with a check of the text and its place there."""

    cdef uint64_t masks[HASHES]
    cdef vector[int] groups[GROUPS]
    cdef vector[vector[uint32_t]] strings
    cdef list checks

    def __init__(self, dict checks not None):
        cdef vector[uint32_t] letters
        cdef int group, back, last, code
        cdef uint64_t bit, too_short = 0
        self.checks = list(checks.values())
        for string in checks:
            if len(string) < SHORTEST:
                raise ValueError(f"{string!r} is too short")
            letters = [ord(letter) for letter in string]
            group = min(len(string) - SHORTEST, GROUPS - 1)
            self.groups[group].push_back(self.strings.size())
            self.strings.push_back(letters)
            for back in range(PAIRS):
                last = len(string) - 1 - back
                bit = <uint64_t>1 << (GROUPS * (PAIRS - 1 - back) + group)
                if last > 0:
                    self.masks[pair_hash(letters[last - 1], letters[last])] |= bit
                else:
                    too_short |= bit
        for code in range(HASHES):
            self.masks[code] |= too_short

    def starts(self, str text not None):
        """Where each occurrence that passes its check begins."""
        cdef vector[uint32_t] copy
        cdef const uint32_t *letters = code_points(text, copy)
        cdef uint64_t state = ~<uint64_t>0
        cdef Py_ssize_t last
        cdef list starts = []
        for last in range(1, len(text)):
            state = (state << GROUPS | 0xFF) & self.masks[
                pair_hash(letters[last - 1], letters[last])
            ]
            if state >> 56:
                self.compare(text, letters, last + 1, state >> 56, starts)
        return starts

    cdef void compare(
        self, str text, const uint32_t *letters, Py_ssize_t end, int groups, list starts
    ) except *:
        cdef int group, number
        cdef Py_ssize_t start
        cdef const uint32_t *string
        for group in range(GROUPS):
            if groups >> group & 1:
                for number in self.groups[group]:
                    string = self.strings[number].data()
                    start = end - <Py_ssize_t>self.strings[number].size()
                    if (
                        start >= 0
                        and letters[start] == string[0]
                        and not memcmp(letters + start, string, 4 * (end - start))
                        and self.checks[number](text, start)
                    ):
                        starts.append(start)

"""Matches the expressions of grammar.py, by backtracking, with the methods and results of `re`.

A sentence takes dozens of matches of a few tags each, and `re` spends most of its time on setting
each up. Here a set of classes is one word of bits, and a step is refused at once unless the next
tag is among its `firsts`. Steps lead only to earlier ones, which bounds the recursion.
"""

cimport cython
from libc.stdint cimport uint8_t, uint64_t
from libcpp.vector cimport vector


cdef extern from "Python.h":
    const Py_ssize_t PY_SSIZE_T_MAX
    const char *PyUnicode_AsUTF8AndSize(object, Py_ssize_t *) except NULL


cdef enum:  # as in grammar.py
    DONE, RUN, EITHER, MARK, LOOK, LOOK_NOT, ATOMIC, START, END

cdef enum:
    MARKS = 16
    END_BIT = 0
    OTHER_BIT = 1


cdef struct Step:
    int action
    int then          # the next step
    int inner         # the step to try first, or that a look or atomic group begins with
    int least, most   # of a run. `least` is also a mark's number, and how far a look goes back
    uint64_t members  # of a run
    uint64_t firsts


cdef struct Attempt:
    const Step *steps
    const uint64_t *bits
    const uint8_t *tags
    Py_ssize_t end
    Py_ssize_t marks[MARKS]  # each group's start and end


cdef inline uint64_t bit_at(Attempt *attempt, Py_ssize_t place) noexcept:
    return attempt.bits[attempt.tags[place]] if place < attempt.end else <uint64_t>1 << END_BIT


cdef Py_ssize_t follow(Attempt *attempt, int number, Py_ssize_t place) noexcept:
    """Where a match from this step and place ends, or -1."""
    cdef const Step *step = attempt.steps + number
    cdef Py_ssize_t end, size, earlier
    while step.firsts & bit_at(attempt, place):
        if step.action == RUN:
            size = 0
            while size < step.most and step.members & bit_at(attempt, place + size):
                size += 1
            if size < step.least:
                return -1
            while size > step.least:
                if (end := follow(attempt, step.then, place + size)) >= 0:
                    return end
                size -= 1
            place += size
        elif step.action == EITHER:
            if (end := follow(attempt, step.inner, place)) >= 0:
                return end
        elif step.action == MARK:
            earlier, attempt.marks[step.least] = attempt.marks[step.least], place
            if (end := follow(attempt, step.then, place)) < 0:
                attempt.marks[step.least] = earlier
            return end
        elif step.action == LOOK or step.action == LOOK_NOT:
            end = follow(attempt, step.inner, place - step.least) if place >= step.least else -1
            if (end >= 0) != (step.action == LOOK):
                return -1
        elif step.action == ATOMIC:
            if (place := follow(attempt, step.inner, place)) < 0:
                return -1
        elif step.action == DONE:
            return place
        elif place != (0 if step.action == START else attempt.end):
            return -1
        step = attempt.steps + step.then
    return -1


@cython.final
@cython.no_gc
cdef class Found:
    """A match. Its groups are known by name, and 0 is the whole."""

    cdef str tags
    cdef dict groups
    cdef Py_ssize_t marks[MARKS]

    cdef Py_ssize_t first_mark(self, group) except -1:
        return 0 if group is None else self.groups[group]

    def start(self, group=None):
        return self.marks[self.first_mark(group)]

    def end(self, group=None):
        return self.marks[self.first_mark(group) + 1]

    def span(self, group=None):
        cdef Py_ssize_t mark = self.first_mark(group)
        return self.marks[mark], self.marks[mark + 1]

    def __getitem__(self, group):
        cdef Py_ssize_t mark = self.first_mark(group)
        return self.tags[self.marks[mark]:self.marks[mark + 1]] if self.marks[mark] >= 0 else ""


@cython.final
cdef class Expression:
    """The last step is the first. `bits` gives each tag's bit, and `groups` each first mark."""

    cdef vector[Step] steps
    cdef uint64_t bits[256]
    cdef dict groups

    def __init__(self, list steps not None, dict bits not None, dict groups not None):
        cdef int code
        if not steps or max(groups.values()) + 1 >= MARKS:
            raise ValueError("an expression has a step or more, and seven groups at most")
        for action, then, inner, least, most, members, firsts in steps:
            if action != DONE and not 0 <= min(then, inner) <= max(then, inner) < self.steps.size():
                raise ValueError("a step must lead to earlier ones")
            self.steps.push_back(Step(action, then, inner, least, most, members, firsts))
        for code in range(256):
            self.bits[code] = <uint64_t>1 << OTHER_BIT
        for tag, bit in bits.items():
            self.bits[<uint8_t>ord(tag)] = bit
        self.groups = groups

    cdef Found find(self, str tags, Py_ssize_t start, Py_ssize_t end, bint is_anchored):
        cdef Attempt attempt
        cdef Py_ssize_t size, place
        cdef int mark, first = self.steps.size() - 1
        cdef Found found
        attempt.tags = <const uint8_t *>PyUnicode_AsUTF8AndSize(tags, &size)
        attempt.steps, attempt.bits = self.steps.data(), self.bits
        attempt.end = min(max(end, 0), size)
        start = min(max(start, 0), size)
        for mark in range(MARKS):
            attempt.marks[mark] = -1
        for place in range(start, (min(start, attempt.end) if is_anchored else attempt.end) + 1):
            if self.steps[first].firsts & bit_at(&attempt, place):
                if (end := follow(&attempt, first, place)) >= 0:
                    found = Found.__new__(Found)
                    found.tags, found.groups, found.marks = tags, self.groups, attempt.marks
                    found.marks[0], found.marks[1] = place, end
                    return found
        return None

    def match(self, str tags not None, Py_ssize_t start=0, Py_ssize_t end=PY_SSIZE_T_MAX):
        return self.find(tags, start, end, True)

    def search(self, str tags not None, Py_ssize_t start=0, Py_ssize_t end=PY_SSIZE_T_MAX):
        return self.find(tags, start, end, False)

    def find_all(self, str tags not None, Py_ssize_t start=0, Py_ssize_t end=PY_SSIZE_T_MAX):
        """The matches that do not overlap, up to any empty one."""
        cdef Found found = self.find(tags, start, end, False)
        cdef list matches = []
        while found is not None and found.marks[1] > found.marks[0]:
            matches.append(found)
            found = self.find(tags, found.marks[1], end, False)
        return matches

    def retagged(self, str tags not None, str tag not None):
        """The tags, with this one at the start of each match."""
        cdef bytearray result = bytearray(tags, "ascii")
        cdef Found found
        for found in self.find_all(tags):
            result[found.marks[0]] = ord(tag)
        return result.decode("ascii")

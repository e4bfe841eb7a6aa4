"""What the subtree and phrase matchers share: tests on labels, and the walk over sentences.

A query is a list of items. An item accepts a position (a node or a token) that passes all its
tests, and a test passes if any of its label sets holds the position's label in that set's column.
A quick pass down the columns of one item first rules out most positions as tops.
Work is counted in steps, so that a costly query can be stopped.
"""

from cpython.exc cimport PyErr_CheckSignals
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memcpy
from libcpp.algorithm cimport sort
from libcpp.vector cimport vector

from colloc_fast.types cimport label_t, node_t, offset_t

import numpy as np

from colloc_fast.common.errors import LimitError

cdef enum:
    STEPS_PER_CHECK = 1 << 22
    STEPS_PER_FILLER = 16  # so that the limit on steps bounds memory too


cdef class Scanner:
    """One thread's search of a corpus. Positions count from the start of their sentence."""

    def __init__(self, const offset_t[::1] starts, list items, int64_t max_steps):
        cdef const label_t[::1] ids
        cdef uint8_t[::1] members
        cdef label_t id
        self.arrays, self.starts, self.max_steps = [], starts, max_steps
        self.first_test.push_back(0)
        for tests, is_slot in items:
            for sets, negated in tests:
                self.tests.push_back(Test(self.sets.size(), self.sets.size(), negated))
                for values, ids in sets:
                    if not ids.shape[0]:
                        continue
                    members = np.zeros(ids[ids.shape[0] - 1] - ids[0] + 2, np.uint8)
                    for id in ids:
                        members[id - ids[0]] = True
                    self.arrays.append(members)
                    self.sets.push_back(
                        LabelSet(self.column(values), &members[0], ids[0], members.shape[0] - 1)
                    )
                self.tests.back().stop = self.sets.size()
            self.first_test.push_back(self.tests.size())
            self.is_slot.push_back(is_slot)

    cdef const int32_t* column(self, values) except? NULL:
        cdef const int32_t[::1] view = values
        self.arrays.append(view)
        return &view[0] if view.shape[0] else NULL

    def uses(self):
        """A row (sentence, top) for each use."""
        with nogil:
            self.screen()
            self.scan(False)
        return self.take_rows(2)

    def fillers(self, const uint8_t[::1] tops=None):
        """A row (sentence, top, a position for each slot) for each way to fill the slots.

        `tops` marks the only positions to try.
        """
        cdef offset_t size = self.starts[self.starts.shape[0] - 1]
        if tops is not None and tops.shape[0] != size:
            raise ValueError("there must be a mark for each position")
        with nogil:
            if tops is None or not size:
                self.screen()
            else:
                self.may_be_top.assign(&tops[0], &tops[0] + size)
            self.scan(True)
        return self.take_rows(2 + self.slot_count)

    def marks(self, const int32_t[:, ::1] uses):
        """A row (use, position) for each position in one occurrence of each use, in order."""
        cdef vector[node_t] marked
        cdef offset_t at
        cdef node_t position
        with nogil:
            for at in range(uses.shape[0]):
                if at == 0 or uses[at, 0] != self.sentence:
                    self.enter(uses[at, 0])
                marked.clear()
                self.mark(uses[at, 1], marked)
                sort(marked.begin(), marked.end())
                for position in marked:
                    self.rows.push_back(at)
                    self.rows.push_back(position)
        return self.take_rows(2)

    cdef int scan(self, bint with_fillers) except -1 nogil:
        cdef int32_t sentence
        cdef node_t top
        for sentence in range(self.starts.shape[0] - 1):
            self.enter(sentence)
            for top in range(self.size):
                if not self.may_be_top[self.origin + top]:
                    continue
                if with_fillers:
                    self.list_fillers(top)
                elif self.matches(top):
                    self.add_row(top, NULL, 0)
        return 0

    cdef int enter(self, int32_t sentence) except -1 nogil:
        self.sentence, self.origin, self.is_prepared = sentence, self.starts[sentence], False
        self.size = self.starts[sentence + 1] - self.origin
        return self.spend(self.size)

    cdef int check(self) except -1 nogil:
        self.next_check = min(self.steps + STEPS_PER_CHECK, self.max_steps)
        with gil:
            PyErr_CheckSignals()
            if self.steps > self.max_steps:
                raise LimitError(
                    f"the query was stopped after {self.max_steps:,} steps; "
                    "name more of its words, or use fewer ? and *"
                )
        return 0

    cdef int add_row(self, node_t top, const node_t* fillers, int count) except -1 nogil:
        cdef int at
        self.rows.push_back(self.sentence)
        self.rows.push_back(top)
        for at in range(count):
            self.rows.push_back(fillers[at])
        return self.spend(STEPS_PER_FILLER * count)

    cdef take_rows(self, int width):
        rows = np.empty((self.rows.size() // width, width), np.int32)
        cdef int32_t[:, ::1] view = rows
        if not self.rows.empty():
            memcpy(&view[0, 0], self.rows.data(), self.rows.size() * sizeof(int32_t))
        self.rows.clear()
        return rows

    cdef int accept(self, int item, vector[uint8_t]& accepted) except -1 nogil:
        """`passes` for every position of the corpus, a column at a time and with no branch."""
        cdef offset_t at, size = self.starts[self.starts.shape[0] - 1]
        cdef vector[uint8_t] cells
        cdef uint8_t* found
        cdef uint8_t* kept
        cdef uint8_t negated
        cdef LabelSet labels
        cdef int test, member
        accepted.assign(size, True)
        for test in range(self.first_test[item], self.first_test[item + 1]):
            cells.assign(size, False)
            found, kept, negated = cells.data(), accepted.data(), self.tests[test].negated
            for member in range(self.tests[test].first, self.tests[test].stop):
                labels = self.sets[member]
                for at in range(size):
                    found[at] |= holds(&labels, at)
            for at in range(size):
                kept[at] &= found[at] ^ negated
        return 0

    cdef int screen(self) except -1 nogil:
        """Fill `may_be_top`."""
        raise NotImplementedError

    cdef bint matches(self, node_t top) except -1 nogil:
        raise NotImplementedError

    cdef int list_fillers(self, node_t top) except -1 nogil:
        raise NotImplementedError

    cdef int mark(self, node_t top, vector[node_t]& marked) except -1 nogil:
        raise NotImplementedError

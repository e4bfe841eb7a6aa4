from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libcpp.vector cimport vector

from colloc_fast.types cimport label_t, node_t, offset_t


cdef struct LabelSet:
    const label_t* column
    const uint8_t* members  # for `size` ids from `least` on, then a 0 for all others
    uint32_t least, size


cdef inline uint8_t holds(const LabelSet* labels, offset_t position) noexcept nogil:
    # Unsigned, so that an id below `least` wraps round to a large one.
    return labels.members[min(<uint32_t>labels.column[position] - labels.least, labels.size)]


cdef struct Test:
    int first, stop  # in `sets`
    bint negated


cdef class Scanner:
    cdef list arrays  # keeps alive what the pointers point into
    cdef const offset_t[::1] starts
    cdef vector[LabelSet] sets
    cdef vector[Test] tests
    cdef vector[int] first_test
    cdef vector[uint8_t] is_slot
    cdef int slot_count
    cdef vector[uint8_t] may_be_top  # for each position of the corpus
    cdef public int64_t steps
    cdef int64_t max_steps, next_check
    # The sentence at hand.
    cdef int32_t sentence
    cdef offset_t origin
    cdef node_t size
    cdef bint is_prepared
    cdef vector[int32_t] rows

    cdef const int32_t* column(self, values) except? NULL
    cdef int scan(self, bint with_fillers) except -1 nogil
    cdef int enter(self, int32_t sentence) except -1 nogil
    cdef int check(self) except -1 nogil
    cdef int add_row(self, node_t top, const node_t* fillers, int count) except -1 nogil
    cdef take_rows(self, int width)
    cdef int accept(self, int item, vector[uint8_t]& accepted) except -1 nogil
    cdef int screen(self) except -1 nogil
    cdef bint matches(self, node_t top) except -1 nogil
    cdef int list_fillers(self, node_t top) except -1 nogil
    cdef int mark(self, node_t top, vector[node_t]& marked) except -1 nogil

    cdef inline int spend(self, int64_t steps) except -1 nogil:
        self.steps += steps
        return self.check() if self.steps > self.next_check else 0

    cdef inline bint passes(self, int item, node_t position) noexcept nogil:
        """Whether the query's item accepts this position of the sentence."""
        cdef int test, at
        cdef uint8_t found
        for test in range(self.first_test[item], self.first_test[item + 1]):
            found = False
            for at in range(self.tests[test].first, self.tests[test].stop):
                found |= holds(&self.sets[at], self.origin + position)
            if found == self.tests[test].negated:
                return False
        return True

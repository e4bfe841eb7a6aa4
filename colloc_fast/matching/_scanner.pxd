from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t
from libcpp.vector cimport vector

from colloc_fast.types cimport label_t, node_t, offset_t


cdef struct LabelSet:
    const label_t* column
    const uint8_t* holds  # for the ids from `least` on
    uint32_t least, size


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
    cdef public int64_t steps
    cdef int64_t max_steps, next_check
    # The sentence at hand.
    cdef int32_t sentence
    cdef offset_t origin
    cdef node_t size
    cdef bint is_prepared
    cdef vector[int32_t] rows

    cdef const int32_t* column(self, values) except? NULL
    cdef int enter(self, int32_t sentence) except -1 nogil
    cdef int check(self) except -1 nogil
    cdef int add_row(self, node_t top, const node_t* fillers, int count) except -1 nogil
    cdef take_rows(self, int width)
    cdef bint matches(self, node_t top) except -1 nogil
    cdef int list_fillers(self, node_t top) except -1 nogil
    cdef int mark(self, node_t top, vector[node_t]& marked) except -1 nogil

    cdef inline int spend(self, int64_t steps) except -1 nogil:
        self.steps += steps
        return self.check() if self.steps > self.next_check else 0

    cdef inline bint passes(self, int item, node_t position) noexcept nogil:
        """Whether the query's item accepts this position of the sentence."""
        cdef const LabelSet* labels
        cdef uint32_t id
        cdef int test, at
        cdef bint found
        for test in range(self.first_test[item], self.first_test[item + 1]):
            found = False
            for at in range(self.tests[test].first, self.tests[test].stop):
                labels = &self.sets[at]
                id = <uint32_t>labels.column[self.origin + position] - labels.least
                if id < labels.size and labels.holds[id]:
                    found = True
            if found == self.tests[test].negated:
                return False
        return True

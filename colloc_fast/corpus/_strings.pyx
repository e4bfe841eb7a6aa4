"""Gives the strings of many blocks one numbering: that of first use.

The order of first use is the same however a corpus is cut up, so ids never depend on block size.
"""

cimport cython
from libc.stdint cimport int32_t, uint8_t
from libcpp.vector cimport vector

from colloc_fast._interner cimport Interner
from colloc_fast.spans cimport address
from colloc_fast.types cimport offset_t

from colloc_fast.common.lazy import np
from colloc_fast.corpus.columns import Strings


@cython.final
cdef class StringTable:
    def __cinit__(self):
        self.interner = Interner()

    def __len__(self):
        return self.interner.size()

    def add(self, strings, const int32_t[::1] uses, out=None):
        """Adds the strings that `uses` points at, and gives `uses` in this table's ids."""
        cdef const uint8_t[::1] data = strings.buffers[0]
        cdef const offset_t[::1] offsets = strings.buffers[1]
        cdef const char* keys = address(data)
        result = np.empty(uses.shape[0], np.int32) if out is None else out
        cdef int32_t[::1] renumbered = result
        cdef vector[int32_t] order, ids
        cdef size_t used = 0
        cdef Py_ssize_t at
        with nogil:
            ids.resize(offsets.shape[0])
            order.resize(offsets.shape[0])
            for at in range(uses.shape[0]):  # no branch: a first use is impossible to predict
                order[used] = uses[at]
                used += ids[uses[at]] ^ 1
                ids[uses[at]] = 1
            self.interner.add_many(keys, &offsets[0], order.data(), used, ids.data())
            for at in range(uses.shape[0]):
                renumbered[at] = ids[uses[at]]
        return result

    def find(self, strings):
        """Each string's id, or -1."""
        cdef const uint8_t[::1] data = strings.data
        cdef const offset_t[::1] offsets = strings.offsets
        result = np.empty(len(strings), np.int32)
        cdef int32_t[::1] ids = result
        cdef Py_ssize_t at
        for at in range(ids.shape[0]):
            ids[at] = self.interner.find(address(data) + offsets[at], offsets[at + 1] - offsets[at])
        return result

    def among(self, strings, int32_t count):
        """The places of the strings that are among this table's first `count`."""
        cdef const uint8_t[::1] data = strings.buffers[0]
        cdef const offset_t[::1] starts = strings.buffers[1]
        cdef const char* keys = address(data)
        cdef Py_ssize_t at
        return [
            at for at in range(starts.shape[0] - 1)
            if 0 <= self.interner.find(keys + starts[at], starts[at + 1] - starts[at]) < count
        ]

    def strings(self):
        cdef size_t offset_bytes = self.interner.offsets.size() * sizeof(offset_t)
        return Strings(
            memoryview(self.interner.data.data()[:self.interner.data.size()]),
            memoryview((<char*>self.interner.offsets.data())[:offset_bytes]).cast("q"),
        )

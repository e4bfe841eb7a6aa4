cimport cython

from colloc_fast._interner cimport Interner


@cython.final
cdef class StringTable:
    cdef Interner interner

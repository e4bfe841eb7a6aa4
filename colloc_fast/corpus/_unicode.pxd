cimport cython
from libcpp.vector cimport vector

from colloc_fast._interner cimport Interner
from colloc_fast.spans cimport Span


cdef enum:
    PUNCTUATION = 1  # or white space
    UNSTABLE = 2     # NFC may change it or its neighbour
    FOLDS = 4        # `fold_word` changes it
    KNOWN = 8


cdef int classify(Span text) except -1 nogil


@cython.final
cdef class Normalizer:
    cdef Interner seen
    cdef vector[Span] results
    cdef list owners
    cdef vector[char] lowered

    cdef int normalize(self, Span* text) except -1 nogil
    cdef int ask_python(self, Span* text, bint fold, bint is_turkish) except -1 with gil
    cdef int fold(self, Span* text, Span lemma) except -1 nogil
    cdef Span keep(self, bytes text) except *

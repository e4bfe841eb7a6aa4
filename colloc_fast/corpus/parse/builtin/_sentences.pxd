cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t
from libcpp.string cimport string
from libcpp.vector cimport vector


cdef enum Kind:  # as in words.py; punctuation is from COMMA on
    WORD, TOPIC, COMMA, OPENER, CLOSER, SYMBOL


cdef enum:
    MARGIN_TOKENS = 3  # before and after each sentence, so that a window needs no bounds
    # Places in words.UPOS and words.RELATIONS.
    VERB = 4
    ADJ = 5
    ADP = 13  # and the other function words after it
    ROOT = 0
    FIXED = 1


cdef struct Traits:
    uint32_t word, form, tag, shape, ending, kind


cdef struct Entry:
    Traits traits
    size_t lemma, tag, misc, end  # where each starts in the lexicon's `texts`


cdef struct Token:
    Traits traits
    int32_t entry
    int32_t start, end  # in the text
    uint8_t follows_space, in_brackets
    # The parse.
    uint8_t opens, upos, relation, heads_bunsetsu
    int32_t head  # counted from the sentence's first token, or -1


cdef struct Sentence:
    int32_t first, size  # of its tokens
    int32_t start, end   # of its text


@cython.final
cdef class Lexicon:
    cdef vector[Entry] entries
    cdef string texts
    cdef vector[int32_t] by_id
    cdef dict by_fields

    cdef int32_t find(self, morpheme) except -1
    cdef int32_t add(self, word) except -1


@cython.final
cdef class Sentences:
    cdef Lexicon lexicon
    cdef string text
    cdef vector[Token] tokens
    cdef vector[Sentence] sentences

    cdef int add_margin(self) except -1

# A token as the readers hand it over.

from libc.stdint cimport int32_t

from colloc_fast.spans cimport Span


cdef struct Token:
    Span form
    Span lemma     # empty if there is none
    Span standard  # the lemma in its standard spelling, or empty
    Span reading   # the lemma's, in kana, or empty
    Span tag       # the language's own, from the part of speech to its finest subdivision
    Span upos, rel
    int32_t start, end  # in the sentence's text
    bint is_particle, is_punctuation, space_after
    bint is_unstable, folds  # NFC may change it or its neighbour; folding may change its form

from libcpp.vector cimport vector

from colloc_fast._interner cimport Interner
from colloc_fast.languages.token cimport Token
from colloc_fast.spans cimport Span, equals


cdef Interner compound_particles()
cdef Interner formal_nouns()
cdef Span word_upos(const Token* token) noexcept nogil
cdef Span japanese_upos(const Token* token) noexcept nogil
cdef Span standard_lemma(const Token* token) noexcept nogil
cdef int write_plain_tag(Span tag, vector[char]& buffer) except -1 nogil


cdef inline bint is_function_tag(Span upos) noexcept nogil:
    return (
        equals(upos, b"ADP") or equals(upos, b"AUX") or equals(upos, b"DET")
        or equals(upos, b"PART") or equals(upos, b"PRON") or equals(upos, b"CONJ")
        or equals(upos, b"CCONJ") or equals(upos, b"SCONJ")
    )


cdef inline bint is_universal(Span tag) noexcept nogil:
    """Whether it is a tag of Universal Dependencies, or spaCy's SPACE."""
    return (
        equals(tag, b"NOUN") or equals(tag, b"VERB") or equals(tag, b"PUNCT")
        or equals(tag, b"ADJ") or equals(tag, b"ADV") or is_function_tag(tag)
        or equals(tag, b"PROPN") or equals(tag, b"NUM") or equals(tag, b"SYM")
        or equals(tag, b"INTJ") or equals(tag, b"X") or equals(tag, b"SPACE")
    )

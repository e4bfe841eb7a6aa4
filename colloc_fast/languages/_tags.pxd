from libc.stdint cimport uint8_t, uint64_t
from libcpp.vector cimport vector

from colloc_fast._interner cimport Interner
from colloc_fast.languages.token cimport Token
from colloc_fast.spans cimport Span, literal, size


cdef Interner compound_particles()
cdef Interner formal_nouns()
cdef Span word_upos(const Token* token) noexcept nogil
cdef Span japanese_upos(const Token* token) noexcept nogil
cdef Span standard_lemma(const Token* token) noexcept nogil
cdef int write_plain_tag(Span tag, vector[char]& buffer) except -1 nogil


cdef inline uint64_t packed(Span tag) noexcept nogil:
    """A number that differs for all tags of up to five bytes: their size, and five of their bytes.

    Tags cannot be predicted, and numbers can be compared with many others without a branch.
    """
    cdef const uint8_t* at = <const uint8_t*>tag.start
    cdef uint64_t length = size(tag)
    if not length:
        return 0
    return (
        length << 40 | <uint64_t>at[0] << 32 | <uint64_t>at[length // 4] << 24
        | at[length // 2] << 16 | at[3 * length // 4] << 8 | at[length - 1]
    )


cdef inline bint named(uint64_t tag, const char* name) noexcept nogil:
    return tag == packed(literal(name))


cdef inline bint is_punctuation_tag(Span upos) noexcept nogil:
    return named(packed(upos), b"PUNCT")


cdef inline bint is_function_tag(Span upos) noexcept nogil:
    cdef uint64_t tag = packed(upos)
    return (
        named(tag, b"ADP") | named(tag, b"AUX") | named(tag, b"DET") | named(tag, b"PART")
        | named(tag, b"PRON") | named(tag, b"CONJ") | named(tag, b"CCONJ") | named(tag, b"SCONJ")
    )


cdef inline bint is_universal(Span upos) noexcept nogil:
    """Whether it is a tag of Universal Dependencies, or spaCy's SPACE."""
    cdef uint64_t tag = packed(upos)
    return (
        named(tag, b"NOUN") | named(tag, b"PROPN") | named(tag, b"VERB") | named(tag, b"ADJ")
        | named(tag, b"ADV") | named(tag, b"NUM") | named(tag, b"INTJ") | named(tag, b"X")
        | named(tag, b"PUNCT") | named(tag, b"SYM") | named(tag, b"SPACE") | is_function_tag(upos)
    )

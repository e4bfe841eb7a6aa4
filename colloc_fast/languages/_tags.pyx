"""Looks tokens up in `tables.py` without the GIL: universal tags, and standard spellings."""

cimport cython
from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from colloc_fast._interner cimport Interner
from colloc_fast.languages.japanese_tags cimport NO, main_tag
from colloc_fast.languages.token cimport Token
from colloc_fast.spans cimport (
    Span, append, equals, is_digit, literal, size, span, starts_with,
)

from colloc_fast.languages import tables


cdef Interner interned(words):
    cdef Interner interner = Interner()
    cdef bytes word
    for word in map(str.encode, words):
        interner.add(<const char*>word, len(word))
    return interner


@cython.final
@cython.internal
cdef class Table:
    """A dict of strings."""

    cdef Interner keys
    cdef list values
    cdef vector[Span] spans

    def __cinit__(self, dict pairs):
        cdef bytes value
        self.keys, self.values = interned(pairs), list(map(str.encode, pairs.values()))
        for value in self.values:
            self.spans.push_back(literal(value))

    cdef inline Span get(self, Span key, Span default) noexcept nogil:
        cdef int32_t id = self.keys.find(key.start, size(key))
        if id < 0:
            return default
        return self.spans[id]


cdef Table penn_tags = Table(tables.PENN_TAGS), japanese_tags = Table(tables.JAPANESE_TAGS)


cdef Interner compound_particles():
    return interned(tables.COMPOUND_PARTICLES)


cdef Interner formal_nouns():
    return interned(tables.FORMAL_NOUNS)


cdef Span word_upos(const Token* token) noexcept nogil:
    """For a word that has none: from its Penn tag, or else its form and its relation."""
    cdef Span upos = penn_tags.get(token.tag, span(NULL, NULL)), rel = token.rel
    if equals(rel, b"cop") or starts_with(rel, b"aux") and not equals(token.tag, b"TO"):
        return literal(b"AUX")
    if size(upos):
        return upos
    if token.is_punctuation or equals(rel, b"punct") or is_penn_punctuation(token.tag):
        return literal(b"PUNCT")
    return literal(
        b"DET" if equals(rel, b"det") else b"ADP" if equals(rel, b"case")
        else b"SCONJ" if equals(rel, b"mark") else b"CCONJ" if equals(rel, b"cc") else b"X"
    )


cdef inline bint is_penn_punctuation(Span tag) noexcept nogil:
    """The tags of those whose forms are not punctuation to Unicode."""
    return equals(tag, b"``") or equals(tag, b"-LRB-") or equals(tag, b"-RRB-")


cdef Span japanese_upos(const Token* token) noexcept nogil:
    """The file's own, or else what the tag implies."""
    cdef Span rest = token.tag, part, upos = literal(b"X")
    if size(token.upos):
        return token.upos
    if token.is_punctuation:
        return literal(b"PUNCT")
    if token.is_particle and equals(token.form, NO):  # Juman calls it conjunctive
        return literal(b"ADP")
    while size(rest):
        part = main_tag(rest)
        upos = japanese_tags.get(part, upos)
        rest.start = min(part.end + 1, rest.end)
    return upos


cdef Span standard_lemma(const Token* token) noexcept nogil:
    """Sudachi also respells Latin words in katakana, and numerals as digits: those stay."""
    if <unsigned char>token.lemma.start[0] < 0x80 or is_digit(token.standard.start[0]):
        return token.lemma
    return token.standard


cdef int write_plain_tag(Span tag, vector[char]& buffer) except -1 nogil:
    """名詞-一般, from CaboCha's "名詞,一般,*,*" or KNP's "名詞 6 一般"."""
    cdef Span part
    buffer.clear()
    while size(tag):
        part = main_tag(tag)
        if size(part) and not equals(part, b"*") and not is_digit(part.start[0]):
            if not buffer.empty():
                buffer.push_back(c"-")
            append(buffer, part)
        tag.start = min(part.end + 1, tag.end)
    return 0

cimport cython
from libcpp.vector cimport vector

from colloc_fast.corpus._block cimport MAX_TOKENS, BlockReader
from colloc_fast.corpus.spans cimport Span
from colloc_fast.corpus.tokens cimport Token
from colloc_fast.types cimport node_t


cdef enum LabelKind:
    FORM
    LEMMA
    POS


cdef struct Node:
    node_t first, stop  # its tokens
    node_t unit         # the word or bunsetsu that it comes from
    bint is_content
    bint is_top         # it hangs on the unit's head; otherwise on the next node


cdef struct Multiword:
    node_t first, stop
    Span form
    bint space_after


@cython.final
cdef class Sentence:
    # Filled by a reader.
    cdef vector[Token] tokens
    cdef vector[node_t] starts  # each bunsetsu's first token
    cdef vector[node_t] heads   # for each word or bunsetsu; -1 for a root
    cdef vector[Multiword] multiwords
    cdef bint has_spacing       # whether `space_after` is given

    cdef BlockReader reader
    cdef LabelKind label_kind
    cdef vector[Node] nodes
    cdef vector[node_t] anchors, scratch
    cdef vector[char] label

    cdef bint is_forest(self) except -1 nogil
    cdef int end_words(self) except -1 nogil
    cdef int end_bunsetsu(self) except -1 nogil
    cdef int normalize(self) except -1 nogil
    cdef int normalize_tag(self, Span* tag) except -1 nogil
    cdef int add_node(self, node_t first, node_t stop, node_t unit, bint is_content) except -1 nogil
    cdef node_t head_of(self, size_t node) noexcept nogil
    cdef int add_word_label(self, size_t node) except -1 nogil
    cdef int add_bunsetsu_label(self, size_t node) except -1 nogil
    cdef int write_text(self) except -1 nogil
    cdef int finish(self) except -1 nogil

    cdef inline Token* new_token(self) except NULL nogil:
        if self.tokens.size() == MAX_TOKENS:
            self.reader.refuse(b"tokens in a sentence", MAX_TOKENS)
        self.tokens.emplace_back()
        return &self.tokens.back()

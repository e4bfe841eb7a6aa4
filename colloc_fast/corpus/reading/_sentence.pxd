cimport cython
from libcpp.vector cimport vector

from colloc_fast.corpus.reading._block cimport BlockReader
from colloc_fast.corpus.trees cimport MAX_TOKENS
from colloc_fast.languages.token cimport Token
from colloc_fast.spans cimport Span
from colloc_fast.types cimport node_t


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
    cdef vector[node_t] word_heads  # where `heads` is by bunsetsu, and the format has these too
    cdef vector[Span] relations     # for each bunsetsu
    cdef vector[Multiword] multiwords
    cdef bint has_spacing           # whether `space_after` is given

    cdef BlockReader reader
    cdef bint needs_analysis  # whether more is wanted than forms, heads and text
    cdef bint needs_lemmas    # or the language's own tags: more than `upos` and `rel` too
    cdef Token blank
    cdef vector[Node] nodes
    cdef vector[node_t] anchors, scratch
    cdef vector[char] label

    cdef bint is_forest(self) except -1 nogil
    cdef int end_words(self) except -1 nogil
    cdef int end_bunsetsu(self) except -1 nogil
    cdef int normalize(self) except -1 nogil
    cdef int analyse(self, Token* token) except -1 nogil
    cdef int add_node(self, node_t first, node_t stop, node_t unit, bint is_content) except -1 nogil
    cdef node_t head_of(self, size_t node) noexcept nogil
    cdef int add_folded(self, int column, Span word, const Token* token) except -1 nogil
    cdef int add_joined(self, int column, node_t first, node_t stop, Span last) except -1 nogil
    cdef int write_word(self, size_t node) except -1 nogil
    cdef int write_bunsetsu_node(self, size_t at) except -1 nogil
    cdef int write_extent(self, const Node* node, node_t head, node_t stem_stop) except -1 nogil
    cdef int write_tokens(self, bint by_bunsetsu) except -1 nogil
    cdef bint follow_written(self) noexcept nogil
    cdef int write_text(self, bint by_bunsetsu) except -1 nogil
    cdef int finish(self, bint by_bunsetsu) except -1 nogil

    cdef inline Token* new_token(self) except NULL nogil:
        if self.tokens.size() == MAX_TOKENS:
            self.reader.refuse(b"tokens in a sentence", MAX_TOKENS)
        self.tokens.push_back(self.blank)  # copying is much quicker than GCC's way to clear one
        return &self.tokens.back()

"""Spells bunsetsu nodes again, where some of their tokens get new names: 表3 becomes 表⟨NUM⟩.

Cost: O(tokens + the vocabulary).
"""

cimport cython
from libc.stdint cimport int32_t, uint8_t
from libcpp.vector cimport vector

from colloc_fast._interner cimport Interner
from colloc_fast.corpus._strings cimport StringTable
from colloc_fast.languages.japanese_tags cimport needs_space
from colloc_fast.spans cimport Span, address, append, size, span, span_of, starts_with
from colloc_fast.types cimport label_t, node_t, offset_t

from colloc_fast.corpus.columns import Coded

cdef const char* SLOT = b"\xe2\x9f\xa8"  # ⟨


@cython.final
@cython.internal
cdef class Words:
    cdef const uint8_t[::1] data
    cdef const offset_t[::1] offsets

    def __cinit__(self, strings):
        self.data, self.offsets = strings.data, strings.offsets

    cdef inline Span get(self, label_t id) noexcept nogil:
        cdef const char* text = address(self.data)
        return span(text + self.offsets[id], text + self.offsets[id + 1])


def respell(corpus, str column, const int32_t[::1] new_names, names):
    """The column `form` or `lemma`. Token t becomes `names[new_names[t]]`, unless that is -1.

    Neighbours that become the same slot are one.
    """
    cdef bint by_lemma = column == "lemma"
    old, forms = corpus.coded(column), corpus.coded("token_form")
    lemmas = corpus.coded("token_lemma") if by_lemma else forms
    cdef const label_t[::1] form_ids = forms.ids, lemma_ids = lemmas.ids
    cdef Words form_words = Words(forms.values), lemma_words = Words(lemmas.values)
    cdef Words new_words = Words(names), old_words = Words(old.values)
    cdef const node_t[::1] firsts = corpus.numbers("first_token")
    cdef const node_t[::1] stops = corpus.numbers("stem_stop" if by_lemma else "stop_token")
    cdef const uint8_t[::1] is_content = corpus.is_content
    cdef const offset_t[::1] starts = corpus.sentence_start
    cdef const offset_t[::1] token_start = corpus.numbers("token_start")
    result = old.ids.copy()
    cdef label_t[::1] ids = result
    cdef StringTable table = StringTable()
    cdef Interner vocabulary = table.interner
    cdef vector[label_t] renumbered
    cdef vector[char] label
    cdef offset_t sentence, node, first, stop, at
    cdef bint is_changed
    cdef Span piece
    with nogil:
        for at in range(old_words.offsets.shape[0] - 1):
            piece = old_words.get(at)
            renumbered.push_back(vocabulary.add(piece.start, size(piece)))
        for sentence in range(starts.shape[0] - 1):
            for node in range(starts[sentence], starts[sentence + 1]):
                first = token_start[sentence] + firsts[node]
                stop = token_start[sentence] + stops[node]
                is_changed = False
                for at in range(first, stop):
                    is_changed |= new_names[at] >= 0
                if not is_changed:
                    ids[node] = renumbered[ids[node]]
                    continue
                label.clear()
                for at in range(first, stop):
                    if new_names[at] >= 0:
                        piece = new_words.get(new_names[at])
                        if at > first and new_names[at] == new_names[at - 1]:
                            if starts_with(piece, SLOT):
                                continue
                    elif at == stop - 1 and is_content[node]:
                        piece = lemma_words.get(lemma_ids[at])
                    else:
                        piece = form_words.get(form_ids[at])
                    if needs_space(span_of(label), piece):
                        label.push_back(c" ")
                    append(label, piece)
                ids[node] = vocabulary.add(label.data(), label.size())
    return Coded(result, table.strings())

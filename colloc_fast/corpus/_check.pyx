"""Checks what the kernels rely on in a corpus that came from outside. Cost: O(its size)."""

from libc.stdint cimport INT32_MAX, int32_t, uint8_t
from libcpp.vector cimport vector

from colloc_fast.corpus._block cimport MAX_TOKENS
from colloc_fast.corpus.spans cimport address
from colloc_fast.corpus.trees cimport forest_fault
from colloc_fast.corpus.utf8 cimport is_utf8
from colloc_fast.types cimport node_t, offset_t

import numpy as np


def corpus_fault(corpus):
    """What is wrong with the corpus, or None."""
    nodes, text = corpus.node_count, corpus.text
    sentences = corpus.sentence_count
    per_node = [corpus.heads, corpus.is_content]
    per_sentence = [corpus.documents]
    strings = [corpus.vocabulary, corpus.document_names]
    if text is not None:
        per_node += [text.span_start, text.span_end]
        per_sentence += [text.sentences, text.sentence_ids]
        strings += [text.sentences, text.sentence_ids]
    if not all(map(are_strings, strings)):
        return "a string is broken"
    if {*map(len, per_node)} != {nodes} or {*map(len, per_sentence)} != {sentences}:
        return "its arrays differ in length"
    if not are_offsets(corpus.sentence_start, nodes, 1, MAX_TOKENS * 2):
        return "its sentences do not fit its nodes"
    if not are_below(corpus.labels, len(corpus.vocabulary)):
        return "a label is not in the vocabulary"
    if not are_below(corpus.documents, len(corpus.document_names)):
        return "a document has no name"
    if not are_below(corpus.is_content, 2):
        return "a flag is neither 0 nor 1"
    if text is not None and not spans_fit(text, corpus.sentence_start):
        return "a node lies outside its sentence's text"
    return trees_fault(corpus.heads, corpus.sentence_start)


cdef bint are_below(values, limit) except -1:
    return not len(values) or 0 <= int(values.min()) <= int(values.max()) < limit


cdef bint are_offsets(offsets, total, least, most) except -1:
    if not len(offsets) or offsets[0] != 0 or offsets[len(offsets) - 1] != total:
        return False
    return are_below(offsets, total + 1) and are_below(np.diff(offsets) - least, most - least + 1)


cdef inline bint splits_character(const char* text, offset_t at, offset_t size) noexcept nogil:
    return at < size and text[at] & 0xC0 == 0x80


def are_strings(strings):
    cdef const uint8_t[::1] data = strings.data
    cdef const offset_t[::1] offsets = strings.offsets
    cdef const char* text = address(data)
    cdef Py_ssize_t at
    cdef bint valid
    if not are_offsets(strings.offsets, data.shape[0], 0, INT32_MAX):
        return False
    with nogil:
        valid = is_utf8(text, data.shape[0])
        for at in range(offsets.shape[0]):
            valid &= not splits_character(text, offsets[at], data.shape[0])
    return valid


cdef bint spans_fit(text, const offset_t[::1] sentence_start) except -1:
    cdef const uint8_t[::1] data = text.sentences.data
    cdef const offset_t[::1] offsets = text.sentences.offsets
    cdef const int32_t[::1] starts = text.span_start, ends = text.span_end
    cdef const char* written
    cdef offset_t sentence, node, size
    with nogil:
        for sentence in range(sentence_start.shape[0] - 1):
            written = address(data) + offsets[sentence]
            size = offsets[sentence + 1] - offsets[sentence]
            for node in range(sentence_start[sentence], sentence_start[sentence + 1]):
                if not 0 <= starts[node] <= ends[node] <= size:
                    return False
                if splits_character(written, starts[node], size):
                    return False
                if splits_character(written, ends[node], size):
                    return False
    return True


cdef object trees_fault(const node_t[::1] heads, const offset_t[::1] sentence_start):
    cdef vector[node_t] scratch
    cdef const char* fault = NULL
    cdef offset_t sentence, first
    with nogil:
        for sentence in range(sentence_start.shape[0] - 1):
            first = sentence_start[sentence]
            fault = forest_fault(&heads[first], sentence_start[sentence + 1] - first, scratch)
            if fault != NULL:
                break
    return fault.decode() if fault != NULL else None

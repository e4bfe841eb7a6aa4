"""Checks what the kernels rely on in a column that came from outside. Cost: O(its size)."""

from libc.stdint cimport INT32_MAX, int32_t, uint8_t
from libcpp.vector cimport vector

from colloc_fast.corpus.trees cimport MAX_TOKENS, forest_fault
from colloc_fast.platform cimport is_utf8
from colloc_fast.spans cimport address
from colloc_fast.types cimport node_t, offset_t

from colloc_fast.corpus.columns import FIELDS, OFFSETS, length


def column_fault(name, column, others):
    """What is wrong with a column, or None. The `others` are checked, and so is a vocabulary."""
    field = FIELDS[name]
    kind = field.kind
    if kind == "offsets":
        if name == "token_start" and len(column) != len(others["sentence_start"]):
            return "has the wrong length"
        fits = len(column) and are_offsets(column, column[len(column) - 1], 1, 2 * MAX_TOKENS)
        return None if fits else "must rise from 0, by at least one for each sentence"
    offsets = others[OFFSETS.get(field.level, "sentence_start")]
    if field.level == "document":
        expected = len(others.vocabulary("document"))
    else:
        expected = len(offsets) - 1 if field.level == "sentence" else offsets[len(offsets) - 1]
    if length(column) != expected:
        return f"has {length(column):,} items, not {expected:,}"
    if kind == "strings":
        return None if are_strings(column) else "holds a broken string"
    if kind == "coded":
        size = len(column.values)
        return None if are_below(column.ids, size) else f"has an id outside 0 to {size - 1}"
    if kind == "flag":
        return None if are_below(column, 2) else "has a flag that is neither 0 nor 1"
    if kind == "head":
        return trees_fault(column, offsets)
    if field.after and (column < others[field.after] + (kind == "token stop")).any():
        return f"comes before {field.after}"
    if kind == "byte":
        return None if bytes_fit(column, offsets, others["text"]) else "points outside the text"
    fits = tokens_fit(column, offsets, others["token_start"], kind == "token stop")
    return None if fits else "points outside the sentence"


cdef bint are_below(values, limit) except -1:
    return not len(values) or 0 <= int(values.min()) <= int(values.max()) < limit


cdef bint are_offsets(
    const offset_t[::1] offsets, offset_t total, offset_t least, offset_t most
) noexcept nogil:
    cdef Py_ssize_t at
    if not offsets.shape[0] or offsets[0] != 0 or offsets[offsets.shape[0] - 1] != total:
        return False
    for at in range(1, offsets.shape[0]):
        if not offsets[at - 1] + least <= offsets[at] <= offsets[at - 1] + most:
            return False
    return True


cdef inline bint splits_character(const char* text, offset_t at, offset_t size) noexcept nogil:
    return at < size and text[at] & 0xC0 == 0x80


def are_strings(strings):
    cdef const uint8_t[::1] data = strings.data
    cdef const offset_t[::1] offsets = strings.offsets
    cdef const char* text = address(data)
    cdef Py_ssize_t at
    cdef bint valid
    with nogil:
        valid = are_offsets(offsets, data.shape[0], 0, INT32_MAX) and is_utf8(text, data.shape[0])
        for at in range(offsets.shape[0] if valid else 0):
            valid &= not splits_character(text, offsets[at], data.shape[0])
    return valid


cdef bint bytes_fit(const int32_t[::1] places, const offset_t[::1] starts, text) except -1:
    cdef const uint8_t[::1] data = text.data
    cdef const offset_t[::1] offsets = text.offsets
    cdef const char* written
    cdef offset_t sentence, at, size
    with nogil:
        for sentence in range(starts.shape[0] - 1):
            written = address(data) + offsets[sentence]
            size = offsets[sentence + 1] - offsets[sentence]
            for at in range(starts[sentence], starts[sentence + 1]):
                if not 0 <= places[at] <= size or splits_character(written, places[at], size):
                    return False
    return True


cdef bint tokens_fit(
    const int32_t[::1] places, const offset_t[::1] starts, const offset_t[::1] token_start,
    bint may_end,
) noexcept:
    cdef offset_t sentence, at, limit
    cdef bint fit = True
    with nogil:
        for sentence in range(starts.shape[0] - 1):
            limit = token_start[sentence + 1] - token_start[sentence] + may_end
            for at in range(starts[sentence], starts[sentence + 1]):
                fit &= (places[at] >= 0) & (places[at] < limit)
    return fit


cdef object trees_fault(const node_t[::1] heads, const offset_t[::1] sentence_start):
    cdef vector[node_t] scratch
    cdef const char* fault = NULL
    cdef offset_t sentence = 0, first, count
    with nogil:
        for sentence in range(sentence_start.shape[0] - 1):
            first = sentence_start[sentence]
            count = sentence_start[sentence + 1] - first
            scratch.resize(max(scratch.size(), <size_t>count + 1))
            fault = forest_fault(&heads[first], count, scratch.data())
            if fault != NULL:
                break
    if fault == NULL:
        return None
    return (
        f"is wrong in sentence {sentence}: {fault.decode()} "
        "(heads count from 0, and a root's is -1)"
    )

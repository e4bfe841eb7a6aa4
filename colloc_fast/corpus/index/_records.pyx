"""The numbers of an index: records of two ids, positions as differences, and postings as gaps.

What is read from a file is checked as it is used. Cost: O(items).
"""

from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t
from libc.string cimport memcpy

from colloc_fast.platform cimport prefetch
from colloc_fast.spans cimport address
from colloc_fast.types cimport offset_t

import numpy as np


cdef enum:
    AHEAD = 32


def pack(const int32_t[:, ::1] pairs, int shift, int width):
    """A record of `width` bytes for each pair: its first id, and from bit `shift` on its second."""
    result = np.empty(pairs.shape[0] * width + 8, np.uint8)
    cdef char* out = <char*>address(result)
    cdef int64_t at
    cdef uint64_t record
    with nogil:
        for at in range(pairs.shape[0]):
            record = <uint64_t>pairs[at, 0] | <uint64_t>pairs[at, 1] << shift
            memcpy(out + at * width, &record, 8)
    return result[:pairs.shape[0] * width]


def look_up(
    const uint8_t[::1] records, int width, int shift, int bits, const int32_t[::1] table,
    int32_t[::1] out,
):
    """The table's value for the id at these bits of each record. An IndexError if it has none."""
    cdef int64_t count = out.shape[0], at
    cdef const char* data = address(records)
    cdef uint64_t record, id = 0, size = table.shape[0]
    if not (0 < width <= 8 and 0 <= shift < 32 and 0 <= bits < 64):
        raise IndexError
    if records.shape[0] != count * width:
        raise IndexError
    with nogil:
        for at in range(count):
            if at + 8 <= count:
                memcpy(&record, data + at * width, 8)
            else:
                record = 0
                memcpy(&record, data + at * width, width)
            id = record >> shift & ((<uint64_t>1 << bits) - 1)
            if id >= size:
                break
            out[at] = table[id]
    if count and id >= size:
        raise IndexError


def differences(const int32_t[::1] values, const offset_t[::1] offsets, bint are_heads):
    """Each head's distance, which is 0 for a root, or each position less the one before it."""
    result = np.empty(values.shape[0], np.int32)
    cdef int32_t[::1] out = result
    cdef offset_t sentence, first, at
    with nogil:
        for sentence in range(offsets.shape[0] - 1):
            first = offsets[sentence]
            for at in range(first, offsets[sentence + 1]):
                if are_heads:
                    out[at] = values[at] - (at - first) if values[at] >= 0 else 0
                else:
                    out[at] = values[at] - (values[at - 1] if at > first else 0)
    return result


def undo_differences(int32_t[::1] values, const offset_t[::1] offsets, bint are_heads):
    """In place. The offsets are checked already, and end at the number of values."""
    cdef offset_t sentence, first, at
    cdef uint32_t position
    with nogil:
        for sentence in range(offsets.shape[0] - 1):
            first, position = offsets[sentence], 0
            if are_heads:
                for at in range(first, offsets[sentence + 1]):
                    values[at] = (values[at] + at - first) | -(values[at] == 0)
            else:
                for at in range(first, offsets[sentence + 1]):
                    position += <uint32_t>values[at]
                    values[at] = position


def post(
    const int32_t[:, ::1] pairs, const offset_t[::1] offsets, int64_t first_sentence,
    int64_t[:, ::1] lists, int32_t first_id, uint8_t[::1] out,
):
    """Adds these sentences to the lists of the first ids of their pairs, from `first_id` on.

    A row of `lists` is its latest sentence plus 1, and its end in `out`. A list holds gaps, seven
    bits to a byte. With no room in `out`, the lists are only measured.
    """
    cdef offset_t sentence, at
    cdef int64_t id, gap, number
    cdef bint writes = out.shape[0] > 0
    if not lists.shape[0]:
        return
    with nogil:
        for sentence in range(offsets.shape[0] - 1):
            number = first_sentence + sentence + 1
            for at in range(offsets[sentence], offsets[sentence + 1]):
                id = pairs[min(at + AHEAD, pairs.shape[0] - 1), 0] - first_id
                prefetch(&lists[id if 0 <= id < lists.shape[0] else 0, 0])
                id = pairs[at, 0] - first_id
                if not 0 <= id < lists.shape[0]:
                    continue
                gap, lists[id, 0] = number - lists[id, 0], number
                while gap:
                    if writes:
                        out[lists[id, 1]] = gap & 127 | (gap > 127) << 7
                    lists[id, 1] += 1
                    gap >>= 7


def mark_posted(const uint8_t[::1] data, const offset_t[::1] sizes, uint8_t[::1] found):
    """Marks the sentences in lists of these sizes. An IndexError if one is not there."""
    cdef offset_t number, at = 0, stop = 0
    cdef uint64_t sentence, gap, count = found.shape[0]
    cdef int shift
    cdef bint fit = True
    with nogil:
        for number in range(sizes.shape[0]):
            stop, sentence, gap, shift = min(stop + sizes[number], data.shape[0]), 0, 0, 0
            while at < stop:
                gap |= <uint64_t>(data[at] & 127) << (shift & 63)
                shift = (shift + 7) & 63
                if data[at] < 128:
                    sentence, gap, shift = sentence + gap, 0, 0
                    if sentence - 1 < count:
                        found[sentence - 1] = True
                    else:
                        fit = False
                at += 1
    if not fit:
        raise IndexError

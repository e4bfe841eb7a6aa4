"""Reads ranges of an array in a file, and compares each page that it touches with its checksum.

The file is read and not mapped, since a mapped file that shrinks kills the process. Ranges that lie
close together share a read. Cost: O(ranges + bytes).
"""

from libc.stdint cimport int64_t, intptr_t, uint8_t, uint64_t
from libc.string cimport memcpy, memset
from libcpp.vector cimport vector

from colloc_fast.spans cimport address

import numpy as np


cdef extern from * nogil:
    """
    #ifdef _WIN32
    #define NOMINMAX
    #include <windows.h>
    static int64_t read_at(intptr_t file, char* to, int64_t size, int64_t place) {
        OVERLAPPED where = {};
        DWORD got = 0;
        where.Offset = (DWORD)place;
        where.OffsetHigh = (DWORD)(place >> 32);
        return ReadFile((HANDLE)file, to, (DWORD)size, &got, &where) ? (int64_t)got : -1;
    }
    #else
    #include <unistd.h>
    #define read_at pread
    #endif
    """
    int64_t read_at(intptr_t file, char* to, int64_t size, int64_t place)

cdef enum:
    PAGE = 1024
    WINDOW_PAGES = 64  # one bit for each fits a word
    GAP_PAGES = 8  # to read so many needlessly costs as much as another call

PAGE_BYTES = PAGE


cdef inline uint64_t absorb(uint64_t state, uint64_t word) noexcept nogil:
    """One-to-one in either argument, so no change within one word can go unseen."""
    state = (state ^ word) * 0x9E3779B97F4A7C15ULL
    return state << 29 | state >> 35


cdef uint64_t checksum(const char* page, int64_t size) noexcept nogil:
    """Of the first page of these bytes, padded with zeros. Four lanes take its words in turn."""
    cdef char padded[PAGE]
    cdef uint64_t words[4]
    cdef uint64_t a = 1, b = 2, c = 3, d = 4
    cdef int at
    if size < PAGE:
        page = <const char*>memcpy(memset(padded, 0, PAGE), page, size)
    for at in range(0, PAGE, 32):
        memcpy(words, page + at, 32)
        a, b = absorb(a, words[0]), absorb(b, words[1])
        c, d = absorb(c, words[2]), absorb(d, words[3])
    return absorb(absorb(absorb(absorb(min(size, <int64_t>PAGE), a), b), c), d)


def checksums(const uint8_t[::1] data):
    """One for each page."""
    result = np.empty((data.shape[0] + PAGE - 1) // PAGE, np.uint64)
    cdef uint64_t[::1] out = result
    cdef int64_t page
    with nogil:
        for page in range(out.shape[0]):
            out[page] = checksum(address(data) + page * PAGE, data.shape[0] - page * PAGE)
    return result


def read_bytes(intptr_t file, int64_t start, int64_t size):
    """Unchecked. None if the file ends sooner."""
    result = np.empty(size, np.uint8)
    cdef char* out = <char*>address(result)
    cdef int64_t done = 0, got = 1
    with nogil:
        while done < size and got > 0:
            got = read_at(file, out + done, min(size - done, <int64_t>1 << 30), start + done)
            done += got
    return result if done == size else None


def read_ranges(
    intptr_t file, int64_t origin, int64_t size, const uint64_t[::1] checks,
    const int64_t[::1] starts, const int64_t[::1] stops,
):
    """The bytes of the ranges, end to end. The array has `size` bytes, from `origin` on.

    None if a range lies outside it, or a page is not as it was written.
    """
    cdef int64_t count = starts.shape[0], total = 0, number, next
    cdef int64_t at, page, piece, first = 0, stop = 0, length
    cdef uint64_t verified = 0
    cdef vector[char] window
    cdef char* held
    cdef bint is_sound = True
    if count != stops.shape[0] or checks.shape[0] != (size + PAGE - 1) // PAGE:
        return None
    for number in range(count):
        if not 0 <= starts[number] <= stops[number] <= size:
            return None
        total += stops[number] - starts[number]
    result = np.empty(total, np.uint8)
    cdef char* out = <char*>address(result)
    with nogil:
        window.resize(min(<int64_t>WINDOW_PAGES * PAGE, size))
        for number in range(count):
            at = starts[number]
            while is_sound and at < stops[number]:
                page = at // PAGE
                if not first <= page < stop:  # the window holds the pages from `first` to `stop`
                    first, stop, next, verified = page, page, number, 0
                    while next < count and stop < first + WINDOW_PAGES and (
                        next == number or first * PAGE <= starts[next] < (stop + GAP_PAGES) * PAGE
                    ):
                        stop = max(stop, (stops[next] + PAGE - 1) // PAGE)
                        next += 1
                    stop = min(stop, first + WINDOW_PAGES)
                    length = min(stop * PAGE, size) - first * PAGE
                    is_sound = read_at(file, window.data(), length, origin + first * PAGE) == length
                held = window.data() + (page - first) * PAGE
                if not verified >> (page - first) & 1:
                    is_sound &= checksum(held, size - page * PAGE) == checks[page]
                    verified |= <uint64_t>1 << (page - first)
                piece = min(stops[number], (page + 1) * PAGE) - at
                memcpy(out, held + at % PAGE, piece)
                out += piece
                at += piece
    return result if is_sound else None

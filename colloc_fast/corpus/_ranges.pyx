"""Gathers and searches arrays that offsets divide into ranges, such as sentences.

Cost: O(items touched).
"""

from cpython.unicode cimport PyUnicode_AsUTF8String
from libc.stdint cimport int32_t, int64_t, uint8_t, uint64_t
from libc.string cimport memcmp, memcpy
from libcpp.algorithm cimport sort
from libcpp.pair cimport pair
from libcpp.string cimport string
from libcpp.string_view cimport string_view
from libcpp.vector cimport vector

from colloc_fast.spans cimport address
from colloc_fast.types cimport label_t, offset_t

from colloc_fast.common.lazy import np


cdef struct Alike:
    offset_t first, stop, depth


def gather(items, const offset_t[::1] offsets, chosen):
    """The items of the chosen ranges, and their offsets. An IndexError if one does not fit."""
    cdef const int64_t[::1] ranges = np.ascontiguousarray(chosen, np.int64)
    cdef offset_t count = len(items), width = items.itemsize, at, first, stop
    new_offsets = np.zeros(ranges.shape[0] + 1, np.int64)
    cdef offset_t[::1] target = new_offsets
    for at in range(ranges.shape[0]):
        if not 0 <= ranges[at] < offsets.shape[0] - 1:
            raise IndexError
        first, stop = offsets[ranges[at]], offsets[ranges[at] + 1]
        if not 0 <= first <= stop <= count:
            raise IndexError
        target[at + 1] = target[at] + stop - first
    gathered = np.empty(target[ranges.shape[0]], items.dtype)
    cdef const uint8_t[::1] source = items.view(np.uint8)
    cdef uint8_t[::1] out = gathered.view(np.uint8)
    with nogil:
        for at in range(ranges.shape[0]):
            if target[at + 1] > target[at]:
                memcpy(
                    &out[target[at] * width],
                    &source[offsets[ranges[at]] * width],
                    (target[at + 1] - target[at]) * width,
                )
    return gathered, new_offsets


def copy_bytes(source, target):
    """Without the GIL, since new pages are slow to write."""
    cdef const uint8_t[::1] given = memoryview(source).cast("B")
    cdef uint8_t[::1] room = memoryview(target).cast("B")
    if given.shape[0] != room.shape[0]:
        raise ValueError("the buffers differ in size")
    if room.shape[0]:
        with nogil:
            memcpy(&room[0], &given[0], room.shape[0])


def copy_shifted(const offset_t[::1] source, offset_t[::1] target, offset_t shift):
    cdef offset_t at
    for at in range(min(source.shape[0], target.shape[0])):
        target[at] = source[at] + shift


def run_starts(const label_t[::1] ids):
    """Where each run of equal ids starts."""
    cdef offset_t at
    return [at for at in range(ids.shape[0]) if at == 0 or ids[at] != ids[at - 1]]


def encode(strings):
    """Each str or bytes as a range: the data and the offsets, as bytes."""
    cdef string data
    cdef vector[offset_t] offsets = vector[offset_t](1)
    cdef bytes encoded
    for own in strings:
        encoded = own if type(own) is bytes else PyUnicode_AsUTF8String(own)
        data.append(<const char*>encoded, len(encoded))
        offsets.push_back(data.size())
    return <bytes>data, (<char*>offsets.data())[:offsets.size() * sizeof(offset_t)]


def decode(const uint8_t[::1] data, const offset_t[::1] offsets):
    """Each range as a str. An IndexError if one does not fit."""
    cdef const char* text = address(data)
    cdef list strings = []
    cdef offset_t at
    for at in range(offsets.shape[0] - 1):
        if not 0 <= offsets[at] <= offsets[at + 1] <= data.shape[0]:
            raise IndexError
        strings.append(text[offsets[at]:offsets[at + 1]].decode("utf-8"))
    return strings


def find_range(const uint8_t[::1] data, const offset_t[::1] offsets, bytes wanted not None):
    """The first range that holds just these bytes, or -1."""
    cdef const char* text = address(data)
    cdef const char* key = wanted
    cdef offset_t at, length = len(wanted)
    for at in range(offsets.shape[0] - 1):
        if offsets[at + 1] - offsets[at] == length and not memcmp(text + offsets[at], key, length):
            return at
    return -1


def ranges_holding(
    const uint8_t[::1] data, const offset_t[::1] offsets, bytes part not None, bint any_start,
    bint any_end,
):
    """The ranges that start with these bytes, end with them or, with both, have them anywhere."""
    cdef const char* text = address(data)
    cdef string_view key = string_view(<const char*>part, len(part)), own
    cdef vector[int32_t] found
    cdef offset_t at, size = key.size(), end
    with nogil:
        for at in range(offsets.shape[0] - 1):
            end = offsets[at + 1] if any_start else offsets[at] + size
            if offsets[at + 1] - offsets[at] < size:
                continue
            if any_start and any_end:
                own = string_view(text + offsets[at], end - offsets[at])
                if own.find(key) <= own.size():
                    found.push_back(at)
            elif not size or text[end - 1] == key.back() and (
                not memcmp(text + end - size, key.data(), size)
            ):
                found.push_back(at)
    return np.array(found, np.int32)


def in_byte_order(const uint8_t[::1] data, const offset_t[::1] offsets):
    """The ranges, sorted. Those that are alike so far are sorted by seven more bytes at a time."""
    result = np.empty(offsets.shape[0] - 1, np.int64)
    cdef offset_t[::1] order = result
    cdef vector[pair[uint64_t, offset_t]] keys
    cdef vector[Alike] pending = vector[Alike](1, Alike(0, order.shape[0], 0))
    cdef offset_t at, first, start, size, step
    cdef uint64_t key
    cdef Alike run
    with nogil:
        keys.resize(order.shape[0])
        for at in range(order.shape[0]):
            keys[at].second = at
        while not pending.empty():
            run = pending.back()
            pending.pop_back()
            for at in range(run.first, run.stop):
                start = offsets[keys[at].second] + run.depth
                size = offsets[keys[at].second + 1] - start
                key = min(size, <offset_t>8)  # 8 says that it goes on
                for step in range(min(size, <offset_t>7)):
                    key |= <uint64_t>data[start + step] << 56 - 8 * step
                keys[at].first = key
            sort(keys.begin() + run.first, keys.begin() + run.stop)
            first = run.first
            for at in range(run.first + 1, run.stop + 1):
                if at == run.stop or keys[at].first != keys[first].first:
                    if at > first + 1 and keys[first].first & 8:
                        pending.push_back(Alike(first, at, run.depth + 7))
                    first = at
        for at in range(order.shape[0]):
            order[at] = keys[at].second
    return result


def ranges_with(const label_t[::1] ids, const offset_t[::1] offsets, const uint8_t[::1] is_wanted):
    """The ranges that hold a wanted id."""
    found = np.empty(offsets.shape[0] - 1, np.int32)
    cdef int32_t[::1] out = found
    cdef offset_t number, at, count = 0
    cdef uint8_t holds
    with nogil:
        for number in range(out.shape[0]):
            holds = 0
            for at in range(offsets[number], offsets[number + 1]):
                holds |= is_wanted[ids[at]]
            out[count] = number
            count += holds
    return found[:count]


def find_in_ranges(
    const int32_t[::1] items, const offset_t[::1] offsets, const int32_t[::1] ranges,
    const int64_t[::1] wanted,
):
    """Each value is sought in its range. For each find: the value's place, and the item's."""
    cdef vector[offset_t] found
    cdef offset_t number, at
    with nogil:
        for number in range(ranges.shape[0]):
            for at in range(offsets[ranges[number]], offsets[ranges[number] + 1]):
                if items[at] == wanted[number]:
                    found.push_back(number)
                    found.push_back(at)
    return np.frombuffer((<char*>found.data())[:8 * found.size()], np.int64).reshape(-1, 2).T

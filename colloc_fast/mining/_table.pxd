cimport cython
from libc.stdint cimport int16_t, int32_t, uint8_t, uint64_t
from libc.string cimport memcmp, memcpy
from libcpp.vector cimport vector

from colloc_fast.mining._pattern cimport Item, Pattern, site_count
from colloc_fast.types cimport count_t, label_t, wide_t


cdef struct Super:
    # A frequent pattern with one more node.
    int32_t site
    label_t label
    count_t count


cdef struct Record:
    # Followed by `size` Items, a count with a `*` for each site, and `supers` Supers.
    count_t count
    count_t attached  # occurrences whose root has a parent in its sentence
    int32_t supers
    int16_t size
    uint8_t is_ordered
    uint8_t is_closed  # only a closed pattern lists its supers


cdef inline const Item* record_items(const Record* record) noexcept nogil:
    return <const Item*>(record + 1)


cdef inline const count_t* record_stars(const Record* record) noexcept nogil:
    return <const count_t*>(record_items(record) + record.size)


cdef inline const Super* record_supers(const Record* record) noexcept nogil:
    return <const Super*>(record_stars(record) + site_count(record.size, record.is_ordered))


cdef inline int append(vector[char]& block, const void* data, size_t size) except -1 nogil:
    block.insert(block.end(), <char*>data, <char*>data + size)
    return 0


cdef inline int append_record(
    vector[char]& block, const Record* record, const Item* items, const count_t* stars,
    const Super* supers
) except -1 nogil:
    append(block, record, sizeof(Record))
    append(block, items, record.size * sizeof(Item))
    append(block, stars, site_count(record.size, record.is_ordered) * sizeof(count_t))
    return append(block, supers, record.supers * sizeof(Super))


cdef inline void load_pattern(const Record* record, Pattern* pattern) noexcept nogil:
    pattern.size = record.size
    memcpy(pattern.items, record_items(record), record.size * sizeof(Item))


cdef inline size_t home_slot(const Item* items, int size, size_t slots) noexcept nogil:
    cdef uint64_t hash = 0
    cdef int at
    for at in range(size):
        hash += <uint64_t>items[at].depth << 32 | items[at].label + 1
        hash *= 0x9E3779B97F4A7C15ULL
        hash ^= hash >> 32
    return <wide_t>(hash * 0x9E3779B97F4A7C15ULL) * slots >> 64


@cython.final
cdef class CountTable:
    cdef readonly bint ordered
    cdef readonly count_t edge_count
    cdef readonly size_t bytes_used
    cdef readonly int largest  # the size of the largest pattern
    cdef list blocks
    cdef vector[const Record*] records
    cdef vector[const Record*] slots  # open addressing, at most two thirds full
    cdef size_t indexed  # how many records the slots have

    cdef int index(self) except -1

    cdef inline size_t home(self, const Pattern* pattern) noexcept nogil:
        return home_slot(pattern.items, pattern.size, self.slots.size())

    cdef inline const Record* find(self, const Pattern* pattern, size_t at) noexcept nogil:
        """The pattern's record or NULL, as of the last call of `index`. `at` is its home."""
        cdef const Record* record = self.slots[at]
        while record != NULL and (
            record.size != pattern.size
            or memcmp(record_items(record), pattern.items, record.size * sizeof(Item))
        ):
            at = at + 1 if at + 1 < self.slots.size() else 0
            record = self.slots[at]
        return record

cimport cython
from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from colloc_fast.mining._pattern cimport Item, PatternSet
from colloc_fast.types cimport count_t, label_t


cdef struct Super:
    # A frequent pattern with one more node.
    int32_t site
    label_t label
    count_t count


cdef struct Record:
    # Followed by `size` Items, `sites` counts with a `*`, and `supers` Supers.
    count_t count
    count_t attached  # occurrences whose root has a parent in its sentence
    int32_t size
    int32_t sites
    int32_t supers
    bint is_closed    # only a closed pattern lists its supers


cdef inline const Item* record_items(const Record* record) noexcept nogil:
    return <const Item*>(record + 1)


cdef inline const count_t* record_stars(const Record* record) noexcept nogil:
    return <const count_t*>(record_items(record) + record.size)


cdef inline const Super* record_supers(const Record* record) noexcept nogil:
    return <const Super*>(record_stars(record) + record.sites)


cdef inline int append(vector[char]& block, const void* data, size_t size) except -1 nogil:
    block.insert(block.end(), <char*>data, <char*>data + size)
    return 0


cdef inline int append_record(
    vector[char]& block, const Record* record, const Item* items, const count_t* stars,
    const Super* supers
) except -1 nogil:
    append(block, record, sizeof(Record))
    append(block, items, record.size * sizeof(Item))
    append(block, stars, record.sites * sizeof(count_t))
    return append(block, supers, record.supers * sizeof(Super))


@cython.final
cdef class CountTable:
    cdef readonly bint ordered
    cdef readonly count_t edge_count
    cdef readonly PatternSet patterns
    cdef readonly size_t bytes_used
    cdef readonly int largest  # the size of the largest pattern
    cdef list blocks
    cdef vector[const Record*] records

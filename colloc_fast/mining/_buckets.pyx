"""Sorts candidate nodes by label, by counting, and keeps the labels that are frequent.

A label's support is the number of corpus nodes that its candidates have as their root.
Candidates with one root must be adjacent. Only the labels that occur get a bucket, so the cost is
O(candidates) however many labels there are. What happens to a candidate cannot be predicted, so
the loops over them have no branches.
"""

cimport cython
from libc.stdint cimport uint32_t, uint64_t
from libcpp.algorithm cimport sort

from colloc_fast.mining._forest cimport Chunk, Edge, Forest
from colloc_fast.mining.lists cimport List
from colloc_fast.mining.nodes cimport MAX_COPIES, Candidate, Occurrence
from colloc_fast.types cimport count_t, label_t, node_t, wide_t


cdef inline uint32_t only_if(bint condition, uint32_t value) noexcept nogil:
    return value & -<uint32_t>condition  # negated, true is all ones


cdef inline Bucket* add_to_bucket(
    Bucket* buckets, uint32_t* count, uint32_t* places, label_t label
) noexcept nogil:
    cdef uint32_t place = places[label]
    buckets[count[0] + 1] = Bucket(0, label, 0, 0, 0)  # kept only if the label is new
    count[0] += place == 0
    places[label] = place = place | only_if(place == 0, count[0])
    buckets[place].size += 1
    return buckets + place


cdef inline uint32_t next_place(uint32_t* cursor, uint32_t total) noexcept nogil:
    """A cursor is one ahead. An unwanted label's stays 0, which wraps round to the spare entry."""
    cdef uint32_t place = cursor[0]
    cursor[0] = place + (place != 0)
    return min(<uint32_t>(place - 1), total)


@cython.final
cdef class Buckets:
    def __init__(self, Forest forest not None, count_t min_count):
        self.forest, self.min_count = forest, min_count
        self.places.resize(forest.label_count)

    cdef int tally(self, const List[Candidate]& candidates) except -1 nogil:
        """Fill `frequent`, in order of label. The caller may then remove some."""
        cdef Bucket* buckets = self.start_tally(candidates.size)
        cdef uint32_t* places = self.places.data()
        cdef const Candidate* one
        cdef Bucket* bucket
        cdef uint32_t count = 0
        cdef size_t at
        for at in range(candidates.size):
            one = candidates.data + at
            bucket = add_to_bucket(buckets, &count, places, one.label)
            bucket.ways += <wide_t>one.entry.weight * one.copies
            bucket.support += only_if(bucket.last_root != one.entry.root, one.copies)
            bucket.last_root = one.entry.root
        self.end_tally(count)
        return 0

    cdef int distribute(
        self, const List[Candidate]& candidates, List[Occurrence]& bucketed
    ) except -1 nogil:
        """Append the candidates of each label in `frequent`, in order."""
        cdef Occurrence* out = self.start_distribution(bucketed)
        cdef uint32_t total = bucketed.data + bucketed.size - out
        cdef uint32_t* places = self.places.data()
        cdef const Candidate* entries = candidates.data
        cdef size_t at
        for at in range(candidates.size):
            out[next_place(places + entries[at].label, total)] = entries[at].entry
        self.end_distribution()
        return 0

    cdef int tally_edges(self, label_t parent) except -1 nogil:
        """As `tally`, for all children of this label. Supports are upper bounds, and `ways` 0."""
        cdef Bucket* buckets = self.start_tally(self.forest.label_size(parent))
        cdef uint32_t* places = self.places.data()
        cdef const Chunk* chunk
        cdef const Edge* edge
        cdef Bucket* bucket
        cdef uint32_t count = 0, least = self.min_count
        cdef size_t number
        cdef node_t at
        for number in range(self.forest.chunks.size()):
            chunk = &self.forest.chunks[number]
            for at in range(chunk.starts[parent], chunk.starts[parent + 1]):
                edge = chunk.edges.data + at
                bucket = add_to_bucket(buckets, &count, places, edge.label)
                bucket.support = min(bucket.support + (MAX_COPIES if edge.is_copied else 1), least)
        self.end_tally(count)
        return 0

    cdef int distribute_edges(self, label_t parent, List[Occurrence]& bucketed) except -1 nogil:
        """As `distribute`, but the entries lack their roots."""
        cdef Occurrence* out = self.start_distribution(bucketed)
        cdef uint32_t total = bucketed.data + bucketed.size - out
        cdef uint32_t* places = self.places.data()
        cdef const Chunk* chunk
        cdef const Edge* edge
        cdef size_t number
        cdef node_t at
        for number in range(self.forest.chunks.size()):
            chunk = &self.forest.chunks[number]
            for at in range(chunk.starts[parent], chunk.starts[parent + 1]):
                edge = chunk.edges.data + at
                out[next_place(places + edge.label, total)] = Occurrence(edge.child, 0, 1)
        self.end_distribution()
        return 0

    cdef inline Bucket* start_tally(self, size_t size) except NULL nogil:
        size = min(size, self.places.size())
        self.frequent.resize(size)
        return self.buckets.resize(size + 1)

    cdef inline void end_tally(self, uint32_t count) noexcept nogil:
        cdef const Bucket* buckets = self.buckets.data
        cdef uint64_t* frequent = self.frequent.data
        cdef size_t kept = 0, place
        for place in range(1, <size_t>count + 1):
            self.places[buckets[place].label] = 0
            frequent[kept] = <uint64_t>buckets[place].label << 32 | place
            kept += buckets[place].support >= self.min_count
        if kept > 1:
            sort(frequent, frequent + kept)
        self.frequent.size = kept

    cdef inline Occurrence* start_distribution(self, List[Occurrence]& bucketed) except NULL nogil:
        cdef size_t total = 0, number
        for number in range(self.frequent.size):
            total += self.bucket(number).size
        cdef Occurrence* out = bucketed.room(total)
        bucketed.size += total
        total = 1
        for number in range(self.frequent.size):
            self.places[self.bucket(number).label] = total
            total += self.bucket(number).size
        return out

    cdef inline void end_distribution(self) noexcept nogil:
        cdef size_t number
        for number in range(self.frequent.size):
            self.places[self.bucket(number).label] = 0

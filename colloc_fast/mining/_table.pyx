"""The counts of the visited patterns, found by pattern.

Records arrive in blocks of bytes and stay where they are; the table adds only a hash index.
"""

cimport cython
from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from colloc_fast.mining._pattern cimport ABOVE, Item, PatternSet
from colloc_fast.platform cimport prefetch
from colloc_fast.types cimport count_t, label_t, offset_t

from colloc_fast.common.lazy import np

cdef enum:
    INDEX_BYTES = 48  # for each pattern: its slots, its place in a vector, and room for its verdict
    AHEAD = 16


def node_records(const offset_t[:, ::1] sums):
    """The one-node patterns' records, from each rank's nodes, non-roots and children."""
    cdef vector[char] block
    cdef Record record
    cdef Item item
    cdef count_t stars
    cdef label_t rank
    for rank in range(sums.shape[0]):
        record = Record(sums[rank, 0], sums[rank, 1], 0, 1, False, False)
        item, stars = Item(0, rank), sums[rank, 2]
        append_record(block, &record, &item, &stars, NULL)
    return block.data()[:block.size()] if block.size() else b""


cdef inline size_t home_of(const Record* record, size_t slots) noexcept nogil:
    return home_slot(record_items(record), record.size, slots)


@cython.final
cdef class CountTable:
    def __init__(self, count_t edge_count, *, ordered):
        self.edge_count, self.ordered = edge_count, ordered
        self.blocks = []

    def add(self, bytes block not None):
        """Take what a ClosednessVisitor gathered. A pattern keeps its first record."""
        cdef const char* start = block
        cdef const Record* record = <const Record*>start
        cdef const char* stop = start + len(block)
        self.blocks.append(block)
        self.bytes_used += len(block)
        while <const char*>record < stop:
            self.records.push_back(record)
            self.bytes_used += INDEX_BYTES
            self.largest = max(self.largest, record.size)
            record = <const Record*>(record_supers(record) + record.supers)

    cdef int index(self) except -1:
        """Let `find` find all records. It holds the GIL, so only one thread does it."""
        cdef size_t count = self.records.size(), id, at
        if 3 * count >= 2 * self.slots.size():
            self.slots.assign(2 * count + 1, NULL)
            self.indexed = 0
        for id in range(self.indexed, count):
            at = home_of(self.records[min(id + AHEAD, count - 1)], self.slots.size())
            prefetch(&self.slots[at])
            at = home_of(self.records[id], self.slots.size())
            while self.slots[at] != NULL:
                at = at + 1 if at + 1 < self.slots.size() else 0
            self.slots[at] = self.records[id]
        self.indexed = count
        return 0

    def __len__(self):
        return self.records.size()

    def patterns(self, const int32_t[::1] ids):
        """Those with these ids, in this order."""
        cdef PatternSet patterns = PatternSet()
        cdef const Record* record
        cdef int32_t id
        with nogil:
            for id in ids:
                record = self.records.at(id)
                patterns.codes.add(record_items(record), record.size * sizeof(Item))
        return patterns

    def closed(self, int min_size):
        """The ids of the closed patterns with at least this many nodes."""
        cdef int32_t[::1] ids = np.empty(self.records.size(), np.int32)
        cdef size_t id, found = 0
        for id in range(self.records.size()):
            if self.records[id].is_closed and self.records[id].size >= min_size:
                ids[found] = id
                found += 1
        return ids.base[:found]

    def under_one_label(self, const int32_t[::1] ids):
        """For each of these closed patterns, the highest count of a super with a new root, or 0."""
        cdef count_t[::1] counts = np.zeros(ids.shape[0], np.uint64)
        cdef const Record* record
        cdef const Super* supers
        cdef Py_ssize_t row, at
        for row in range(ids.shape[0]):
            record = self.records.at(ids[row])
            supers = record_supers(record)
            for at in range(record.supers):
                if supers[at].site == ABOVE:
                    counts[row] = max(counts[row], supers[at].count)
        return counts.base

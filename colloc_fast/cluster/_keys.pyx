"""The keys by which a shard's counts are shuffled. Cost: O(nodes), or O(bytes) of strings."""

from libc.stdint cimport int32_t, uint8_t, uint64_t

from colloc_fast.types cimport label_t, offset_t

import numpy as np


def hash_partitions(strings, uint64_t count):
    """A number below `count` for each string, by FNV-1a: the same on every machine."""
    cdef const uint8_t[::1] data = strings.data
    cdef const offset_t[::1] offsets = strings.offsets
    cdef int32_t[::1] partitions = np.empty(len(strings), np.int32)
    cdef offset_t number, at
    cdef uint64_t hash
    with nogil:
        for number in range(partitions.shape[0]):
            hash = 0xCBF29CE484222325ULL
            for at in range(offsets[number], offsets[number + 1]):
                hash = (hash ^ data[at]) * 0x100000001B3ULL
            partitions[number] = (hash ^ hash >> 32) % count
    return partitions.base


def label_sums(corpus):
    """By label: its nodes, those that have a parent, and their children."""
    cdef const label_t[::1] labels = corpus.labels
    cdef const int32_t[::1] heads = corpus.heads
    cdef const offset_t[::1] starts = corpus.sentence_start
    cdef int32_t[:, ::1] sums = np.zeros((len(corpus.vocabulary), 3), np.int32)
    cdef offset_t sentence, node
    with nogil:
        for sentence in range(starts.shape[0] - 1):
            for node in range(starts[sentence], starts[sentence + 1]):
                sums[labels[node], 0] += 1
                sums[labels[node], 1] += heads[node] >= 0
                sums[labels[starts[sentence] + max(heads[node], 0)], 2] += heads[node] >= 0
    return sums.base


def edge_keys(corpus, const label_t[::1] ranks):
    """The edges between frequent labels: the parent's rank in the high half, the child's below."""
    cdef const label_t[::1] labels = corpus.labels
    cdef const int32_t[::1] heads = corpus.heads
    cdef const offset_t[::1] starts = corpus.sentence_start
    cdef uint64_t[::1] keys = np.empty(labels.shape[0], np.uint64)
    cdef offset_t sentence, node, count = 0
    cdef label_t parent, child
    with nogil:
        for sentence in range(starts.shape[0] - 1):
            for node in range(starts[sentence], starts[sentence + 1]):
                parent = ranks[labels[starts[sentence] + max(heads[node], 0)]]
                child = ranks[labels[node]]
                keys[count] = <uint64_t>parent << 32 | <uint64_t>child
                count += (parent | child | heads[node]) >= 0
    return keys.base[:count]

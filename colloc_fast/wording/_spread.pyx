"""Counts each pattern's uses, and the documents and the parts of the corpus that they lie in.

The occurrences at one root are adjacent, so a use is a change of root. The parts are 64 equal
runs of sentences, and a set of them is one word with a bit for each: so the sets of shards join
by `|`. Cost: O(occurrences), and a sort of the documents.
"""

from libc.stdint cimport int32_t, uint64_t
from libcpp.algorithm cimport sort, unique
from libcpp.vector cimport vector

from colloc_fast.platform cimport prefetch
from colloc_fast.types cimport node_t, offset_t

import numpy as np

cdef enum:
    PARTS = 64
    AHEAD = 32


def measure(occurrences, const int32_t[::1] documents, offset_t before, offset_t total):
    """The fields of a Spread, in the order of the batch.

    The batch is from a shard that follows `before` of the corpus's `total` sentences.
    """
    cdef const int32_t[::1] sizes = occurrences.sizes, counts = occurrences.counts
    cdef const int32_t[::1] sentences = occurrences.sentences
    cdef const node_t[::1] nodes = occurrences.nodes
    cdef offset_t[::1] uses = np.zeros(sizes.shape[0], np.int64)
    cdef offset_t[::1] document_counts = np.zeros(sizes.shape[0], np.int64)
    cdef uint64_t[::1] parts = np.zeros(sizes.shape[0], np.uint64)
    cdef vector[int32_t] seen
    cdef offset_t pattern, sentence, occurrence = 0, at = 0
    cdef node_t root
    cdef bint is_sorted
    with nogil:
        for pattern in range(sizes.shape[0]):
            root, is_sorted = -1, True
            seen.clear()
            for _ in range(counts[pattern]):
                prefetch(&documents[sentences[min(occurrence + AHEAD, sentences.shape[0] - 1)]])
                uses[pattern] += nodes[at] != root
                root, sentence = nodes[at], sentences[occurrence]
                parts[pattern] |= <uint64_t>1 << ((before + sentence) * PARTS // total)
                if seen.empty() or seen.back() != documents[sentence]:
                    is_sorted &= seen.empty() or seen.back() < documents[sentence]
                    seen.push_back(documents[sentence])
                at += sizes[pattern]
                occurrence += 1
            if not is_sorted:
                sort(seen.begin(), seen.end())
            document_counts[pattern] = unique(seen.begin(), seen.end()) - seen.begin()
    return uses.base, document_counts.base, parts.base

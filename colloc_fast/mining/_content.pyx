"""Tells content labels from function labels, by a vote of their nodes. Cost: O(nodes)."""

from libc.stdint cimport uint8_t

from colloc_fast.types cimport label_t, offset_t

import numpy as np


def content_votes(corpus, alphabet):
    """By rank, the content nodes less the others. Those of shards add up."""
    cdef const label_t[::1] labels = corpus.labels, ranks = alphabet.ranks
    cdef const uint8_t[::1] is_content = corpus.is_content
    # By rank plus one, so that rare labels need no test.
    cdef offset_t[::1] votes = np.zeros(len(alphabet) + 1, np.int64)
    cdef offset_t node
    with nogil:
        for node in range(labels.shape[0]):
            votes[ranks[labels[node]] + 1] += 2 * (is_content[node] != 0) - 1
    return votes.base[1:]

"""Walks a trie of words along the tokens, from every token at once.

A token may lead on by its form or by its lemma, and to several states. The edges of each id are
sorted by the state that they leave. Cost: O(tokens * the states that each reaches).
"""

from libc.stdint cimport int32_t, int64_t, uint8_t
from libcpp.algorithm cimport find, lower_bound
from libcpp.vector cimport vector

from colloc_fast.types cimport label_t, offset_t

import numpy as np


cdef struct Column:
    const label_t* ids
    const int32_t* starts  # of each id's edges
    const int32_t* sources
    const int32_t* targets


def walk(const offset_t[::1] token_start, list columns, const uint8_t[::1] goes_on):
    """For each state, how many tokens start a walk to it from state 0.

    A column is its ids, then the three arrays of its edges, none of which may be empty.
    """
    result = np.zeros(goes_on.shape[0], np.int64)
    cdef int64_t[::1] counts = result
    cdef vector[offset_t] counted_for = vector[offset_t](goes_on.shape[0], -1)
    cdef const int32_t[::1] ids, starts, sources, targets
    cdef vector[Column] edges
    cdef vector[int32_t] states, reached
    cdef offset_t sentence, origin, token
    cdef int32_t state, target
    cdef int32_t* edge
    cdef int32_t* stop
    cdef Column own
    for ids, starts, sources, targets in columns:
        edges.push_back(Column(&ids[0], &starts[0], &sources[0], &targets[0]))
    with nogil:
        for sentence in range(token_start.shape[0] - 1):
            for origin in range(token_start[sentence], token_start[sentence + 1]):
                states.assign(1, 0)
                for token in range(origin, token_start[sentence + 1]):
                    reached.clear()
                    for own in edges:
                        stop = <int32_t*>own.sources + own.starts[own.ids[token] + 1]
                        for state in states:
                            edge = <int32_t*>own.sources + own.starts[own.ids[token]]
                            edge = lower_bound(edge, stop, state) if state else edge
                            while edge < stop and edge[0] == state:
                                target = own.targets[edge - own.sources]
                                counts[target] += counted_for[target] != origin
                                counted_for[target] = origin
                                if goes_on[target] and (
                                    find(reached.begin(), reached.end(), target) == reached.end()
                                ):
                                    reached.push_back(target)
                                edge += 1
                    if reached.empty():
                        break
                    states.swap(reached)
    return result

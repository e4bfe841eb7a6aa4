"""The maximality test: a pattern's Assoc must beat that of each neighbour, one node away.

The search prunes branches in which nothing is closed, so a neighbour may need counts that the
table lacks. The pattern then stays undecided, unless another neighbour settles it, and the scorer
notes what to count. Cost: O(neighbours * size) look-ups, cut short by the first that wins.
"""

from libc.stdint cimport int32_t, uint8_t

from colloc_fast.mining._pattern cimport Pattern, attach, detach, subtree
from colloc_fast.mining._pmi cimport Scorer
from colloc_fast.mining._table cimport CountTable, Record, Super, load_pattern, record_supers
from colloc_fast.types cimport count_t, wide_t

import numpy as np

cdef double TOLERANCE = 1e-9

# In rising order, so that the least of several verdicts is the verdict on all.
cdef enum:
    _BEATEN, _UNDECIDED, _MAXIMAL

BEATEN, UNDECIDED, MAXIMAL = _BEATEN, _UNDECIDED, _MAXIMAL


cdef inline bint is_leaf(const Pattern* pattern, int node) noexcept nogil:
    return node + 1 == pattern.size or pattern.items[node + 1].depth <= pattern.items[node].depth


cdef int against(Scorer scorer, double assoc, const Pattern* rival, count_t count) except -1 nogil:
    cdef double value = 0
    if not scorer.assoc(rival, count, &value):
        return _UNDECIDED
    return _MAXIMAL if assoc - value > TOLERANCE else _BEATEN


cdef int against_sub(Scorer scorer, double assoc, const Pattern* rival) except -1 nogil:
    cdef const Record* record = NULL
    if not scorer.look_up(rival, &record):
        scorer.cut(rival)  # notes all that it will need, so that one more count is enough
        return _UNDECIDED
    return against(scorer, assoc, rival, record.count)


cdef int against_subs(Scorer scorer, double assoc, const Pattern* pattern) except -1 nogil:
    cdef Pattern rival
    cdef int verdict = _MAXIMAL, node
    if pattern.size == 2:
        return verdict
    subtree(pattern, 1, &rival)
    if rival.size == pattern.size - 1:
        verdict = against_sub(scorer, assoc, &rival)
    for node in range(1, pattern.size):
        if verdict == _BEATEN:
            break
        if is_leaf(pattern, node):
            detach(pattern, node, scorer.table.ordered, &rival)
            verdict = min(verdict, against_sub(scorer, assoc, &rival))
    return verdict


cdef int judge_one(Scorer scorer, int32_t id, double least_assoc, int max_drop) except -1 nogil:
    cdef const Record* record = scorer.table.records.at(id)
    cdef const Super* supers = record_supers(record)
    cdef Pattern pattern, rival
    cdef double assoc = 1e300  # while unknown, it beats every neighbour
    cdef int at
    load_pattern(record, &pattern)
    cdef int verdict = _MAXIMAL if scorer.assoc(&pattern, record.count, &assoc) else _UNDECIDED
    if assoc - least_assoc <= TOLERANCE:
        return _BEATEN
    verdict = min(verdict, against_subs(scorer, assoc, &pattern))
    for at in range(record.supers):
        if verdict == _BEATEN:
            break
        if not max_drop or max_drop * <wide_t>supers[at].count >= record.count:
            attach(&pattern, supers[at].site, supers[at].label, scorer.table.ordered, &rival)
            verdict = min(verdict, against(scorer, assoc, &rival, supers[at].count))
    return verdict


def judge(Scorer scorer not None, const int32_t[::1] ids, double least_assoc, int max_drop):
    """A verdict on each of these closed patterns of the scorer's table.

    Assoc must pass `least_assoc`. A larger pattern competes only if its count is at most
    `max_drop` times smaller; 0 is no limit.
    """
    cdef uint8_t[::1] verdicts = np.empty(ids.shape[0], np.uint8)
    cdef Py_ssize_t at
    with nogil:
        for at in range(ids.shape[0]):
            verdicts[at] = judge_one(scorer, ids[at], least_assoc, max_drop)
    return verdicts.base


def complete(CountTable table not None, const int32_t[::1] ids, int max_drop):
    """Which of these closed patterns are over `max_drop` times as common as any larger one."""
    cdef uint8_t[::1] passes = np.ones(ids.shape[0], np.uint8)
    cdef const Record* record
    cdef Py_ssize_t at, other
    for at in range(ids.shape[0]):
        record = table.records.at(ids[at])
        for other in range(record.supers):
            if max_drop * <wide_t>record_supers(record)[other].count >= record.count:
                passes[at] = False
    return passes.base.view(bool)

"""Counts runs of neighbouring words, as PrefixSpan does (Pei et al., 2001).

The starts of one run lie together. They are split by the next word, in place and keeping their
order, and each frequent part is split again. Cost: O(starts * the longest run).
"""

from libc.stdint cimport int32_t, uint8_t
from libcpp.vector cimport vector

from colloc_fast.platform cimport prefetch
from colloc_fast.types cimport label_t, offset_t

import numpy as np


cdef enum:
    AHEAD = 16


cdef struct Run:
    int32_t prefix, size, first, stop, middle


def deal(const label_t[::1] forms, const uint8_t[::1] batch_of, int batch_count):
    """Each place's batch, with a last 0, and the places of each batch. Batch 0 is none."""
    cdef uint8_t[::1] batches = np.zeros(forms.shape[0] + 1, np.uint8)
    cdef vector[Py_ssize_t] ends = vector[Py_ssize_t](batch_count + 1)
    cdef Py_ssize_t at
    with nogil:
        for at in range(forms.shape[0]):
            batches[at] = batch_of[forms[at]]
            ends[batches[at]] += 1
    bounds = np.cumsum([1, *list(ends)[1:]])  # place 0 takes what is in no batch, with no branch
    ends = [0, *bounds[:batch_count]]
    cdef int32_t[::1] places = np.empty(bounds[batch_count], np.int32)
    with nogil:
        for at in range(forms.shape[0]):
            places[ends[batches[at]]] = at
            ends[batches[at]] += batches[at] > 0
    return batches.base, np.split(places.base, bounds[:batch_count])[1:]


def count_runs(
    const label_t[::1] forms, label_t form_count, const uint8_t[::1] may_join, int32_t[::1] starts,
    int longest, offset_t min_count,
):
    """A row for each frequent run: its prefix's row or -1, its size, its range in `starts`, which
    are rearranged, and its middle use. `may_join` has one more place than `forms`, which is 0."""
    cdef vector[Run] runs = vector[Run](1, Run(-1, 0, 0, starts.shape[0], 0))
    cdef vector[int32_t] places = vector[int32_t](form_count + 1), nexts, met, unsorted
    cdef size_t number = 0, child, children
    cdef int32_t at, place, size, end
    cdef label_t form
    cdef Run run
    with nogil:
        while number < runs.size() and runs[number].size < longest:
            run, children = runs[number], runs.size()
            nexts.resize(max(nexts.size(), <size_t>(run.stop - run.first)))
            unsorted.resize(nexts.size())
            for at in range(run.first, run.stop):
                place = starts[min(at + AHEAD, run.stop - 1)]
                prefetch(&forms[place])
                prefetch(&may_join[place])
                place = starts[at] + run.size
                form = forms[place] if may_join[place] or not run.size else form_count
                nexts[at - run.first], unsorted[at - run.first] = form, starts[at]
                if not places[form]:
                    met.push_back(form)
                places[form] += 1
            end = run.first
            for form in met:
                size, places[form] = places[form], end
                if size >= min_count and form < form_count:
                    runs.push_back(Run(<int32_t>number - 1, run.size + 1, end, end + size, 0))
                end += size
            for at in range(run.stop - run.first):
                starts[places[nexts[at]]] = unsorted[at]
                places[nexts[at]] += 1
            for form in met:
                places[form] = 0
            met.clear()
            for child in range(children, runs.size()):
                runs[child].middle = starts[(<offset_t>runs[child].first + runs[child].stop) // 2]
            number += 1
    rows = (<char*>runs.data())[sizeof(Run):runs.size() * sizeof(Run)]
    return np.frombuffer(rows, np.int32).reshape(-1, 5)

"""Adds up the sightings of one relation. weights.py has the formula and its constants.

Sentences that several documents share are rare, and are left to the caller's `documents`.
The cost is that of sorting the sightings.
"""

cimport cython
from libc.math cimport pow, rint
from libc.stdint cimport int64_t
from libcpp.algorithm cimport adjacent_find, sort
from libcpp.utility cimport pair
from libcpp.vector cimport vector

from taxonomy.store._sightings cimport Sighting

ctypedef pair[int64_t, double] Stated  # a document, and the weight of a sentence there


@cython.final
cdef class Scales:
    """`documents` groups sightings, lightest first, by independent document."""

    cdef vector[double] reliability
    cdef double doubt, repeats
    cdef object documents

    def __init__(self, vector[double] reliability, double doubt, double repeats, documents):
        self.reliability, self.doubt, self.repeats = reliability, doubt, repeats
        self.documents = documents

    cpdef double weight(self, Sighting sighting) except -1:
        if sighting is None:
            raise TypeError("None is no sighting")
        cdef double doubts = sighting.doubts
        return self.reliability.at(sighting.pattern) * (pow(self.doubt, doubts) if doubts else 1)

    def weigh(self, sightings):
        """Their weight, and their independent documents."""
        cdef vector[Stated] stated
        cdef vector[int64_t] sentences
        cdef Sighting sighting
        if len(sightings) == 1:
            return self.weight(sightings[0]), 1
        for sighting in sightings:
            sentences.push_back(sighting.sentence)
            stated.push_back(Stated(sighting.source, self.weight(sighting)))
        sort(sentences.begin(), sentences.end())
        if adjacent_find(sentences.begin(), sentences.end()) != sentences.end():
            stated.clear()
            # A sentence that is read in two ways counts once, by its last reading here.
            for number, document in enumerate(self.documents(sorted(sightings, key=self.weight))):
                for sighting in document:
                    stated.push_back(Stated(number, self.weight(sighting)))
        return self.total(stated)

    cdef tuple total(self, vector[Stated] &stated):
        cdef double total = 0, own = 0, best
        cdef size_t at, documents = 0
        sort(stated.begin(), stated.end())
        for at in range(stated.size()):
            own += stated[at].second
            if at + 1 == stated.size() or stated[at + 1].first != stated[at].first:
                best = stated[at].second
                total += best * pow(own / best, self.repeats) if own > best else own
                own, documents = 0, documents + 1
        return rint(total * 1e9) / 1e9, documents  # so that the order of the sum plays no part

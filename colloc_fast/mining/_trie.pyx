"""Leads a search to chosen patterns only.

Right-most extension reaches a pattern through the prefixes of its sequence, so the guide is a
trie of the sequences. Its nodes are called stages. Cost: O(the patterns' total size).
"""

cimport cython
from libc.stdint cimport int32_t

from colloc_fast._interner cimport Interner
from colloc_fast.mining._pattern cimport Pattern, PatternSet


@cython.final
cdef class PatternTrie:
    def __init__(self, PatternSet patterns not None):
        cdef Pattern pattern
        cdef Step step
        cdef int32_t id
        cdef int place
        self.steps = Interner()
        with nogil:
            for id in range(patterns.codes.size()):
                patterns.load(id, &pattern)
                step.stage = START
                for place in range(pattern.size):
                    step.item = pattern.items[place]
                    if place:
                        self.depths[step.stage] |= depth_bit(step.item.depth)
                    step.stage = self.steps.add(&step, sizeof(Step))
                    self.depths.resize(self.steps.size())
                self.is_goal.resize(self.steps.size())
                self.is_goal[step.stage] = True

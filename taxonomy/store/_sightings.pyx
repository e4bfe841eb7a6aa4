"""A sighting, as a C struct that the scoring kernels read."""

cimport cython


@cython.final
@cython.no_gc
cdef class Sighting:
    """One sentence's evidence about a hyponym, in one document: the `source`.

    `hyponym` and `hypernym` are as spelt. It `is_fair` unless a search for another word picked it.
    """

    def __init__(self, head, sentence, source, pattern, doubts, hyponym, hypernym, is_fair):
        self.head, self.sentence, self.source = head, sentence, source
        self.pattern, self.doubts = pattern, doubts
        self.hyponym, self.hypernym, self.is_fair = hyponym, hypernym, is_fair

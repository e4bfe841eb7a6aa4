"""Counts each pattern's uses, and the documents and the parts of the corpus that they lie in.

The occurrences at one root are adjacent, so a use is a change of root. The parts are 64 equal
runs of sentences, and a set of them is one word with a bit for each: so the sets of shards join
by `|`. Cost: O(occurrences), and a sort of the documents.
"""

from libc.stdint cimport int32_t, uint8_t, uint64_t
from libcpp.algorithm cimport sort, unique
from libcpp.vector cimport vector

from colloc_fast.platform cimport prefetch
from colloc_fast.types cimport node_t, offset_t


cdef enum:
    PARTS = 64
    AHEAD = 32


def measure(
    spread, found, const int32_t[::1] documents, const uint8_t[::1] marks, offset_t before,
    offset_t total,
):
    """Fill in a Spread for the rows of these occurrences.

    They are from a shard that follows `before` of the corpus's `total` sentences. `marks` has
    for each node a bit for each column of `spread.marked`.
    """
    cdef const int32_t[:] rows = found.rows, sentences = found.sentences
    cdef const node_t[:, ::1] nodes = found.nodes
    cdef offset_t[::1] uses = spread.uses, document_counts = spread.documents
    cdef offset_t[:, ::1] marked = spread.marked
    cdef uint64_t[::1] parts = spread.parts
    cdef vector[int32_t] seen
    cdef offset_t at, column, last = rows.shape[0] - 1
    cdef int32_t row, sentence
    cdef bint is_sorted = True
    cdef uint8_t own
    with nogil:
        for at in range(last + 1):
            prefetch(&documents[sentences[min(at + AHEAD, last)]])
            prefetch(&marks[nodes[min(at + AHEAD, last), 0]])
            row, sentence, own = rows[at], sentences[at], 0
            for column in range(nodes.shape[1]):
                own |= marks[nodes[at, column]]
            for column in range(marked.shape[1] if own else 0):
                marked[row, column] += own >> column & 1
            uses[row] += seen.empty() or nodes[at, 0] != nodes[at - 1, 0]
            parts[row] |= <uint64_t>1 << ((before + sentence) * PARTS // total)
            if seen.empty() or seen.back() != documents[sentence]:
                is_sorted &= seen.empty() or seen.back() < documents[sentence]
                seen.push_back(documents[sentence])
            if at == last or rows[at + 1] != row:
                if not is_sorted:
                    sort(seen.begin(), seen.end())
                document_counts[row] = unique(seen.begin(), seen.end()) - seen.begin()
                is_sorted = True
                seen.clear()

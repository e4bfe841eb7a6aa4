cimport cython
from libc.stdint cimport int32_t, uint64_t

from colloc_fast.mining._buckets cimport Buckets
from colloc_fast.mining._forest cimport Forest
from colloc_fast.mining._trie cimport PatternTrie, depth_bit
from colloc_fast.mining._counter cimport OccurrenceCounter
from colloc_fast.mining._pattern cimport MAX_SIZE, Item, Pattern, PatternSet
from colloc_fast.mining.lists cimport List
from colloc_fast.mining.nodes cimport Candidate, Node, Occurrence
from colloc_fast.types cimport label_t, wide_t


cdef enum:
    STEPS_PER_PATTERN = 32  # a pattern's fixed cost, in occurrences


cdef inline int refuse_size() except -1 with gil:
    from colloc_fast.common.errors import LimitError, argument
    raise LimitError(
        f"frequent patterns grow past {<int>MAX_SIZE} nodes; set a lower {argument('max_size')}"
    )


cdef struct Branch:
    wide_t ways      # its occurrences' weights, over all copies
    int size         # of the pattern
    Item item        # its last node
    int32_t trie_node  # of the pattern without that node
    size_t start     # its occurrences run from here to the next branch's
    uint64_t depths  # as bits, where a new leaf may be frequent


@cython.final
cdef class Frontier:
    cdef Forest forest
    cdef Pattern pattern
    cdef List[Branch] branches
    cdef List[Occurrence] occurrences

    cdef size_t stop(self, size_t number) noexcept


cdef struct Extension:
    wide_t ways
    Item item
    size_t length  # of its occurrence list


cdef class Visitor:
    cdef size_t visited  # patterns
    # If a visit came upon all of the pattern's frequent extensions, the miner takes them from here.
    cdef bint has_extensions
    cdef List[Extension] extensions
    cdef List[Occurrence] bucketed  # their lists, end to end
    # As bits, the depths of the new leaves whose whole branches the visit has dealt with.
    cdef uint64_t settled_depths

    cdef int visit(
        self, OccurrenceCounter counter, const List[Occurrence]& leaves, wide_t ways
    ) except -1 nogil


cdef class Miner:
    cdef const Node* nodes
    cdef OccurrenceCounter counter
    cdef Buckets buckets
    cdef Visitor visitor
    cdef PatternTrie trie
    cdef int32_t trie_node  # of the pattern in hand
    cdef PatternSet seeds
    cdef int max_size
    cdef Frontier frontier
    cdef bint is_under_way  # whether the counter has this frontier's last pattern
    cdef List[Occurrence] current
    cdef List[Candidate] candidates
    cdef uint64_t open_depths
    cdef uint64_t frequent_depths

    cdef int step(self) except -1 nogil
    cdef bint take_up(self, Branch* branch) noexcept nogil
    cdef bint complete_pairs(self, Branch* branch) noexcept nogil
    cdef void close_depths(self, Branch* branch) noexcept nogil
    cdef void inherit_depths(self, Branch* branch) noexcept nogil
    cdef int extend(self) except -1 nogil
    cdef int adopt_extensions(self) except -1 nogil
    cdef int branch_edges(self, label_t label) except -1 nogil
    cdef int branch(self, int depth) except -1 nogil
    cdef int push_wanted(self, int depth) except -1 nogil
    cdef int push(self, wide_t ways, Item item, size_t start) except -1 nogil
    cdef bint is_wanted(self, int size, Item item) noexcept nogil
    cdef bint is_goal(self) noexcept nogil
    cdef int ascend(self, int multiplicity) except -1 nogil

    cdef inline bint is_open(self, int depth) noexcept nogil:
        return self.open_depths & depth_bit(depth) != 0

    cdef inline bint is_open_above(self, int depth) noexcept nogil:
        # A bit less one is all the bits below it: the shallower depths.
        return depth > 63 or self.open_depths & (depth_bit(depth) - 1) != 0

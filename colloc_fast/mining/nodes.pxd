# Fragments of trees, as arrays of nodes, and the occurrences of patterns in them.

from libc.stdint cimport uint32_t

from colloc_fast.mining.lists cimport List
from colloc_fast.platform cimport prefetch
from colloc_fast.types cimport count_t, label_t, node_t

cdef enum:
    MAX_COPIES = (1 << 8) - 1
    MAX_CHILDREN = (1 << 21) - 1
    AHEAD = 24  # entries of a list whose nodes are being fetched


cdef extern from *:
    """
    #include <stdint.h>
    struct Node {
        int32_t label, parent, first_child;
        uint32_t copies: 8, is_attached: 1, shares_label: 1, repeats_label: 1, children: 21;
    };
    """
    cdef struct Node:
        label_t label
        node_t parent       # for a fragment's root, -1 less the sentence of its first copy
        node_t first_child  # or 0; the others follow it for as long as their parent is this node
        uint32_t copies     # the corpus nodes that it stands for
        bint is_attached    # whether they have a parent in the corpus: all do, or none
        # Whether, in its fragment, any sibling has its label; and whether an earlier one has.
        bint shares_label
        bint repeats_label
        uint32_t children   # in the corpus, where no edge is cut; summed over the copies


cdef struct Occurrence:
    # The pattern occurs in `weight` ways, in each copy, with one chosen pattern node at `node`.
    node_t node
    node_t root
    count_t weight


cdef struct Candidate:
    # For a new pattern node. It has what counting needs of the node, which is then not read again.
    Occurrence entry
    label_t label
    uint32_t copies


cdef inline Candidate candidate(
    const Node* nodes, node_t node, node_t root, count_t weight
) noexcept nogil:
    return Candidate(Occurrence(node, root, weight), nodes[node].label, nodes[node].copies)


cdef inline int run_length(const Node* nodes, node_t first) noexcept nogil:
    """How many siblings in a row, from this one, share its label."""
    cdef node_t stop = first + 1
    while nodes[stop].parent == nodes[first].parent and nodes[stop].label == nodes[first].label:
        stop += 1
    return stop - first


cdef inline int child_count(const Node* nodes, node_t node) noexcept nogil:
    cdef node_t stop = nodes[node].first_child
    while nodes[stop].parent == node:
        stop += 1
    return stop - nodes[node].first_child


cdef inline Occurrence read_ahead(
    const Node* nodes, const List[Occurrence]& entries, size_t at
) noexcept nogil:
    """entries[at]. A list's nodes lie far apart, so later ones are fetched meanwhile.

    GCC drops a call to a function that only fetches, so each of these returns what is read.
    """
    cdef const Node* children
    if at + AHEAD < entries.size:
        prefetch(nodes + entries.data[at + AHEAD].node)
        children = nodes + nodes[entries.data[at + AHEAD // 2].node].first_child
        prefetch(children)
        prefetch(children + 3)
    return entries.data[at]


cdef inline Occurrence read_root_ahead(
    const Node* nodes, const List[Occurrence]& entries, size_t at
) noexcept nogil:
    """The same, for a pass that reads around each entry's root as well as its node."""
    cdef const Occurrence* entry
    cdef size_t soon
    # The first entry starts all the fetches that earlier ones would have.
    for soon in range(at + AHEAD - 1 if at else 0, min(at + AHEAD, entries.size)):
        prefetch(nodes + entries.data[soon].root)
        prefetch(nodes + entries.data[soon].node)
    for soon in range(at + AHEAD // 2 - 1 if at else 0, min(at + AHEAD // 2, entries.size)):
        entry = entries.data + soon
        prefetch(nodes + max(nodes[entry.root].parent, 0))
        prefetch(nodes + nodes[entry.root].first_child)
        prefetch(nodes + nodes[entry.root].first_child + 3)
        prefetch(nodes + nodes[entry.node].first_child + 1)
    return entries.data[at]

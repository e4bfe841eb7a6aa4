"""The corpus as the miners see it: the fragments that remain when rare labels and edges are cut.

Equal fragments are stored once, with the number of their copies, unless the forest is to lead
back to the corpus. A fragment lies in breadth-first order. So siblings are adjacent, by label
or (if ordered) in sentence order, and a sorted list of nodes has sorted parents and children.

Each range of sentences is planted where its corpus nodes would lie, so threads need no merge.
Unused nodes stay zero, which takes no memory; node 0 is one, so that none passes for a child.
Cost: O(nodes) expected.
"""

cimport cython
from libc.stdint cimport INT32_MAX, int32_t, uint8_t, uint64_t
from libcpp.algorithm cimport sort
from libcpp.vector cimport vector

from colloc_fast._interner cimport Interner
from colloc_fast.mining._pattern cimport MAX_SIZE
from colloc_fast.mining._sieve cimport Sieve
from colloc_fast.types cimport label_t, node_t, offset_t

import numpy as np

from colloc_fast.common.errors import LimitError


cdef struct Word:
    # A node of the sentence in hand. The links follow only the edges that are kept.
    label_t label
    bint is_top
    node_t first_child
    node_t last_child
    node_t next_sibling
    int32_t children
    int32_t left_siblings


cdef struct Link:
    node_t parent
    label_t label


cdef inline uint64_t by_label(label_t label, node_t node) noexcept nogil:
    """A sort key whose low half is the node."""
    return <uint64_t>label << 32 | <uint64_t>node


@cython.final
cdef class Forest:
    def __init__(self, node_count, label_count, plot_count, *, ordered, keep_origins):
        if node_count > INT32_MAX - 2:
            raise LimitError(f"one process mines up to {INT32_MAX - 2:,} nodes; use --cluster")
        self.ordered = ordered
        self.label_count = label_count
        self.plots.resize(plot_count)
        self.node_memory = np.zeros((node_count + 2) * sizeof(Node), np.uint8)
        cdef uint8_t[::1] memory = self.node_memory
        self.nodes = <Node*>&memory[0]
        if keep_origins:
            memory = self.origin_memory = np.zeros((node_count + 2) * sizeof(Origin), np.uint8)
            self.origins = <Origin*>&memory[0]

    def plant(self, corpus, const label_t[::1] ranks, Sieve edges not None, plot, first, stop):
        """Add these sentences as the plot with this number. Plots go in corpus order."""
        cdef const label_t[::1] labels = corpus.labels
        cdef const int32_t[::1] heads = corpus.heads
        cdef const offset_t[::1] start = corpus.sentence_start
        cdef offset_t sentence, first_sentence = first, stop_sentence = stop
        cdef Plot* target = &self.plots.at(plot)
        cdef Planter planter = Planter(self, edges, start[first_sentence] + 1)
        with nogil:
            for sentence in range(first_sentence, stop_sentence):
                planter.words.resize(start[sentence + 1] - start[sentence])
                planter.link(&labels[start[sentence]], &heads[start[sentence]], ranks)
                planter.plant_sentence(Origin(start[sentence], sentence))
            self.index_labels(target, start[first_sentence] + 1, planter.stop)

    def label_sizes(self):
        """How many nodes each label has."""
        cdef offset_t[::1] sizes = np.zeros(self.label_count, np.int64)
        cdef const node_t* start
        cdef size_t plot
        cdef label_t label
        for plot in range(self.plots.size()):
            start = self.plots[plot].label_start.data()
            for label in range(self.label_count):
                sizes[label] += start[label + 1] - start[label]
        return sizes.base

    cdef int index_labels(self, Plot* plot, node_t first, node_t stop) except -1 nogil:
        cdef node_t node
        cdef label_t label
        # A counting sort. Counts sit two cells up, so that placing the nodes leaves the starts.
        plot.label_start.assign(self.label_count + 2, 0)
        plot.by_label.resize(stop - first)
        for node in range(first, stop):
            plot.label_start[self.nodes[node].label + 2] += 1
        for label in range(self.label_count):
            plot.label_start[label + 2] += plot.label_start[label + 1]
        for node in range(first, stop):
            label = self.nodes[node].label
            plot.by_label[plot.label_start[label + 1]] = node
            plot.label_start[label + 1] += 1
        return 0

    cdef int list_label(self, label_t label, vector[Occurrence]& found) except -1 nogil:
        """Append the occurrences of the one-node pattern."""
        cdef Plot* plot
        cdef size_t number
        cdef node_t at
        for number in range(self.plots.size()):
            plot = &self.plots[number]
            for at in range(plot.label_start[label], plot.label_start[label + 1]):
                found.push_back(Occurrence(plot.by_label[at], plot.by_label[at], 1))
        return 0


@cython.final
@cython.internal
cdef class Planter:
    """One thread's work on a forest."""

    cdef Forest forest
    cdef Sieve edges
    cdef node_t stop              # the next free node
    cdef vector[Word] words
    cdef vector[uint64_t] order   # the words of the fragment in hand, as sort keys
    cdef vector[Link] links       # that fragment, as a key of `seen`
    cdef Interner seen
    cdef vector[node_t] seen_at
    cdef vector[node_t] single_at  # by label, to spare most fragments the hashing
    cdef vector[uint64_t] alike

    def __init__(self, Forest forest, Sieve edges, node_t start):
        self.forest, self.edges, self.stop = forest, edges, start
        self.seen = Interner()
        self.single_at.resize(forest.label_count)

    cdef void link(
        self, const label_t* labels, const int32_t* heads, const label_t[::1] ranks
    ) noexcept nogil:
        cdef Word* words = self.words.data()
        cdef Word* head
        cdef node_t at, size = self.words.size()
        for at in range(size):
            words[at] = Word(ranks[labels[at]], True, -1, -1, -1, 0, -1)
        for at in range(size):
            if heads[at] < 0:
                continue
            head = &words[heads[at]]
            words[at].left_siblings = head.children
            head.children += 1
            if (head.label | words[at].label) >= 0:
                if self.edges.passes(head.label, words[at].label):
                    words[at].is_top = False
                    if head.first_child < 0:
                        head.first_child = at
                    else:
                        words[head.last_child].next_sibling = at
                    head.last_child = at

    cdef int plant_sentence(self, Origin start) except -1 nogil:
        cdef Word* word
        cdef node_t top, at, first
        for top in range(<node_t>self.words.size()):
            word = &self.words[top]
            if word.label < 0 or not word.is_top:
                continue
            if self.forest.origins == NULL:
                self.cut(top)
                self.add_copy(self.find_or_store())
            elif word.first_child >= 0:
                self.cut(top)
                first = self.store()
                self.add_copy(first)
                for at in range(<node_t>self.order.size()):
                    self.forest.origins[first + at] = Origin(
                        start.node + <node_t>self.order[at], start.sentence
                    )
        return 0

    cdef int cut(self, node_t top) except -1 nogil:
        """Lay out the fragment under this word in `order` and `links`."""
        cdef size_t parent = 0, at
        cdef node_t child
        self.order.clear()
        self.links.clear()
        self.order.push_back(top)
        self.links.push_back(Link(-1, self.words[top].label))
        while parent < self.order.size():
            child = self.words[<node_t>self.order[parent]].first_child
            while child >= 0:
                self.order.push_back(by_label(self.words[child].label, child))
                child = self.words[child].next_sibling
            if self.order.size() > self.links.size() + 1 and not self.forest.ordered:
                sort(self.order.begin() + self.links.size(), self.order.end())
            for at in range(self.links.size(), self.order.size()):
                self.links.push_back(Link(parent, self.order[at] >> 32))
            parent += 1
        return 0

    cdef node_t find_or_store(self) except -1 nogil:
        cdef label_t label = self.links[0].label
        if self.links.size() == 1:
            if not self.single_at[label]:
                self.single_at[label] = self.store()
            return self.single_at[label]
        cdef size_t id = self.seen.add(self.links.data(), self.links.size() * sizeof(Link))
        if id == self.seen_at.size():
            self.seen_at.push_back(self.store())
        return self.seen_at[id]

    cdef node_t store(self) except -1 nogil:
        cdef Node* nodes = self.forest.nodes
        cdef node_t first = self.stop, node, parent
        self.stop += self.links.size()
        for node in range(first, self.stop):
            parent = first + self.links[node - first].parent if node > first else -1
            nodes[node] = Node(self.links[node - first].label, parent, 0, INT32_MAX, 0, 0, 0, 0)
            if node > first and not nodes[parent].first_child:
                nodes[parent].first_child = node
        for node in range(first + 2, self.stop):
            parent = nodes[node].parent
            if nodes[parent].first_child == node - 1:  # a second child
                self.alike.assign(1, parent)
                self.mark_ambiguity(0, 1, 1)
        return first

    cdef int mark_ambiguity(self, size_t first, size_t stop, int steps) except -1 nogil:
        """Mark the like-labelled children of alike[first:stop], which share a label path."""
        cdef Node* nodes = self.forest.nodes
        cdef size_t start = self.alike.size(), at, run
        cdef node_t node, child
        for at in range(first, stop):
            node = <node_t>self.alike[at]
            child = nodes[node].first_child
            # The next plot may be in the making, so the end of this one is checked first.
            while child < self.stop and nodes[child].parent == node:
                self.alike.push_back(by_label(nodes[child].label, child))
                child += 1
        sort(self.alike.begin() + start, self.alike.end())
        run = start
        for at in range(start, self.alike.size()):
            if at + 1 < self.alike.size() and self.alike[at + 1] >> 32 == self.alike[at] >> 32:
                continue
            node, child = <node_t>self.alike[run], <node_t>self.alike[at]
            # Lower down, a run of plain siblings is marked from their own parent.
            if node != child and (steps == 1 or nodes[node].parent != nodes[child].parent):
                self.mark_run(run, at + 1, steps)
            run = at + 1
        self.alike.resize(start)
        return 0

    cdef int mark_run(self, size_t first, size_t stop, int steps) except -1 nogil:
        cdef Node* node
        cdef size_t at
        for at in range(first, stop):
            node = &self.forest.nodes[<node_t>self.alike[at]]
            node.ambiguity = min(node.ambiguity, steps)
        return self.mark_ambiguity(first, stop, steps + 1) if steps <= MAX_SIZE else 0

    cdef void add_copy(self, node_t first) noexcept nogil:
        cdef Node* node
        cdef Word* word
        cdef size_t at
        for at in range(self.order.size()):
            node = &self.forest.nodes[first + at]
            word = &self.words[<node_t>self.order[at]]
            node.copies += 1
            node.attached += word.left_siblings >= 0
            node.children += word.children
            node.left_siblings += word.left_siblings  # meaningless, and unused, for a top

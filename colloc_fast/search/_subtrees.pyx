"""Finds a query tree among a sentence's nodes: subtree isomorphism, after Matula (1978).

An item fits a node if it accepts the node and its children can be matched with different children
of the node, each of which they fit. That is a bipartite matching, found by augmenting paths. Of k
siblings, each needs at most k candidates, since the others can take only k - 1 of them. Ordered
siblings take the first child that fits. Cost: O(items * nodes) a sentence, and O(k^4) a matching
at worst.

Fillers are listed by pinning the slots, and the items above them, to each choice of nodes in turn.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t
from libcpp.vector cimport vector

from colloc_fast.corpus.trees cimport Links, link_children
from colloc_fast.search._scanner cimport Scanner
from colloc_fast.types cimport node_t, offset_t

cdef enum:
    NONE = -1


@cython.final
cdef class SubtreeMatcher(Scanner):
    """The items are the nodes of one or more trees, in pre-order."""

    cdef const int32_t* heads
    cdef bint ordered
    # For each item.
    cdef vector[int] parents
    cdef vector[vector[int]] branches
    cdef vector[vector[node_t]] candidates
    cdef vector[node_t] taken, pinned
    cdef vector[int64_t] visited
    # For each tree: its root, its rarest item, and its slots with all items above them.
    cdef vector[int] roots, rarest
    cdef vector[vector[int]] paths
    # For each node of the sentence.
    cdef vector[Links] links
    cdef vector[node_t] filling
    cdef int64_t round

    def __init__(
        self, starts, list items, max_steps, heads, list parents, list rarest, bint ordered
    ):
        Scanner.__init__(self, starts, items, max_steps)
        cdef int item, size = len(items)
        cdef vector[bint] leads_to_slot = vector[bint](size)
        self.heads, self.parents, self.ordered = self.column(heads), parents, ordered
        self.rarest = rarest
        self.branches.resize(size)
        self.candidates.resize(size)
        self.visited.resize(size)
        self.taken.resize(size)
        self.pinned.assign(size, NONE)
        for item in range(size - 1, -1, -1):
            leads_to_slot[item] = leads_to_slot[item] or self.is_slot[item]
            if leads_to_slot[item] and self.parents[item] != NONE:
                leads_to_slot[self.parents[item]] = True
        for item in range(size):
            if self.parents[item] == NONE:
                self.roots.push_back(item)
                self.paths.push_back(vector[int](1, item))
            else:
                self.branches[self.parents[item]].push_back(item)
                if leads_to_slot[item]:
                    self.paths.back().push_back(item)
            self.slot_count += self.is_slot[item] and self.roots.size() == 1

    cdef int screen(self) except -1 nogil:
        """A top stands as far above a node that the rarest item accepts as its root does."""
        cdef vector[uint8_t] accepted
        cdef offset_t sentence, origin, at
        cdef int rarest, item
        cdef node_t node
        self.may_be_top.assign(self.starts[self.starts.shape[0] - 1], False)
        for rarest in self.rarest:
            self.accept(rarest, accepted)
            for sentence in range(self.starts.shape[0] - 1):
                origin = self.starts[sentence]
                for at in range(origin, self.starts[sentence + 1]):
                    if accepted[at]:
                        item, node = self.parents[rarest], at - origin
                        while item != NONE and node != NONE:
                            item, node = self.parents[item], self.heads[origin + node]
                        if node != NONE:
                            self.may_be_top[origin + node] = True
        return 0

    cdef inline bint fits(self, int item, node_t node) except -1 nogil:
        if not self.passes(item, node) or NONE != self.pinned[item] != node:
            return False
        return self.branches[item].empty() or self.children_fit(item, node)

    cdef bint children_fit(self, int item, node_t node) except -1 nogil:
        """If so, `taken` has a child of the node for each child of the item."""
        cdef size_t siblings = self.branches[item].size()
        cdef int branch
        if not self.is_prepared:
            link_children(&self.heads[self.origin], self.size, self.links)
            self.is_prepared = True
        if <size_t>self.links[node].degree < siblings:
            return False
        cdef node_t child = self.links[node].first_child
        if self.ordered or siblings == 1:
            for branch in self.branches[item]:
                if self.pinned[branch] > child != NONE:
                    child = self.pinned[branch]
                while child != NONE and not self.fits(branch, child):
                    self.spend(1)
                    child = self.links[child].next_sibling
                if child == NONE:
                    return False
                self.spend(1)
                self.taken[branch], child = child, self.links[child].next_sibling
            return True
        for branch in self.branches[item]:
            self.candidates[branch].clear()
            self.taken[branch], child = NONE, self.links[node].first_child
            if self.pinned[branch] != NONE:  # to walk up to it would make listing pairs cubic
                child = self.pinned[branch]
            while child != NONE and self.candidates[branch].size() < siblings:
                self.spend(1)
                if self.fits(branch, child):
                    self.candidates[branch].push_back(child)
                child = self.links[child].next_sibling if self.pinned[branch] == NONE else NONE
            if self.candidates[branch].empty():
                return False
        for branch in self.branches[item]:
            self.round += 1
            if not self.augment(branch):
                return False
        return True

    cdef bint augment(self, int item) except -1 nogil:
        """Give the item a candidate that is free, or whose holder can move to another."""
        cdef vector[int]* siblings = &self.branches[self.parents[item]]
        cdef int sibling, holder
        cdef node_t node
        self.visited[item] = self.round
        for node in self.candidates[item]:
            self.spend(siblings.size())
            holder = NONE
            for sibling in siblings[0]:
                if self.taken[sibling] == node:
                    holder = sibling
            if holder == NONE or (self.visited[holder] != self.round and self.augment(holder)):
                self.taken[item] = node
                return True
        return False

    cdef bint matches(self, node_t top) except -1 nogil:
        cdef int root
        for root in self.roots:
            if self.fits(root, top):
                return True
        return False

    cdef int mark(self, node_t top, vector[node_t]& marked) except -1 nogil:
        cdef int root
        for root in self.roots:
            if self.fits(root, top):
                return self.mark_below(root, top, marked)
        return 0

    cdef int mark_below(self, int item, node_t node, vector[node_t]& marked) except -1 nogil:
        cdef int branch
        marked.push_back(node)
        for branch in self.branches[item]:
            # Later candidates have overwritten what this one took.
            self.fits(branch, self.taken[branch])
            self.mark_below(branch, self.taken[branch], marked)
        return 0

    cdef int list_fillers(self, node_t top) except -1 nogil:
        cdef size_t tree
        for tree in range(self.roots.size()):
            if self.fits(self.roots[tree], top):
                self.pinned[self.roots[tree]] = top
                self.pin(self.paths[tree], 1)
                self.pinned[self.roots[tree]] = NONE
        return 0

    cdef int pin(self, vector[int]& path, size_t depth) except -1 nogil:
        """List the ways to pin the rest of the path. The tree fits as it is pinned so far."""
        cdef int item
        cdef node_t child, top = self.pinned[path[0]]
        if depth == path.size():
            self.filling.clear()
            for item in path:
                if self.is_slot[item]:
                    self.filling.push_back(self.pinned[item])
            return self.add_row(top, self.filling.data(), self.slot_count)
        item = path[depth]
        child = self.links[self.pinned[self.parents[item]]].first_child
        while child != NONE:
            self.spend(1)
            self.pinned[item] = child
            # An only child has no siblings to displace, so the rest of the tree still fits.
            if self.fits(item, child) and (
                self.branches[self.parents[item]].size() == 1 or self.fits(path[0], top)
            ):
                self.pin(path, depth + 1)
            child = self.links[child].next_sibling
        self.pinned[item] = NONE
        return 0

"""From integer trees to frequent patterns, their scores and the selection.

1. Labels and edges that cannot be frequent are cut. Equal fragments of what remains are merged.
2. UNOT grows a pattern only on its right-most path and only into its canonical form, so each is
   generated once. FREQT differs in that rule alone.
3. A pattern's occurrences give its `*` counts and its larger neighbours, and so its closedness. A
   branch in which nothing can be closed is pruned, which makes repeated sentences cheap.
4. The closed patterns are tested for maximality. Pruned ones that their scores need are counted.

Every step is exact. The kernels use these words:

fragment, forest    a piece of a tree that is left when rare edges are cut; all of them
chunk               a range of sentences whose fragments one task builds
copies              how many equal fragments one stored fragment stands for
pattern node, root  a node of a pattern, numbered in pre-order; the first, or the node it matches
left-heavy          UNOT's canonical form: siblings in a fixed order of their subtrees
support             a pattern's uses, as `min_count` tests them
weight              in how many ways an entry of an occurrence list occurs
site                where a pattern could take one more node
spare node          a child of a matched node that the occurrence leaves unmatched; `*` matches it
group               same-label siblings of a pattern, which compete for the same children
kind, multiplicity  isomorphic siblings in a group; their number
orbit               how many pattern nodes are equivalent to one, by swapping isomorphic siblings
sub, super          a neighbour with one node fewer, or one more: the paper's Sub(T) and Super(T)
frontier            the branches that a search has still to explore
pattern trie        the prefixes of chosen patterns, which lead a search to those alone
seed                a pattern's first edge, by which a cluster divides the search
"""

"""The method, straight from its definitions: list every connected set of nodes, and count."""

import math
from collections import Counter, defaultdict
from itertools import pairwise, product
from statistics import fmean

from tests.mining.trees import STAR, is_content, size, unordered


class Twin:
    def __init__(self, sentences, min_count, ordered):
        self.sentences = sentences
        self.form = (lambda tree: tree) if ordered else unordered
        self.edges = sum(head >= 0 for sentence in sentences for _, head in sentence)
        self.occurrences = defaultdict(list)
        self.stars = Counter()
        for number, sentence in enumerate(sentences):
            for top in range(len(sentence)):
                for nodes in connected_sets(sentence, top):
                    self.add(number, top, nodes)
        self.frequent = {
            pattern: len(found)
            for pattern, found in self.occurrences.items()
            if len({(number, top) for number, top, _ in found}) >= min_count
        }

    def add(self, number, top, nodes):
        sentence = self.sentences[number]
        pattern = self.form(tree_of(sentence, top, nodes))
        self.occurrences[pattern].append((number, top, nodes))
        for star, (_, head) in enumerate(sentence):
            if head in nodes and star not in nodes:
                self.stars[pattern, self.form(tree_of(sentence, top, nodes | {star}, star))] += 1

    def starred(self):
        return {key[1]: count for key, count in self.stars.items() if key[0] in self.frequent}

    def edge_tables(self, pattern):
        for rest, starred, child in cuts(pattern):
            attached = sum(
                self.sentences[number][top][1] >= 0
                for number, top, _ in self.occurrences[self.form(child)]
            )
            stars = self.stars[self.form(rest), self.form(starred)]
            yield self.frequent[pattern], stars, attached, self.edges

    def score(self, pattern, measure):
        return fmean(measure(*table) for table in self.edge_tables(pattern))

    def subs(self, pattern):
        found = {self.form(rest) for rest, _, child in cuts(pattern) if not child[1]}
        return found | set(pattern[1] if len(pattern[1]) == 1 else ())

    def spellings(self, pattern):
        return Counter(
            spell(self.sentences[number], sorted(nodes))
            for number, _, nodes in self.occurrences[pattern]
        )

    def text(self, pattern):
        return min(self.spellings(pattern).items(), key=lambda item: (-item[1], item[0]))[0]

    def documents(self, pattern):
        return len({number // 2 for number, _, _ in self.occurrences[pattern]})

    def uses(self, pattern):
        return len({(number, top) for number, top, _ in self.occurrences[pattern]})

    def salience(self, pattern):
        """The labels here are lone letters, so a content word is also a variable."""
        parts = {64 * number // len(self.sentences) for number, _, _ in self.occurrences[pattern]}
        documents, text = self.documents(pattern), self.text(pattern)
        breadth = math.log(len(parts)) * documents / (documents + 1)
        count = self.frequent[pattern]
        fixedness = (self.spellings(pattern)[text] / count) ** 2
        under = [n for (_, children), n in self.frequent.items() if children == (pattern,)]
        independence = 1 - (max(under, default=0) / count) ** 2
        association = (
            max(self.score(pattern, pmi), 0) * (max(self.score(pattern, log_dice), 0) / 14) ** 2
        )
        content = sum(is_content(word) for word in text.split() if word != "…")
        weight = 0.5 ** ((content < 2) + (content > 0))
        return association * breadth * fixedness * independence * weight

    def supers(self):
        found = defaultdict(list)
        for pattern in self.frequent:
            for sub in self.subs(pattern):
                found[sub].append(pattern)
        return found

    def complete(self, margin):
        """The closed patterns that are over twice as common as any larger one."""
        count, supers = self.frequent, self.supers()
        for pattern in count:
            larger = (count[t] for t in supers[pattern])
            if pattern[1] and all(count[pattern] - n > max(margin, n) for n in larger):
                yield pattern

    def collocations(self, margin, core):
        count = self.frequent
        assoc = {pattern: self.score(pattern, pmi) for pattern in count if pattern[1]}
        supers = self.supers()
        for pattern in assoc:
            rivals = [sub for sub in self.subs(pattern) if sub[1]]
            rivals += [t for t in supers[pattern] if not core or 2 * count[t] >= count[pattern]]
            maximal = all(assoc[pattern] - assoc[rival] > 1e-9 for rival in rivals)
            closed = all(count[pattern] - count[t] > margin for t in supers[pattern])
            if maximal and closed and (not core or self.is_core(pattern, assoc[pattern])):
                yield pattern

    def is_core(self, pattern, assoc):
        text = self.text(pattern)
        content = sum(is_content(word) for word in text.split() if word != "…")
        return assoc > 1e-9 and content >= (1 if "…" in text and size(pattern) >= 3 else 2)


def children_of(sentence, node):
    return [child for child, (_, head) in enumerate(sentence) if head == node]


def connected_sets(sentence, top):
    choices = [[set(), *connected_sets(sentence, child)] for child in children_of(sentence, top)]
    return [{top}.union(*chosen) for chosen in product(*choices)]


def tree_of(sentence, top, nodes, star=None):
    children = [child for child in children_of(sentence, top) if child in nodes]
    label = STAR if top == star else sentence[top][0]
    return label, tuple(tree_of(sentence, child, nodes, star) for child in children)


def cuts(tree):
    """For each edge: the parent's side, that side with a `*`, and the child's side."""
    label, children = tree
    for at, child in enumerate(children):
        before, after = children[:at], children[at + 1 :]
        yield (label, before + after), (label, (*before, (STAR, ()), *after)), child
        for rest, starred, lower in cuts(child):
            yield (label, (*before, rest, *after)), (label, (*before, starred, *after)), lower


def spell(sentence, nodes):
    text = sentence[nodes[0]][0]
    for previous, node in pairwise(nodes):
        text += (" " if node == previous + 1 else " … ") + sentence[node][0]
    return text


def pmi(count, parent_side, child_side, edges):
    return math.log2(count * edges / (parent_side * child_side))


def log_dice(count, parent_side, child_side, edges):
    return 14 + math.log2(2 * count / (parent_side + child_side))


def log_likelihood(count, parent_side, child_side, edges):
    def entropy(*cells):
        return sum(cell * math.log(cell / sum(cells)) for cell in cells if cell)

    a, b, c = count, max(parent_side - count, 0), max(child_side - count, 0)
    d = max(edges - a - b - c, 0)
    value = 2 * (entropy(a, b, c, d) - entropy(a + b, c + d) - entropy(a + c, b + d))
    return value if a * d >= b * c else -value

"""From one sentence's tokens to its nodes and labels (docs/formats.md has the rules).

A unit is a word or a bunsetsu, and gives up to two nodes. Its anchor is the node that its
dependents hang on: its first node or, if it has none, its head's anchor. Cost: O(tokens).
"""

cimport cython
from libcpp.vector cimport vector

from colloc_fast._interner cimport Interner
from colloc_fast.corpus._block cimport BlockReader
from colloc_fast.corpus._unicode cimport PUNCTUATION, UNSTABLE, classify
from colloc_fast.corpus.bunsetsu cimport particles_start, stem_stop, without_punctuation
from colloc_fast.corpus.spans cimport Span, append, equals, size, span, span_of
from colloc_fast.corpus.tokens cimport SUFFIX, Token, is_function_tag, main_tag, needs_space
from colloc_fast.corpus.trees cimport forest_fault, item_or
from colloc_fast.types cimport node_t

# IPAdic has each of these as one token; the short-unit tag sets split them.
COMPOUND_PARTICLES = """
という といった として とともに と共に にあたって にあたり に当たって に当たり において における
にかけて に関し に関して に関する に際し に際して に従い に従って に対し に対して に対する
について につれ につれて にとって によって により による にわたって にわたり にわたる
を通して を通じ を通じて をめぐって をめぐる をもって
""".split()

cdef Interner compounds = Interner()
cdef bytes spelling
for spelling in map(str.encode, COMPOUND_PARTICLES):
    compounds.add(<const char*>spelling, len(spelling))


cdef enum:
    UNRESOLVED = -2


@cython.final
cdef class Sentence:
    def __cinit__(self, BlockReader reader not None, str label_kind):
        self.reader = reader
        self.label_kind = {"form": FORM, "lemma": LEMMA, "pos": POS}[label_kind]

    cdef bint is_forest(self) except -1 nogil:
        """Whether the sentence is still good once `heads` is checked."""
        if self.reader.fault == NULL:
            self.reader.fault = forest_fault(self.heads.data(), self.heads.size(), self.scratch)
            self.reader.fault_line = self.reader.first_line
        return self.reader.fault == NULL

    cdef int end_words(self) except -1 nogil:
        """Ends a sentence whose units are its tokens, tagged with UPOS."""
        cdef node_t word
        cdef size_t node
        cdef Token* token
        if self.is_forest():
            self.normalize()
            for word in range(<node_t>self.tokens.size()):
                token = &self.tokens[word]
                if size(token.form) and not equals(token.tag, b"PUNCT"):
                    self.add_node(word, word + 1, word, not is_function_tag(token.tag))
            for node in range(self.nodes.size()):
                self.add_word_label(node)
        return self.finish()

    cdef int end_bunsetsu(self) except -1 nogil:
        """Ends a sentence whose units are given by `starts`."""
        cdef const Token* tokens = self.tokens.data()
        cdef node_t unit, first, middle, stop, content_stop
        cdef size_t node
        if self.is_forest():
            self.normalize()
            self.starts.push_back(self.tokens.size())
            for unit in range(<node_t>self.heads.size()):
                first = self.starts[unit]
                stop = without_punctuation(tokens, first, self.starts[unit + 1])
                middle = particles_start(tokens, first, stop, compounds)
                content_stop = without_punctuation(tokens, first, middle)
                while first < content_stop and tokens[first].is_punctuation:
                    first += 1
                if first < content_stop:
                    self.add_node(first, content_stop, unit, True)
                    self.nodes.back().is_top = middle == stop
                if middle < stop:
                    self.add_node(middle, stop, unit, False)
            for node in range(self.nodes.size()):
                self.add_bunsetsu_label(node)
        return self.finish()

    cdef int normalize(self) except -1 nogil:
        cdef Token* token
        cdef size_t at
        cdef int found
        self.anchors.assign(self.heads.size(), UNRESOLVED)
        for at in range(self.tokens.size()):
            token = &self.tokens[at]
            found = classify(token.form)
            if found & UNSTABLE:
                self.reader.normalizer.normalize(&token.form)
                found = classify(token.form)
            token.is_punctuation = found & PUNCTUATION
            token.is_unstable = found & UNSTABLE
            if self.label_kind != FORM:
                if classify(token.lemma) & UNSTABLE:
                    self.reader.normalizer.normalize(&token.lemma)
                    token.is_unstable = True
                if not size(token.lemma):
                    token.lemma = token.form
        return 0

    cdef int normalize_tag(self, Span* tag) except -1 nogil:
        cdef const char* missing = b"_"
        self.reader.normalizer.normalize(tag)
        if not size(tag[0]):
            tag[0] = span(missing, missing + 1)
        return 0

    cdef int add_node(
        self, node_t first, node_t stop, node_t unit, bint is_content
    ) except -1 nogil:
        if self.anchors[unit] == UNRESOLVED:
            self.anchors[unit] = self.nodes.size()
        self.nodes.push_back(Node(first, stop, unit, is_content, True))
        return 0

    cdef node_t head_of(self, size_t node) noexcept nogil:
        cdef node_t unit = self.heads[self.nodes[node].unit], kept = unit, anchor
        if not self.nodes[node].is_top:
            return node + 1
        while kept >= 0 and self.anchors[kept] == UNRESOLVED:
            kept = self.heads[kept]
        anchor = item_or(self.anchors, kept, -1)
        while unit != kept:  # so that no chain of dropped units is walked twice
            self.anchors[unit] = anchor
            unit = self.heads[unit]
        return anchor

    cdef int add_word_label(self, size_t node) except -1 nogil:
        cdef const Token* token = &self.tokens[self.nodes[node].first]
        cdef Span label = token.lemma if self.label_kind == LEMMA else token.form
        if self.label_kind == POS:
            label = token.tag
            self.normalize_tag(&label)
        else:
            self.reader.normalizer.lower(&label)
        return self.reader.add_node(label, self.head_of(node), self.nodes[node].is_content)

    cdef int add_bunsetsu_label(self, size_t node) except -1 nogil:
        cdef const Token* tokens = self.tokens.data()
        cdef node_t first = self.nodes[node].first, stop = self.nodes[node].stop, at
        cdef bint is_content = self.nodes[node].is_content, is_unstable = False
        cdef bint by_stem = is_content and self.label_kind != FORM
        cdef Span label, piece
        if by_stem:
            stop = stem_stop(tokens, first, stop)
        label = tokens[stop - 1].lemma if by_stem else tokens[stop - 1].form
        if self.label_kind == POS:
            at = stop - 1 if is_content else first
            while at > first and equals(main_tag(tokens[at].tag), SUFFIX):
                at -= 1
            label = main_tag(tokens[at].tag)
            self.normalize_tag(&label)
        elif stop - first > 1:
            self.label.clear()
            for at in range(first, stop):
                piece = tokens[at].form if at < stop - 1 else label
                if needs_space(span_of(self.label), piece):
                    self.label.push_back(c" ")
                append(self.label, piece)
                is_unstable |= tokens[at].is_unstable
            label = span_of(self.label)
            if is_unstable:  # a token may start with a mark that belongs to the one before
                self.reader.normalizer.normalize(&label)
        return self.reader.add_node(label, self.head_of(node), is_content)

    cdef int write_text(self) except -1 nogil:
        cdef vector[char]* text = &self.reader.text
        cdef size_t origin = text.size(), multiword = 0, node
        cdef node_t at = 0, stop, word
        cdef bint spaced = False
        cdef Span form, previous = span(NULL, NULL)
        while at < <node_t>self.tokens.size():
            form, stop = self.tokens[at].form, at + 1
            if spaced if self.has_spacing else needs_space(previous, form):
                text.push_back(c" ")
            spaced, previous = self.tokens[at].space_after, form
            while multiword < self.multiwords.size() and self.multiwords[multiword].first <= at:
                if self.multiwords[multiword].first == at < self.multiwords[multiword].stop:
                    form = self.multiwords[multiword].form
                    self.reader.normalizer.normalize(&form)
                    stop = min(self.multiwords[multiword].stop, <node_t>self.tokens.size())
                    spaced = self.multiwords[multiword].space_after
                multiword += 1
            for word in range(at, stop):
                self.tokens[word].start = text.size() - origin
                self.tokens[word].end = text.size() - origin + size(form)
            append(text[0], form)
            at = stop
        for node in range(self.nodes.size()):
            self.reader.span_start.push_back(self.tokens[self.nodes[node].first].start)
            self.reader.span_end.push_back(self.tokens[self.nodes[node].stop - 1].end)
        return 0

    cdef int finish(self) except -1 nogil:
        if self.reader.keep_text and not self.nodes.empty():
            self.write_text()
        self.tokens.clear()
        self.starts.clear()
        self.heads.clear()
        self.multiwords.clear()
        self.nodes.clear()
        self.has_spacing = False
        return self.reader.end_sentence()

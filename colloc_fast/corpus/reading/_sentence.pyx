"""From one sentence's tokens to its nodes and columns (docs/inputs.md has the rules).

A unit is a word or a bunsetsu, and gives up to two nodes. Its anchor is the node that its
dependents hang on: its first node or, if it has none, its head's anchor. Cost: O(tokens).
"""

cimport cython
from libcpp.vector cimport vector

from colloc_fast._interner cimport Interner
from colloc_fast.corpus.reading._block cimport (
    FIRST_TOKEN, FORM, HEAD_TOKEN, LEMMA, POS, REL, SPAN_END, SPAN_START, STEM_STOP, STOP_TOKEN,
    TEXT, TOKEN_FORM, TOKEN_HEAD, TOKEN_LEMMA, TOKEN_OPENS_BUNSETSU, TOKEN_REL, TOKEN_SPAN_END,
    TOKEN_SPAN_START, TOKEN_START, TOKEN_UPOS, TOKEN_XPOS, UPOS, BlockReader,
)
from colloc_fast.corpus.reading._coder cimport (
    Coder, begun_label, end_label, extend_label, restart_label,
)
from colloc_fast.corpus._unicode cimport FOLDS, PUNCTUATION, UNSTABLE, classify
from colloc_fast.corpus.trees cimport forest_fault, item_or
from colloc_fast.languages._tags cimport (
    compound_particles, formal_nouns, is_function_tag, is_punctuation_tag, is_universal,
    japanese_upos, standard_lemma, word_upos, write_plain_tag,
)
from colloc_fast.languages.bunsetsu cimport (
    auxiliaries_start, grammar_start, head_token, particles_start, without_punctuation,
)
from colloc_fast.languages.japanese_tags cimport VERB, has_main, main_tag, needs_space
from colloc_fast.languages.token cimport Token
from colloc_fast.spans cimport (
    Span, after, append, is_letter, literal, same, size, span, span_of, trimmed,
)
from colloc_fast.types cimport node_t

cdef Interner compounds = compound_particles(), formals = formal_nouns()
cdef Span SPACE = literal(b" ")


cdef enum:
    UNRESOLVED = -2


cdef inline int label_lemma(
    const Token* token, bint with_reading, vector[char]& buffer, Span* label
) except -1 nogil:
    """With its standard spelling and its reading, as `corpus/lemmas.py` describes."""
    cdef Span standard = standard_lemma(token) if size(token.standard) else token.lemma
    with_reading = with_reading and size(token.reading) and has_kanji(token.lemma)
    label[0] = token.lemma
    if with_reading or size(token.standard) and not same(standard, token.lemma):
        buffer.assign(1, c"\t")
        append(buffer, token.lemma)
        buffer.push_back(c"\t")
        append(buffer, standard)
        buffer.push_back(c"\t")
        if with_reading:
            append(buffer, token.reading)
        label[0] = span_of(buffer)
    return 0


cdef inline bint has_kanji(Span word) noexcept nogil:
    while size(word) and not 0xE4 <= <unsigned char>word.start[0] <= 0xE9:
        word.start += 1
    return size(word) > 0


cdef inline Span or_blank(Span tag) noexcept nogil:
    """A label is never empty."""
    return tag if size(tag) else literal(b"_")


@cython.final
cdef class Sentence:
    def __cinit__(self, BlockReader reader not None):
        self.reader = reader
        self.needs_lemmas = reader.wants(LEMMA) or reader.wants(POS) or reader.wants(TOKEN_START)
        self.needs_analysis = self.needs_lemmas or reader.wants(UPOS) or reader.wants(REL)

    cdef bint is_forest(self) except -1 nogil:
        """Whether the sentence is still good once `heads` is checked."""
        if self.reader.fault == NULL:
            self.scratch.resize(max(self.scratch.size(), self.heads.size() + 1))
            self.reader.fault = forest_fault(
                self.heads.data(), self.heads.size(), self.scratch.data()
            )
            self.reader.fault_line = self.reader.first_line
        return self.reader.fault == NULL

    cdef int end_words(self) except -1 nogil:
        """Ends a sentence whose units are its tokens."""
        cdef node_t word
        cdef size_t node
        cdef Token* token
        cdef Span upos
        if self.is_forest():
            self.normalize()
            for word in range(<node_t>self.tokens.size()):
                token = &self.tokens[word]
                if not is_universal(token.upos):
                    if size(token.upos):  # CoNLL-X has a coarse tag of the language's own here
                        token.tag = token.upos
                    token.upos = span(NULL, NULL)
                upos = token.upos if size(token.upos) else word_upos(token)
                if size(token.form) and not is_punctuation_tag(upos):
                    self.add_node(word, word + 1, word, not is_function_tag(upos))
            for node in range(self.nodes.size()):
                self.write_word(node)
        return self.finish(False)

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
                self.write_bunsetsu_node(node)
        return self.finish(True)

    cdef int normalize(self) except -1 nogil:
        cdef Token* token
        cdef size_t at
        cdef int found
        cdef bint is_changed
        self.anchors.assign(self.heads.size(), UNRESOLVED)
        for at in range(self.tokens.size()):
            token = &self.tokens[at]
            found = classify(token.form)
            is_changed = found & UNSTABLE
            if is_changed:
                self.reader.normalizer.normalize(&token.form)
                found = classify(token.form)
            token.is_punctuation = found & PUNCTUATION
            token.is_unstable = found & UNSTABLE
            token.folds = found & (FOLDS | UNSTABLE)
            if self.needs_lemmas or is_changed:  # tags ask only whether the lemma is the form
                self.analyse(token)
            if not size(token.lemma):
                token.lemma = token.form
        return 0

    cdef int analyse(self, Token* token) except -1 nogil:
        if (classify(token.lemma) | classify(token.standard)) & UNSTABLE:
            self.reader.normalizer.normalize(&token.lemma)
            self.reader.normalizer.normalize(&token.standard)
            token.is_unstable = True
        self.reader.normalizer.normalize(&token.tag)
        return 0

    cdef int add_node(
        self, node_t first, node_t stop, node_t unit, bint is_content
    ) except -1 nogil:
        if self.anchors[unit] == UNRESOLVED:
            self.anchors[unit] = self.nodes.size()
        cdef Node node = Node(first, stop, unit, is_content, True)
        self.nodes.push_back(node)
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

    cdef int add_folded(self, int column, Span word, const Token* token) except -1 nogil:
        if self.reader.wants(column):
            if token.folds or column == LEMMA or column == TOKEN_LEMMA:
                self.reader.normalizer.fold(&word, token.lemma)
            self.reader.add_value(column, word)
        return 0

    cdef int add_joined(self, int column, node_t first, node_t stop, Span last) except -1 nogil:
        """Adds the tokens as written, with `last` in place of the last."""
        cdef Coder* coder = &self.reader.columns[column].coder
        cdef bint is_unstable = False
        cdef Span piece
        cdef node_t at
        if not self.reader.wants(column):
            return 0
        for at in range(first, stop):
            piece = self.tokens[at].form if at < stop - 1 else last
            if size(piece) and is_letter(piece.start[0]) and needs_space(begun_label(coder), piece):
                extend_label(coder, SPACE, SPACE)
            extend_label(coder, piece, self.reader.piece)
            is_unstable |= self.tokens[at].is_unstable
        if is_unstable and stop - first > 1:  # a token's first mark may belong to the one before
            self.label.clear()
            append(self.label, begun_label(coder))
            piece = span_of(self.label)
            self.reader.normalizer.normalize(&piece)
            restart_label(coder)
            extend_label(coder, piece, piece)
        return end_label(coder)

    cdef int write_word(self, size_t node) except -1 nogil:
        cdef const Node* word = &self.nodes[node]
        cdef const Token* token = &self.tokens[word.first]
        cdef Span lemma
        self.reader.add_node(self.head_of(node), word.is_content)
        self.add_folded(FORM, token.form, token)
        if self.needs_lemmas:
            label_lemma(token, False, self.label, &lemma)
            self.add_folded(LEMMA, lemma, token)
        if self.needs_analysis:
            self.reader.add_value(POS, token.upos if size(token.upos) else or_blank(token.tag))
            self.reader.add_value(UPOS, token.upos if size(token.upos) else word_upos(token))
            self.reader.add_value(REL, token.rel)
            self.write_extent(word, word.first, word.stop)
        return 0

    cdef int write_bunsetsu_node(self, size_t at) except -1 nogil:
        cdef const Token* tokens = self.tokens.data()
        cdef const Node* node = &self.nodes[at]
        cdef node_t head = node.first, stem_stop = node.stop
        cdef Span last = tokens[node.stop - 1].form, relation, tag
        cdef bint is_verb
        self.reader.add_node(self.head_of(at), node.is_content)
        self.add_joined(FORM, node.first, node.stop, last)
        if not self.needs_analysis:
            return 0
        relation = self.relations[node.unit]
        if node.is_content:
            stem_stop = grammar_start(tokens, node.first, node.stop, formals)
            stem_stop = auxiliaries_start(tokens, node.first, stem_stop)
            head = head_token(tokens, node.first, stem_stop)
        elif not self.word_heads.empty():
            relation = tokens[head].rel
        if self.needs_lemmas:
            if node.is_content:
                label_lemma(&tokens[stem_stop - 1], False, self.label, &last)
            self.add_joined(LEMMA, node.first, stem_stop, last)
            self.reader.add_value(POS, or_blank(main_tag(tokens[head].tag)))
        if self.reader.wants(UPOS):  # UD calls the する of 検討する an auxiliary
            is_verb = has_main(tokens[head].tag, VERB)
            tag = literal(b"VERB") if is_verb else japanese_upos(&tokens[head])
            self.reader.add_value(UPOS, tag)
        self.reader.add_value(REL, relation)
        return self.write_extent(node, head, stem_stop)

    cdef int write_extent(self, const Node* node, node_t head, node_t stem_stop) except -1 nogil:
        self.reader.add_number(FIRST_TOKEN, node.first)
        self.reader.add_number(HEAD_TOKEN, head)
        self.reader.add_number(STEM_STOP, stem_stop)
        return self.reader.add_number(STOP_TOKEN, node.stop)

    cdef int write_tokens(self, bint by_bunsetsu) except -1 nogil:
        cdef const vector[node_t]* heads = &self.word_heads if by_bunsetsu else &self.heads
        cdef const Token* token
        cdef size_t at, unit = 0
        cdef bint opens
        cdef Span lemma
        for at in range(self.tokens.size()):
            token = &self.tokens[at]
            label_lemma(token, by_bunsetsu, self.label, &lemma)
            if by_bunsetsu:
                self.reader.add_value(TOKEN_FORM, token.form)
                self.reader.add_value(TOKEN_LEMMA, lemma)
                if self.reader.wants(TOKEN_UPOS):
                    self.reader.add_value(TOKEN_UPOS, japanese_upos(token))
            else:
                self.add_folded(TOKEN_FORM, token.form, token)
                self.add_folded(TOKEN_LEMMA, lemma, token)
                self.reader.add_value(
                    TOKEN_UPOS, token.upos if size(token.upos) else word_upos(token)
                )
            if not heads.empty():
                self.reader.add_value(TOKEN_XPOS, token.tag)
            elif self.reader.wants(TOKEN_XPOS):  # of a lattice
                write_plain_tag(token.tag, self.label)
                self.reader.add_value(TOKEN_XPOS, span_of(self.label))
            self.reader.add_value(TOKEN_REL, token.rel)
            if self.reader.wants(TOKEN_HEAD):
                self.reader.add_number(TOKEN_HEAD, heads[0][at])
            if self.reader.wants(TOKEN_OPENS_BUNSETSU):
                opens = <size_t>self.starts[unit] == at
                while <size_t>self.starts[unit] == at:  # a bunsetsu may have no tokens
                    unit += 1
                self.reader.columns[TOKEN_OPENS_BUNSETSU].data.push_back(opens)
            self.reader.add_number(TOKEN_SPAN_START, token.start)
            self.reader.add_number(TOKEN_SPAN_END, token.end)
        self.reader.columns[TOKEN_START].offsets.push_back(
            self.reader.columns[TOKEN_START].offsets.back() + self.tokens.size()
        )
        return 0

    cdef bint follow_written(self) noexcept nogil:
        """Takes the spaces from "# text", if that is just the tokens and spaces."""
        cdef Span rest = self.reader.written, form
        cdef size_t at
        for at in range(self.tokens.size()):
            form = self.tokens[at].form
            if size(rest) < size(form) or not same(span(rest.start, rest.start + size(form)), form):
                return False
            rest = after(rest, size(form))
            self.tokens[at].space_after = size(trimmed(rest)) < size(rest)
            rest = trimmed(rest)
        return not size(rest) and self.multiwords.empty()

    cdef int write_text(self, bint by_bunsetsu) except -1 nogil:
        cdef vector[char]* text = &self.reader.columns[TEXT].data
        cdef size_t origin = text.size(), multiword = 0, node
        cdef node_t at = 0, stop, word
        cdef bint spaced = False
        cdef Span form, previous = span(NULL, NULL)
        cdef bint has_spacing = self.has_spacing or self.follow_written()
        while at < <node_t>self.tokens.size():
            form, stop = self.tokens[at].form, at + 1
            if spaced if has_spacing else needs_space(previous, form) if by_bunsetsu else at > 0:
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
            self.reader.add_number(SPAN_START, self.tokens[self.nodes[node].first].start)
            self.reader.add_number(SPAN_END, self.tokens[self.nodes[node].stop - 1].end)
        return 0

    cdef int finish(self, bint by_bunsetsu) except -1 nogil:
        if not self.nodes.empty():
            if self.reader.wants(TEXT):
                self.write_text(by_bunsetsu)
            if self.reader.wants(TOKEN_START):
                self.write_tokens(by_bunsetsu)
        self.tokens.clear()
        self.starts.clear()
        self.heads.clear()
        self.word_heads.clear()
        self.relations.clear()
        self.multiwords.clear()
        self.nodes.clear()
        self.has_spacing = False
        return self.reader.end_sentence()

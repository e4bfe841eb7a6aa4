"""Reads CoNLL-U, as words or, by its BunsetuBILabel marks, as bunsetsu. Cost: O(bytes)."""

cimport cython
from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from colloc_fast.corpus.reading._block cimport BlockReader, push
from colloc_fast.corpus.reading._sentence cimport Multiword, Sentence
from colloc_fast.corpus.reading.conllu_rows cimport (
    Misc, Row, Tabs, given, next_column, number_in, opens_with_space, read_misc, split_by_layout,
    split_row,
)
from colloc_fast.corpus.trees cimport item_or
from colloc_fast.languages.japanese_tags cimport is_particle_tag
from colloc_fast.languages.token cimport Token
from colloc_fast.spans cimport (
    BOM, Span, after, equals, find, find_byte, is_digit, same, size, span, starts_with,
    take_number, trimmed,
)
from colloc_fast.types cimport node_t


cdef inline void take_unidic(Token* token, Span info) noexcept nogil:
    """It has the lemma's reading, and fourth how that is written."""
    token.reading = span(info.start, find_byte(info, c","))
    for _ in range(3):
        info.start = min(find_byte(info, c",") + 1, info.end)
    info.end = find_byte(info, c",")
    if size(info) and size(token.lemma) and <unsigned char>info.start[0] >= 0x80:
        if find_byte(info, c";") == info.end:  # a long unit lists its parts
            token.standard, token.lemma = token.lemma, info


@cython.final
@cython.internal
cdef class ConlluReader:
    cdef BlockReader reader
    cdef Sentence sentence
    cdef bint by_bunsetsu
    cdef vector[int] parts  # empty for the usual ten columns
    cdef bint has_more_columns  # the latest row has over ten
    cdef int32_t last_id
    cdef int32_t end_char   # of the token before, or -1
    cdef bint has_head, has_relation, is_chain, has_word  # of the sentence so far
    # For each word.
    cdef vector[node_t] owners, depths
    # For each bunsetsu: its last SEM_HEAD or ROOT word, or -1.
    cdef vector[node_t] content_heads

    cdef int read(self) except -1 nogil:
        cdef Span line
        while self.reader.next_line(&line):
            if size(line) and is_digit(line.start[0]):
                self.read_row(line)
            elif not size(trimmed(line)):
                self.end_sentence()
                self.reader.forget_comments()
            elif line.start[0] == c"#":
                self.reader.read_comment(line)
                if starts_with(line, b"# global.columns"):  # the caller compares it with the first
                    self.reader.strays.push_back(self.reader.line)
            elif self.reader.first_line or is_digit(trimmed(line).start[0]):
                self.reader.reject(b"a line does not start with a word's ID")
            else:
                self.reader.strays.push_back(self.reader.line)
        return self.end_sentence()

    cdef int read_row(self, Span line) except -1 nogil:
        cdef int32_t id = take_number(&line), last = -1
        cdef char mark = line.start[0] if size(line) else 0
        cdef Row row
        cdef Multiword multiword
        cdef Misc misc
        if id <= 1 and self.last_id and not (id == 1 and mark == c"."):
            self.end_sentence()  # the blank line is missing
        if not self.reader.first_line:
            self.reader.begin_sentence()
        if mark == c".":
            return 0
        if mark == c"-":
            line.start += 1
            last = take_number(&line)
        if not starts_with(line, b"\t") or not self.split(after(line, 1), &row):
            if self.parts.empty():
                self.reader.reject(b"a line does not have ten tab-separated columns")
            self.reader.reject(b"a line has fewer columns than the rest of the file")
        elif mark == c"-":
            multiword.first, multiword.stop, multiword.form = id - 1, last, row.form
            read_misc(row.misc, self.limit(), False, &misc)
            self.follow_offsets(&misc)
            multiword.space_after = misc.space_after
            self.sentence.has_spacing |= not misc.space_after
            self.sentence.multiwords.push_back(multiword)
        else:
            if id != self.last_id + 1:
                self.reader.reject(b"word IDs do not count up from 1")
            self.last_id = id
            self.add_word(&row)
        return 0

    cdef inline const char* limit(self) noexcept nogil:
        return self.reader.unread.end

    cdef inline bint split(self, Span line, Row* row) noexcept nogil:
        if not self.parts.empty():
            return split_by_layout(line, self.limit(), self.parts, row)
        self.has_more_columns = False
        return self.split_usual(line, row) or split_row(
            line, self.limit(), row, &self.has_more_columns
        )

    cdef inline bint split_usual(self, Span line, Row* row) noexcept nogil:
        """`split_row` with no branch to mispredict. False if columns are long, few or many."""
        if not self.reader.is_scanned or opens_with_space(line):
            return False
        cdef Tabs tabs = Tabs(line.start, line.start, self.reader.tabs_from(line.start))
        row.form, row.lemma, row.upos = next_column(&tabs), next_column(&tabs), next_column(&tabs)
        if tabs.start > line.end or tabs.start - tabs.origin == 64:
            return False
        tabs = Tabs(tabs.start, tabs.start, self.reader.tabs_from(tabs.start))
        row.xpos = next_column(&tabs)
        next_column(&tabs)
        row.head, row.rel = next_column(&tabs), next_column(&tabs)
        next_column(&tabs)
        if tabs.start > line.end or tabs.start - tabs.origin == 64:
            return False
        row.misc = trimmed(span(tabs.start, line.end))
        while tabs.start < line.end:
            if self.reader.tabs_from(tabs.start) << 64 - min(line.end - tabs.start, <ptrdiff_t>64):
                return False
            tabs.start += 64
        return True

    cdef inline void follow_offsets(self, const Misc* misc) noexcept nogil:
        """Stanza gives offsets in place of SpaceAfter: no space is between tokens that touch."""
        if misc.end_char < 0:
            return
        cdef node_t words = self.sentence.tokens.size()
        cdef vector[Multiword]* multiwords = &self.sentence.multiwords
        if misc.start_char >= 0 and misc.start_char == self.end_char and words:
            self.sentence.tokens[words - 1].space_after = False
            if not multiwords.empty() and multiwords.back().stop == words:
                multiwords.back().space_after = False
            self.sentence.has_spacing = True
        self.end_char = misc.end_char

    cdef int add_word(self, Row* row) except -1 nogil:
        cdef node_t head = number_in(row.head)
        if head < 0 and not equals(row.head, b"_"):
            self.reader.reject(b"HEAD is not a number")
        if head == self.last_id and (equals(row.rel, b"ROOT") or equals(row.rel, b"root")):
            head = 0  # as spaCy numbers heads
        if self.parts.empty():
            self.split_joined_files(&row.misc)
        if not size(row.form):
            self.reader.reject(b"FORM is empty")
        cdef Misc misc
        read_misc(row.misc, self.limit(), self.sentence.needs_lemmas, &misc)
        self.follow_offsets(&misc)
        cdef Token* token = self.sentence.new_token()
        push(self.sentence.heads, max(head, 0) - 1)
        token.form, token.lemma, token.standard = row.form, given(row.lemma), misc.standard
        token.upos, token.tag, token.rel = given(row.upos), given(row.xpos), given(row.rel)
        token.space_after = misc.space_after
        self.sentence.has_spacing |= not misc.space_after
        self.has_head |= head >= 0
        self.has_relation |= size(token.rel) > 0
        self.is_chain &= head == self.last_id - 1
        self.has_word |= not equals(row.form, b"_")
        if self.by_bunsetsu:
            self.add_to_bunsetsu(token, &misc)
            if size(misc.reading):
                if same(token.form, token.lemma):  # it is the form's
                    token.reading = misc.reading
            elif size(misc.unidic):
                take_unidic(token, misc.unidic)
        elif misc.boundary:
            self.reader.reject(b"it has bunsetsu labels, but the file's first sentences have none")
        return 0

    cdef inline void split_joined_files(self, Span* misc) noexcept nogil:
        """Where a file without a final newline was joined to the next, MISC holds its start."""
        cdef Span following = self.reader.unread
        cdef const char* start
        # That start is a row, which has tabs, or else a comment, so a sentence's opening follows.
        if not self.has_more_columns and not (
            starts_with(following, b"#") or starts_with(following, b"1\t")
            or starts_with(following, b"1-")
        ):
            return
        start = min(
            find(misc[0], BOM), find(misc[0], b"# "), find(misc[0], b"1-2\t"), find(misc[0], b"1\t")
        )
        if start < misc.end:
            misc.end = start
            self.reader.reread_from(start)

    cdef inline int add_to_bunsetsu(self, Token* token, const Misc* misc) except -1 nogil:
        cdef node_t word = self.owners.size()
        if size(token.tag) and <unsigned char>token.tag.start[0] >= 0x80:
            token.is_particle = is_particle_tag(token.tag)
        else:
            token.tag = token.upos
            token.is_particle = equals(token.upos, b"ADP") or equals(token.upos, b"SCONJ")
        if misc.boundary != c"B" and misc.boundary != c"I":
            self.reader.reject(b"a word has no BunsetuBILabel, unlike the file's first sentences")
        if misc.boundary == c"B" or word == 0:
            push(self.sentence.starts, word)
            push(self.content_heads, -1)
        cdef node_t* content_head = &self.content_heads.back()
        content_head[0] = max(content_head[0], (word + 1) * misc.is_content_head - 1)
        push(self.owners, self.content_heads.size() - 1)
        return 0

    cdef void check_annotation(self) noexcept nogil:
        """Notices a sentence without words, or without a parse. One word alone tells nothing."""
        if self.last_id < 2 or self.reader.fault != NULL:
            return
        if not self.has_word and not self.is_all_signs():
            self.reader.wordless += 1
            self.reader.reject(b"its words were removed: every FORM is _")
        elif not self.has_head:
            self.reader.unparsed += 1
            self.reader.reject(b"it is not parsed: every HEAD is _")
        elif self.is_chain and not self.has_relation:  # as taggers fill HEAD, but it may be true
            self.reader.unparsed += 1

    cdef bint is_all_signs(self) noexcept nogil:
        cdef size_t at
        for at in range(self.sentence.tokens.size()):
            if not equals(self.sentence.tokens[at].upos, b"SYM"):
                if not equals(self.sentence.tokens[at].upos, b"PUNCT"):
                    return False
        return True

    cdef int end_sentence(self) except -1 nogil:
        self.check_annotation()
        if self.by_bunsetsu:
            if self.sentence.is_forest():
                self.link_bunsetsu()
            self.sentence.end_bunsetsu()
        else:
            self.sentence.end_words()
        return self.clear()

    cdef int clear(self) except -1 nogil:
        self.last_id, self.end_char = 0, -1
        self.has_head = self.has_relation = self.has_word = False
        self.is_chain = True
        self.owners.clear()
        self.depths.clear()
        self.content_heads.clear()
        return 0

    cdef int link_bunsetsu(self) except -1 nogil:
        """Replaces the words' heads with those of the bunsetsu."""
        cdef node_t unit, word
        cdef Span relation = span(NULL, NULL)
        self.sentence.word_heads.swap(self.sentence.heads)
        self.sentence.heads.clear()
        for unit in range(<node_t>self.content_heads.size()):
            word = self.content_heads[unit]
            if word < 0:
                word = self.highest_word(unit)
            while word >= 0 and self.owners[word] == unit:
                relation = self.sentence.tokens[word].rel
                word = self.sentence.word_heads[word]
            push(self.sentence.heads, item_or(self.owners, word, -1))
            if self.sentence.needs_analysis:
                self.sentence.relations.push_back(relation)
        return 0

    cdef node_t highest_word(self, node_t unit) except -1 nogil:
        """The bunsetsu's word nearest the root; the last on a tie."""
        cdef node_t word = self.sentence.starts[unit], best = word
        self.depths.resize(self.owners.size())
        while <size_t>word < self.owners.size() and self.owners[word] == unit:
            if self.depth(word) <= self.depth(best):
                best = word
            word += 1
        return best

    cdef node_t depth(self, node_t word) noexcept nogil:
        """1 for a root. `depths` keeps what is known, and 0 elsewhere."""
        cdef node_t known = word, steps = 0, result
        while known >= 0 and not self.depths[known]:
            known = self.sentence.word_heads[known]
            steps += 1
        result = steps + item_or(self.depths, known, 0)
        for steps in range(steps):
            self.depths[word] = result - steps
            word = self.sentence.word_heads[word]
        return result


def read_conllu(BlockReader reader not None, bint by_bunsetsu, layout):
    cdef ConlluReader conllu = ConlluReader()
    conllu.reader, conllu.sentence = reader, Sentence(reader)
    if layout:
        for at in range(1, max(layout) + 1):
            conllu.parts.push_back(layout.index(at) if at in layout else -1)
    conllu.clear()
    conllu.by_bunsetsu = by_bunsetsu
    reader.expect(150 if by_bunsetsu else 50)
    with nogil:
        conllu.read()

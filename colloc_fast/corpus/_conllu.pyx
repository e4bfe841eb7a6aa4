"""Reads CoNLL-U, as words or, by its BunsetuBILabel marks, as bunsetsu. Cost: O(bytes)."""

cimport cython
from libc.stdint cimport int32_t
from libcpp.vector cimport vector

from colloc_fast.corpus._block cimport BlockReader
from colloc_fast.corpus._sentence cimport Multiword, Sentence
from colloc_fast.corpus.spans cimport (
    BOM, Fields, Span, after, equals, fields_of, find, find_byte, is_digit, next_field, size, span,
    starts_with, take_number, trimmed,
)
from colloc_fast.corpus.tokens cimport WIDE_SPACE, Token, is_particle_tag
from colloc_fast.corpus.trees cimport item_or
from colloc_fast.types cimport node_t


cdef struct Row:
    Span form, lemma, upos, xpos, head, misc


cdef struct Misc:
    char boundary  # "B", "I", or 0 without a label
    bint is_content_head
    bint space_after


cdef inline Misc read_misc(Span column, const char* limit) noexcept nogil:
    cdef Fields items = fields_of(column, c"|", limit)
    cdef Misc misc = Misc(0, False, True)
    cdef Span item
    while not items.done:
        item = next_field(&items)
        if size(item) == 16 and starts_with(item, b"BunsetuBILabel="):
            misc.boundary = item.start[15]
        elif size(item) > 21 and starts_with(item, b"BunsetuPositionType="):
            # SEM_HEAD or ROOT, told without a branch from SYN_HEAD, NO_HEAD, FUNC and CONT.
            misc.is_content_head = (item.start[21] == c"E") | (item.start[20] == c"R")
        elif equals(item, b"SpaceAfter=No"):
            misc.space_after = False
    return misc


cdef inline bint split_row(Span line, const char* limit, Row* row) noexcept nogil:
    """Splits what follows the ID. False if it has too few columns."""
    cdef Fields columns = fields_of(line, c"\t", limit)
    cdef Span rest = line
    # A parser writes a tab in the text as a token, with the same white space for its lemma.
    while size(rest) and (
        rest.start[0] == c"\t" or rest.start[0] == c" " or starts_with(rest, WIDE_SPACE)
    ):
        rest.start += 1 if rest.start[0] == c"\t" or rest.start[0] == c" " else 3
    cdef size_t half = (rest.start - line.start) // 2
    if half > 1 and line.start[half - 1] == line.start[2 * half - 1] == c"\t":
        row.form = row.lemma = span(line.start, line.start + half - 1)
        columns = fields_of(rest, c"\t", limit)
    else:
        row.form = next_field(&columns)
        row.lemma = next_field(&columns)
    row.upos = next_field(&columns)
    row.xpos = next_field(&columns)
    next_field(&columns)
    row.head = next_field(&columns)
    next_field(&columns)
    next_field(&columns)
    row.misc = trimmed(columns.rest)
    return not columns.done


@cython.final
@cython.internal
cdef class ConlluReader:
    cdef BlockReader reader
    cdef Sentence sentence
    cdef bint by_bunsetsu
    cdef int32_t last_id
    # For each word.
    cdef vector[node_t] owners, depths, word_heads
    # For each bunsetsu: its last SEM_HEAD or ROOT word, or -1.
    cdef vector[node_t] content_heads

    cdef int read(self) except -1 nogil:
        cdef Span line
        while self.reader.next_line(&line):
            if size(line) and is_digit(line.start[0]):
                self.read_row(line)
            elif not size(trimmed(line)):
                self.end_sentence()
                self.reader.next_id.end = self.reader.next_id.start
            elif line.start[0] == c"#":
                self.reader.read_comment(line)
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
        if id <= 1 and self.last_id and not (id == 1 and mark == c"."):
            self.end_sentence()  # the blank line is missing
        if not self.reader.first_line:
            self.reader.begin_sentence()
        if mark == c".":
            return 0
        if mark == c"-":
            line.start += 1
            last = take_number(&line)
        if not starts_with(line, b"\t") or not split_row(after(line, 1), self.limit(), &row):
            self.reader.reject(b"a line does not have ten tab-separated columns")
        elif mark == c"-":
            multiword.first, multiword.stop, multiword.form = id - 1, last, row.form
            multiword.space_after = read_misc(row.misc, self.limit()).space_after
            self.sentence.multiwords.push_back(multiword)
        else:
            if id != self.last_id + 1:
                self.reader.reject(b"word IDs do not count up from 1")
            self.last_id = id
            self.add_word(&row)
        return 0

    cdef inline const char* limit(self) noexcept nogil:
        return self.reader.unread.end

    cdef int add_word(self, Row* row) except -1 nogil:
        cdef Token* token = self.sentence.new_token()
        cdef Span digits = row.head
        cdef node_t head = take_number(&digits)
        if (head < 0 or size(digits)) and not equals(row.head, b"_"):
            self.reader.reject(b"HEAD is not a number")
        self.split_joined_files(&row.misc)
        if not size(row.form):
            self.reader.reject(b"FORM is empty")
        cdef Misc misc = read_misc(row.misc, self.limit())
        self.sentence.heads.push_back(max(head, 0) - 1)
        token.form, token.lemma, token.tag = row.form, row.lemma, row.upos
        token.space_after = misc.space_after
        if equals(row.lemma, b"_"):
            token.lemma.end = token.lemma.start
        if self.by_bunsetsu:
            self.add_to_bunsetsu(token, row, misc)
        elif misc.boundary:
            self.reader.reject(b"it has bunsetsu labels, but the file's first sentences have none")
        elif equals(row.upos, b"_") or not size(row.upos):
            token.tag = row.xpos
        return 0

    cdef inline void split_joined_files(self, Span* misc) noexcept nogil:
        """Where a file without a final newline was joined to the next, MISC holds its start."""
        cdef Span following = self.reader.unread
        cdef const char* start
        # That start is a row, which has tabs, or else a comment, so a sentence's opening follows.
        if find_byte(misc[0], c"\t") == misc.end and not (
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

    cdef inline int add_to_bunsetsu(self, Token* token, Row* row, Misc misc) except -1 nogil:
        cdef node_t word = self.owners.size()
        if size(row.xpos) and <unsigned char>row.xpos.start[0] >= 0x80:
            token.tag = row.xpos
            token.is_particle = is_particle_tag(row.xpos)
        else:
            token.is_particle = equals(row.upos, b"ADP") or equals(row.upos, b"SCONJ")
        if misc.boundary != c"B" and misc.boundary != c"I":
            self.reader.reject(b"a word has no BunsetuBILabel, unlike the file's first sentences")
        if misc.boundary == c"B" or word == 0:
            self.sentence.starts.push_back(word)
            self.content_heads.push_back(-1)
        cdef node_t* content_head = &self.content_heads.back()
        content_head[0] = max(content_head[0], (word + 1) * misc.is_content_head - 1)
        self.owners.push_back(self.content_heads.size() - 1)
        self.sentence.has_spacing |= not misc.space_after
        return 0

    cdef int end_sentence(self) except -1 nogil:
        if self.by_bunsetsu:
            if self.sentence.is_forest():
                self.link_bunsetsu()
            self.sentence.end_bunsetsu()
        else:
            self.sentence.has_spacing = True
            self.sentence.end_words()
        self.last_id = 0
        self.owners.clear()
        self.depths.clear()
        self.content_heads.clear()
        return 0

    cdef int link_bunsetsu(self) except -1 nogil:
        """Replaces the words' heads with those of the bunsetsu."""
        cdef node_t unit, word
        self.word_heads.swap(self.sentence.heads)
        self.sentence.heads.clear()
        for unit in range(<node_t>self.content_heads.size()):
            word = self.content_heads[unit]
            if word < 0:
                word = self.highest_word(unit)
            while word >= 0 and self.owners[word] == unit:
                word = self.word_heads[word]
            self.sentence.heads.push_back(item_or(self.owners, word, -1))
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
            known = self.word_heads[known]
            steps += 1
        result = steps + item_or(self.depths, known, 0)
        for steps in range(steps):
            self.depths[word] = result - steps
            word = self.word_heads[word]
        return result


def read_conllu(BlockReader reader not None, str label_kind, bint by_bunsetsu):
    cdef ConlluReader conllu = ConlluReader()
    conllu.reader, conllu.sentence = reader, Sentence(reader, label_kind)
    conllu.by_bunsetsu = by_bunsetsu
    reader.expect(150 if by_bunsetsu else 50)
    with nogil:
        conllu.read()

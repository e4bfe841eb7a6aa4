"""Reads CaboCha lattices and KNP, which differ only in their token lines. Cost: O(bytes).

Any marker (`*`, `+`, `#`, `EOS`) can also be a word, so a line is judged by its whole shape.
"""

cimport cython
from libc.stdint cimport int32_t

from colloc_fast.corpus.reading._block cimport BlockReader
from colloc_fast.corpus.reading._sentence cimport Sentence
from colloc_fast.corpus.trees cimport MAX_TOKENS
from colloc_fast.languages.japanese_tags cimport REPRESENTATIVE, WIDE_COMMA, is_particle_tag
from colloc_fast.languages.token cimport Token
from colloc_fast.spans cimport (
    BOM, Fields, Span, after, contains, equals, fields_of, find, find_byte, next_field, same, size,
    span, starts_with, take_number, trimmed,
)


cdef enum:
    UNNUMBERED = -1
    MAX_KNP_FIELDS = 64  # before the tags; more than 11 only where a word holds spaces


cdef inline bint read_link(Span line, int32_t* id, int32_t* head, Span* type) noexcept nogil:
    """Reads `[ID] HEADTYPE` after a line's mark and space. False if that is not its shape."""
    line.start += 2
    id[0], head[0] = UNNUMBERED, take_number(&line)
    if head[0] >= 0 and starts_with(line, b" "):
        line.start += 1
        id[0], head[0] = head[0], take_number(&line)
    if head[0] < 0:
        if not starts_with(line, b"-1"):
            return False
        line.start += 2
    type[0] = span(line.start, line.start + (size(line) > 0))
    return size(line) and c"A" <= line.start[0] <= c"Z"


cdef inline bint read_cabocha_token(Span line, const char* limit, Token* token) noexcept nogil:
    cdef Fields columns = fields_of(line, c"\t", limit)
    token.form = next_field(&columns)
    token.tag = next_field(&columns)
    while not columns.done and not size(trimmed(token.tag)):  # the word itself holds tabs
        token.form.end = token.tag.end
        token.tag = next_field(&columns)
    return find_byte(token.tag, c",") < token.tag.end


cdef void split_features(Token* token) noexcept nogil:
    """Cuts `tag` down to the part of speech, and finds the lemma by the number of features."""
    cdef Span features[11]
    cdef const char* at = token.tag.start
    cdef const char* start = at
    cdef int count = 0
    cdef bint quoted = False
    while count < 17:
        if at == token.tag.end or at[0] == c"," and not quoted:
            if count < 11:
                features[count] = span(start, at)
            count += 1
            if at == token.tag.end:
                break
            start = at + 1
        elif at[0] == c'"' and (at == start or start[0] == c'"'):
            quoted = not quoted
        at += 1
    token.tag.end = features[min(count, 4) - 1].end
    # UniDic has 17 or more, IPAdic and GiNZA 9, and Juman 7. Unknown words have 6 or 7.
    token.lemma = features[10] if count == 17 else features[6] if count >= 9 else (
        features[4] if count >= 7 else token.form
    )
    # GiNZA quotes nothing, so a comma or a quotation mark in a word shifts the features.
    if (
        equals(token.lemma, b"*") or starts_with(token.lemma, b'"') or contains(token.form, b'"')
        or contains(token.form, b",") or contains(token.form, WIDE_COMMA)
    ):
        token.lemma = token.form
    elif count == 17:
        token.reading = features[6]
    elif count >= 7 and same(token.form, token.lemma):
        token.reading = features[7 if count >= 9 else 5]


cdef inline bint is_number(Span field) noexcept nogil:
    return take_number(&field) >= 0 and not size(field)


cdef inline int read_knp_token(Span line, const char* limit, Token* token) noexcept nogil:
    """The number of fields before the part of speech, or 0 if the line is no morpheme."""
    cdef Fields unread = fields_of(line, c" ", limit)
    cdef Span fields[MAX_KNP_FIELDS]
    cdef int at, tag = 3, width
    for at in range(11):
        fields[at] = next_field(&unread)
    while not (
        is_number(fields[tag + 1]) and is_number(fields[tag + 3])
        and is_number(fields[tag + 5]) and is_number(fields[tag + 7])
    ):
        tag += 1
        if unread.done or tag + 7 == MAX_KNP_FIELDS:
            return 0
        fields[tag + 7] = next_field(&unread)
    # Spaces in a word come again in its lemma, and perhaps in its reading.
    width = 1 if tag == 3 else tag // 3 if tag % 3 == 0 else (tag - 1) // 2
    token.form = span(line.start, fields[width - 1].end)
    token.lemma = span(fields[tag - width].start, fields[tag - 1].end)
    token.tag = span(fields[tag].start, fields[tag + 2].end)
    if equals(token.lemma, b"*"):
        token.lemma = token.form
    elif tag == 3 and same(token.form, token.lemma):
        token.reading = fields[1]
    return tag


cdef inline Span representative_form(Span features) noexcept nogil:
    """分かる, from "代表表記:分かる/わかる". Empty if there is none."""
    features.end = find_byte(features, c"<")  # later tags may be about other words
    cdef Span form = span(find(features, REPRESENTATIVE), features.end)
    form.start = min(find_byte(form, c":") + 1, form.end)
    form.end = find_byte(form, c"/")
    return form if form.end < features.end else span(form.start, form.start)


@cython.final
@cython.internal
cdef class LatticeReader:
    cdef BlockReader reader
    cdef Sentence sentence
    cdef bint is_knp
    cdef bint parser_failed  # the header says ERROR
    cdef size_t untabbed     # the latest stray lines, if they have no tabs

    cdef int read(self) except -1 nogil:
        cdef Span line, type
        cdef int32_t id, head
        while self.reader.next_line(&line):
            if starts_with(line, b"* ") and read_link(line, &id, &head, &type):
                self.add_bunsetsu(id, head, type)
            elif starts_with(line, b"+ ") and read_link(line, &id, &head, &type):
                pass
            elif starts_with(line, b"#") and self.is_comment(line):
                self.read_comment(line)
            elif starts_with(line, b"EOS") and self.is_end(line):
                if self.parser_failed and not self.reader.first_line:
                    self.reader.begin_sentence()
                    self.reader.reject(b"the parser reports an ERROR, and gives no tree")
                if not self.reader.first_line and not self.is_knp:  # they were -f2's drawing
                    self.reader.strays.resize(self.reader.strays.size() - self.untabbed)
                self.untabbed = 0
                self.sentence.end_bunsetsu()
                self.reader.forget_comments()
                self.parser_failed = False
            elif not self.add_token(line):
                self.read_other(line)
        return self.cut_short()

    cdef bint is_comment(self, Span line) noexcept nogil:
        return (
            not self.reader.first_line or starts_with(line, b"#! ") and not self.is_knp
            or starts_with(line, b"# S-ID:")
        )

    cdef int read_comment(self, Span line) except -1 nogil:
        if starts_with(line, b"# S-ID:"):
            self.cut_short()
            self.parser_failed = contains(line, b"ERROR")
        return self.reader.read_comment(line)

    cdef bint is_end(self, Span line) noexcept nogil:
        cdef Span rest = after(line, 3)
        cdef Token token
        if not size(trimmed(rest)) or equals(trimmed(rest), b"ERROR"):
            return True
        if not self.is_knp and read_cabocha_token(line, self.reader.unread.end, &token):
            return False
        # A file without a final newline was joined to the next.
        if (
            starts_with(rest, b"# ") or starts_with(rest, b"#! ") or starts_with(rest, b"* ")
            or starts_with(rest, BOM) or equals(rest, b"EOS")
        ):
            self.reader.reread_from(rest.start)
            return True
        return False

    cdef int cut_short(self) except -1 nogil:
        """Skips the open sentence, if there is one."""
        if self.reader.first_line:
            self.reader.reject(b"the sentence has no EOS")
        if self.reader.fault != NULL:
            self.sentence.end_bunsetsu()
        return 0

    cdef int add_bunsetsu(self, int32_t id, int32_t head, Span type) except -1 nogil:
        if id == 0 and not self.sentence.heads.empty():
            self.cut_short()
        if not self.reader.first_line:
            self.reader.begin_sentence()
        if id != UNNUMBERED and <size_t>id != self.sentence.heads.size():
            self.reader.reject(b"bunsetsu IDs do not count up from 0")
        if self.sentence.heads.size() == MAX_TOKENS:
            self.reader.refuse(b"bunsetsu in a sentence", MAX_TOKENS)
        self.sentence.starts.push_back(self.sentence.tokens.size())
        self.sentence.heads.push_back(head)
        self.sentence.relations.push_back(type)
        return 0

    cdef bint add_token(self, Span line) except -1 nogil:
        """False if the line is no token."""
        cdef Token* token = self.sentence.new_token()
        cdef int leading = 3
        if self.is_knp:
            leading = read_knp_token(line, self.reader.unread.end, token)
        elif not read_cabocha_token(line, self.reader.unread.end, token):
            leading = 0
        elif self.sentence.needs_analysis:
            split_features(token)
        if leading < 3 or leading > 3 and starts_with(line, b"@ "):  # JUMAN's other readings
            self.sentence.tokens.pop_back()
            return leading > 0
        if self.sentence.heads.empty():
            if not self.reader.first_line:
                self.reader.begin_sentence()
            self.reader.reject(b"a token comes before any bunsetsu line")
        token.is_particle = is_particle_tag(token.tag)
        if self.is_knp and self.sentence.needs_analysis:
            token.standard = representative_form(span(token.tag.end, line.end))
        if self.is_knp and size(token.form) > 1 and find_byte(token.form, c"\\") < token.form.end:
            self.unescape(&token.form)
            self.unescape(&token.lemma)
            token.standard.end = token.standard.start
        return True

    cdef int unescape(self, Span* word) except -1 with gil:
        text = word.start[:size(word[0])].replace("\\␣".encode(), b" ").replace(b"\\ ", b" ")
        word[0] = self.reader.normalizer.keep(text)
        return 0

    cdef int read_other(self, Span line) except -1 nogil:
        if not size(trimmed(line)) or starts_with(line, b";;") or equals(line, b"EOD"):
            return 0
        if not self.reader.first_line:
            self.reader.strays.push_back(self.reader.line)
            self.untabbed = self.untabbed + 1 if find_byte(line, c"\t") == line.end else 0
        elif self.is_knp:
            self.reader.reject(b"a line is not a KNP morpheme, with 11 space-separated fields")
        else:
            self.reader.reject(b"a line is not a CaboCha token, with a tab before its features")
        return 0


def read_lattice(BlockReader reader not None, bint is_knp):
    cdef LatticeReader lattice = LatticeReader()
    lattice.reader, lattice.sentence = reader, Sentence(reader)
    lattice.is_knp = is_knp
    reader.expect(100)
    with nogil:
        lattice.read()

"""Reads and writes S-expressions, `(a(b)(c))`, a line at a time and without recursion.

Nodes are read in pre-order. Cost: O(bytes).
"""

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint64_t
from libcpp.string_view cimport npos, string_view
from libcpp.vector cimport vector

from colloc_fast.corpus.reading._block cimport FORM, SPAN_END, SPAN_START, TEXT, BlockReader
from colloc_fast.corpus.reading._coder cimport add_labels
from colloc_fast.corpus.escape cimport append_escaped
from colloc_fast.corpus.trees cimport MAX_TOKENS, Links, link_children
from colloc_fast.platform cimport below_mask, byte_mask, lowest_bit
from colloc_fast.spans cimport (
    BOM, Span, address, append, find_byte, is_blank, last_byte, size, span, span_of, starts_with,
    trimmed,
)
from colloc_fast.types cimport label_t, node_t, offset_t


@cython.final
@cython.internal
cdef class SexprReader:
    cdef BlockReader reader
    cdef vector[char] packed, unescaped
    cdef vector[int32_t] marks  # places in the line, and then -1
    cdef vector[node_t] heads, path
    cdef vector[Span] labels
    cdef node_t count

    cdef int read(self) except -1 nogil:
        cdef Span line
        cdef bint is_plain
        while self.reader.next_line(&line):
            line = trimmed(line)
            if not size(line):
                continue
            if line.start[0] == c"#":
                self.reader.read_comment(line)
                self.reader.forget_comments()
            else:
                self.reader.begin_sentence()
                self.make_room(size(line))
                if not (self.find_labels(line, &is_plain) and self.link_labels(line)):
                    is_plain = False
                    self.pack(&line)
                    self.link(line)
                if self.reader.fault == NULL:
                    self.add_nodes(is_plain)
            self.reader.end_sentence()
        return 0

    cdef int make_room(self, size_t length) except -1 nogil:
        cdef size_t nodes = min(length, <size_t>MAX_TOKENS) + 2
        if self.marks.size() <= length:
            self.marks.resize(length + 1)
            self.heads.resize(nodes)
            self.labels.resize(nodes)
            self.path.resize(nodes)
        return 0

    cdef bint find_labels(self, Span line, bint* is_plain) noexcept nogil:
        """Marks where labels start and end, 64 bytes at a time.

        False if the line has blanks, escapes or a fault, which `pack` and `link` see to.
        `is_plain` says that the line is ASCII, so that its labels are final.
        """
        cdef const char* limit = self.reader.piece.end
        cdef const char* window
        cdef int32_t* mark = self.marks.data()
        cdef size_t at
        cdef uint64_t within, outside_ascii, all_outside_ascii = 0, special, edges
        cdef uint64_t opens = 0, text = 0, after_open, after_text
        for at in range(0, size(line), 64):
            window = line.start + at
            within = ~0ULL >> 64 - min(size(line) - at, <size_t>64)
            outside_ascii = within & below_mask(window, limit, 0)
            all_outside_ascii |= outside_ascii
            special = below_mask(window, limit, c"!") ^ outside_ascii
            special |= byte_mask(window, limit, c"\\")
            after_open, after_text = opens >> 63, text >> 63
            opens = byte_mask(window, limit, c"(")
            text = ~(opens | byte_mask(window, limit, c")"))
            after_open, after_text = after_open | opens << 1, after_text | text << 1
            if within & (special | after_open ^ text & ~after_text):  # a label starts at each "("
                return False
            edges = within & (text ^ after_text)
            while edges:
                mark[0] = at + lowest_bit(edges)
                mark += 1
                edges &= edges - 1
        self.count = (mark - self.marks.data()) // 2
        is_plain[0] = not all_outside_ascii
        if last_byte(line) != c")" or self.count > MAX_TOKENS:
            return False
        # Joined files may leave a byte order mark between two trees.
        return is_plain[0] or string_view(line.start, size(line)).find(BOM) == npos

    cdef bint link_labels(self, Span line) noexcept nogil:
        """Between two labels, each byte but the last closes a node. False if they do not match."""
        cdef const int32_t* marks = self.marks.data()
        cdef node_t* heads = self.heads.data()
        cdef node_t* path = self.path.data()
        cdef Span* labels = self.labels.data()
        cdef node_t node, depth = 0
        cdef int32_t start, end = 0
        path[0] = -1
        for node in range(self.count):
            start = marks[2 * node]
            depth -= start - 1 - end
            if depth < 0:
                return False
            end = marks[2 * node + 1]
            labels[node] = span(line.start + start, line.start + end)
            heads[node] = path[depth]
            depth += 1
            path[depth] = node
        return <size_t>depth == size(line) - end

    cdef int pack(self, Span* line) except -1 nogil:
        """Marks the parentheses of any line, and drops the blanks beside them."""
        cdef Span rest = line[0]
        cdef int32_t* mark = self.marks.data()
        cdef bint after_mark = True, after_blank = False
        cdef size_t length = 0
        cdef char byte
        self.packed.resize(size(rest))
        while size(rest):
            byte = rest.start[0]
            if after_mark and starts_with(rest, BOM):
                rest.start += 3
                continue
            rest.start += 1
            if is_blank(byte):
                after_blank = not after_mark
                continue
            after_mark = (byte == c"(") | (byte == c")")
            if after_blank and not after_mark:
                self.reader.reject(b"a label holds a space; write it as '\\ '")
            after_blank = False
            mark[0] = length
            mark += after_mark
            self.packed[length] = byte
            length += 1
            if byte == c"\\" and size(rest):
                self.packed[length] = rest.start[0]
                length += 1
                rest.start += 1
        mark[0] = -1
        line[0] = span(self.packed.data(), self.packed.data() + length)
        return 0

    cdef int link(self, Span line) except -1 nogil:
        """Finds each node's label and head from `marks`.

        Which parenthesis comes next cannot be predicted, so the loop treats both alike: it writes
        a node for each, and keeps it only for "(".
        """
        cdef const int32_t* mark = self.marks.data()
        cdef node_t count = 0, depth = 0
        cdef bint opens, misplaced = mark[0] != 0
        cdef node_t* heads = self.heads.data()
        cdef node_t* path = self.path.data()
        cdef Span* labels = self.labels.data()
        path[0] = -1
        while mark[0] >= 0 and depth >= 0 and count <= MAX_TOKENS:
            opens = line.start[mark[0]] == c"("
            labels[count] = span(line.start + mark[0] + 1, line.start + max(mark[1], 0))
            heads[count] = path[depth]
            path[depth + 1] = count
            misplaced |= (mark[1] >= 0) & (opens == (mark[1] == mark[0] + 1))
            count += opens
            depth += 2 * opens - 1
            mark += 1
        self.count = count
        if count > MAX_TOKENS:
            self.reader.refuse(b"nodes in a sentence", MAX_TOKENS)
        if depth:
            self.reader.reject(b"the parentheses do not match; write one tree a line")
        elif misplaced or <size_t>(mark - 1)[0] + 1 != size(line):
            self.reader.reject(b"a node has no label, or text stands outside the parentheses")
        return 0

    cdef int add_nodes(self, bint is_plain) except -1 nogil:
        cdef vector[char]* text = &self.reader.columns[TEXT].data
        cdef size_t origin = text.size()
        cdef node_t node
        cdef Span label
        self.reader.add_content_nodes(self.heads.data(), self.count)
        if is_plain and not self.reader.wants(TEXT):
            return add_labels(
                &self.reader.columns[FORM].coder, self.labels.data(), self.count, self.reader.piece
            )
        for node in range(self.count):
            label = self.labels[node]
            if not is_plain:
                if find_byte(label, c"\\") < label.end:
                    self.unescape(&label)
                self.reader.normalizer.normalize(&label)
                if not size(label):  # it was an escaped byte order mark
                    label = self.labels[node]
            self.reader.add_value(FORM, label)
            if self.reader.wants(TEXT):
                if node:
                    text.push_back(c" ")
                self.reader.add_number(SPAN_START, text.size() - origin)
                append(text[0], label)
                self.reader.add_number(SPAN_END, text.size() - origin)
        return 0

    cdef int unescape(self, Span* label) except -1 nogil:
        cdef const char* at = label.start
        cdef char byte
        self.unescaped.clear()
        while at < label.end:
            byte = at[0]
            if byte == c"\\":
                at += 1
                byte = at[0]
                byte = c"\t" if byte == c"t" else c"\n" if byte == c"n" else (
                    c"\r" if byte == c"r" else byte
                )
            self.unescaped.push_back(byte)
            at += 1
        label[0] = span_of(self.unescaped)
        return 0


def read_sexpr(BlockReader reader not None):
    cdef SexprReader sexpr = SexprReader()
    sexpr.reader = reader
    reader.expect(5)
    with nogil:
        sexpr.read()


def format_trees(corpus):
    """The corpus's trees, one a line, with siblings in sentence order."""
    cdef const uint8_t[::1] words = corpus.vocabulary.data
    cdef const offset_t[::1] word_start = corpus.vocabulary.offsets
    cdef const label_t[::1] labels = corpus.labels
    cdef const node_t[::1] heads = corpus.heads
    cdef const offset_t[::1] sentence_start = corpus.sentence_start
    cdef const char* spelling = address(words)
    cdef vector[char] out
    cdef vector[Links] links
    cdef offset_t sentence, base
    cdef node_t node
    cdef label_t label
    with nogil:
        for sentence in range(sentence_start.shape[0] - 1):
            base = sentence_start[sentence]
            node = link_children(&heads[base], sentence_start[sentence + 1] - base, links)
            while node >= 0:
                label = labels[base + node]
                out.push_back(c"(")
                append_escaped(
                    out, spelling + word_start[label], word_start[label + 1] - word_start[label]
                )
                if links[node].first_child >= 0:
                    node = links[node].first_child
                    continue
                out.push_back(c")")
                while links[node].next_sibling < 0 and heads[base + node] >= 0:
                    node = heads[base + node]
                    out.push_back(c")")
                if heads[base + node] < 0:
                    out.push_back(c"\n")
                node = links[node].next_sibling
    return out.data()[:out.size()]

"""Reads and writes S-expressions, `(a(b)(c))`, a line at a time and without recursion.

Nodes are read in pre-order. Cost: O(bytes).
"""

cimport cython
from libc.stdint cimport uint8_t
from libcpp.vector cimport vector

from colloc_fast.corpus._block cimport MAX_TOKENS, BlockReader
from colloc_fast.corpus.escape cimport append_escaped
from colloc_fast.corpus.spans cimport (
    BOM, Span, address, append, is_blank, size, span, span_of, starts_with, trimmed,
)
from colloc_fast.types cimport label_t, node_t, offset_t


@cython.final
@cython.internal
cdef class SexprReader:
    cdef BlockReader reader
    cdef vector[Span] labels
    cdef vector[node_t] heads
    cdef vector[char] unescaped

    cdef int read(self) except -1 nogil:
        cdef Span line
        while self.reader.next_line(&line):
            line = trimmed(line)
            if not size(line):
                continue
            if line.start[0] == c"#":
                self.reader.read_comment(line)
                self.reader.end_sentence()
                continue
            self.reader.begin_sentence()
            self.parse(line)
            if self.reader.fault == NULL:
                self.add_nodes()
            self.reader.end_sentence()
        return 0

    cdef int parse(self, Span line) except -1 nogil:
        cdef const char* at = line.start
        cdef const char* start
        cdef node_t open = -1
        self.labels.clear()
        self.heads.clear()
        while at < line.end:
            if at[0] == c"(":
                at += 1
                while at < line.end and is_blank(at[0]):
                    at += 1
                start = at
                while at < line.end and at[0] != c"(" and at[0] != c")" and not is_blank(at[0]):
                    at += 1 + (at[0] == c"\\" and at + 1 < line.end)
                if at == start:
                    self.reader.reject(b"a node has no label")
                    return 0
                if self.heads.size() == MAX_TOKENS:
                    self.reader.refuse(b"nodes in a sentence", MAX_TOKENS)
                self.labels.push_back(span(start, at))
                self.heads.push_back(open)
                open = self.heads.size() - 1
            elif at[0] == c")" and open >= 0:
                open = self.heads[open]
                at += 1
            elif is_blank(at[0]) or starts_with(span(at, line.end), BOM):
                at += 1 if is_blank(at[0]) else 3
            else:
                break
        if at < line.end and at[0] != c")":
            self.reader.reject(b"text stands outside a label; write a space in one as '\\ '")
        elif at < line.end or open >= 0:
            self.reader.reject(b"the parentheses do not match; write one tree a line")
        return 0

    cdef int add_nodes(self) except -1 nogil:
        cdef size_t node, origin = self.reader.text.size()
        cdef Span label
        for node in range(self.heads.size()):
            label = self.labels[node]
            if not is_plain(label):
                self.unescape(&label)
                self.reader.normalizer.normalize(&label)
            self.reader.add_node(label, self.heads[node], True)
            if self.reader.keep_text:
                if node:
                    self.reader.text.push_back(c" ")
                self.reader.span_start.push_back(self.reader.text.size() - origin)
                append(self.reader.text, label)
                self.reader.span_end.push_back(self.reader.text.size() - origin)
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


cdef inline bint is_plain(Span label) noexcept nogil:
    while label.start < label.end and <uint8_t>label.start[0] < 0x80 and label.start[0] != c"\\":
        label.start += 1
    return label.start == label.end


def read_sexpr(BlockReader reader not None):
    cdef SexprReader sexpr = SexprReader()
    sexpr.reader = reader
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
    cdef vector[node_t] first_child, next_sibling  # first_child[0] is the first root
    cdef offset_t sentence, base
    cdef node_t count, node
    cdef label_t label
    with nogil:
        for sentence in range(sentence_start.shape[0] - 1):
            base = sentence_start[sentence]
            count = sentence_start[sentence + 1] - base
            first_child.assign(count + 1, -1)
            next_sibling.resize(count)
            for node in range(count - 1, -1, -1):
                next_sibling[node] = first_child[heads[base + node] + 1]
                first_child[heads[base + node] + 1] = node
            node = first_child[0]
            while node >= 0:
                label = labels[base + node]
                out.push_back(c"(")
                append_escaped(
                    out, spelling + word_start[label], word_start[label + 1] - word_start[label]
                )
                if first_child[node + 1] >= 0:
                    node = first_child[node + 1]
                    continue
                out.push_back(c")")
                while next_sibling[node] < 0 and heads[base + node] >= 0:
                    node = heads[base + node]
                    out.push_back(c")")
                if heads[base + node] < 0:
                    out.push_back(c"\n")
                node = next_sibling[node]
    return out.data()[:out.size()]

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t
from libcpp.vector cimport vector

from colloc_fast._interner cimport Interner
from colloc_fast.corpus._unicode cimport Normalizer
from colloc_fast.corpus.spans cimport (
    BOM, Span, find_byte, is_utf8, last_byte, size, span, starts_with,
)
from colloc_fast.types cimport label_t, node_t, offset_t


cdef enum:
    MAX_LINE_BYTES = 1 << 24
    MAX_TOKENS = 1_000_000


@cython.final
cdef class BlockReader:
    # Input.
    cdef bytes data
    cdef Span unread
    cdef readonly int64_t line
    cdef bint all_valid, line_is_invalid
    cdef Normalizer normalizer
    cdef bint keep_text
    # The sentence being read, and the comments that apply to the next.
    cdef int64_t first_line, fault_line
    cdef const char* fault
    cdef Span sentence_id, next_id
    cdef int32_t document
    # Output, as in Corpus.
    cdef Interner vocabulary
    cdef vector[label_t] labels
    cdef vector[node_t] heads
    cdef vector[uint8_t] is_content
    cdef vector[offset_t] sentence_start, name_start, text_start, id_start
    cdef vector[int32_t] documents, span_start, span_end
    cdef vector[char] names, text, ids
    cdef readonly int64_t good, skipped, stray_lines
    cdef readonly list problems

    cdef void check_line(self) noexcept nogil
    cdef int read_comment(self, Span line) except -1 nogil
    cdef int start_document(self, Span name) except -1 nogil
    cdef int begin_sentence(self) except -1 nogil
    cdef void reject(self, const char* cause) noexcept nogil
    cdef int end_sentence(self) except -1 nogil
    cdef int refuse(self, const char* what, int64_t limit) except -1 nogil

    cdef inline bint next_line(self, Span* line) except -1 nogil:
        """Gives the next line, without its ending or a byte order mark.

        Invalid UTF-8 rejects the sentence. Nothing may decode a rejected sentence's bytes.
        """
        if self.unread.start == self.unread.end:
            return False
        line[0] = span(self.unread.start, find_byte(self.unread, c"\n"))
        self.unread.start = line.end + (line.end < self.unread.end)
        self.line += 1
        if size(line[0]) > MAX_LINE_BYTES:
            self.refuse(b"bytes in a line", MAX_LINE_BYTES)
        while last_byte(line[0]) == c"\r":
            line.end -= 1
        while starts_with(line[0], BOM):
            line.start += 3
        if not self.all_valid:
            self.line_is_invalid = not is_utf8(line.start, size(line[0]))
            self.check_line()
        return True

    cdef inline void reread_from(self, const char* start) noexcept nogil:
        """Takes the rest of the current line as the next, where two files were joined."""
        self.unread.start = start
        self.line -= 1

    cdef inline int add_node(self, Span label, node_t head, bint is_content) except -1 nogil:
        self.labels.push_back(self.vocabulary.add(label.start, size(label)))
        self.heads.push_back(head)
        self.is_content.push_back(is_content)
        return 0

cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t
from libcpp.vector cimport vector

from colloc_fast.corpus.reading._coder cimport Coder, end_label, extend_label
from colloc_fast.corpus._unicode cimport Normalizer
from colloc_fast.platform cimport bits_from, is_utf8
from colloc_fast.spans cimport BOM, Span, append, last_byte, size, span, starts_with
from colloc_fast.types cimport node_t, offset_t


cdef enum:
    MAX_LINE_BYTES = 1 << 24
    NO_MORE = 0x7FFFFFFF  # follows the last line end
    WINDOW = 1 << 14  # bytes that are scanned at once; they stay in the nearest cache


# The places of the columns in `columns.FIELDS`.
cdef enum:
    SENTENCE_START, TOKEN_START, DOCUMENT, METADATA, TEXT, SENTENCE_ID
    HEAD, IS_CONTENT, FORM, LEMMA, POS, UPOS, REL, CLASS
    SPAN_START, SPAN_END, FIRST_TOKEN, HEAD_TOKEN, STEM_STOP, STOP_TOKEN
    TOKEN_FORM, TOKEN_LEMMA, TOKEN_UPOS, TOKEN_XPOS, TOKEN_REL, TOKEN_HEAD, TOKEN_OPENS_BUNSETSU
    TOKEN_SPAN_START, TOKEN_SPAN_END
    COLUMN_COUNT


# A column as it grows. Each kind uses the parts that it needs.
cdef struct Column:
    bint wanted
    vector[node_t] numbers  # or the ids of the documents
    vector[char] data       # flags, or strings end to end
    vector[offset_t] offsets
    Coder coder             # of nodes' or tokens' labels


cdef inline int push(vector[node_t]& numbers, node_t number) except -1 nogil:
    """GCC inlines `push_back` of a variable, but not of an expression."""
    numbers.push_back(number)
    return 0


cdef inline int add_string(Column* column, Span text) except -1 nogil:
    append(column.data, text)
    column.offsets.push_back(column.data.size())
    return 0


@cython.final
cdef class BlockReader:
    # Input.
    cdef list buffers
    cdef vector[Span] pieces  # those still to come, the last first
    cdef Span piece, unread
    cdef readonly int64_t line
    # The lines that were scanned last: a bit for each tab, and the places of their ends.
    cdef const char* window
    cdef uint64_t tabs[(WINDOW >> 6) + 2]
    cdef int32_t line_ends[WINDOW + 1]
    cdef int32_t* line_end
    cdef bint is_scanned, window_is_valid, line_is_invalid
    cdef Normalizer normalizer
    # The sentence being read, and the comments that apply to the next.
    cdef int64_t first_line, fault_line
    cdef const char* fault
    cdef Span sentence_id, next_id, written  # `written` is what "# text" gives
    cdef int32_t document
    cdef bint in_document_header
    # Output.
    cdef vector[Column] columns
    cdef readonly int64_t good, skipped
    cdef readonly int64_t unparsed, wordless  # sentences with no real heads, and with no words
    cdef readonly list problems
    cdef readonly vector[int64_t] strays  # the numbers of the lines that are ignored

    cdef int expect(self, size_t bytes_per_node) except -1
    cdef bint scan_window(self) noexcept nogil
    cdef void check_line(self) noexcept nogil
    cdef int read_comment(self, Span line) except -1 nogil
    cdef int start_document(self, Span name) except -1 nogil
    cdef int add_metadata(self, Span pair) except -1 nogil
    cdef int begin_sentence(self) except -1 nogil
    cdef void reject(self, const char* cause) noexcept nogil
    cdef int end_sentence(self) except -1 nogil
    cdef int note_problem(self) except -1 with gil
    cdef int refuse(self, const char* what, int64_t limit) except -1 with gil

    cdef inline bint next_line(self, Span* line) except -1 nogil:
        """Gives the next line, without its ending or a byte order mark.

        Invalid UTF-8 rejects the sentence. Nothing may decode a rejected sentence's bytes.
        """
        if self.line_end[0] == NO_MORE and not self.scan_window():
            return False
        line[0] = span(self.unread.start, self.window + self.line_end[0])
        self.line_end += 1
        self.unread.start = line.end + (line.end < self.unread.end)
        self.line += 1
        if size(line[0]) > MAX_LINE_BYTES:
            self.refuse(b"bytes in a line", MAX_LINE_BYTES)
        while last_byte(line[0]) == c"\r":
            line.end -= 1
        while starts_with(line[0], BOM):
            line.start += 3
        if not self.window_is_valid:
            self.line_is_invalid = not is_utf8(line.start, size(line[0]))
            self.check_line()
        return True

    cdef inline void forget_comments(self) noexcept nogil:
        """Called wherever a block may end, so that the cuts make no difference."""
        self.next_id.end = self.next_id.start
        self.written.end = self.written.start
        self.in_document_header = False

    cdef inline bint wants(self, int column) noexcept nogil:
        return self.columns[column].wanted

    cdef inline void reread_from(self, const char* start) noexcept nogil:
        """Takes the rest of the current line as the next, where two files were joined."""
        self.unread.start = start
        self.line_end -= 1
        self.line -= 1

    cdef inline uint64_t tabs_from(self, const char* start) noexcept nogil:
        """A bit for each tab in the 64 bytes from this place in a line, if that `is_scanned`."""
        return bits_from(self.tabs, start - self.window)

    cdef inline int add_value(self, int column, Span value) except -1 nogil:
        if self.wants(column):
            extend_label(&self.columns[column].coder, value, self.piece)
            end_label(&self.columns[column].coder)
        return 0

    cdef inline int add_number(self, int column, int32_t number) except -1 nogil:
        if self.wants(column):
            self.columns[column].numbers.push_back(number)
        return 0

    cdef inline int add_node(self, node_t head, bint is_content) except -1 nogil:
        self.columns[HEAD].numbers.push_back(head)
        cdef char flag = is_content
        self.columns[IS_CONTENT].data.push_back(flag)
        return 0

    cdef inline int add_content_nodes(self, node_t* heads, size_t count) except -1 nogil:
        self.columns[HEAD].numbers.insert(self.columns[HEAD].numbers.end(), heads, heads + count)
        cdef char flag = True
        self.columns[IS_CONTENT].data.resize(self.columns[HEAD].numbers.size(), flag)
        return 0

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t, uintptr_t
from libc.string cimport memcmp, memcpy
from libcpp.vector cimport vector

from colloc_fast.corpus._unicode cimport Normalizer
from colloc_fast.platform cimport is_utf8
from colloc_fast.spans cimport BOM, Span, append, find_byte, last_byte, size, span, starts_with
from colloc_fast.types cimport label_t, node_t, offset_t


cdef enum:
    MAX_LINE_BYTES = 1 << 24
    MAX_TOKENS = 1_000_000
    SHORT_LABEL = 12  # bytes
    LONG_LABEL = 15   # stands for the size of any other


# The places of the columns in `columns.FIELDS`.
cdef enum:
    SENTENCE_START, TOKEN_START, DOCUMENT, METADATA, TEXT, SENTENCE_ID
    HEAD, IS_CONTENT, FORM, LEMMA, POS, UPOS, REL, CLASS
    SPAN_START, SPAN_END, FIRST_TOKEN, HEAD_TOKEN, STEM_STOP, STOP_TOKEN
    TOKEN_FORM, TOKEN_LEMMA, TOKEN_UPOS, TOKEN_XPOS, TOKEN_REL, TOKEN_HEAD, TOKEN_OPENS_BUNSETSU
    TOKEN_SPAN_START, TOKEN_SPAN_END
    COLUMN_COUNT


cdef extern from *:
    """
    /* From KEEP + 12 - n, a mask for the first n of 12 bytes. */
    static const signed char KEEP[24] = {-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1};
    """
    const char* KEEP


# A label that has been seen lately. A short one is here itself, padded with zeros.
cdef struct Recent:
    uint64_t front
    uint32_t back
    uint32_t id_and_size  # id * 16 + size + 1; 0 while the entry is empty


# A column as it grows. Each kind uses the parts that it needs.
cdef struct Column:
    bint wanted
    vector[node_t] numbers    # or the ids of a coded column
    vector[char] data         # flags, or strings end to end
    vector[offset_t] offsets
    vector[Recent] recent     # a direct-mapped cache of a coded column's values
    int recent_shift
    label_t value_count       # `data` and `offsets` have room beyond it


cdef inline int push(vector[node_t]& numbers, node_t number) except -1 nogil:
    """GCC inlines `push_back` of a variable, but not of an expression."""
    numbers.push_back(number)
    return 0


cdef inline int add_string(Column* column, Span text) except -1 nogil:
    append(column.data, text)
    column.offsets.push_back(column.data.size())
    return 0


cdef inline size_t slot_of(const Column* column, uint64_t front, uint64_t back) noexcept nogil:
    """Multiplying by large odd numbers mixes every bit into the top ones, which are kept."""
    return (front + back * 0x1F3D5B79ULL) * 0x9E3779B97F4A7C15ULL >> column.recent_shift


cdef inline label_t long_label_id(Column* column, Span label) noexcept nogil:
    cdef size_t length = size(label), used = column.offsets[column.value_count]
    cdef uint64_t front, back
    memcpy(&front, label.start, 8)
    memcpy(&back, label.end - 8, 8)
    cdef Recent* entry = &column.recent[slot_of(column, front + length, back)]
    cdef label_t id = entry.id_and_size >> 4
    if entry.id_and_size & 15 == LONG_LABEL and entry.back == length:
        if not memcmp(&column.data[column.offsets[id]], label.start, length):
            return id
    id = column.value_count
    entry.back, entry.id_and_size = length, id << 4 | LONG_LABEL
    memcpy(&column.data[used], label.start, length)
    column.value_count += 1
    column.offsets[column.value_count] = used + length
    return id


@cython.final
cdef class BlockReader:
    # Input.
    cdef bytes data
    cdef Span whole, unread
    cdef readonly int64_t line
    cdef bint all_valid, line_is_invalid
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
        self.line -= 1

    cdef inline label_t label_id(self, Column* column, Span label) except -1 nogil:
        """The id of an equal label if one is in `recent`, or else a new id."""
        cdef size_t length = size(label)
        cdef Recent key, mask
        cdef Recent* entry
        cdef size_t used = column.offsets[column.value_count]
        cdef label_t id, missed
        if used + length + SHORT_LABEL > column.data.size():
            column.data.resize(2 * (used + length + SHORT_LABEL))
        if <size_t>column.value_count + 2 > column.offsets.size():
            column.offsets.resize(2 * column.offsets.size())
        if length > SHORT_LABEL:
            return long_label_id(column, label)
        if <uintptr_t>self.whole.start <= <uintptr_t>label.start < (
            <uintptr_t>self.whole.end - SHORT_LABEL
        ):
            memcpy(&key, label.start, SHORT_LABEL)  # a fixed size needs no call and no branch
        else:
            key.front = key.back = 0
            if length:
                memcpy(&key, label.start, length)
        memcpy(&mask, KEEP + SHORT_LABEL - length, SHORT_LABEL)
        key.front &= mask.front
        key.back &= mask.back
        entry = &column.recent[slot_of(column, key.front, key.back)]
        # A miss cannot be predicted, so the label is written down anyway and kept only on one.
        # `missed` is 0 or 1, and `& -missed` keeps nothing or everything.
        missed = 0 != (
            entry.front ^ key.front | entry.back ^ key.back | entry.id_and_size & 15 ^ length + 1
        )
        id = entry.id_and_size >> 4
        id += (column.value_count - id) & -missed
        entry.front, entry.back, entry.id_and_size = key.front, key.back, id << 4 | length + 1
        column.offsets[column.value_count + 1] = used + length
        column.value_count += missed
        memcpy(&column.data[used], &key, SHORT_LABEL)
        return id

    cdef inline int add_value(self, int column, Span value) except -1 nogil:
        cdef Column* coded = &self.columns[column]
        if coded.wanted:
            push(coded.numbers, self.label_id(coded, value))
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

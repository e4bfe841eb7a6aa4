cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t, uint32_t, uint64_t, uintptr_t
from libc.string cimport memcpy
from libcpp.vector cimport vector

from colloc_fast.corpus._unicode cimport Normalizer
from colloc_fast.corpus.spans cimport (
    BOM, Span, find_byte, last_byte, size, span, starts_with,
)
from colloc_fast.corpus.utf8 cimport is_utf8
from colloc_fast.types cimport label_t, node_t, offset_t


cdef enum:
    MAX_LINE_BYTES = 1 << 24
    MAX_TOKENS = 1_000_000
    SHORT_LABEL = 12  # bytes


cdef extern from *:
    """
    /* From KEEP + 12 - n, a mask for the first n of 12 bytes. */
    static const signed char KEEP[24] = {-1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1, -1};
    """
    const char* KEEP


# A short label, padded with zeros, that has been seen lately.
cdef struct Recent:
    uint64_t front
    uint32_t back
    uint32_t id_and_size  # id * 16 + size; 0 while the entry is empty


@cython.final
cdef class BlockReader:
    # Input.
    cdef bytes data
    cdef Span whole, unread
    cdef readonly int64_t line
    cdef bint all_valid, line_is_invalid
    cdef Normalizer normalizer
    cdef bint keep_text
    # The sentence being read, and the comments that apply to the next.
    cdef int64_t first_line, fault_line
    cdef const char* fault
    cdef Span sentence_id, next_id
    cdef int32_t document
    # A direct-mapped cache of labels.
    cdef vector[Recent] recent
    cdef int recent_shift
    cdef label_t word_count  # `words` and `word_start` have room beyond it
    # Output, as in Corpus.
    cdef vector[label_t] labels
    cdef vector[node_t] heads
    cdef vector[uint8_t] is_content
    cdef vector[offset_t] sentence_start, word_start, name_start, text_start, id_start
    cdef vector[int32_t] documents, span_start, span_end
    cdef vector[char] words, names, text, ids
    cdef readonly int64_t good, skipped
    cdef readonly list problems
    cdef readonly vector[int64_t] strays  # the numbers of the lines that are ignored

    cdef int expect(self, size_t bytes_per_node) except -1
    cdef void check_line(self) noexcept nogil
    cdef int read_comment(self, Span line) except -1 nogil
    cdef int start_document(self, Span name) except -1 nogil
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

    cdef inline void reread_from(self, const char* start) noexcept nogil:
        """Takes the rest of the current line as the next, where two files were joined."""
        self.unread.start = start
        self.line -= 1

    cdef inline label_t label_id(self, Span label) except -1 nogil:
        """The id of an equal label if one is in `recent`, or else a new id."""
        cdef size_t length = size(label)
        cdef Recent key, mask
        cdef Recent* entry
        cdef size_t used = self.word_start[self.word_count]
        cdef label_t id, missed
        if used + length + SHORT_LABEL > self.words.size():
            self.words.resize(2 * (used + length + SHORT_LABEL))
        if <size_t>self.word_count + 2 > self.word_start.size():
            self.word_start.resize(2 * self.word_start.size())
        if length > SHORT_LABEL:
            memcpy(&self.words[used], label.start, length)
            self.word_count += 1
            self.word_start[self.word_count] = used + length
            return self.word_count - 1
        if <uintptr_t>self.whole.start <= <uintptr_t>label.start < (
            <uintptr_t>self.whole.end - SHORT_LABEL
        ):
            memcpy(&key, label.start, SHORT_LABEL)  # a fixed size needs no call and no branch
        else:
            key.front = key.back = 0
            memcpy(&key, label.start, length)
        memcpy(&mask, KEEP + SHORT_LABEL - length, SHORT_LABEL)
        key.front &= mask.front
        key.back &= mask.back
        entry = &self.recent[
            (key.front + key.back * 0x1F3D5B79ULL) * 0x9E3779B97F4A7C15ULL >> self.recent_shift
        ]
        # A miss cannot be predicted, so the label is written down anyway and kept only on one.
        missed = 0 != (
            entry.front ^ key.front | entry.back ^ key.back | entry.id_and_size & 15 ^ length
        )
        id = entry.id_and_size >> 4
        id += (self.word_count - id) & -missed
        entry.front, entry.back, entry.id_and_size = key.front, key.back, id << 4 | length
        self.word_start[self.word_count + 1] = used + length
        self.word_count += missed
        memcpy(&self.words[used], &key, SHORT_LABEL)
        return id

    cdef inline int add_node(self, Span label, node_t head, bint is_content) except -1 nogil:
        self.labels.push_back(self.label_id(label))
        self.heads.push_back(head)
        self.is_content.push_back(is_content)
        return 0

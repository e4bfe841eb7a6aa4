"""What every format's reader shares: the lines of one block going in, and columns coming out.

A reader calls `begin_sentence` at a sentence's first token, then either `reject` or `add_node`
and the values of each node, then `end_sentence`. Nodes are added only once the sentence is known
to be good. Line numbers count from the block's start.
"""

cimport cython
from libc.stdint cimport int32_t, int64_t, uint8_t
from libc.string cimport memcmp

from colloc_fast.corpus.reading._coder cimport Coder, code_batch, prepare
from colloc_fast.corpus._unicode cimport Normalizer
from colloc_fast.platform cimport scan_text
from colloc_fast.spans cimport (
    Span, address, after, append, equals, find, find_byte, is_digit, last_byte, size, span,
    starts_with, trimmed,
)
from colloc_fast.types cimport offset_t

from struct import calcsize

from colloc_fast.common.errors import LimitError
from colloc_fast.corpus.columns import COLUMNS, FIELDS, Coded, Strings
from colloc_fast.corpus.model import MAX_PROBLEMS

assert len(COLUMNS) == COLUMN_COUNT

cdef int64_t MAX_KEPT_PROBLEMS = MAX_PROBLEMS
cdef int MAX_RECENT_BITS = 16  # 256 KiB, which stays in a core's own cache
cdef int MAX_RECENT_TAG_BITS = 10


cdef Span value_of(Span comment) noexcept nogil:
    """What follows "=" in a comment."""
    comment.start = find_byte(comment, c"=")
    return trimmed(after(comment, 1)) if size(comment) else comment


cdef Span document_of(Span id) noexcept nogil:
    """The document's part of a KNP sentence id. It is empty if the id has no hyphen."""
    # The annotated corpora add one more part for text that was cut out of parentheses.
    if starts_with(id, b"wiki") and size(id) > 4 and is_digit(id.start[4]):
        return span(id.start, find_byte(id, c"-"))
    if starts_with(id, b"w") and size(id) > 18 and id.start[7] == id.start[18] == c"-":
        return span(id.start, id.start + 18)
    while size(id) and last_byte(id) != c"-":
        id.end -= 1
    return span(id.start, id.end - (size(id) > 0))


cdef bint is_about_sentence(Span comment) noexcept nogil:
    return (
        starts_with(comment, b"sent") or starts_with(comment, b"text")
        or starts_with(comment, b"newpar")
    )


cdef object array(const void* data, size_t count, str format):
    return memoryview((<const char*>data)[:count * calcsize(format)]).cast(format)


cdef object strings(const vector[char]& data, const vector[offset_t]& offsets, size_t count):
    return Strings(
        array(data.const_data(), offsets[count], "B"), array(offsets.const_data(), count + 1, "q")
    )


cdef object finished(Column* column, field):
    cdef Coder* coder = &column.coder
    if field.kind == "offsets":
        return array(column.offsets.data(), column.offsets.size(), "q")
    if field.kind == "flag":
        return array(column.data.data(), column.data.size(), "B")
    if field.kind == "strings":
        return strings(column.data, column.offsets, column.offsets.size() - 1)
    if not coder.recent.empty():
        code_batch(coder)
        ids = array(coder.ids.data(), coder.ids.size(), "i")
        return Coded(ids, strings(coder.data, coder.offsets, coder.value_count))
    numbers = array(column.numbers.data(), column.numbers.size(), "i")
    if field.kind == "coded":  # the documents, which are listed as they come
        return Coded(numbers, strings(column.data, column.offsets, column.offsets.size() - 1))
    return numbers


@cython.final
cdef class BlockReader:
    def __cinit__(self, pieces, wanted):
        """Each of the pieces, but for the last, ends where a sentence does."""
        cdef const char* start = b""
        cdef const uint8_t[::1] piece
        self.buffers = list(map(memoryview, pieces))
        if sum(map(len, pieces)) >= 1 << 28:  # places are of 32 bits, and labels may grow
            raise ValueError("a block must be under 256 MiB")
        for piece in reversed(self.buffers):
            self.pieces.push_back(span(address(piece), address(piece) + piece.shape[0]))
        self.unread = self.next_id = self.sentence_id = self.written = span(start, start)
        self.line_end = self.line_ends
        self.line_end[0] = NO_MORE
        self.normalizer = Normalizer()
        self.problems = []
        self.columns.resize(len(FIELDS))
        for at, name in enumerate(FIELDS):
            if name in wanted:
                self.columns[at].wanted = True
                self.columns[at].offsets.push_back(0)
        self.start_document(self.next_id)  # document 0 is whichever was open before the block

    cdef int expect(self, size_t bytes_per_node) except -1:
        """Sizes the output and the caches for the format. A reader calls it first."""
        nodes = sum(map(len, self.buffers)) // bytes_per_node
        bits = min(nodes.bit_length() + 1, MAX_RECENT_BITS)
        for at, field in enumerate(FIELDS.values()):
            if self.wants(at) and field.level in ("node", "token"):
                if field.kind == "coded":
                    prepare(
                        &self.columns[at].coder, nodes,
                        bits if field.is_lexical else min(bits, MAX_RECENT_TAG_BITS),
                    )
                elif field.kind != "flag":
                    self.columns[at].numbers.reserve(nodes)
        return 0

    cdef bint scan_window(self) noexcept nogil:
        """Finds the tabs and ends of the next lines, and checks their UTF-8. False at the end."""
        while not size(self.unread):
            if self.pieces.empty():
                return False
            self.piece = self.unread = self.pieces.back()
            self.pieces.pop_back()
        cdef size_t length = min(size(self.unread), <size_t>WINDOW)
        cdef int32_t* stop = self.line_ends
        self.window, self.line_end = self.unread.start, self.line_ends
        while length and self.window[length - 1] != c"\n":
            length -= 1
        self.is_scanned, self.line_is_invalid = length > 0, False
        self.window_is_valid = length and scan_text(self.window, length, self.tabs, &stop)
        if not length:  # one line, which is very long or has no ending
            stop[0] = find_byte(self.unread, c"\n") - self.window
            stop += 1
        stop[0] = NO_MORE
        return True

    cdef void check_line(self) noexcept nogil:
        if self.line_is_invalid:
            self.reject(b"bytes that are not valid in the file's encoding")

    cdef int read_comment(self, Span line) except -1 nogil:
        """Takes note of what a line that starts with "#" says of a document or a sentence."""
        cdef Span comment = trimmed(after(line, 1)), name
        if self.line_is_invalid:
            return 0
        self.in_document_header &= not is_about_sentence(comment)
        if starts_with(comment, b"sent_id"):
            self.next_id = value_of(comment)
        elif starts_with(comment, b"text =") or starts_with(comment, b"text="):
            self.written = value_of(comment)
        elif starts_with(comment, b"meta::"):
            self.add_metadata(after(comment, 6))
        elif equals(comment, b"newdoc") or starts_with(comment, b"newdoc ") or starts_with(
            comment, b"newdoc_id"
        ):
            self.start_document(value_of(comment))
            self.in_document_header = True
        elif starts_with(comment, b"S-ID:"):
            name = trimmed(after(comment, 5))
            name.end = find_byte(name, c" ")
            self.next_id = span(name.start, find_byte(name, c";"))
            if size(document_of(self.next_id)):
                self.start_document(document_of(self.next_id))
        elif starts_with(comment, b"! DOC\t"):
            self.start_document(span(line.end, line.end))
        elif starts_with(comment, b"! DOCATTR\t"):
            name = span(find(comment, b"# newdoc id"), comment.end)
            if size(name):
                self.start_document(value_of(span(name.start, find_byte(name, c"<"))))
            name = span(find(comment, b"# sent_id"), comment.end)
            self.next_id = value_of(span(name.start, find_byte(name, c"<")))
        elif self.in_document_header and not starts_with(comment, b"global."):
            self.add_metadata(comment)
        return 0

    cdef int start_document(self, Span name) except -1 nogil:
        """An empty name starts a document that has none."""
        cdef Column* names = &self.columns[DOCUMENT]
        self.normalizer.normalize(&name)
        if size(name) and size(name) == names.data.size() - names.offsets[names.offsets.size() - 2]:
            if memcmp(name.start, &names.data.back() + 1 - size(name), size(name)) == 0:
                return 0
        add_string(names, name)
        return add_string(&self.columns[METADATA], span(name.start, name.start))

    cdef int add_metadata(self, Span pair) except -1 nogil:
        """Adds "field = value" to the latest document's record."""
        cdef Column* records = &self.columns[METADATA]
        self.normalizer.normalize(&pair)
        cdef Span field = trimmed(span(pair.start, find_byte(pair, c"=")))
        if size(field) and size(value_of(pair)):
            append(records.data, field)
            records.data.push_back(c"\t")
            append(records.data, value_of(pair))
            records.data.push_back(c"\n")
            records.offsets[records.offsets.size() - 1] = records.data.size()
        return 0

    cdef int begin_sentence(self) except -1 nogil:
        self.check_line()  # again, as this line may have ended the sentence before
        self.first_line = self.line
        self.document = self.columns[DOCUMENT].offsets.size() - 2
        self.in_document_header = False
        self.sentence_id = self.next_id
        self.next_id.end = self.next_id.start
        return 0

    cdef void reject(self, const char* cause) noexcept nogil:
        """Marks the sentence as bad at the current line. The first cause stands."""
        if self.fault == NULL:
            self.fault, self.fault_line = cause, self.line

    cdef int end_sentence(self) except -1 nogil:
        cdef Column* columns = self.columns.data()
        if self.fault != NULL:
            self.skipped += 1
            if self.skipped <= MAX_KEPT_PROBLEMS:
                self.note_problem()
        elif self.first_line:
            self.good += 1
        if <offset_t>columns[HEAD].numbers.size() > columns[SENTENCE_START].offsets.back():
            columns[SENTENCE_START].offsets.push_back(columns[HEAD].numbers.size())
            columns[DOCUMENT].numbers.push_back(self.document)
            if self.wants(TEXT):
                columns[TEXT].offsets.push_back(columns[TEXT].data.size())
            if self.wants(SENTENCE_ID):
                add_string(&columns[SENTENCE_ID], self.sentence_id)
        self.fault = NULL
        self.first_line = 0
        self.sentence_id.end = self.sentence_id.start
        self.written.end = self.written.start
        return 0

    cdef int note_problem(self) except -1 with gil:
        id = self.sentence_id.start[:size(self.sentence_id)].decode()[:100]
        where = f" (sentence {id})" if id else ""
        self.problems.append((self.fault_line, self.fault.decode() + where))
        return 0

    cdef int refuse(self, const char* what, int64_t limit) except -1 with gil:
        """Stops the reader. Its caller knows the file, and reads `line` for the place."""
        raise LimitError(f"more than {limit:,} {what.decode()}")

    def result(self):
        """The good sentences' columns. There is a document for each marker, and 0 for none yet."""
        return {
            name: finished(&self.columns[at], field)
            for at, (name, field) in enumerate(FIELDS.items())
            if self.wants(at)
        }

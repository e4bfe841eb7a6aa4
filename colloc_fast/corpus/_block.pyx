"""What every format's reader shares: the lines of one block going in, and flat arrays coming out.

A reader calls `begin_sentence` at a sentence's first token, then either `reject` or `add_node`
for each node, then `end_sentence`. Nodes are added only once the sentence is known to be good.
Line numbers count from the block's start.

A block's vocabulary may list a label twice. The merge must look each entry up anyway, so a small
cache that catches most repeats costs less than an exact table.
"""

cimport cython
from libc.stdint cimport int64_t
from libc.string cimport memcmp
from libcpp.vector cimport vector

from colloc_fast.corpus._unicode cimport Normalizer
from colloc_fast.corpus.spans cimport (
    Span, after, append, equals, find, find_byte, is_digit, last_byte, size, span,
    starts_with, trimmed,
)
from colloc_fast.corpus.utf8 cimport is_utf8
from colloc_fast.types cimport offset_t

import numpy as np

from colloc_fast.common.errors import LimitError
from colloc_fast.corpus.model import MAX_PROBLEMS, Corpus, Strings, Text

cdef int64_t MAX_KEPT_PROBLEMS = MAX_PROBLEMS
cdef int MAX_RECENT_BITS = 14  # 256 KiB, which stays in a core's own cache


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


cdef object array(const void* data, size_t count, dtype):
    return np.frombuffer((<const char*>data)[:count * np.dtype(dtype).itemsize], dtype)


cdef object strings(const vector[char]& data, const vector[offset_t]& offsets):
    return Strings(
        array(data.const_data(), data.size(), np.uint8),
        array(offsets.const_data(), offsets.size(), np.int64),
    )


@cython.final
cdef class BlockReader:
    def __cinit__(self, bytes data not None, bint keep_text):
        cdef const char* start = data
        if len(data) >= 1 << 28:  # label ids must fit in `Recent`
            raise ValueError("a block must be under 256 MiB")
        self.data = data
        self.whole = self.unread = span(start, start + len(data))
        self.next_id = self.sentence_id = span(start, start)
        self.keep_text = keep_text
        self.normalizer = Normalizer()
        self.problems = []
        self.sentence_start.push_back(0)
        self.word_start.push_back(0)
        self.text_start.push_back(0)
        self.id_start.push_back(0)
        self.name_start.assign(2, 0)  # document 0 is whichever was open before the block
        with nogil:
            self.all_valid = is_utf8(start, size(self.unread))

    cdef int expect(self, size_t bytes_per_node) except -1:
        """Sizes the output and the cache for the format. A reader calls it first."""
        nodes = size(self.whole) // bytes_per_node
        bits = min((<object>nodes).bit_length() + 1, MAX_RECENT_BITS)
        self.recent.resize(1 << bits)
        self.recent_shift = 64 - bits
        self.labels.reserve(nodes)
        self.heads.reserve(nodes)
        self.is_content.reserve(nodes)
        return 0

    cdef void check_line(self) noexcept nogil:
        if self.line_is_invalid:
            self.reject(b"bytes that are not valid in the file's encoding (see --encoding)")

    cdef int read_comment(self, Span line) except -1 nogil:
        """Takes note of a document or sentence id in a line that starts with "#"."""
        cdef Span comment = trimmed(after(line, 1)), name
        if self.line_is_invalid:
            return 0
        if starts_with(comment, b"sent_id"):
            self.next_id = value_of(comment)
        elif equals(comment, b"newdoc") or starts_with(comment, b"newdoc ") or starts_with(
            comment, b"newdoc_id"
        ):
            self.start_document(value_of(comment))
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
        return 0

    cdef int start_document(self, Span name) except -1 nogil:
        """An empty name starts a document that has none."""
        cdef size_t last = self.name_start[self.name_start.size() - 2]
        self.normalizer.normalize(&name)
        if size(name) and size(name) == self.names.size() - last:
            if memcmp(name.start, self.names.data() + last, size(name)) == 0:
                return 0
        append(self.names, name)
        self.name_start.push_back(self.names.size())
        return 0

    cdef int begin_sentence(self) except -1 nogil:
        self.check_line()  # again, as this line may have ended the sentence before
        self.first_line = self.line
        self.document = self.name_start.size() - 2
        self.sentence_id = self.next_id
        self.next_id.end = self.next_id.start
        return 0

    cdef void reject(self, const char* cause) noexcept nogil:
        """Marks the sentence as bad at the current line. The first cause stands."""
        if self.fault == NULL:
            self.fault, self.fault_line = cause, self.line

    cdef int end_sentence(self) except -1 nogil:
        if self.fault != NULL:
            self.skipped += 1
            if self.skipped <= MAX_KEPT_PROBLEMS:
                self.note_problem()
        elif self.first_line:
            self.good += 1
        if <offset_t>self.labels.size() > self.sentence_start.back():
            self.sentence_start.push_back(self.labels.size())
            self.documents.push_back(self.document)
            if self.keep_text:
                self.text_start.push_back(self.text.size())
                append(self.ids, self.sentence_id)
                self.id_start.push_back(self.ids.size())
        self.fault = NULL
        self.first_line = 0
        self.sentence_id.end = self.sentence_id.start
        return 0

    cdef int note_problem(self) except -1 with gil:
        id = self.sentence_id.start[:size(self.sentence_id)].decode()[:100]
        where = f" (sentence {id})" if id else ""
        self.problems.append((self.fault_line, self.fault.decode() + where))
        return 0

    cdef int refuse(self, const char* what, int64_t limit) except -1 with gil:
        """Stops the reader. Its caller knows the file, and reads `line` for the place."""
        raise LimitError(f"more than {limit:,} {what.decode()}")

    def corpus(self, unit, label_kind):
        """The good sentences. `document_names` has an entry for each marker, and 0 for none yet."""
        cdef size_t nodes = self.labels.size()
        self.word_start.resize(self.word_count + 1)
        self.words.resize(self.word_start.back())
        text = None
        if self.keep_text:
            text = Text(
                strings(self.text, self.text_start),
                strings(self.ids, self.id_start),
                array(self.span_start.data(), nodes, np.int32),
                array(self.span_end.data(), nodes, np.int32),
            )
        return Corpus(
            unit,
            label_kind,
            strings(self.words, self.word_start),
            array(self.labels.data(), nodes, np.int32),
            array(self.heads.data(), nodes, np.int32),
            array(self.is_content.data(), nodes, np.uint8),
            array(self.sentence_start.data(), self.sentence_start.size(), np.int64),
            array(self.documents.data(), self.documents.size(), np.int32),
            strings(self.names, self.name_start),
            text,
        )

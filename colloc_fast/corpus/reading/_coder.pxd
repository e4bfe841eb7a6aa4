from libc.stdint cimport int32_t
from libc.string cimport memcpy
from libcpp.vector cimport vector

from colloc_fast.spans cimport Span, size, span
from colloc_fast.types cimport label_t, offset_t


cdef enum:
    BATCH = 256       # labels
    SHORT_PIECE = 16  # bytes that are copied at once
    SHORT_LABEL = 24  # bytes that are compared at once; every text here has as many to spare


cdef struct Coder:
    # The batch: label i is `waiting[ends[i]:ends[i + 1]]`, and label `count` is being written.
    vector[char] waiting
    int32_t ends[BATCH + 2]
    size_t count
    vector[label_t] recent  # a direct-mapped cache of ids
    int recent_shift
    # The column. `data` and `offsets` have room beyond `value_count`.
    vector[label_t] ids
    vector[char] data
    vector[offset_t] offsets
    label_t value_count


cdef int prepare(Coder* coder, size_t labels, int recent_bits) except -1 nogil
cdef int add_labels(Coder* coder, const Span* labels, size_t count, Span readable) except -1 nogil
cdef int code_batch(Coder* coder) except -1 nogil


cdef inline Span begun_label(const Coder* coder) noexcept nogil:
    cdef const char* text = coder.waiting.const_data()
    return span(text + coder.ends[coder.count], text + coder.ends[coder.count + 1])


cdef inline void restart_label(Coder* coder) noexcept nogil:
    coder.ends[coder.count + 1] = coder.ends[coder.count]


cdef inline int extend_label(Coder* coder, Span piece, Span readable) except -1 nogil:
    """The bytes of `readable` are safe to read, wherever the piece lies."""
    cdef size_t end = coder.ends[coder.count + 1], place = <size_t>piece.start
    if end + size(piece) + SHORT_LABEL > coder.waiting.size():
        coder.waiting.resize(2 * (end + size(piece) + SHORT_LABEL))
    coder.ends[coder.count + 1] = end + size(piece)
    if size(piece) <= SHORT_PIECE and (
        <size_t>readable.start <= place < <size_t>readable.end - SHORT_PIECE
    ):
        memcpy(&coder.waiting[end], piece.start, SHORT_PIECE)  # needs no call and no branch
    elif size(piece):
        memcpy(&coder.waiting[end], piece.start, size(piece))
    return 0


cdef inline int end_label(Coder* coder) except -1 nogil:
    coder.count += 1
    restart_label(coder)
    return code_batch(coder) if coder.count == BATCH else 0

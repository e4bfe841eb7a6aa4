"""Gives a block's labels ids. Cost: O(bytes).

The vocabulary may list a label twice. The merge must look each entry up anyway, so a small cache
that catches most repeats costs less than an exact table.

Labels wait in batches. Each step of a look-up is a short loop over the batch, so that the processor
overlaps their waits for memory.
"""

from libc.stdint cimport int32_t, uint64_t
from libc.string cimport memcmp, memcpy, memset

from colloc_fast.platform cimport prefetch
from colloc_fast.spans cimport Span, size
from colloc_fast.types cimport label_t, offset_t

# From `masks + SHORT_LABEL - n`, a mask for the first n bytes.
cdef char masks[2 * SHORT_LABEL]
memset(masks, 0xFF, SHORT_LABEL)


cdef inline uint64_t word(const char* text, int number) noexcept nogil:
    cdef uint64_t value
    memcpy(&value, text + 8 * number, 8)
    return value


cdef inline const char* mask_for(size_t length) noexcept nogil:
    return masks + <size_t>SHORT_LABEL - min(length, <size_t>SHORT_LABEL)


cdef inline size_t slot_of(const char* label, size_t length, int shift) noexcept nogil:
    """Multiplying by large odd numbers mixes every bit into the top ones, which are kept."""
    cdef const char* mask = mask_for(length)
    cdef uint64_t front = word(label, 0) & word(mask, 0), back = word(label, 1) & word(mask, 1)
    return (front + length + back * 0x1F3D5B79ULL) * 0x9E3779B97F4A7C15ULL >> shift


cdef inline bint differ(
    const char* label, size_t length, const char* other, size_t other_length
) noexcept nogil:
    """Which labels do cannot be predicted, so short ones are compared without a branch."""
    cdef const char* mask = mask_for(length)
    if length > SHORT_LABEL:
        return length != other_length or memcmp(label, other, length) != 0
    return 0 != (
        length ^ other_length
        | (word(label, 0) ^ word(other, 0)) & word(mask, 0)
        | (word(label, 1) ^ word(other, 1)) & word(mask, 1)
        | (word(label, 2) ^ word(other, 2)) & word(mask, 2)
    )


cdef int prepare(Coder* coder, size_t labels, int recent_bits) except -1 nogil:
    """Makes room for about so many labels."""
    coder.ids.reserve(labels)
    coder.recent.resize(1 << recent_bits)
    coder.recent_shift = 64 - recent_bits
    coder.offsets.push_back(0)
    coder.offsets.push_back(-1)  # no label is like value 0 until there is one
    return 0


cdef int add_labels(Coder* coder, const Span* labels, size_t count, Span readable) except -1 nogil:
    """Labels that lie in order in `readable`. The loop's state stays in registers."""
    cdef size_t at, end, waiting = coder.count
    cdef size_t room = coder.ends[waiting] + (labels[count - 1].end - labels[0].start) + SHORT_LABEL
    if room > coder.waiting.size():
        coder.waiting.resize(2 * room)
    cdef char* text = coder.waiting.data()
    cdef Span label
    end = coder.ends[waiting]
    for at in range(count):
        label = labels[at]
        if size(label) <= SHORT_PIECE <= readable.end - label.start:
            memcpy(text + end, label.start, SHORT_PIECE)
        else:
            memcpy(text + end, label.start, size(label))
        end += size(label)
        waiting += 1
        coder.ends[waiting] = end
        if waiting == BATCH:
            coder.count = BATCH
            code_batch(coder)
            waiting = end = 0
    coder.count = waiting
    restart_label(coder)
    return 0


cdef int code_batch(Coder* coder) except -1 nogil:
    """Moves the waiting labels to the column."""
    cdef size_t count = coder.count, used = coder.offsets[coder.value_count]
    if coder.data.size() < used + coder.ends[count] + SHORT_LABEL:
        coder.data.resize(2 * (used + coder.ends[count] + SHORT_LABEL))
    if coder.offsets.size() <= coder.value_count + count:
        coder.offsets.resize(2 * (coder.value_count + count))
    coder.ids.resize(coder.ids.size() + count)
    cdef label_t* ids = coder.ids.data() + coder.ids.size() - count
    cdef label_t* recent = coder.recent.data()
    cdef offset_t* offsets = coder.offsets.data()
    cdef char* data = coder.data.data()
    cdef const char* waiting = coder.waiting.data()
    cdef const char* label
    cdef const int32_t* ends = coder.ends
    cdef int32_t slots[BATCH]
    cdef int32_t missed[BATCH]
    cdef bint is_new[BATCH]
    cdef size_t at, miss, miss_count = 0, length
    cdef int shift = coder.recent_shift
    cdef label_t id
    for at in range(count):
        slots[at] = slot_of(waiting + ends[at], ends[at + 1] - ends[at], shift)
        prefetch(&recent[slots[at]])
    for at in range(count):
        ids[at] = recent[slots[at]]
        prefetch(data + offsets[ids[at]])
    for at in range(count):
        id, label, length = ids[at], waiting + ends[at], ends[at + 1] - ends[at]
        is_new[at] = differ(label, length, data + offsets[id], offsets[id + 1] - offsets[id])
    for at in range(count):
        missed[miss_count] = at
        miss_count += is_new[at]
    for miss in range(miss_count):
        at, id = missed[miss], coder.value_count + miss
        label, length = waiting + ends[at], ends[at + 1] - ends[at]
        ids[at] = recent[slots[at]] = id
        memcpy(data + used, label, SHORT_LABEL)
        if length > SHORT_LABEL:
            memcpy(data + used, label, length)
        used += length
        offsets[id + 1] = used
    coder.value_count += miss_count
    coder.count = coder.ends[1] = 0
    return 0

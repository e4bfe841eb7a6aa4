# Runs of bytes that someone else owns, and fast ways to look through them.

from libc.stdint cimport int32_t, uint8_t, uint64_t
from libc.string cimport memchr, memcmp, strlen
from libcpp.vector cimport vector


cdef extern from *:
    """
    #include <stdint.h>
    #include <string.h>
    #ifdef __SSE2__
    #include <emmintrin.h>
    #endif

    typedef int8_t bytes16 __attribute__((vector_size(16)));

    static inline bytes16 load16(const char* at) {
        bytes16 bytes;
        memcpy(&bytes, at, 16);
        return bytes;
    }

    /* One bit for each byte of a comparison's result. */
    static inline uint64_t bits_of(bytes16 found) {
    #ifdef __SSE2__
        return _mm_movemask_epi8((__m128i)found);
    #else
        uint64_t bits = 0;
        for (int i = 0; i < 16; i++) bits |= (uint64_t)(found[i] & 1) << i;
        return bits;
    #endif
    }

    /* Bit i is set where at[i] passes the test, for 64 bytes or up to `end`. */
    template <typename Test>
    static inline uint64_t mask_of(const char* at, const char* end, Test test) {
        char last[64];
        uint64_t within = ~0ULL;
        if (__builtin_expect(end - at < 64, 0)) {
            within = (1ULL << (end - at)) - 1;
            at = (const char*)memcpy(memset(last, 0, 64), at, end - at);
        }
        return within & (bits_of(test(load16(at))) | bits_of(test(load16(at + 16))) << 16
            | bits_of(test(load16(at + 32))) << 32 | bits_of(test(load16(at + 48))) << 48);
    }

    static inline uint64_t byte_mask(const char* at, const char* end, int8_t byte) {
        return mask_of(at, end, [=](bytes16 bytes) { return bytes == byte; });
    }

    /* Bytes outside ASCII count as below any in it. */
    static inline uint64_t below_mask(const char* at, const char* end, int8_t byte) {
        return mask_of(at, end, [=](bytes16 bytes) { return bytes < byte; });
    }
    """
    uint64_t byte_mask(const char* at, const char* end, char byte) noexcept nogil
    uint64_t below_mask(const char* at, const char* end, char byte) noexcept nogil
    int lowest_bit "__builtin_ctzll"(uint64_t mask) noexcept nogil
    const char* BOM '"\\uFEFF"'


cdef struct Span:
    const char* start
    const char* end


cdef inline Span span(const char* start, const char* end) noexcept nogil:
    cdef Span result
    result.start, result.end = start, end
    return result


cdef inline Span span_of(const vector[char]& buffer) noexcept nogil:
    return span(buffer.const_data(), buffer.const_data() + buffer.size())


cdef inline const char* address(const uint8_t[::1] data) noexcept nogil:
    cdef const char* nothing = b""
    return <const char*>&data[0] if data.shape[0] else nothing


cdef inline size_t size(Span text) noexcept nogil:
    return text.end - text.start


cdef inline Span after(Span text, size_t skipped) noexcept nogil:
    return span(text.start + skipped, text.end)


cdef inline char last_byte(Span text) noexcept nogil:
    """0 for an empty text."""
    return text.start[size(text) - 1] if size(text) else 0


cdef inline bint starts_with(Span text, const char* prefix) noexcept nogil:
    return size(text) >= strlen(prefix) and memcmp(text.start, prefix, strlen(prefix)) == 0


cdef inline bint equals(Span text, const char* other) noexcept nogil:
    return size(text) == strlen(other) and starts_with(text, other)


cdef inline bint same(Span text, Span other) noexcept nogil:
    return size(text) == size(other) and (
        not size(text) or memcmp(text.start, other.start, size(text)) == 0
    )


cdef inline Span literal(const char* text) noexcept nogil:
    return span(text, text + strlen(text))


cdef inline const char* find_byte(Span text, char byte) noexcept nogil:
    """Where the byte first stands, or the text's end."""
    cdef const void* found = memchr(text.start, byte, size(text))
    return <const char*>found if found else text.end


cdef inline const char* find(Span text, const char* part) noexcept nogil:
    """Where the part first stands, or the text's end."""
    while text.start < text.end and not starts_with(text, part):
        text.start += 1
    return text.start


cdef inline bint contains(Span text, const char* part) noexcept nogil:
    return find(text, part) != text.end


cdef inline bint is_digit(char byte) noexcept nogil:
    return c"0" <= byte <= c"9"


cdef inline bint is_letter(char byte) noexcept nogil:
    return c"a" <= (byte | 0x20) <= c"z"


cdef inline bint is_blank(char byte) noexcept nogil:
    return byte == c" " or byte == c"\t" or byte == c"\r"


cdef inline Span trimmed(Span text) noexcept nogil:
    while text.start < text.end and is_blank(text.start[0]):
        text.start += 1
    while is_blank(last_byte(text)):
        text.end -= 1
    return text


cdef inline int32_t take_number(Span* text) noexcept nogil:
    """Moves past up to nine digits, and gives their value, or -1 if there are none."""
    cdef const char* start = text.start
    cdef int32_t value = 0
    while text.start < text.end and is_digit(text.start[0]) and text.start - start < 9:
        value = 10 * value + (text.start[0] - c"0")
        text.start += 1
    return value if text.start > start else -1


cdef inline int append(vector[char]& buffer, Span text) except -1 nogil:
    buffer.insert(buffer.end(), <char*>text.start, <char*>text.end)
    return 0


# Splits a line at a separator, 64 bytes at a time: fields are too short for memchr to pay.
cdef struct Fields:
    Span rest           # from the next field to the end of the line
    const char* window  # `mask` has the unread separators among the 64 bytes from here
    const char* limit   # the end of readable memory, which may be past the line's
    uint64_t mask
    char separator
    bint done           # the last field has been taken


cdef inline Fields fields_of(Span line, char separator, const char* limit) noexcept nogil:
    cdef Fields fields
    fields.rest, fields.window, fields.limit = line, line.start, limit
    fields.separator, fields.done = separator, False
    fields.mask = byte_mask(line.start, limit, separator)
    return fields


cdef inline Span next_field(Fields* fields) noexcept nogil:
    """The next field. Past the last, they are empty."""
    cdef Span field = fields.rest
    cdef const char* separator
    while not fields.mask and field.end - fields.window > 64:
        fields.window += 64
        fields.mask = byte_mask(fields.window, fields.limit, fields.separator)
    if fields.mask:
        separator = fields.window + lowest_bit(fields.mask)
        fields.mask &= fields.mask - 1
        if separator < field.end:
            fields.rest.start = separator + 1
            return span(field.start, separator)
    fields.rest.start = field.end
    fields.done = True
    return field

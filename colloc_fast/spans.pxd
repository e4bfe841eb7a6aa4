# Runs of bytes that someone else owns, and fast ways to look through them.

from libc.stdint cimport int32_t, uint8_t, uint64_t
from libc.string cimport memchr, memcmp, strlen
from libcpp.vector cimport vector

from colloc_fast.platform cimport byte_mask, lowest_bit


cdef extern from *:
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

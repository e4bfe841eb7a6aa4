# How a label is written in an S-expression.

from libcpp.vector cimport vector

from colloc_fast.spans cimport Span, equals, span, starts_with


cdef inline bint reads_as_query(Span label) noexcept nogil:
    """Whether a query would take the label for a wildcard or a test."""
    return (
        equals(label, b"*") or equals(label, b"?")
        or starts_with(label, b"*&") or starts_with(label, b"?&")
        or starts_with(label, b"form=") or starts_with(label, b"lemma=")
        or starts_with(label, b"pos=") or starts_with(label, b"class=")
        or starts_with(label, b"rel=")
    )


cdef inline int append_escaped(
    vector[char]& out, const char* label, size_t length
) except -1 nogil:
    cdef size_t at
    cdef char byte
    if reads_as_query(span(label, label + length)):
        out.push_back(c"\\")
    for at in range(length):
        byte = label[at]
        if byte == c"(" or byte == c")" or byte == c"\\" or byte == c" ":
            out.push_back(c"\\")
        elif byte == c"\t" or byte == c"\n" or byte == c"\r":
            out.push_back(c"\\")
            byte = c"t" if byte == c"\t" else c"n" if byte == c"\n" else c"r"
        out.push_back(byte)
    return 0

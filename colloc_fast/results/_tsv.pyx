"""Writes rows as lines of TSV. Python's formatting would take a tenth of `colloc mine`'s time."""

from libc.math cimport fabs
from libc.stdint cimport uint64_t
from libcpp.string cimport string


def tsv_lines(rows):
    cdef string out
    for row in rows:
        for cell in row:
            if isinstance(cell, str):
                append_text(out, cell.encode())
            elif isinstance(cell, float):
                append_float(out, cell)
            elif type(cell) is int and 0 <= cell < 1 << 30:
                append_digits(out, cell, 1)
            else:
                append_text(out, str(cell).encode())
            out.push_back(b"\t")
        if row:
            out.pop_back()
        out.push_back(b"\n")
    return <bytes>out


cdef int append_text(string& out, bytes text) except -1:
    cdef const char* data = text
    cdef Py_ssize_t start = 0, size = len(text), at
    cdef char byte
    for at in range(size):
        byte = data[at]
        if byte == c"\t" or byte == c"\n" or byte == c"\r":
            out.append(data + start, at - start)
            out.push_back(c"\\")
            out.push_back(c"t" if byte == c"\t" else c"n" if byte == c"\n" else c"r")
            start = at + 1
    out.append(data + start, size - start)
    return 0


cdef int append_float(string& out, cell) except -1:
    """With six decimals. NaN is a score that the row lacks, and a subclass has its own format."""
    cdef double value = cell, scaled = fabs(value) * 1e6
    if value != value:
        return 0
    # Below 1e12 the product is off by under 1e-4, which matters only near a tie.
    if type(cell) is not float or scaled >= 1e12 or fabs(scaled - <uint64_t>scaled - 0.5) < 1e-3:
        return append_text(out, format(cell, "z.6f").encode())
    cdef uint64_t millionths = <uint64_t>(scaled + 0.5)
    if value < 0 and millionths:
        out.push_back(b"-")
    append_digits(out, millionths // 1_000_000, 1)
    out.push_back(b".")
    return append_digits(out, millionths % 1_000_000, 6)


cdef int append_digits(string& out, uint64_t number, int least) except -1:
    cdef char digits[20]
    cdef int start = 20
    while number or 20 - start < least:
        start -= 1
        digits[start] = <char>b"0" + number % 10
        number //= 10
    out.append(&digits[start], 20 - start)
    return 0

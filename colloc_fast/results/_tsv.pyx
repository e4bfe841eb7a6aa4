"""Writes rows as lines of TSV. It is compiled because `colloc mine` writes so many."""

from libcpp.string cimport string


def tsv_lines(rows):
    cdef string out
    for row in rows:
        for cell in row:
            if isinstance(cell, str):
                append_text(out, cell.encode())
            elif not isinstance(cell, float):
                append_text(out, str(cell).encode())
            elif cell == cell:  # NaN is a score that the row lacks
                append_text(out, format(cell, "z.6f").encode())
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

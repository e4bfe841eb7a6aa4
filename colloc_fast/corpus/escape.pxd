# How a label is written in an S-expression.

from libcpp.vector cimport vector


cdef inline int append_escaped(
    vector[char]& out, const char* label, size_t length
) except -1 nogil:
    cdef size_t at
    cdef char byte
    if length == 1 and label[0] == c"*":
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

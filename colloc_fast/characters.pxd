from libc.stdint cimport uint8_t, uint32_t
from libcpp.vector cimport vector

from colloc_fast.spans cimport Span


cdef extern from "Python.h":
    uint32_t *PyUnicode_AsUCS4(object, uint32_t *, Py_ssize_t, int) except NULL


cdef inline const uint32_t *code_points(str text, vector[uint32_t] &copy) except NULL:
    """The text's characters and then a 0, in `copy`. The limited API hides a string's own."""
    copy.resize(len(text) + 1)
    return PyUnicode_AsUCS4(text, copy.data(), copy.size(), True)


cdef inline uint32_t take_character(Span* text) noexcept nogil:
    """Of valid UTF-8."""
    cdef const uint8_t* at = <const uint8_t*>text.start
    if at[0] < 0x80:
        text.start += 1
        return at[0]
    if at[0] < 0xE0:
        text.start += 2
        return (at[0] & 0x1F) << 6 | at[1] & 0x3F
    if at[0] < 0xF0:
        text.start += 3
        return (at[0] & 0x0F) << 12 | (at[1] & 0x3F) << 6 | at[2] & 0x3F
    text.start += 4
    return (at[0] & 0x07) << 18 | (at[1] & 0x3F) << 12 | (at[2] & 0x3F) << 6 | at[3] & 0x3F

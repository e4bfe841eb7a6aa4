from libc.stdint cimport uint32_t
from libcpp.vector cimport vector


cdef extern from "Python.h":
    uint32_t *PyUnicode_AsUCS4(object, uint32_t *, Py_ssize_t, int) except NULL


cdef inline const uint32_t *code_points(str text, vector[uint32_t] &copy) except NULL:
    """The text's characters and then a 0, in `copy`. The limited API hides a string's own."""
    copy.resize(len(text) + 1)
    return PyUnicode_AsUCS4(text, copy.data(), copy.size(), True)

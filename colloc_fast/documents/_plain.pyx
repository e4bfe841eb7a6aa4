"""The steps in cleaning a text that see every character."""

from libc.stdint cimport uint32_t
from libcpp.vector cimport vector

from colloc_fast.characters cimport code_points


cdef extern from "Python.h":
    bint PY_LITTLE_ENDIAN
    str PyUnicode_Substring(str, Py_ssize_t, Py_ssize_t)
    str PyUnicode_DecodeUTF32(const char *, Py_ssize_t, const char *, int *)


def unusual_characters(str text not None):
    """The text without its printable ASCII, tabs and line feeds."""
    cdef vector[uint32_t] copy
    cdef const uint32_t *letters = code_points(text, copy)
    cdef Py_ssize_t place, kept = 0
    cdef int order = -1 if PY_LITTLE_ENDIAN else 1  # once stated, a leading U+FEFF is kept
    for place in range(len(text)):
        if <uint32_t>(letters[place] - 0x20) >= 0x5F and letters[place] not in (9, 10):
            copy[kept] = letters[place]
            kept += 1
    return PyUnicode_DecodeUTF32(<const char *>letters, 4 * kept, "surrogatepass", &order)


def tidy_lines(str text not None):
    """Each line that is not blank, stripped and with single spaces."""
    cdef vector[uint32_t] copy
    cdef const uint32_t *letters = code_points(text, copy)
    cdef Py_ssize_t size = len(text), place = 0, start
    cdef list lines = []
    cdef bint has_run
    while place < size:
        start, has_run = place, False
        while place < size and letters[place] != 10:
            if (letters[place] ^ 0x20) | (letters[place + 1] ^ 0x20) == 0:  # one branch, not two
                has_run = True
            place += 1
        if start < place and (line := PyUnicode_Substring(text, start, place).strip()):
            lines.append(" ".join(filter(None, line.split(" "))) if has_run else line)
        place += 1
    return lines

"""Counts what makes a sentence a poor example, by the classes of its characters. Cost: O(bytes)."""

from libc.stdint cimport int32_t, uint8_t, uint32_t

from colloc_fast.characters cimport take_character
from colloc_fast.spans cimport Span, address, span
from colloc_fast.types cimport offset_t

import re

import numpy as np

from colloc_fast.languages import japanese


cdef enum:
    CLUTTER = 1
    LATIN = 2
    MAY_START = 4
    MAY_END = 8
    BEFORE_HOLE = 16
    AFTER_HOLE = 32
    MAKES_A_WORD = 64
    KNOWN = 128

CLASSES = (  # in the order of their bits
    r"[^\w\s、。，．,.'’ー-]|[\d_]",
    "[A-Za-z]",
    r"[^\W\d_a-zをがはにのと]|[\"“「『]",
    r"[。．.!?！？؟।\"”」』]",
    *japanese.STRANDED_PARTICLE,
)
cdef list tests = [re.compile(pattern).match for pattern in CLASSES]
cdef uint8_t classes[0x110000]  # each is 0 or final, so readers need no lock


cdef uint8_t learn(uint32_t code) except 0 with gil:
    classes[code] = sum([1 << bit for bit, test in enumerate(tests) if test(chr(code))], KNOWN)
    return classes[code]


def flaws(const uint8_t[::1] data, const offset_t[::1] offsets, bint is_japanese):
    """For each sentence a line: its clutter, its broken ends and holes, and a hash of its text."""
    result = np.zeros((offsets.shape[0] - 1, 3), np.int32)
    cdef int32_t[:, ::1] out = result
    cdef offset_t number
    cdef Span text
    cdef uint32_t code, hash
    cdef int32_t clutter, holes
    cdef uint8_t own, first, before, is_hole
    with nogil:
        for number in range(out.shape[0]):
            text = span(address(data) + offsets[number], address(data) + offsets[number + 1])
            hash = clutter = holes = own = first = is_hole = 0
            while text.start < text.end:
                code, before = take_character(&text), own
                own = classes[code] or learn(code)
                first = first or own
                hash += code * code
                clutter += own & (CLUTTER | LATIN * is_japanese) != 0
                holes += is_hole & (own & MAKES_A_WORD == 0)
                is_hole = (before & BEFORE_HOLE != 0) & (own & AFTER_HOLE != 0)
            holes = (holes + is_hole) * is_japanese
            out[number, 0], out[number, 2] = clutter, hash
            out[number, 1] = holes + (first & MAY_START == 0) + (own & MAY_END == 0)
    return result

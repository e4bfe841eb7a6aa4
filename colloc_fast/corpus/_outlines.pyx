"""Hashes strings by their outline, which is the same whatever their case, width and accents.

An outline has each character decomposed and case-folded, without combining marks, and without the
particles that a Korean lemma has after a plus. Indexes keep these hashes. Cost: O(bytes).
"""

from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libcpp.vector cimport vector

from colloc_fast.characters cimport take_character
from colloc_fast.spans cimport Span, address, span
from colloc_fast.types cimport offset_t

import unicodedata

from colloc_fast.common.lazy import np

cdef vector[uint32_t] letters = [0]  # the outlines of the characters met, each with a 0 after it
cdef uint32_t starts[0x110000]       # in `letters`; 0 until the character is met


cdef str bare(str text):
    return "".join([c for c in unicodedata.normalize("NFKD", text) if not unicodedata.combining(c)])


cdef uint32_t learn(uint32_t code) except 0:
    cdef vector[uint32_t] outline = [
        ord(" " if c.isspace() else "'" if c == "’" else c)
        for c in bare(bare(chr(code)).casefold())
        if c not in "\0\N{SOFT HYPHEN}\N{ARABIC TATWEEL}"
    ]
    starts[code] = letters.size()
    letters.insert(letters.end(), outline.begin(), outline.end())
    letters.push_back(0)
    return starts[code]


def outlines(const uint8_t[::1] data, const offset_t[::1] offsets):
    """Of checked strings. It holds the GIL, which guards what is learnt."""
    result = np.empty(offsets.shape[0] - 1, np.uint32)
    cdef uint32_t[::1] hashes = result
    cdef const char* bytes = address(data)
    cdef Span text
    cdef offset_t number
    cdef uint64_t state
    cdef uint32_t code, at
    cdef bint in_particle
    for number in range(hashes.shape[0]):
        text, state = span(bytes + offsets[number], bytes + offsets[number + 1]), 1
        in_particle = False
        while text.start < text.end:
            code = take_character(&text)
            at = starts[code] or learn(code)
            while letters[at]:
                in_particle = letters[at] == c"+" or in_particle and letters[at] != c" "
                if not in_particle:
                    state = ((state << 5 | state >> 59) ^ letters[at]) * 0x9E3779B97F4A7C15ULL
                at += 1
        hashes[number] = state >> 32
    return result

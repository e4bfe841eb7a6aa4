"""The loops that see every word: finding tokens, their classes and their places.

They leave all that is true of a language to their callers' expressions and functions, and only
spare those the work that cannot matter. Each takes time in proportion to the text.
"""

cimport cython
from libc.stdint cimport uint8_t, uint32_t, uint64_t
from libcpp.string cimport string
from libcpp.vector cimport vector

from colloc_fast.characters cimport code_points
from colloc_fast.platform cimport prefetch


cdef extern from "Python.h":
    str PyUnicode_Substring(str, Py_ssize_t, Py_ssize_t)


cdef enum:
    SLOTS = 1 << 18
    CLASS_BITS = 0x7F
    SHORT_BITS = 12
    SHORT = 9  # the ASCII letters that 64 bits hold


@cython.final
cdef class Tokenizer:
    """Gives what `token.findall` does, if no token is empty and these are tokens.

    Each of `.,;:()?!` is one. So is a word of ASCII letters and digits, perhaps with hyphens
    inside, before one of `;:()?!"`, a space, ", " or a final full stop. `openers` has the
    exceptions: a word, and what must follow it. A `"` is no token, and begins one only before a
    capital.
    """

    cdef object search
    cdef dict openers
    # Short words that were seen lately, which need not be built and hashed again.
    cdef uint64_t spellings[1 << SHORT_BITS]
    cdef list words

    def __init__(self, token, dict openers not None):
        self.search, self.openers = token.search, openers
        self.words = [""] * (1 << SHORT_BITS)

    def __call__(self, str text not None):
        cdef vector[uint32_t] copy
        cdef const uint32_t *letters = code_points(text, copy)
        cdef Py_ssize_t size = len(text), start = 0, end
        cdef list tokens = []
        while start < size:
            if letters[start] == ord(" ") or (
                letters[start] == ord('"') and not ord("A") <= letters[start + 1] <= ord("Z")
            ):
                start += 1
                continue
            end = plain_token_end(letters, start, size)
            word = self.word(text, letters, start, end) if end > start else None
            if word is None:
                match = self.search(text, start)
                if match is None:
                    break
                word, end = match[0], match.end()
            tokens.append(word)
            start = end
        return tokens

    cdef object word(self, str text, const uint32_t *letters, Py_ssize_t start, Py_ssize_t end):
        """None if it opens a longer token."""
        cdef uint64_t spelling = 0, slot
        cdef Py_ssize_t place
        for place in range(start, end):
            spelling = spelling << 7 | letters[place]
        slot = spelling * 0x9E3779B97F4A7C15ULL >> (64 - SHORT_BITS)
        if end - start <= SHORT and self.spellings[slot] == spelling:
            return self.words[slot]
        word = PyUnicode_Substring(text, start, end)
        if word in self.openers:
            return None if text.startswith(self.openers[word], end) else word
        if end - start <= SHORT:
            self.spellings[slot], self.words[slot] = spelling, word
        return word


cdef inline Py_ssize_t plain_token_end(
    const uint32_t *letters, Py_ssize_t start, Py_ssize_t size
) noexcept:
    """`start`, unless the token there is plain."""
    cdef Py_ssize_t end = start
    cdef Py_UCS4 following
    if not is_plain(letters[start]):
        return start + (<Py_UCS4>letters[start] in ".,;:()?!")
    while is_plain(letters[end]) or (letters[end] == ord("-") and is_plain(letters[end + 1])):
        end += 1
    following = letters[end]
    if following in ' ;:()?!"' or (following == "," and letters[end + 1] == ord(" ")):
        return end
    return end if following == "." and end == size - 1 else start


cdef inline bint is_plain(uint32_t letter) noexcept:
    return ord("a") <= letter | 0x20 <= ord("z") or ord("0") <= letter <= ord("9")


def places_of(frozenset wanted not None, list words not None):
    cdef Py_ssize_t place
    return [place for place in range(len(words)) if words[place] in wanted]


@cython.final
cdef class WordClasses:
    """Remembers the class, one ASCII character, that a function gives to each word.

    A slot holds a word's hash with the class in its low bits, so that a look-up touches one line
    of the processor's cache where a dict's touches three. A word has two slots to choose from,
    and a newcomer to a full pair takes the second.
    """

    cdef uint64_t slots[SLOTS]
    cdef object classify

    def __init__(self, classify):
        self.classify = classify

    def __call__(self, list words not None):
        """The words' classes."""
        cdef string classes
        cdef uint64_t code, slot
        for word in words:
            prefetch(&self.slots[(<uint64_t>hash(word) >> 8) % SLOTS])
        for word in words:
            code = <uint64_t>hash(word) | CLASS_BITS
            slot = (code >> 8) % SLOTS
            if self.slots[slot] and self.slots[slot] | CLASS_BITS != code:
                slot ^= 1
            if self.slots[slot] | CLASS_BITS != code:
                self.slots[slot] = code ^ CLASS_BITS | <uint8_t>ord(self.classify(word))
            classes.push_back(self.slots[slot] & CLASS_BITS)
        return classes.decode("ascii")

"""The loops that see every character or word: finding cues, tokens and their classes.

They leave all that is true of a language to their callers' expressions and functions, and only
spare those the work that cannot matter. Each takes time in proportion to the text.
"""

cimport cython
from cpython.unicode cimport (
    Py_UNICODE_ISALNUM,
    PyUnicode_DATA,
    PyUnicode_KIND,
    PyUnicode_READ,
    PyUnicode_Substring,
    PyUnicode_Tailmatch,
)
from libc.stdint cimport uint8_t, uint16_t, uint32_t, uint64_t
from libcpp.string cimport string as buffer

ctypedef fused character:
    uint8_t
    uint16_t
    uint32_t

cdef enum:
    WINDOW = 3  # the characters that a hash covers; each is shifted out after so many steps
    SHIFT = 5
    HASHES = 1 << (WINDOW * SHIFT)
    SLOTS = 1 << 18
    CLASS_BITS = 0x7F


cdef inline uint32_t rolled(uint32_t code, uint32_t following) noexcept:
    return ((code << SHIFT) ^ following) & (HASHES - 1)


@cython.final
cdef class Literals:
    """Up to 255 strings, of three characters or more, which are searched for in one pass."""

    cdef uint8_t groups[HASHES]  # by the hash of a string's end, its place in `strings`
    cdef list strings

    def __init__(self, strings):
        cdef uint32_t code
        self.strings = [[]]
        for string in strings:
            if len(string) < WINDOW or len(self.strings) > 255:
                raise ValueError(f"{string!r} is too short, or one too many")
            code = 0
            for letter in string:
                code = rolled(code, ord(letter))
            if not self.groups[code]:
                self.groups[code] = len(self.strings)
                self.strings.append([])
            self.strings[self.groups[code]].append(string)

    def starts(self, str text not None):
        """Where each occurrence begins, in the order of their ends."""
        cdef void *data = PyUnicode_DATA(text)
        if PyUnicode_KIND(text) == 1:
            return scan(self, text, <uint8_t *>data)
        if PyUnicode_KIND(text) == 2:
            return scan(self, text, <uint16_t *>data)
        return scan(self, text, <uint32_t *>data)


cdef list scan(Literals literals, str text, character *characters):
    cdef list starts = []
    cdef uint32_t code = 0
    cdef Py_ssize_t last, start
    cdef str string
    for last in range(len(text)):
        code = rolled(code, characters[last])
        if literals.groups[code]:
            for string in <list>literals.strings[literals.groups[code]]:
                start = last + 1 - len(string)
                if start >= 0 and PyUnicode_Tailmatch(text, string, start, last + 1, -1):
                    starts.append(start)
    return starts


def find_tokens(str text not None, token, frozenset openers not None):
    """What `token.findall(text)` gives, if no token is empty and these are tokens by themselves.

    A comma is, and a full stop at the end. So is a word before a space or ", ", unless it is one
    of the `openers`.
    """
    cdef void *data = PyUnicode_DATA(text)
    cdef int kind = PyUnicode_KIND(text)
    cdef Py_ssize_t size = len(text), start = 0, end, after
    cdef Py_UCS4 first
    cdef list tokens = []
    while start < size:
        first = PyUnicode_READ(kind, data, start)
        if first == " " or first == "," or (first == "." and start == size - 1):
            if first != " ":
                tokens.append("," if first == "," else ".")
            start += 1
            continue
        end = start
        while end < size and is_alphanumeric(PyUnicode_READ(kind, data, end)):
            end += 1
        after = end + (end < size and PyUnicode_READ(kind, data, end) == ",")
        if start < end and after < size and PyUnicode_READ(kind, data, after) == " ":
            word = PyUnicode_Substring(text, start, end)
            if word not in openers:
                tokens.append(word)
                start = end
                continue
        match = token.search(text, start)
        if match is None:
            break
        tokens.append(match[0])
        start = match.end()
    return tokens


cdef inline bint is_alphanumeric(Py_UCS4 letter) noexcept:
    return "a" <= letter <= "z" or (letter != " " and Py_UNICODE_ISALNUM(letter))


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
        cdef buffer classes
        cdef uint64_t code, slot
        for word in words:
            code = <uint64_t>hash(word) | CLASS_BITS
            slot = (code >> 8) % SLOTS
            if self.slots[slot] and self.slots[slot] | CLASS_BITS != code:
                slot ^= 1
            if self.slots[slot] | CLASS_BITS != code:
                self.slots[slot] = code ^ CLASS_BITS | <uint8_t>ord(self.classify(word))
            classes.push_back(self.slots[slot] & CLASS_BITS)
        return classes.decode("ascii")

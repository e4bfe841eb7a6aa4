"""NFC, lower case and punctuation, for valid UTF-8, mostly without the GIL.

Python's `unicodedata` decides everything. Its answers are kept: character classes for the life
of the process, a page of 256 at a time, and normalized strings for the life of a Normalizer.
"""

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint32_t
from libcpp.vector cimport vector

from colloc_fast._interner cimport Interner
from colloc_fast.characters cimport take_character
from colloc_fast.spans cimport Span, contains, size, span, span_of

import unicodedata

# Unicode calls these punctuation, but they are read aloud as words.
cdef str WORD_SIGNS = "%#&@*§％＃＆＠＊"
cdef const char* DOTLESS_I = b"\xc4\xb1"
cdef str BYTE_ORDER_MARK = "\ufeff"
# Written under the GIL. Each entry is 0 or final, so readers need no lock.
cdef uint8_t classes[0x110000]
cdef uint32_t folded[0x110000]


cdef int class_of(uint32_t code) except -1:
    character = chr(code)
    category = unicodedata.category(character)
    cdef int found = KNOWN
    if character.isspace() or category.startswith("P") and character not in WORD_SIGNS:
        found |= PUNCTUATION
    if character.lower() != character or character == "’":
        found |= FOLDS
    # Besides marks, only Hangul jamo and a Kirat Rai vowel compose with what precedes them.
    if (
        category.startswith("M")
        or 0x1161 <= code <= 0x11C2
        or 0x16D67 <= code <= 0x16D68
        or character == BYTE_ORDER_MARK
        or not unicodedata.is_normalized("NFC", character)
    ):
        found |= UNSTABLE
    return found


cdef int learn_page(uint32_t page) except -1 with gil:
    cdef uint32_t code
    for code in range(page << 8, (page + 1) << 8):
        classes[code] = class_of(code)
    return 0


cdef int learn_folded(uint32_t code) except -1 with gil:
    folded[code] = ord(chr(code).lower().replace("’", "'"))
    return 0


# The common ideographs are all plain, and asking about each would slow every start.
cdef uint32_t ideograph
for ideograph in range(0x4E00, 0xA000):
    classes[ideograph] = KNOWN


cdef inline int put_character(vector[char]& out, uint32_t code) except -1 nogil:
    cdef int following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000)
    out.push_back(<char>(0xFF80 >> following | code >> 6 * following if following else code))
    while following:
        following -= 1
        out.push_back(0x80 | code >> 6 * following & 0x3F)
    return 0


def fold_word(str word, bint is_turkish=False):
    """A word as it is labelled: in NFC and lower case, with ' for ’ and i for İ."""
    word = unicodedata.normalize("NFC", word)
    if is_turkish or "ı" in word:
        word = word.replace("I", "ı")
    return unicodedata.normalize("NFC", word.lower().replace("i\u0307", "i").replace("’", "'"))


cdef inline int class_at(const uint8_t* at) noexcept nogil:
    """Of a character of three bytes. It is 0 for any other, or if not yet known."""
    cdef uint32_t code = (at[0] & 0x0F) << 12 | (at[1] & 0x3F) << 6 | at[2] & 0x3F
    return classes[code] * (at[0] >> 4 == 0xE)


cdef int classify(Span text) except -1 nogil:
    """PUNCTUATION if every character is, and UNSTABLE or FOLDS if any is."""
    cdef int every = PUNCTUATION, some = 0, first, middle, last
    cdef const uint8_t* start = <const uint8_t*>text.start
    cdef uint32_t code
    # Most Japanese words have up to three characters. How many cannot be predicted.
    if 3 <= size(text) <= 9 and start[0] >= 0xE0:
        first, last = class_at(start), class_at(start + size(text) - 3)
        middle = class_at(start + min(size(text) - 3, <size_t>3))
        if first & middle & last & KNOWN:
            some = first | middle | last
            return first & middle & last & PUNCTUATION | some & (UNSTABLE | FOLDS)
    while text.start < text.end:
        code = take_character(&text)
        if not classes[code]:
            learn_page(code >> 8)
        every &= classes[code]
        some |= classes[code]
    return every | some & (UNSTABLE | FOLDS)


@cython.final
cdef class Normalizer:
    def __cinit__(self):
        self.seen = Interner()
        self.owners = []

    cdef int normalize(self, Span* text) except -1 nogil:
        """Points the span at its NFC form, without byte order marks."""
        if not classify(text[0]) & UNSTABLE:
            return 0
        cdef int32_t id = self.seen.add(text.start, size(text[0]))
        if <size_t>id == self.results.size():
            self.ask_python(text, False, False)
            self.results.push_back(text[0])
        text[0] = self.results[id]
        return 0

    cdef int ask_python(self, Span* text, bint fold, bint is_turkish) except -1 with gil:
        # Apart from its callers, as a function with Python variables takes the GIL at every call.
        decoded = text.start[:size(text[0])].decode().replace(BYTE_ORDER_MARK, "")
        decoded = fold_word(decoded, is_turkish) if fold else unicodedata.normalize("NFC", decoded)
        text[0] = self.keep(decoded.encode())
        return 0

    cdef int fold(self, Span* text, Span lemma) except -1 nogil:
        """Points the span at what `fold_word` gives, which lasts until the next call.

        A dotless ı in the word or its lemma shows that it is Turkish, where that is I's lower case.
        """
        cdef Span rest = text[0]
        cdef uint32_t code
        cdef bint is_ascii = True
        self.lowered.clear()
        while rest.start < rest.end:
            code = take_character(&rest)
            if code == c"I" and (contains(lemma, DOTLESS_I) or contains(text[0], DOTLESS_I)):
                return self.ask_python(text, True, True)
            if code < 0x80:
                self.lowered.push_back(code | 0x20 if c"A" <= code <= c"Z" else code)
                continue
            is_ascii = False
            # İ becomes two characters, the second a dot above; Σ depends on its place.
            if code == 0x130 or code == 0x307 or code == 0x3A3:
                return self.ask_python(text, True, contains(lemma, DOTLESS_I))
            if not folded[code]:
                learn_folded(code)
            put_character(self.lowered, folded[code])
        text[0] = span_of(self.lowered)
        return 0 if is_ascii else self.normalize(text)

    cdef Span keep(self, bytes text) except *:
        """A span that lasts as long as the Normalizer."""
        cdef const char* start = text
        self.owners.append(text)
        return span(start, start + len(text))

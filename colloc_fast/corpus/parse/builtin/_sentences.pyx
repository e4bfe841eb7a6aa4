"""Sudachi's tokens as flat arrays of integers.

Calls into Sudachi cost more than parsing, so a known word takes two: for its id and for its end.
Spaces are no tokens. Cost: O(characters).
"""

cimport cython
from libc.stdint cimport int32_t, uint32_t
from libc.string cimport memset

from colloc_fast.corpus.parse.builtin.words import MARGIN, describe

cdef enum:
    # Higher ids are of words that Sudachi made up or joined, which share them.
    DICTIONARY_IDS = 1 << 24


@cython.final
cdef class Lexicon:
    """The words met so far."""

    def __cinit__(self):
        self.by_fields = {}
        self.add(MARGIN)

    def __len__(self):
        return self.entries.size()

    cdef int32_t find(self, morpheme) except -1:
        cdef uint32_t id = morpheme.word_id()
        if id < self.by_id.size() and self.by_id[id]:
            return self.by_id[id]
        fields = (
            morpheme.part_of_speech(), morpheme.dictionary_form(), morpheme.normalized_form(),
            morpheme.reading_form(),
        )
        if id >= DICTIONARY_IDS:
            entry = self.by_fields.get(fields)
            if entry is None:
                entry = self.by_fields[fields] = self.add(describe(*fields))
            return entry
        if id >= self.by_id.size():
            self.by_id.resize(id + 1)
        self.by_id[id] = self.add(describe(*fields))
        return self.by_id[id]

    cdef int32_t add(self, word) except -1:
        cdef Entry entry
        traits, lemma, tag, misc = word
        entry.traits = Traits(traits[0], traits[1], traits[2], traits[3], traits[4], traits[5])
        entry.lemma = self.texts.size()
        entry.tag = entry.lemma + len(lemma)
        entry.misc = entry.tag + len(tag)
        entry.end = entry.misc + len(misc)
        self.texts.append(<string>(lemma + tag + misc))
        self.entries.push_back(entry)
        return self.entries.size() - 1


cdef inline bint continues(char byte) noexcept nogil:
    """Whether the byte is inside a character of UTF-8."""
    return byte & 0xC0 == 0x80


@cython.final
cdef class Sentences:
    def __init__(self, Lexicon lexicon not None):
        self.lexicon = lexicon
        self.add_margin()

    def __len__(self):
        return self.sentences.size()

    def add(self, str text not None, morphemes):
        """Adds a sentence, whose only white space is " ". Its morphemes' ends count characters."""
        cdef Sentence sentence = Sentence(self.tokens.size(), 0, self.text.size(), 0)
        cdef bytes encoded = text.encode()
        if self.text.size() + len(encoded) >= 1 << 28:
            raise ValueError("too much text for one batch")
        self.text.append(<const char*>encoded, len(encoded))
        sentence.end = self.text.size()
        cdef const char* data = self.text.c_str()
        cdef int32_t at = sentence.start, characters = 0, end, brackets = 0
        cdef Token token
        memset(&token, 0, sizeof(token))
        for morpheme in morphemes:
            token.start, end = at, morpheme.end()
            while characters < end and at < sentence.end:
                characters += 1
                at += 1
                while continues(data[at]):
                    at += 1
            token.end = at
            while token.start < token.end and data[token.start] == c" ":
                token.start += 1
            while token.start < token.end and data[token.end - 1] == c" ":
                token.end -= 1
            if token.start == token.end:  # a space, or the rest of what Sudachi expanded: ㍿
                continue
            token.entry = self.lexicon.find(morpheme)
            token.traits = self.lexicon.entries[token.entry].traits
            token.follows_space = token.start > sentence.start and data[token.start - 1] == c" "
            token.in_brackets = brackets > 0
            brackets += token.traits.kind == OPENER
            brackets -= token.traits.kind == CLOSER and brackets > 0
            self.tokens.push_back(token)
        sentence.size = self.tokens.size() - sentence.first
        self.add_margin()
        self.sentences.push_back(sentence)

    cdef int add_margin(self) except -1:
        cdef Token margin
        memset(&margin, 0, sizeof(margin))
        margin.traits = self.lexicon.entries[0].traits
        self.tokens.resize(self.tokens.size() + MARGIN_TOKENS, margin)
        return 0

    def lengths(self):
        """Each token's number of characters other than spaces. Those of the margins have none."""
        cdef vector[int32_t] lengths = vector[int32_t](self.tokens.size())
        cdef size_t token
        cdef int32_t at
        for token in range(self.tokens.size()):
            for at in range(self.tokens[token].start, self.tokens[token].end):
                lengths[token] += self.text[at] != c" " and not continues(self.text[at])
        return lengths

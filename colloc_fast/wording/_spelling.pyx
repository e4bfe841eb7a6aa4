"""Spells occurrences as their labels in sentence order, and counts each pattern's spellings.

Neighbouring nodes are joined as tokens are, and others with " … ". S-expressions have no word
order, so they are spelt in the pattern's pre-order. With `as_written`, occurrences are also told
apart by their own text, in which a run of neighbours keeps its inflections, case and punctuation.
A pattern fixes its labels, so occurrences are counted by the order of their nodes and their gaps,
and only the first of each such arrangement is spelt. A Japanese lemma keeps its form before a
particle that needs it: 従って, not 従うて. Cost: O(occurrences * size).
"""

cimport cython
from libc.stdint cimport int32_t, uint8_t, uint16_t, uint64_t
from libc.string cimport memcpy
from libcpp.algorithm cimport sort
from libcpp.pair cimport pair
from libcpp.string_view cimport string_view
from libcpp.vector cimport vector

from colloc_fast._interner cimport Interner
from colloc_fast.languages.japanese_tags cimport follows_inflection, needs_space
from colloc_fast.mining._pattern cimport CAPACITY
from colloc_fast.spans cimport Span, address, after, append, contains, span, span_of
from colloc_fast.types cimport label_t, node_t, offset_t

import numpy as np

from colloc_fast.corpus.columns import Strings

cdef const char* GAP = b" \xe2\x80\xa6 "
cdef const char* SLOT = b"\xe2\x9f\xa8"  # ⟨


ctypedef pair[string_view, bint] Spelling  # its labels, and whether there is a gap between them
ctypedef pair[string_view, offset_t] Quoted  # a text, and its row


@cython.final
@cython.internal
cdef class Column:
    """Strings in the making."""

    cdef vector[char] data
    cdef vector[offset_t] ends

    cdef object strings(self):
        cdef offset_t[::1] offsets = np.zeros(self.ends.size() + 1, np.int64)
        cdef size_t at
        for at in range(self.ends.size()):
            offsets[at + 1] = self.ends[at]
        data = self.data.data()[:self.data.size()] if self.data.size() else b""
        return Strings(np.frombuffer(data, np.uint8), offsets.base)


cdef struct Tally:
    offset_t owner, count, gapped


@cython.final
cdef class Speller:
    """One thread's scratch space over a corpus."""

    cdef const label_t[::1] labels, forms
    cdef const uint8_t[::1] data, form_data, text, is_content
    cdef const offset_t[::1] offsets, form_offsets, text_offsets
    cdef const int32_t[::1] span_start, span_end
    cdef bint has_order, has_spaces, has_forms, has_slots, as_written
    cdef vector[node_t] order
    cdef vector[char] key  # the pattern's id, the arrangement, the text

    def __init__(self, corpus, *, bint as_written):
        self.labels = corpus.labels
        self.data, self.offsets = corpus.vocabulary.data, corpus.vocabulary.offsets
        self.has_order, self.has_spaces = corpus.unit != "nodes", corpus.unit != "bunsetsu"
        self.has_forms = (
            (corpus.unit, corpus.label_kind) == ("bunsetsu", "lemma") and "form" in corpus.columns
        )
        if self.has_forms:
            self.forms, values = corpus.coded("form")
            self.form_data, self.form_offsets = values.data, values.offsets
            self.is_content = corpus.is_content
        self.as_written = as_written
        if as_written:
            self.has_slots = <bytes>SLOT in corpus.vocabulary.data.tobytes()
            self.text, self.text_offsets = corpus.text.sentences.data, corpus.text.sentences.offsets
            self.span_start, self.span_end = corpus.text.span_start, corpus.text.span_end

    def tally(self, occurrences):
        """The fields of a Spellings."""
        cdef const int32_t[::1] ids = occurrences.ids, sizes = occurrences.sizes
        cdef const int32_t[::1] counts = occurrences.counts, sentences = occurrences.sentences
        cdef const node_t[::1] nodes = occurrences.nodes
        cdef Interner keys = Interner()
        cdef vector[Tally] tallies
        cdef offset_t number, occurrence = 0, at = 0
        cdef Column labels = Column(), texts = Column()
        cdef size_t id, split
        with nogil:
            for number in range(ids.shape[0]):
                for _ in range(counts[number]):
                    self.arrange(ids[number], &nodes[at], sizes[number])
                    split = self.key.size()
                    if self.as_written:
                        self.quote(sentences[occurrence])
                    at += sizes[number]
                    occurrence += 1
                    id = keys.add(self.key.data(), self.key.size())
                    if id == tallies.size():
                        tallies.push_back(Tally(ids[number], 0, self.spell(labels.data)))
                        labels.ends.push_back(labels.data.size())
                        append(texts.data, after(span_of(self.key), split))
                        texts.ends.push_back(texts.data.size())
                    tallies[id].count += 1
        cdef offset_t[:, ::1] columns = np.empty((3, tallies.size()), np.int64)
        for id in range(tallies.size()):
            columns[0, id], columns[1, id] = tallies[id].owner, tallies[id].count
            columns[2, id] = tallies[id].gapped
        owners, totals, gapped = columns.base
        return owners, totals, gapped != 0, labels.strings(), texts.strings()

    cdef int arrange(self, int32_t id, const node_t* nodes, int size) except -1 nogil:
        """Put an occurrence's nodes in `order`, and start its key."""
        cdef uint64_t placed[CAPACITY]
        cdef uint16_t steps[CAPACITY]
        cdef int at
        for at in range(size):
            # Sorts by corpus node, and carries the pattern node along in the low half.
            placed[at] = <uint64_t>nodes[at] << 32 | at
        if self.has_order and size == 2:
            placed[0], placed[1] = min(placed[0], placed[1]), max(placed[0], placed[1])
        elif self.has_order:
            sort(&placed[0], &placed[size])
        self.order.resize(size)
        for at in range(size):
            self.order[at] = placed[at] >> 32
            # The pattern node, and in the lowest bit whether a gap comes before it.
            steps[at] = <uint16_t>placed[at] << 1 | self.follows_gap(at)
        self.key.resize(sizeof(id) + size * sizeof(uint16_t))
        memcpy(&self.key[0], &id, sizeof(id))
        memcpy(&self.key[sizeof(id)], steps, size * sizeof(uint16_t))
        for at in range(size - 1 if self.has_forms else 0):
            if self.keeps_form(at):
                append(self.key, self.word(at))
                self.key.push_back(c"\t")
        return 0

    cdef inline bint follows_gap(self, size_t at) noexcept nogil:
        return at and self.has_order and self.order[at] != self.order[at - 1] + 1

    cdef inline Span label(self, node_t node) noexcept nogil:
        cdef const offset_t* ends = &self.offsets[self.labels[node]]
        return span(address(self.data) + ends[0], address(self.data) + ends[1])

    cdef inline bint keeps_form(self, size_t at) noexcept nogil:
        cdef node_t following = self.order[at] + 1
        return (
            self.has_forms and at + 1 < self.order.size() and self.order[at + 1] == following
            and not self.is_content[following] and follows_inflection(self.label(following))
        )

    cdef inline Span word(self, size_t at) noexcept nogil:
        if not self.keeps_form(at):
            return self.label(self.order[at])
        cdef const offset_t* ends = &self.form_offsets[self.forms[self.order[at]]]
        return span(address(self.form_data) + ends[0], address(self.form_data) + ends[1])

    cdef int spell(self, vector[char]& spelt) except -1 nogil:
        """Append the labels of the nodes in `order`, and return whether they have a gap."""
        cdef bint gapped = False
        cdef Span word, previous = span(NULL, NULL)
        cdef size_t at
        for at in range(self.order.size()):
            word = self.word(at)
            if self.follows_gap(at):
                append(spelt, span(GAP, GAP + 5))
                gapped = True
            elif at and (self.has_spaces or needs_space(previous, word)):
                spelt.push_back(b" ")
            append(spelt, word)
            previous = word
        return gapped

    cdef int quote(self, int32_t sentence) except -1 nogil:
        """Append the text of the nodes in `order`. A slot stands for many words, and so stays."""
        cdef const char* text = address(self.text) + self.text_offsets[sentence]
        cdef int32_t copied = 0  # the end of the text that is dealt with
        cdef node_t node
        cdef size_t at
        for at in range(self.order.size()):
            node = self.order[at]
            if not at or node != self.order[at - 1] + 1:
                if at:
                    append(self.key, span(GAP, GAP + 5))
                copied = self.span_start[node]
            if self.has_slots and contains(self.label(node), SLOT):
                if copied < self.span_start[node]:
                    append(self.key, span(text + copied, text + self.span_start[node]))
                append(self.key, self.word(at))
            elif copied < self.span_end[node]:  # the words of a multiword token share its text
                append(self.key, span(text + copied, text + self.span_end[node]))
            copied = self.span_end[node]
        return 0


def commonest(spellings):
    """For each pattern, the row with its commonest spelling and that one's commonest text.

    Also the count of that spelling. A tie goes to the first by code point, as UTF-8 sorts.
    """
    cdef const offset_t[::1] owners = spellings.owners, counts = spellings.counts
    cdef const offset_t[::1] order = np.argsort(spellings.owners, kind="stable")
    cdef const uint8_t[::1] gapped = spellings.gapped.view(np.uint8)
    cdef const uint8_t[::1] labels = spellings.labels.data, texts = spellings.texts.data
    cdef const offset_t[::1] label_at = spellings.labels.offsets, text_at = spellings.texts.offsets
    cdef offset_t[:, ::1] best = np.zeros((2, order.shape[0]), np.int64)
    cdef vector[pair[Spelling, Quoted]] rivals
    cdef offset_t found = 0, at, row
    with nogil:
        for at in range(order.shape[0]):
            row = order[at]
            rivals.push_back(pair[Spelling, Quoted](
                Spelling(item(labels, &label_at[row]), gapped[row]),
                Quoted(item(texts, &text_at[row]), row),
            ))
            if at + 1 == order.shape[0] or owners[order[at + 1]] != owners[row]:
                best[0, found] = choose(rivals, &counts[0], &best[1, found])
                found += 1
                rivals.clear()
    return best.base[:, :found]


cdef inline string_view item(const uint8_t[::1] data, const offset_t* ends) noexcept nogil:
    return string_view(address(data) + ends[0], ends[1] - ends[0])


cdef offset_t choose(
    vector[pair[Spelling, Quoted]]& rivals, const offset_t* counts, offset_t* most
) noexcept nogil:
    """The best of one pattern's rows. `most` rises to its spelling's count."""
    cdef offset_t spelt = 0, quoted = 0, most_quoted = 0, row = 0, best = 0
    cdef size_t at
    sort(rivals.begin(), rivals.end())
    for at in range(rivals.size()):
        if at and rivals[at].first != rivals[at - 1].first:
            spelt = quoted = most_quoted = 0
        elif at and rivals[at].second.first != rivals[at - 1].second.first:
            quoted = 0
        spelt += counts[rivals[at].second.second]
        quoted += counts[rivals[at].second.second]
        if quoted > most_quoted:
            most_quoted, row = quoted, rivals[at].second.second
        if spelt > most[0]:
            most[0], best = spelt, row
    return best

"""The speller: from uses to words, for `mine`, sketches and the dictionary alike.

A use is spelt in sentence order, with " … " between nodes that are not neighbours. S-expressions
have no word order, and keep the order in which their nodes are given. There are three styles:

    labels    joined as tokens are. A Japanese lemma keeps its form before a particle that needs
              it: 従って, not 従うて
    written   as in the text, with its case and inner punctuation. A slot or a class stands for
              many words, and so keeps its name
    heading   as written, but with no quotes or brackets between the words

Uses are told apart by the ids of their words, so that only one of each wording need be spelt.
Cost: O(uses * size).
"""

cimport cython
from libc.stdint cimport int16_t, int32_t, uint8_t
from libcpp.algorithm cimport sort
from libcpp.pair cimport pair
from libcpp.string_view cimport string_view
from libcpp.vector cimport vector

from colloc_fast._interner cimport Interner
from colloc_fast.languages.japanese_tags cimport follows_inflection, needs_space
from colloc_fast.platform cimport prefetch
from colloc_fast.spans cimport Span, address, append, contains, equals, literal, size, span
from colloc_fast.types cimport label_t, node_t, offset_t

import numpy as np

from colloc_fast.corpus.columns import Strings


cdef enum:
    AHEAD = 12

cdef const char* GAP = b" \xe2\x80\xa6 "
cdef const char* SLOT = b"\xe2\x9f\xa8"  # ⟨


ctypedef pair[string_view, bint] Spelling  # its labels, and whether there is a gap between them
ctypedef pair[string_view, offset_t] Quoted  # a text, and its row


cdef struct Table:
    const char* data
    const offset_t* offsets


cdef inline Span string(Table table, offset_t id) noexcept nogil:
    return span(table.data + table.offsets[id], table.data + table.offsets[id + 1])


cdef Table table_of(strings) except *:
    cdef const offset_t[::1] offsets = strings.offsets
    return Table(address(strings.data), &offsets[0])


cdef inline bint is_unspaced(Span left, Span right) noexcept nogil:
    """Whether two words meet in kana or Han characters, whose UTF-8 opens with E3 to E9."""
    return (
        size(left) > 2 and size(right) > 2
        and 0xE3 <= <unsigned char>(left.end - 3)[0] <= 0xE9
        and 0xE3 <= <unsigned char>right.start[0] <= 0xE9
    )


cdef struct Positions:
    const char* data
    bint are_narrow  # 16 bits each, and not 32


cdef inline int32_t position(Positions own, node_t node) noexcept nogil:
    return (<int16_t*>own.data)[node] if own.are_narrow else (<int32_t*>own.data)[node]


cdef Positions positions_of(array) except *:
    return Positions(address(array.view(np.uint8)), array.itemsize == 2)


cdef struct Place:
    node_t node
    int32_t column  # in its use
    int32_t given  # the word to write for it, or -1


@cython.final
cdef class Speller:
    """One thread's scratch space over a corpus. A node that a use has twice counts once."""

    cdef list tables  # keeps alive what they point into
    cdef const label_t[::1] labels, forms, classes
    cdef Table label_names, form_names, class_names, sentences, given_words
    cdef const uint8_t[::1] is_content
    cdef Positions span_start, span_end
    cdef bint has_order, has_spaces, has_slots, has_classes, keeps_forms, is_written, is_heading
    cdef bint by_column
    cdef vector[Place] places  # of the use in hand
    cdef const char* text      # of its sentence

    def __init__(self, corpus, str style):
        self.has_order, self.has_spaces = corpus.unit != "nodes", corpus.unit != "bunsetsu"
        self.is_written = style != "labels" and self.has_order and corpus.label_kind != "pos"
        self.is_heading, self.by_column = style == "heading", style == "labels"
        has_forms = "form" in corpus.columns
        self.keeps_forms = (
            has_forms and not (self.has_spaces or self.is_written) and corpus.label_kind == "lemma"
        )
        needs_forms = has_forms and (self.is_written or self.keeps_forms)
        self.labels, labels = corpus.coded(corpus.label_kind)
        self.forms, forms = corpus.coded("form" if needs_forms else corpus.label_kind)
        self.label_names, self.form_names = table_of(labels), table_of(forms)
        self.is_content, self.tables = corpus.is_content, [corpus, labels, forms]
        if self.is_written:
            self.has_slots = forms.cached(any_slot)
            self.sentences = table_of(corpus.strings("text"))
            self.span_start = positions_of(corpus.numbers("span_start"))
            self.span_end = positions_of(corpus.numbers("span_end"))
            self.has_classes = "class" in corpus.columns
        if self.has_classes:
            self.classes, classes = corpus.coded("class")
            self.class_names = table_of(classes)

    def tally(self, uses, const int32_t[:, ::1] given=None, *, bint by_text=False):
        """Number each row's wordings as they come: each use's, and each one's first use and uses.

        Letter case counts only `by_text`. `given` is as for `spell`.
        """
        cdef const int32_t[:] rows = uses.rows, sentences = uses.sentences
        cdef const node_t[:, :] nodes = uses.nodes
        cdef int32_t[::1] numbers = np.empty(rows.shape[0], np.int32)
        cdef offset_t[:, ::1] found = np.empty((2, rows.shape[0]), np.int64)
        cdef Interner keys = Interner()
        cdef vector[int32_t] key
        cdef vector[char] text
        cdef offset_t use
        cdef int32_t id, count = 0
        cdef size_t at
        with nogil:
            for use in range(rows.shape[0]):
                if use + AHEAD < rows.shape[0]:
                    self.expect(nodes, use + AHEAD, sentences[use + AHEAD])
                self.arrange(nodes, given, use, sentences[use])
                key.resize(1 + 2 * self.places.size())
                key[0] = rows[use]
                for at in range(self.places.size()):
                    key[1 + 2 * at] = self.word_id(at)
                    key[2 + 2 * at] = -1 if self.follows_gap(at) else self.joint_size(at)
                if by_text:
                    text.clear()
                    append(text, span(<char*>key.data(), <char*>(key.data() + key.size())))
                    self.write(text)
                    id = keys.add(text.data(), text.size())
                else:
                    id = keys.add(key.data(), key.size() * sizeof(int32_t))
                if id == count:
                    found[0, id], found[1, id], count = use, 0, count + 1
                numbers[use] = id
                found[1, id] += 1
        return numbers.base, *found.base[:, :count].copy()

    def spell(self, uses, const int32_t[:, ::1] given=None, words=None):
        """Each use's wording, and whether that has a gap.

        `given` has for each node a place in `words`, which is written instead of it, or -1.
        """
        cdef const int32_t[:] sentences = uses.sentences
        cdef const node_t[:, :] nodes = uses.nodes
        cdef offset_t[::1] offsets = np.zeros(nodes.shape[0] + 1, np.int64)
        cdef uint8_t[::1] gapped = np.zeros(nodes.shape[0], np.uint8)
        cdef vector[char] text
        cdef offset_t use
        if given is not None:
            self.given_words = table_of(words)
        with nogil:
            for use in range(nodes.shape[0]):
                self.arrange(nodes, given, use, sentences[use])
                gapped[use] = self.write(text)
                offsets[use + 1] = text.size()
        data = np.frombuffer(text.data()[:text.size()] if text.size() else b"", np.uint8)
        return Strings(data, offsets.base), gapped.base.view(bool)

    cdef inline void expect(
        self, const node_t[:, :] nodes, offset_t use, int32_t sentence
    ) noexcept nogil:
        """A row's uses lie far apart, and to wait for the memory would take half of the time."""
        cdef node_t node
        cdef int column
        for column in range(2):
            node = nodes[use, column * (nodes.shape[1] - 1)]
            prefetch(&self.forms[node])
            if self.is_written:
                prefetch(self.span_start.data + (<offset_t>node << 2 - self.span_start.are_narrow))
                prefetch(self.span_end.data + (<offset_t>node << 2 - self.span_end.are_narrow))
                prefetch(&self.sentences.offsets[sentence])
            elif self.keeps_forms:
                prefetch(&self.labels[node])
                prefetch(&self.is_content[node])

    cdef inline int arrange(
        self, const node_t[:, :] nodes, const int32_t[:, ::1] given, offset_t use, int32_t sentence
    ) except -1 nogil:
        """Take a use in hand."""
        cdef size_t count = 0, at, later
        cdef int32_t column
        cdef node_t node
        self.places.resize(nodes.shape[1])
        cdef Place* places = self.places.data()
        for column in range(nodes.shape[1]):
            node, at = nodes[use, column], count
            while at and self.has_order and places[at - 1].node > node:
                at -= 1
            if not at or places[at - 1].node != node:
                for later in range(count, at, -1):
                    places[later] = places[later - 1]
                places[at] = Place(node, column, -1 if given is None else given[use, column])
                count += 1
        self.places.resize(count)
        if self.is_written:
            self.text = string(self.sentences, sentence).start
        return 0

    cdef inline bint follows_gap(self, size_t at) noexcept nogil:
        return at and self.has_order and self.places[at].node != self.places[at - 1].node + 1

    cdef inline bint is_form(self, size_t at) noexcept nogil:
        if not self.keeps_forms or at + 1 == self.places.size() or self.follows_gap(at + 1):
            return self.is_written
        cdef node_t following = self.places[at + 1].node
        return not self.is_content[following] and follows_inflection(
            string(self.label_names, self.labels[following])
        )

    cdef inline int32_t word_id(self, size_t at) noexcept nogil:
        cdef Place place = self.places[at]
        if place.given >= 0:
            return ~place.given
        if self.is_form(at):
            return 2 * self.forms[place.node] + 1
        # A pattern fixes its labels, and to fetch them would miss the cache.
        return 2 * (place.column if self.by_column else self.labels[place.node])

    cdef inline Span word(self, size_t at) noexcept nogil:
        cdef node_t node = self.places[at].node
        if self.places[at].given >= 0:
            return string(self.given_words, self.places[at].given)
        if not self.is_form(at):
            return string(self.label_names, self.labels[node])
        cdef Span form = string(self.form_names, self.forms[node])
        if (
            not self.is_written or self.has_slots and contains(form, SLOT)
            or self.has_classes and size(string(self.class_names, self.classes[node]))
        ):
            return form
        cdef int32_t start = position(self.span_start, node)
        if at and start < position(self.span_end, self.places[at - 1].node):
            return span(NULL, NULL)  # zum, which is zu and dem, is written already
        return span(self.text + start, self.text + position(self.span_end, node))

    cdef inline int32_t joint_size(self, size_t at) noexcept nogil:
        return size(self.joint(at)) if at and self.is_written else 0

    cdef inline Span joint(self, size_t at) noexcept nogil:
        """What the text has between a word and the one before."""
        cdef int32_t start = position(self.span_end, self.places[at - 1].node)
        cdef int32_t end = max(start, position(self.span_start, self.places[at].node))
        cdef Span joint = span(self.text + start, self.text + end)
        if not self.is_heading or end == start or equals(joint, b" "):
            return joint
        if equals(joint, b"-") or equals(joint, b"/") or self.has_spaces and equals(joint, b", "):
            return joint
        return literal(b" " if self.has_spaces else b"")

    cdef int write(self, vector[char]& text) except -1 nogil:
        """Append the use in hand, and return whether it has a gap."""
        cdef bint gapped = False
        cdef Span word, before = span(NULL, NULL)
        cdef size_t at
        for at in range(self.places.size()):
            word = self.word(at)
            if self.follows_gap(at):
                append(text, literal(GAP))
                gapped = True
            elif at and self.is_written:
                append(text, self.joint(at))
            elif at and (self.has_spaces or needs_space(before, word)):
                if not (self.has_order and is_unspaced(before, word)):
                    text.push_back(b" ")
            append(text, word)
            before = word
        return gapped


def any_slot(forms):
    return <bytes>SLOT in forms.data.tobytes()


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

"""One row of CoNLL-U: its columns, and the items of MISC that we use."""

from libc.stdint cimport int32_t, uint32_t, uint64_t
from libcpp.vector cimport vector

from colloc_fast.languages.japanese_tags cimport WIDE_SPACE
from colloc_fast.platform cimport lowest_bit
from colloc_fast.spans cimport (
    Fields, Span, after, equals, fields_of, next_field, size, span, starts_with, take_number,
    trimmed,
)


cdef struct Row:
    Span form, lemma, upos, xpos, head, rel, misc  # in the order of `formats.Layout`


cdef struct Misc:
    char boundary  # "B", "I", or 0 without a label
    bint is_content_head
    bint space_after
    int32_t start_char, end_char  # Stanza's offsets, or -1
    Span standard, reading, unidic  # the values of Norm, Reading and UnidicInfo


cdef inline Span given(Span column) noexcept nogil:
    """Empty for "_"."""
    return span(column.start, column.end - (size(column) == 1 and column.start[0] == c"_"))


cdef inline bint is_content_type(const char* type) noexcept nogil:
    """SEM_HEAD or ROOT, told without a branch from SYN_HEAD, NO_HEAD, FUNC and CONT."""
    return (type[1] == c"E") | (type[0] == c"R")


cdef inline void read_misc(
    Span column, const char* limit, bint with_spellings, Misc* misc
) noexcept nogil:
    cdef Misc rest
    misc.boundary, misc.is_content_head, misc.space_after = 0, False, True
    misc.start_char = misc.end_char = -1
    misc.standard = misc.reading = misc.unidic = span(NULL, NULL)
    # Most rows have "_", or GiNZA's three items and then only spellings. Those need no splitting.
    if (
        55 <= size(column) and starts_with(column, b"SpaceAfter=No|BunsetuBILabel=")
        and starts_with(after(column, 30), b"|BunsetuPositionType=")
    ):
        misc.boundary, misc.space_after = column.start[29], False
        misc.is_content_head = is_content_type(column.start + 51)
        if with_spellings and size(column) > 59:
            rest = misc[0]
            read_items(after(column, 51), limit, &rest)
            misc.standard, misc.reading = rest.standard, rest.reading
    elif size(column) > 1:
        read_items(column, limit, misc)


cdef inline void read_items(Span column, const char* limit, Misc* misc) noexcept nogil:
    cdef Fields items = fields_of(column, c"|", limit)
    cdef Span item
    while not items.done:
        item = next_field(&items)
        if size(item) == 16 and starts_with(item, b"BunsetuBILabel="):
            misc.boundary = item.start[15]
        elif size(item) > 21 and starts_with(item, b"BunsetuPositionType="):
            misc.is_content_head = is_content_type(item.start + 20)
        elif equals(item, b"SpaceAfter=No"):
            misc.space_after = False
        elif starts_with(item, b"Norm="):
            misc.standard = after(item, 5)
        elif starts_with(item, b"Reading="):
            misc.reading = after(item, 8)
        elif starts_with(item, b"UnidicInfo="):
            misc.unidic = after(item, 11)
        elif starts_with(item, b"start_char="):
            item.start += 11
            misc.start_char = take_number(&item)
        elif starts_with(item, b"end_char="):
            item.start += 9
            misc.end_char = take_number(&item)


cdef struct Tabs:
    const char* start   # of the next column
    const char* origin  # `bits` has the tabs yet to come among the 64 bytes from here
    uint64_t bits


cdef inline Span next_column(Tabs* tabs) noexcept nogil:
    """Where the tabs run out, it ends at the 64th byte."""
    cdef Span column = span(tabs.start, tabs.origin + lowest_bit(tabs.bits | 1ULL << 63))
    tabs.bits &= tabs.bits - 1
    tabs.start = column.end + 1
    return column


cdef inline bint opens_with_space(Span text) noexcept nogil:
    if size(text) >= 3 and text.start[2] == WIDE_SPACE[2] and starts_with(text, WIDE_SPACE):
        return True  # its last byte is tried first, since much punctuation has its first two
    return starts_with(text, b"\t") or starts_with(text, b" ")


cdef inline int32_t number_in(Span column) noexcept nogil:
    """Or -1. Whether it has one digit or two cannot be predicted, so both take one path."""
    cdef uint32_t first, last
    if size(column) - 1 < 2:
        first, last = column.start[0] - c"0", column.start[size(column) - 1] - c"0"
        if max(first, last) <= 9:
            return 10 * first * (size(column) - 1) + last
    cdef int32_t number = take_number(&column)
    return -1 if size(column) else number


cdef inline bint split_row(Span line, const char* limit, Row* row, bint* has_more) noexcept nogil:
    """Splits what follows the ID. False if it has too few columns. MISC gets all the rest."""
    cdef Fields columns = fields_of(line, c"\t", limit)
    cdef Span rest = line
    # A parser writes a tab in the text as a token, with the same white space for its lemma.
    while opens_with_space(rest):
        rest.start += 1 if rest.start[0] == c"\t" or rest.start[0] == c" " else 3
    cdef size_t half = (rest.start - line.start) // 2
    if half > 1 and line.start[half - 1] == line.start[2 * half - 1] == c"\t":
        row.form = row.lemma = span(line.start, line.start + half - 1)
        columns = fields_of(rest, c"\t", limit)
    else:
        row.form = next_field(&columns)
        row.lemma = next_field(&columns)
    row.upos = next_field(&columns)
    row.xpos = next_field(&columns)
    next_field(&columns)
    row.head = next_field(&columns)
    row.rel = next_field(&columns)
    next_field(&columns)
    row.misc = trimmed(columns.rest)
    if columns.done:
        return False
    next_field(&columns)
    has_more[0] = not columns.done
    return True


cdef inline bint split_by_layout(
    Span line, const char* limit, const vector[int]& parts, Row* row
) noexcept nogil:
    """Likewise for other layouts. `parts` has each column's place in a Row, or -1."""
    cdef Fields columns = fields_of(line, c"\t", limit)
    cdef Span* filled = <Span*>row
    cdef Span column
    cdef size_t at
    for at in range(sizeof(Row) // sizeof(Span)):
        filled[at] = span(line.start, line.start)
    for at in range(parts.size()):
        if columns.done:
            return False
        column = next_field(&columns)
        if parts[at] >= 0:
            filled[parts[at]] = column
    row.misc = trimmed(row.misc)
    return True

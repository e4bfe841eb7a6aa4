"""Tells plain CoNLL-U at a glance. A vote among all formats takes longer than parsing a small file.

Cost: O(bytes of the rows looked at).
"""

from colloc_fast.spans cimport (
    Fields, Span, after, contains, fields_of, find_byte, is_digit, next_field, size, span,
    starts_with,
)


def count_plain_rows(bytes head not None, int most):
    """How many of the first rows there are, and how many have a bunsetsu label.

    Both are 0 if any line before them is not a row of ten columns, a comment or empty.
    """
    cdef const char* start = head
    cdef Span rest = span(start, start + len(head)), line, column
    cdef Fields columns
    cdef int rows = 0, labelled = 0, count
    while rows < most:
        line = span(rest.start, find_byte(rest, c"\n"))
        if line.end == rest.end:
            break
        rest = after(rest, size(line) + 1)
        if not size(line) or line.start[0] == c"#" and not starts_with(line, b"# global.columns"):
            continue
        columns, count = fields_of(line, c"\t", rest.end), 0
        while not columns.done:
            column = next_field(&columns)
            count += 1
            if starts_with(column, b"feature="):  # CaboCha's -f4
                return 0, 0
        if count != 10 or not is_digit(line.start[0]):
            return 0, 0
        rows += 1
        labelled += contains(column, b"BunsetuBILabel=")
    return rows, labelled

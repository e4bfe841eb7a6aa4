"""The sentences around some places in a text.

What ends a sentence is left to the caller's expressions. They are only tried at punctuation, since
a search with them would be slow at every letter. Each place costs at most twice the reach.
"""

from libc.stdint cimport uint32_t
from libcpp.vector cimport vector

from colloc_fast.characters cimport code_points


def sentence_spans(str text not None, list places not None, Py_ssize_t reach, boundary, cell_end):
    """The start, first place and end of each sentence. The places rise; a line is a block.

    A sentence is cut `reach` characters from its place. `boundary` must begin with one of ".!?",
    and match just the ". " after four small letters.
    `cell_end` must begin with one of ",;|", and not with ", ".
    """
    cdef vector[uint32_t] copy
    cdef const uint32_t *letters = code_points(text, copy)
    cdef Py_ssize_t size = len(text), place, start, at, after, end = 0
    cdef list spans = []
    is_boundary, is_cell_end = boundary.match, cell_end.match
    for place in places:
        if not end <= place < size:
            continue
        start = max(end, place - reach)
        for at in range(place, start - 1, -1):
            if letters[at] == 10 and at < place:
                start = at + 1
                break
            if is_stop(letters[at]) and (after := past(is_boundary, text, letters, at, place + 1)):
                start = after
                break
        end = place
        while end < min(place + reach, size) and letters[end] != 10:
            end += 1
        for at in range(place, end):
            if is_stop(letters[at]) and (after := past(is_boundary, text, letters, at, end)):
                end = after
                break
        at = start
        while at < end:
            if not (may_end_cell(letters + at) and (match := is_cell_end(text, at, end))):
                at += 1
            elif at < place:
                at = start = match.end()
            else:
                end = at
        spans.append((start, place, end))
    return spans


def may_hold_cells(str text not None):
    """Whether it has a semicolon, a bar, or a comma that no space follows."""
    cdef vector[uint32_t] copy
    cdef const uint32_t *letters = code_points(text, copy)
    cdef Py_ssize_t at
    for at in range(len(text)):
        if may_end_cell(letters + at):
            return True
    return False


cdef Py_ssize_t past(
    is_boundary, str text, const uint32_t *letters, Py_ssize_t at, Py_ssize_t end
) except -1:
    """The end of the boundary that begins there, or 0."""
    cdef Py_ssize_t small = 0
    while small < min(at, 4) and ord("a") <= letters[at - 1 - small] <= ord("z"):
        small += 1
    if small == 4 and at + 1 < end and letters[at] == ord(".") and letters[at + 1] == ord(" "):
        return at + 2
    match = is_boundary(text, at, end)
    return match.end() if match else 0


cdef inline bint is_stop(Py_UCS4 letter) noexcept:
    return letter in ".!?"


cdef inline bint may_end_cell(const uint32_t *letters) noexcept:
    return <Py_UCS4>letters[0] in ",;|" and (letters[0] != ord(",") or letters[1] != ord(" "))

# Where a bunsetsu's tokens divide. Ranges are `first` up to but not including `stop`.

from libc.string cimport memcpy

from colloc_fast._interner cimport Interner
from colloc_fast.languages.japanese_tags cimport (
    DE, KA, MO, N, NO, SUFFIX, TE, can_be_auxiliary, has_main, inflects, is_auxiliary,
)
from colloc_fast.languages.token cimport Token
from colloc_fast.spans cimport equals, same, size
from colloc_fast.types cimport node_t


cdef enum:
    # No compound particle has more than five characters.
    MAX_COMPOUND_TOKENS = 5
    MAX_COMPOUND_BYTES = 15


cdef inline node_t without_punctuation(
    const Token* tokens, node_t first, node_t stop
) noexcept nogil:
    while stop > first and tokens[stop - 1].is_punctuation:
        stop -= 1
    return stop


cdef inline node_t last_particle(
    const Token* tokens, node_t first, node_t stop, Interner compounds
) noexcept nogil:
    """Where the compound or single particle that ends at `stop` starts, or `stop`."""
    cdef node_t found = stop - tokens[stop - 1].is_particle, start, token
    cdef size_t length = size(tokens[stop - 1].form), filled
    cdef char spelling[MAX_COMPOUND_BYTES]
    for start in range(stop - 2, max(first, stop - MAX_COMPOUND_TOKENS) - 1, -1):
        length += size(tokens[start].form)
        if length > MAX_COMPOUND_BYTES:
            break
        if tokens[start].is_particle:
            filled = 0
            for token in range(start, stop):
                memcpy(spelling + filled, tokens[token].form.start, size(tokens[token].form))
                filled += size(tokens[token].form)
            if compounds.find(spelling, length) >= 0:
                found = start
    return found


cdef inline node_t particles_start(
    const Token* tokens, node_t first, node_t stop, Interner compounds
) noexcept nogil:
    cdef node_t start
    while stop > first:
        start = last_particle(tokens, first, stop, compounds)
        if start == stop:
            break
        stop = start
    return stop


cdef inline node_t grammar_start(
    const Token* tokens, node_t first, node_t stop, Interner formal_nouns
) noexcept nogil:
    """Where a grammatical phrase starts, or `stop`: 考える|ことができる, 雨|かもしれない.

    That is at かも, at a formal noun after a predicate in its plain form, or at a particle after
    a predicate, unless it is て or で: 持って|帰る is one verb.
    """
    cdef node_t at
    cdef const Token* token
    cdef const Token* before
    for at in range(first + 1, stop):
        token, before = &tokens[at], &tokens[at - 1]
        if token.is_particle:
            if equals(token.form, KA) and at + 2 < stop and equals(tokens[at + 1].form, MO):
                return at
            if not equals(token.form, TE) and not equals(token.form, DE) and inflects(before):
                return at
        elif formal_nouns.find(token.form.start, size(token.form)) >= 0:
            if is_auxiliary(before) or same(before.form, before.lemma) and inflects(before):
                return at
    return stop


cdef inline node_t auxiliaries_start(const Token* tokens, node_t first, node_t stop) noexcept nogil:
    """Where a content node's auxiliaries start: 述べ|ていなかった.

    They are the longest run of function words at the end that opens with an auxiliary, with
    て or で, or with の or ん before an auxiliary. The first token always stays.
    """
    cdef node_t at, found = stop
    cdef const Token* token
    for at in range(stop - 1, first, -1):
        token = &tokens[at]
        if is_auxiliary(token):
            found = at
        elif token.is_particle:
            if equals(token.form, TE) or equals(token.form, DE):
                found = at
            elif found == at + 1 < stop and (equals(token.form, NO) or equals(token.form, N)):
                found = at
        elif not token.is_punctuation and not can_be_auxiliary(token):
            break
    return without_punctuation(tokens, first + 1, found)


cdef inline node_t head_token(const Token* tokens, node_t first, node_t stop) noexcept nogil:
    """The last token that is no suffix: 向上 in 精度向上, 研究 in 研究者."""
    while stop - 1 > first and has_main(tokens[stop - 1].tag, SUFFIX):
        stop -= 1
    return stop - 1

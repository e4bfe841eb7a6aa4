# What a Japanese token's tag means in IPAdic, UniDic and Juman.

from colloc_fast.languages.token cimport Token
from colloc_fast.spans cimport (
    Span, contains, equals, find_byte, is_letter, last_byte, literal, size, span, starts_with,
)


cdef extern from *:
    # Cython has no literals for non-ASCII C strings, so these are spelt as C names.
    const char* PARTICLE '"助詞"'
    const char* AUXILIARY '"助動詞"'
    const char* COPULA '"判定詞"'
    const char* VERB '"動詞"'
    const char* ADJECTIVE '"形容詞"'
    const char* SUFFIX '"接尾辞"'
    const char* DEPENDENT '"非自立"'
    const char* AUXILIARY_STEM '"助動詞語幹"'
    const char* IPADIC_VERB_SUFFIX '"動詞,接尾"'
    const char* JUMAN_VERB_SUFFIX '"動詞性接尾辞"'
    const char* JUMAN_ADJECTIVE_SUFFIX '"形容詞性述語接尾辞"'
    const char* REPRESENTATIVE '"代表表記:"'
    const char* NAI '"ない"'
    const char* TAI '"たい"'
    const char* TE '"て"'
    const char* DE '"で"'
    const char* NO '"の"'
    const char* N '"ん"'
    const char* KA '"か"'
    const char* MO '"も"'
    const char* BA '"ば"'
    const char* TARI '"たり"'
    const char* DARI '"だり"'
    const char* NAGARA '"ながら"'
    const char* TSUTSU '"つつ"'
    const char* CHA '"ちゃ"'
    const char* WIDE_COMMA '"，"'
    const char* WIDE_SPACE '"　"'


cdef inline bint ends_tag(char byte) noexcept nogil:
    return byte == c"," or byte == c"-" or byte == c" "


cdef inline Span main_tag(Span tag) noexcept nogil:
    cdef const char* end = tag.start
    while end < tag.end and not ends_tag(end[0]):
        end += 1
    return span(tag.start, end)


cdef inline bint has_main(Span tag, const char* main) noexcept nogil:
    """Whether this is its `main_tag`. A constant is compared with no loop."""
    cdef size_t length = size(literal(main))
    return starts_with(tag, main) and (size(tag) == length or ends_tag(tag.start[length]))


cdef inline bint has_part(Span tag, const char* part) noexcept nogil:
    """`contains`, but most tags are told by their lack of its last byte."""
    return find_byte(tag, last_byte(literal(part))) != tag.end and contains(tag, part)


cdef inline bint is_particle_tag(Span tag) noexcept nogil:
    return has_main(tag, PARTICLE)


cdef inline bint is_auxiliary(const Token* token) noexcept nogil:
    """Also what IPAdic and Juman call suffixes where UniDic has auxiliaries: れる, ます, ない."""
    cdef Span tag = token.tag
    if has_main(tag, SUFFIX):
        return contains(tag, JUMAN_VERB_SUFFIX) or (
            contains(tag, JUMAN_ADJECTIVE_SUFFIX)
            and (equals(token.lemma, NAI) or equals(token.lemma, TAI))
        )
    return (
        has_main(tag, AUXILIARY) or has_main(tag, COPULA) or has_main(tag, b"AUX")
        or starts_with(tag, IPADIC_VERB_SUFFIX) or has_part(tag, AUXILIARY_STEM)
    )


cdef inline bint can_be_auxiliary(const Token* token) noexcept nogil:
    """A verb or adjective such as いる, ある or ない."""
    cdef Span tag = token.tag
    return (has_main(tag, VERB) or has_main(tag, ADJECTIVE)) and contains(tag, DEPENDENT)


cdef inline bint inflects(const Token* token) noexcept nogil:
    return has_main(token.tag, VERB) or has_main(token.tag, ADJECTIVE) or is_auxiliary(token)


cdef inline bint follows_inflection(Span particle) noexcept nogil:
    """Whether a verb before this particle cannot be in its dictionary form."""
    return (
        starts_with(particle, TE) or starts_with(particle, DE) or starts_with(particle, CHA)
        or starts_with(particle, TARI) or starts_with(particle, DARI) or equals(particle, BA)
        or starts_with(particle, NAGARA) or starts_with(particle, TSUTSU)
    )


cdef inline bint needs_space(Span left, Span right) noexcept nogil:
    """Whether two Japanese tokens are joined with a space."""
    return is_letter(last_byte(left)) and size(right) and is_letter(right.start[0])

"""Parsed sentences as CoNLL-U, with bunsetsu labelled as GiNZA does. Cost: O(bytes)."""

from libc.stdint cimport int32_t
from libc.string cimport memcpy
from libcpp.string cimport string
from libcpp.vector cimport vector

from colloc_fast.corpus.parse.builtin._sentences cimport (
    ADP, Entry, Lexicon, Sentence, Sentences, Token,
)

from colloc_fast.corpus.parse.builtin import words

cdef enum:
    ROW_BYTES = 160  # more than a row takes, besides its form and its entry's texts

cdef vector[string] UPOS = [f"\t{tag}\t".encode() for tag in words.UPOS]
cdef vector[string] RELATIONS = [f"\t{relation}\t_\t".encode() for relation in words.RELATIONS]


cdef inline char* put(char* out, const char* text, size_t size) noexcept nogil:
    memcpy(out, text, size)
    return out + size


cdef inline char* put_number(char* out, int32_t number) noexcept nogil:
    if number >= 100:
        out = put_number(out, number // 100)
    out[0] = c"0" + number // 10 % 10
    out += number >= 10
    out[0] = c"0" + number % 10
    return out + 1


cdef inline char* put_position(char* out, const Token* token, bint follows_head) noexcept nogil:
    if token.heads_bunsetsu:
        return put(out, b"ROOT", 4) if token.head < 0 else put(out, b"SEM_HEAD", 8)
    return put(out, b"SYN_HEAD", 8) if follows_head and token.upos >= ADP else put(out, b"CONT", 4)


cdef char* put_rows(
    char* out, const Token* tokens, int32_t size, const char* text, Lexicon lexicon
) noexcept nogil:
    cdef const char* texts = lexicon.texts.data()
    cdef const Token* token
    cdef const Entry* entry
    cdef bint follows_head = False
    cdef int32_t at
    for at in range(size):
        token = &tokens[at]
        entry = &lexicon.entries[token.entry]
        follows_head = token.heads_bunsetsu or (follows_head and not token.opens)
        out = put(put_number(out, at + 1), b"\t", 1)
        out = put(put(out, text + token.start, token.end - token.start), b"\t", 1)
        out = put(out, texts + entry.lemma, entry.tag - entry.lemma)
        out = put(out, UPOS[token.upos].data(), UPOS[token.upos].size())
        out = put(put(out, texts + entry.tag, entry.misc - entry.tag), b"\t_\t", 3)
        out = put_number(out, token.head + 1)
        out = put(out, RELATIONS[token.relation].data(), RELATIONS[token.relation].size())
        if not token[1].follows_space:
            out = put(out, b"SpaceAfter=No|", 14)
        out = put(out, b"BunsetuBILabel=", 15)
        out[0] = c"B" if token.opens else c"I"
        out = put_position(put(out + 1, b"|BunsetuPositionType=", 21), token, follows_head)
        out = put(put(out, texts + entry.misc, entry.end - entry.misc), b"\n", 1)
    return out


def write_conllu(Sentences sentences not None):
    """Each sentence, from `# text` to its blank line."""
    cdef const char* text = sentences.text.data()
    cdef const Token* tokens
    cdef const Entry* entry
    cdef vector[char] buffer
    cdef Sentence sentence
    cdef size_t room
    cdef int32_t at
    cdef char* out
    written = []
    for sentence in sentences.sentences:
        tokens = &sentences.tokens[sentence.first]
        room = ROW_BYTES + 2 * (sentence.end - sentence.start)
        for at in range(sentence.size):
            entry = &sentences.lexicon.entries[tokens[at].entry]
            room += ROW_BYTES + entry.end - entry.lemma
        buffer.resize(max(room, buffer.size()))
        out = put(buffer.data(), b"# text = ", 9)
        out = put(put(out, text + sentence.start, sentence.end - sentence.start), b"\n", 1)
        out = put(put_rows(out, tokens, sentence.size, text, sentences.lexicon), b"\n", 1)
        written.append(buffer.data()[: out - buffer.data()])
    return written

# The features of each decision, as rows of its table. Parsing and training both read them here.
# After any change, run `make weights`.

from libc.stdint cimport int32_t, uint32_t, uint64_t
from libcpp.vector cimport vector

from colloc_fast.corpus.parse.builtin._sentences cimport (
    ADJ, CLOSER, COMMA, OPENER, TOPIC, VERB, Token, Traits,
)

cdef enum:
    # A table has 2 ** BITS rows.
    TAGGER_BITS = 16
    ATTACHER_BITS = 16
    LABELLER_BITS = 15
    # A row of the tagger holds a score for each UPOS, for opening a bunsetsu, and for each role.
    # One of the labeller holds a score for each relation.
    LANES = 32
    UPOS_TAGS = 17
    OPENS_LANE = 17
    ROLE_LANE = 18
    ROLES = 14
    RELATIONS = 24
    FIRST_ARC_RELATION = 7  # those before it hold only inside a bunsetsu
    # The attacher's rows sum to a hidden layer. Half its units vote for an arc, and half against.
    UNITS = 64

    TOKEN_FEATURES = 20
    BUNSETSU_FEATURES = 14
    ARC_FEATURES = 11
    RELATION_FEATURES = 14
    MAX_CANDIDATES = 10  # which keeps the time linear


cdef struct Bunsetsu:
    int32_t first, end, head_word  # tokens
    Traits content                 # of the head word
    uint32_t upos
    uint32_t opening               # the first word's form
    uint32_t last, before_last     # the shapes of the last words, without punctuation
    uint32_t suffix                # those of all the words after the head word
    uint32_t mark                  # the punctuation at its end
    uint32_t brackets              # 1 if it opens some, and 2 if it closes some
    int32_t commas, topics, predicates, depth  # running counts, up to its end
    # The tree so far.
    int32_t head
    uint32_t latest_child  # `closing` of the farthest dependent
    uint64_t children      # a bit for each dependent's `last`


cdef inline uint64_t mix(uint64_t a, uint64_t b) noexcept nogil:
    return (a + b + 1) * 0x9E3779B97F4A7C15ULL ^ a >> 29


cdef inline uint32_t row(
    int bits, uint64_t feature, uint64_t a, uint64_t b, uint64_t c, uint64_t d
) noexcept nogil:
    return (
        (feature + 1) * 0x9E3779B97F4A7C15ULL + a * 0xBF58476D1CE4E5B9ULL
        + b * 0x94D049BB133111EBULL + c * 0xD6E8FEB86659FD93ULL + d * 0xC2B2AE3D27D4EB4FULL
    ) >> 64 - bits


cdef inline void token_rows(const Token* token, uint32_t* rows) noexcept nogil:
    cdef const Traits* left2 = &(token - 2).traits
    cdef const Traits* left = &(token - 1).traits
    cdef const Traits* this = &token.traits
    cdef const Traits* right = &token[1].traits
    cdef const Traits* right2 = &token[2].traits
    cdef int bits = TAGGER_BITS
    rows[0] = row(bits, 0, this.form, 0, 0, 0)
    rows[1] = row(bits, 1, this.shape, 0, 0, 0)
    rows[2] = row(bits, 2, left.form, 0, 0, 0)
    rows[3] = row(bits, 3, right.form, 0, 0, 0)
    rows[4] = row(bits, 4, left.shape, this.shape, 0, 0)
    rows[5] = row(bits, 5, this.shape, right.shape, 0, 0)
    rows[6] = row(bits, 6, left2.shape, left.shape, this.shape, 0)
    rows[7] = row(bits, 7, left.shape, this.shape, right.shape, 0)
    rows[8] = row(bits, 8, this.shape, right.shape, right2.shape, 0)
    rows[9] = row(bits, 9, left.form, this.form, 0, 0)
    rows[10] = row(bits, 10, this.form, right.shape, 0, 0)
    rows[11] = row(bits, 11, left.shape, this.form, 0, 0)
    rows[12] = row(bits, 12, left.form, this.tag, 0, 0)
    rows[13] = row(bits, 13, this.ending, this.tag, 0, 0)
    rows[14] = row(bits, 14, left.ending, left.tag, this.tag, 0)
    rows[15] = row(bits, 15, left.tag, this.tag, token.follows_space, token.in_brackets)
    rows[16] = row(bits, 16, this.tag, right.tag, token[1].follows_space, token.in_brackets)
    rows[17] = row(bits, 17, this.tag, right.tag, right2.tag, token[3].traits.tag)
    rows[18] = row(bits, 18, (token - 3).traits.tag, left2.tag, left.tag, this.tag)
    rows[19] = row(bits, 19, this.form, right.shape, right2.shape, 0)


cdef inline Bunsetsu blank_bunsetsu() noexcept nogil:
    return Bunsetsu(0, 0, 0, Traits(0, 0, 0, 0, 0, 0), 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0)


cdef inline int find_bunsetsu(
    const Token* tokens, int32_t size, vector[Bunsetsu]& found
) except -1 nogil:
    """Sums up a tagged sentence's bunsetsu, from 1, between two blank ones. Returns how many."""
    cdef Bunsetsu* this = NULL
    cdef const Traits* traits
    cdef int32_t at, commas = 0, topics = 0, predicates = 0, depth = 0
    found.assign(1, blank_bunsetsu())
    for at in range(size):
        traits = &tokens[at].traits
        if tokens[at].opens:
            found.push_back(blank_bunsetsu())
            this = &found.back()
            this.first, this.opening = at, traits.form
        if traits.kind < COMMA:
            this.before_last, this.last, this.mark = this.last, traits.shape, 0
            this.suffix = mix(this.suffix, traits.shape) >> 32
        else:
            this.mark = traits.word
        if tokens[at].heads_bunsetsu:
            this.head_word, this.content, this.upos = at, traits[0], tokens[at].upos
            this.suffix = 0
            predicates += this.upos == VERB or this.upos == ADJ
        this.brackets |= (traits.kind == OPENER) + 2 * (traits.kind == CLOSER)
        commas += traits.kind == COMMA
        topics += traits.kind == TOPIC
        depth += (traits.kind == OPENER) - (traits.kind == CLOSER)
        this.commas, this.topics, this.predicates, this.depth = commas, topics, predicates, depth
        this.end = at + 1
    found.back().mark = 1  # however the sentence ends
    found.push_back(blank_bunsetsu())
    return found.size() - 2


cdef inline uint32_t closing(const Bunsetsu* this) noexcept nogil:
    return this.last + 3 * this.mark


cdef inline int find_candidates(
    const Bunsetsu* bunsetsu, int32_t dependent, int32_t root, int32_t* candidates
) noexcept nogil:
    """The next bunsetsu and its ancestors: the nearest of them, and the root. Returns how many."""
    cdef int count = 0
    cdef int32_t candidate = dependent + 1
    while candidate != root and count < MAX_CANDIDATES - 1:
        candidates[count] = candidate
        count += 1
        candidate = bunsetsu[candidate].head
    candidates[count] = root
    return count + 1


cdef inline void attach(Bunsetsu* bunsetsu, int32_t dependent, int32_t head) noexcept nogil:
    bunsetsu[dependent].head = head
    bunsetsu[head].latest_child = closing(&bunsetsu[dependent])
    bunsetsu[head].children |= 1ULL << (bunsetsu[dependent].last & 63)


cdef inline void bunsetsu_rows(
    const Bunsetsu* bunsetsu, int32_t at, bint as_head, uint32_t* rows
) noexcept nogil:
    """What holds for all of a bunsetsu's arcs. It is a head only after it has its own."""
    cdef const Bunsetsu* this = &bunsetsu[at]
    cdef const Bunsetsu* other = &bunsetsu[this.head if as_head else at + 1]
    cdef int bits = ATTACHER_BITS
    rows[0] = row(bits, 0, as_head, this.content.word, 0, 0)
    rows[1] = row(bits, 1, as_head, this.content.tag, this.upos, 0)
    rows[2] = row(bits, 2, as_head, this.content.ending, 0, 0)
    rows[3] = row(bits, 3, as_head, this.content.shape, 0, 0)
    rows[4] = row(bits, 4, as_head, this.last, 0, 0)
    rows[5] = row(bits, 5, as_head, this.last, this.before_last, 0)
    rows[6] = row(bits, 6, as_head, this.suffix, this.mark, 0)
    rows[7] = row(bits, 7, as_head, this.mark, this.brackets, 0)
    rows[8] = row(bits, 8, as_head, this.upos, closing(this), 0)
    rows[9] = row(bits, 9, as_head, closing(this - 1), 0, 0)
    rows[10] = row(bits, 10, as_head, closing(other), 0, 0)
    rows[11] = row(bits, 11, as_head, other.content.shape, other.upos, 0)
    rows[12] = row(bits, 12, as_head, (this - 1).upos, min(this.head_word - this.first, 3), at == 1)
    rows[13] = row(bits, 13, as_head, (this + 1 if as_head else this - 1).content.word, 0, 0)


cdef inline uint32_t likeness(const Bunsetsu* one, const Bunsetsu* other) noexcept nogil:
    """Conjuncts tend to be alike."""
    return (
        (one.content.word == other.content.word) + 2 * (one.content.ending == other.content.ending)
        + 4 * (one.content.tag == other.content.tag) + 8 * (one.opening == other.opening)
        + 16 * (one.brackets == other.brackets != 0)
    )


cdef inline void arc_rows(
    const Bunsetsu* bunsetsu, int32_t at, const int32_t* candidates, int rank, uint32_t* rows
) noexcept nogil:
    cdef const Bunsetsu* this = &bunsetsu[at]
    cdef const Bunsetsu* head = &bunsetsu[candidates[rank]]
    cdef const Bunsetsu* passed = &bunsetsu[candidates[rank - 1] if rank else 0]
    cdef const Bunsetsu* before = head - 1
    cdef int32_t distance = candidates[rank] - at
    cdef int bits = ATTACHER_BITS
    rows[0] = row(bits, 20, min(distance, 5 + distance // 6, 8), min(rank, 4), 0, 0)
    rows[1] = row(
        bits, 21, min(before.commas - this.commas, 2), min(before.topics - this.topics, 2),
        min(before.predicates - this.predicates, 3), 0,
    )
    rows[2] = row(
        bits, 22, 1 + max(-1, min(before.depth - this.depth, 1)),
        1 + max(-1, min(head.depth - this.depth, 1)), this.depth > 0, 0,
    )
    rows[3] = row(bits, 23, likeness(this, head), this.last == head.last, 0, 0)
    rows[4] = row(bits, 24, head.latest_child, 0, 0, 0)
    rows[5] = row(bits, 25, this.last, head.children >> (this.last & 63) & 1, 0, 0)
    rows[6] = row(bits, 26, this.last, head.content.word, 0, 0)
    rows[7] = row(bits, 27, closing(this), closing(head), 0, 0)
    rows[8] = row(bits, 28, closing(this), head.upos, min(rank, 2), 0)
    rows[9] = row(bits, 29, passed.upos, passed.mark, 0, 0)
    rows[10] = row(
        bits, 30, likeness(this - 1, before) & 7, (this - 1).last == before.last, distance == 1, 0
    )


cdef inline void relation_rows(const Bunsetsu* bunsetsu, int32_t at, uint32_t* rows) noexcept nogil:
    cdef const Bunsetsu* this = &bunsetsu[at]
    cdef const Bunsetsu* head = &bunsetsu[this.head]
    cdef bint is_next = this.head == at + 1
    cdef int bits = LABELLER_BITS
    rows[0] = row(bits, 0, this.content.form, 0, 0, 0)
    rows[1] = row(bits, 1, this.upos, this.last, 0, 0)
    rows[2] = row(bits, 2, this.upos, this.suffix, 0, 0)
    rows[3] = row(bits, 3, this.upos, head.upos, 0, 0)
    rows[4] = row(bits, 4, this.upos, closing(this), head.upos, is_next)
    rows[5] = row(bits, 5, this.suffix, head.content.word, 0, 0)
    rows[6] = row(bits, 6, this.content.word, this.suffix, 0, 0)
    rows[7] = row(bits, 7, this.last, head.upos, head.suffix, 0)
    rows[8] = row(bits, 8, this.content.shape, this.last, head.content.tag, 0)
    rows[9] = row(bits, 9, this.last, this.before_last, head.upos, 0)
    rows[10] = row(bits, 10, this.last, head.latest_child, 0, 0)
    rows[11] = row(bits, 11, this.upos, this.last, this.latest_child, 0)
    rows[12] = row(bits, 12, this.content.ending, this.last, 0, 0)
    rows[13] = row(bits, 13, head.content.shape, this.upos, 0, 0)

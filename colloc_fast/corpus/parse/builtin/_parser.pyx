"""Makes the decisions that __init__.py describes, by summing rows of weights.

No sum has over 50 rows of 8 bits, so 16 bits hold it. The first of equal scores wins.
Cost: O(tokens).
"""

cimport cython
from libc.stdint cimport INT32_MIN, int8_t, int16_t, int32_t, uint32_t
from libcpp.vector cimport vector

from colloc_fast.corpus.parse.builtin._sentences cimport (
    CLOSER, COMMA, FIXED, ROOT, Sentence, Sentences, Token,
)
from colloc_fast.corpus.parse.builtin.features cimport (
    ARC_FEATURES, ATTACHER_BITS, BUNSETSU_FEATURES, FIRST_ARC_RELATION, LABELLER_BITS, LANES,
    MAX_CANDIDATES, OPENS_LANE, RELATION_FEATURES, RELATIONS, ROLE_LANE, ROLES, TAGGER_BITS,
    TOKEN_FEATURES, UNITS, UPOS_TAGS, Bunsetsu, arc_rows, attach, bunsetsu_rows, find_bunsetsu,
    find_candidates, relation_rows, token_rows,
)
from colloc_fast.platform cimport prefetch

cdef enum:
    PART = 16  # so many sums stay in registers
    ATTACHER_START = LANES << TAGGER_BITS
    LABELLER_START = ATTACHER_START + (UNITS << ATTACHER_BITS)
    WEIGHTS_END = LABELLER_START + (LANES << LABELLER_BITS)


cdef struct Sums:
    int16_t of[UNITS]


cdef inline Sums sum_rows(
    const int8_t* table, int width, const uint32_t* rows, int count
) noexcept nogil:
    cdef Sums sums
    cdef int16_t part[PART]
    cdef const int8_t* weights
    cdef int first, at, lane
    for first in range(width // PART):
        for lane in range(PART):
            part[lane] = 0
        for at in range(count):
            weights = table + <size_t>rows[at] * width + first * PART
            for lane in range(PART):
                part[lane] += weights[lane]
        for lane in range(PART):
            sums.of[first * PART + lane] = part[lane]
    return sums


cdef inline int best_of(const int16_t* scores, int first, int end) noexcept nogil:
    cdef int32_t best = INT32_MIN
    cdef int lane
    for lane in range(first, end):  # with its lane in a score's low bits, no branch is needed
        best = max(best, scores[lane] * LANES + (LANES - 1 - lane))
    return LANES - 1 - (best & LANES - 1)


cdef inline int32_t vote(const Sums* dependent, const Sums* head, const Sums* arc) noexcept nogil:
    cdef int16_t units[UNITS]
    cdef int32_t total = 0
    cdef int unit
    for unit in range(UNITS):
        units[unit] = max(<int16_t>(dependent.of[unit] + head.of[unit] + arc.of[unit]), <int16_t>0)
    for unit in range(UNITS // 2):
        total += <int16_t>(units[unit] - units[unit + UNITS // 2])
    return total


@cython.final
cdef class Parser:
    """Serves one thread at a time."""

    cdef const int8_t[::1] weights
    cdef vector[uint32_t] rows
    cdef vector[Bunsetsu] bunsetsu
    cdef vector[Sums] as_head

    def __init__(self, const int8_t[::1] weights not None):
        if weights.shape[0] != WEIGHTS_END:
            raise ValueError("the weights are not of this parser")
        self.weights = weights

    def parse(self, Sentences sentences not None):
        """Fills in the parse of each token."""
        cdef Sentence sentence
        with nogil:
            # One model at a time, so that its rows stay in the cache.
            for sentence in sentences.sentences:
                self.tag(&sentences.tokens[sentence.first], sentence.size)
            for sentence in sentences.sentences:
                self.link(&sentences.tokens[sentence.first], sentence.size)

    cdef int tag(self, Token* tokens, int32_t size) except -1 nogil:
        cdef const int8_t* table = &self.weights[0]
        cdef int32_t at, head_word = 0, headship, best_headship = 0, last_word = 0
        cdef Token* token
        cdef Sums scores
        cdef bint can_open
        self.rows.resize(size * TOKEN_FEATURES)
        for at in range(size):
            token_rows(&tokens[at], &self.rows[at * TOKEN_FEATURES])
            if tokens[at].traits.kind < COMMA:
                last_word = at
        for at in range(size * TOKEN_FEATURES):
            prefetch(table + self.rows[at] * LANES)
        for at in range(size):
            token = &tokens[at]
            scores = sum_rows(table, LANES, &self.rows[at * TOKEN_FEATURES], TOKEN_FEATURES)
            token.upos = best_of(scores.of, 0, UPOS_TAGS)
            token.relation = best_of(&scores.of[ROLE_LANE], ROOT + 1, ROLES)
            # The last bunsetsu is the root, which closing emoji should not be.
            can_open = at <= last_word and token.traits.kind not in (COMMA, CLOSER)
            token.opens = at == 0 or (can_open and scores.of[OPENS_LANE] > 0)
            headship = scores.of[ROLE_LANE + ROOT] - scores.of[ROLE_LANE + token.relation]
            headship -= (token.traits.kind >= COMMA) << 16  # a symbol only if there is no word
            token.heads_bunsetsu = token.opens or headship > best_headship
            if token.heads_bunsetsu:
                if not token.opens:
                    tokens[head_word].heads_bunsetsu = False
                head_word, best_headship = at, headship
        return 0

    cdef int link(self, Token* tokens, int32_t size) except -1 nogil:
        cdef int32_t at, root = find_bunsetsu(tokens, size, self.bunsetsu)
        cdef Bunsetsu* bunsetsu = self.bunsetsu.data()
        self.as_head.resize(root + 1)
        for at in range(root - 1, 0, -1):
            self.as_head[at + 1] = self.sum_bunsetsu(at + 1, True)
            attach(bunsetsu, at, self.choose_head(at, root))
        for at in range(1, root + 1):
            link_words(tokens, &bunsetsu[at])
            if at < root:
                tokens[bunsetsu[at].head_word].head = bunsetsu[bunsetsu[at].head].head_word
                tokens[bunsetsu[at].head_word].relation = self.choose_relation(at)
        return 0

    cdef inline Sums sum_bunsetsu(self, int32_t at, bint as_head) noexcept nogil:
        cdef uint32_t rows[BUNSETSU_FEATURES]
        bunsetsu_rows(self.bunsetsu.data(), at, as_head, rows)
        return sum_rows(&self.weights[ATTACHER_START], UNITS, rows, BUNSETSU_FEATURES)

    cdef int32_t choose_head(self, int32_t at, int32_t root) noexcept nogil:
        cdef const int8_t* table = &self.weights[ATTACHER_START]
        cdef int32_t candidates[MAX_CANDIDATES]
        cdef uint32_t rows[MAX_CANDIDATES][ARC_FEATURES]
        cdef int rank, feature, count = find_candidates(self.bunsetsu.data(), at, root, candidates)
        if count == 1:
            return root
        for rank in range(count):
            arc_rows(self.bunsetsu.data(), at, candidates, rank, rows[rank])
            for feature in range(ARC_FEATURES):
                prefetch(table + rows[rank][feature] * UNITS)
        cdef Sums arc, dependent = self.sum_bunsetsu(at, False)
        cdef int32_t score, best_score = INT32_MIN, best = root
        for rank in range(count):
            arc = sum_rows(table, UNITS, rows[rank], ARC_FEATURES)
            score = vote(&dependent, &self.as_head[candidates[rank]], &arc)
            if score > best_score:
                best, best_score = candidates[rank], score
        return best

    cdef int choose_relation(self, int32_t at) noexcept nogil:
        cdef uint32_t rows[RELATION_FEATURES]
        relation_rows(self.bunsetsu.data(), at, rows)
        cdef Sums scores = sum_rows(&self.weights[LABELLER_START], LANES, rows, RELATION_FEATURES)
        return best_of(scores.of, FIRST_ARC_RELATION, RELATIONS)


cdef inline void link_words(Token* tokens, const Bunsetsu* bunsetsu) noexcept nogil:
    """Words hang on the head word, except that a fixed expression hangs on its first word."""
    cdef int32_t at, opener = bunsetsu.head_word
    for at in range(bunsetsu.first, bunsetsu.end):
        if at == bunsetsu.head_word:
            tokens[at].head, tokens[at].relation = -1, ROOT
        elif tokens[at].relation == FIXED:
            tokens[at].head = opener
            continue
        else:
            tokens[at].head = bunsetsu.head_word
        if tokens[at].traits.kind < COMMA:
            opener = at

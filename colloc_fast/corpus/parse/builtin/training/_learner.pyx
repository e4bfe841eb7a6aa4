"""Learns the three tables, by hinge loss and AdaGrad with one step size for each row.

Only +, *, / and square roots are used, in a fixed order, so every machine learns the same weights.
A sentence's trees are taught on the bunsetsu that the parser finds in it, as it will meet them.
Cost of a pass: O(tokens).
"""

cimport cython
from libc.math cimport sqrtf
from libc.stdint cimport int32_t, uint32_t, uint64_t
from libcpp.vector cimport vector

from colloc_fast.corpus.parse.builtin._sentences cimport Sentence, Sentences, Token
from colloc_fast.corpus.parse.builtin.features cimport (
    ARC_FEATURES, ATTACHER_BITS, BUNSETSU_FEATURES, FIRST_ARC_RELATION, LABELLER_BITS, LANES,
    MAX_CANDIDATES, OPENS_LANE, RELATION_FEATURES, RELATIONS, ROLE_LANE, ROLES, TAGGER_BITS,
    TOKEN_FEATURES, UNITS, UPOS_TAGS, Bunsetsu, arc_rows, attach, bunsetsu_rows, find_bunsetsu,
    find_candidates, mix, relation_rows, token_rows,
)

import numpy as np

cdef enum:
    CANDIDATE_FEATURES = BUNSETSU_FEATURES + ARC_FEATURES
    DROPOUT = 51  # in 256, the chance that a unit sits a decision out


cdef struct Answer:  # for one token; -1 where it is not known
    int32_t opens, upos, role, relation
    int32_t target  # a token of the head of a bunsetsu that ends with this one


cdef struct Vector:
    float of[UNITS]


@cython.final
cdef class Table:
    cdef readonly object weights
    cdef float[:, ::1] rows
    cdef vector[float] squares
    cdef float rate

    def __init__(self, int bits, int width, float spread, float damping):
        """Weights start within `spread` of 0, and as if each row had taken `damping` steps."""
        cdef size_t at
        cdef float draw
        self.rows = self.weights = np.zeros((1 << bits, width), np.float32)
        self.squares.assign(1 << bits, damping)
        for at in range(<size_t>width << bits):
            draw = mix(mix(at, 0), 0) >> 48
            self.rows[at // width, at % width] = spread * (draw / 32768 - 1)

    cdef inline Vector sum(self, int width, const uint32_t* rows, int count) noexcept nogil:
        cdef Vector sums
        cdef const float* weights
        cdef int at, lane
        for lane in range(UNITS):
            sums.of[lane] = 0
        for at in range(count):
            weights = &self.rows[rows[at], 0]
            for lane in range(width):
                sums.of[lane] += weights[lane]
        return sums

    cdef inline void move(
        self, int width, const uint32_t* rows, int count, Vector way
    ) noexcept nogil:
        cdef float* weights
        cdef float step
        cdef int at, lane
        for at in range(count):
            self.squares[rows[at]] += 1
            step = self.rate / sqrtf(self.squares[rows[at]])
            weights = &self.rows[rows[at], 0]
            for lane in range(width):
                weights[lane] += step * way.of[lane]


cdef inline bint correct(
    const float* scores, int first, int end, int right, float* way
) noexcept nogil:
    """Unless the right lane leads by 1, points the way from its best rival to it."""
    if right < first or right >= end:
        return False
    cdef int lane, rival = first + (right == first)
    for lane in range(first, end):
        if lane != right and scores[lane] > scores[rival]:
            rival = lane
    if scores[right] - scores[rival] >= 1:
        return False
    way[right], way[rival] = 1, -1
    return True


cdef inline Vector nowhere() noexcept nogil:
    cdef Vector way
    cdef int lane
    for lane in range(UNITS):
        way.of[lane] = 0
    return way


cdef inline float side(int unit) noexcept nogil:
    return 1 if unit < UNITS // 2 else -1


@cython.final
cdef class Learner:
    cdef readonly Table tagger, attacher, labeller
    cdef Sentences sentences
    cdef const int32_t[:, ::1] answers
    cdef vector[Bunsetsu] bunsetsu
    cdef uint64_t random

    def __init__(self, Sentences sentences not None, const int32_t[:, ::1] answers not None):
        """`answers` has a row for each token, with the fields of `Answer`."""
        if <size_t>answers.shape[0] != sentences.tokens.size() or answers.shape[1] != 5:
            raise ValueError("the answers are not those of these sentences")
        self.sentences, self.answers = sentences, answers
        self.tagger = Table(TAGGER_BITS, LANES, 0, 4)
        self.attacher = Table(ATTACHER_BITS, UNITS, 0.02, 200)
        self.labeller = Table(LABELLER_BITS, LANES, 0, 4)

    def learn_tags(self, order, float rate):
        """One pass over the sentences with these numbers."""
        cdef Sentence sentence
        cdef int32_t token
        self.tagger.rate = rate
        for number in order:
            sentence = self.sentences.sentences.at(number)
            for token in range(sentence.first, sentence.first + sentence.size):
                self.learn_token(&self.sentences.tokens[token], self.answer(token))

    def learn_trees(self, order, float rate):
        """Likewise. The sentences must have been parsed with the finished tagger."""
        self.attacher.rate = self.labeller.rate = rate
        for number in order:
            self.learn_tree(self.sentences.sentences.at(number))

    cdef inline const Answer* answer(self, int32_t token) noexcept nogil:
        return <const Answer*>&self.answers[token, 0]

    cdef void learn_token(self, const Token* token, const Answer* answer) noexcept nogil:
        cdef uint32_t rows[TOKEN_FEATURES]
        token_rows(token, rows)
        cdef Vector scores = self.tagger.sum(LANES, rows, TOKEN_FEATURES), way = nowhere()
        cdef bint errs = correct(scores.of, 0, UPOS_TAGS, answer.upos, way.of)
        errs |= correct(&scores.of[ROLE_LANE], 0, ROLES, answer.role, &way.of[ROLE_LANE])
        cdef float sign = 2 * answer.opens - 1
        if answer.opens >= 0 and sign * scores.of[OPENS_LANE] < 1:
            way.of[OPENS_LANE], errs = sign, True
        if errs:
            self.tagger.move(LANES, rows, TOKEN_FEATURES, way)

    cdef int learn_tree(self, Sentence sentence) except -1 nogil:
        cdef const Token* tokens = &self.sentences.tokens[sentence.first]
        cdef int32_t at, head, target, root = find_bunsetsu(tokens, sentence.size, self.bunsetsu)
        cdef Bunsetsu* bunsetsu = self.bunsetsu.data()
        for at in range(root - 1, 0, -1):
            target = self.answer(sentence.first + bunsetsu[at].end - 1).target - sentence.first
            head = at
            while head <= root and bunsetsu[head].end <= target:
                head += 1
            attach(bunsetsu, at, self.learn_head(at, head, root))
        for at in range(1, root):
            self.learn_relation(at, self.answer(sentence.first + bunsetsu[at].head_word))
        return 0

    cdef int32_t learn_head(self, int32_t at, int32_t head, int32_t root) noexcept nogil:
        """Returns the right head or, if that is no candidate, the best."""
        cdef const Bunsetsu* bunsetsu = self.bunsetsu.data()
        cdef int32_t candidates[MAX_CANDIDATES]
        cdef uint32_t rows[MAX_CANDIDATES][CANDIDATE_FEATURES]
        cdef uint32_t own[BUNSETSU_FEATURES]
        cdef Vector units[MAX_CANDIDATES]
        cdef float scores[MAX_CANDIDATES]
        cdef int rank, unit, right = -1, rival = -1
        cdef int count = find_candidates(bunsetsu, at, root, candidates)
        if count == 1:
            return root
        bunsetsu_rows(bunsetsu, at, False, own)
        cdef Vector dependent = self.attacher.sum(UNITS, own, BUNSETSU_FEATURES)
        for unit in range(UNITS):
            self.random = mix(self.random, 0)
            if self.random >> 56 < DROPOUT:
                dependent.of[unit] = -1000
        for rank in range(count):
            bunsetsu_rows(bunsetsu, candidates[rank], True, rows[rank])
            arc_rows(bunsetsu, at, candidates, rank, &rows[rank][BUNSETSU_FEATURES])
            units[rank] = self.attacher.sum(UNITS, rows[rank], CANDIDATE_FEATURES)
            scores[rank] = 0
            for unit in range(UNITS):
                units[rank].of[unit] = max(units[rank].of[unit] + dependent.of[unit], <float>0)
                scores[rank] += side(unit) * units[rank].of[unit]
            if candidates[rank] == head:
                right = rank
            elif rival < 0 or scores[rank] > scores[rival]:
                rival = rank
        if right < 0:
            return candidates[rival]
        cdef Vector up, down, both
        if scores[right] - scores[rival] < 1:
            for unit in range(UNITS):
                up.of[unit] = side(unit) * (units[right].of[unit] > 0)
                down.of[unit] = -side(unit) * (units[rival].of[unit] > 0)
                both.of[unit] = up.of[unit] + down.of[unit]
            self.attacher.move(UNITS, rows[right], CANDIDATE_FEATURES, up)
            self.attacher.move(UNITS, rows[rival], CANDIDATE_FEATURES, down)
            self.attacher.move(UNITS, own, BUNSETSU_FEATURES, both)
        return head

    cdef void learn_relation(self, int32_t at, const Answer* answer) noexcept nogil:
        cdef uint32_t rows[RELATION_FEATURES]
        relation_rows(self.bunsetsu.data(), at, rows)
        cdef Vector scores = self.labeller.sum(LANES, rows, RELATION_FEATURES), way = nowhere()
        if correct(scores.of, FIRST_ARC_RELATION, RELATIONS, answer.relation, way.of):
            self.labeller.move(LANES, rows, RELATION_FEATURES, way)

"""The default method's arithmetic for one word: its head nouns' weights, senses and scores.

A word's sightings, in order of head noun, are summed into one `Head` for each noun, known by its
rank. `cluster` then takes the cosines between the nouns. default.py has the constants. The cost
is the sightings plus the square of the nouns, and clustering.

With x = weight · backing · openness, a score is x / (x + half_sure) · typicality:

backing     1 + fit / fit_step, up to most_backing, where fit is the mean likeness to the word's
            other hypernyms: "nation" supports "country". Only once some noun has two sentences.
            It is raised by `lead` for the heaviest hypernym, if that is a clear kind
openness    √min(1, novelty / open_class): where most members are known, a newcomer is suspect
typicality  √min(1, the noun's share of the weight / telling): a real country is mostly called one

The share is taken within the sense, so that a rare sense does not compete with a common one.

The strongest cluster is a sense. Another is one if its `distinction` reaches sense_strength, or
more beside a heavy first sense, since errors grow with a word's frequency.
"""

cimport cython
from libc.math cimport fabs, pow, sqrt
from libc.stdint cimport int64_t
from libcpp.algorithm cimport binary_search, sort
from libcpp.utility cimport pair
from libcpp.vector cimport vector

from taxonomy.store._sightings cimport Sighting

from taxonomy.senses._average import average_link


cdef struct Constants:
    double half_sure, stray, fit_step, most_backing, lead, clear_kind, open_class, named_sense
    double case_gap, link, sense_strength, sense_scale, sense_growth, sense_fit, class_use


cdef struct Head:
    double weight
    double fair_weight  # what it may count for in the scores of the word's other hypernyms
    double reliability  # the mean of its patterns', up to 1
    double capitals     # the share of its sentences that spell the word with one
    double strength     # the weight, less if the noun is vague and more if it is telling
    double telling, novelty
    int sentences
    int sense           # or -1


cdef struct Standing:
    double fit         # the mean likeness to the word's other hypernyms
    bint leads         # whether it is a clear kind, and no other is heavier
    double openness    # 0 to 1: less in a class whose members are mostly known
    double typicality  # 0 to 1: its share of the word's evidence, against the usual share


@cython.final
cdef class Heads:
    """The head nouns of a word's hypernyms."""

    cdef readonly list keys, groups, weights, documents
    cdef readonly list senses   # the ranks in each, the strongest sense first
    cdef readonly list leaders  # the rank that names each sense
    cdef Constants constants
    cdef bint is_repeated  # whether any noun has two sentences
    cdef vector[Head] heads
    cdef vector[int] everything
    cdef vector[pair[int, int64_t]] mentions  # each rank with each of its sentences
    cdef vector[double] likeness

    def __init__(self, list sightings, weigh, dict reliability, Constants constants):
        """`weigh` gives the weight and documents of some sightings; `reliability` is by pattern."""
        cdef list group = None
        cdef Sighting sighting
        self.constants = constants
        self.keys, self.groups, self.weights, self.documents = [], [], [], []
        self.senses, self.leaders = [], []
        key = None
        for sighting in sightings:
            if group is None or sighting.head != key:
                key, group = sighting.head, []
                self.keys.append(key)
                self.groups.append(group)
            group.append(sighting)
        for group in self.groups:
            self.add(group, weigh, reliability)

    cdef void add(self, list group, weigh, dict reliability) except *:
        cdef Head head = Head(0, 0, 0, 0, 0, 0, 0, 0, -1)
        cdef bint is_fair = True
        cdef double best = 0, own
        cdef int64_t sentence = 0
        cdef Sighting sighting
        for sighting in group:  # a sentence has a row for each copy, but counts once
            is_fair = is_fair and sighting.is_fair
            if not head.sentences or sighting.sentence != sentence:
                sentence, best = sighting.sentence, 0
                head.sentences += 1
                self.mentions.push_back(pair[int, int64_t](self.heads.size(), sentence))
                head.capitals += not sighting.hyponym.islower()
            own = min(<double>reliability[sighting.pattern], 1.0)
            if own > best:
                head.reliability = head.reliability - best + own
                best = own
        weight, documents = weigh(group)
        head.weight = weight
        head.fair_weight = weight if is_fair else weigh([s for s in group if s.is_fair])[0]
        self.is_repeated |= head.sentences > 1
        head.capitals /= head.sentences
        head.reliability /= head.sentences
        self.everything.push_back(self.heads.size())
        self.heads.push_back(head)
        self.weights.append(weight)
        self.documents.append(documents)

    def beside(self, noun):
        """A head noun for each of its sentences, unless the sentence also has this one."""
        cdef vector[int64_t] own
        cdef int rank = self.keys.index(noun)
        for mention in self.mentions:
            if mention.first == rank:
                own.push_back(mention.second)
        sort(own.begin(), own.end())
        return [
            self.keys[mention.first] for mention in self.mentions
            if not binary_search(own.begin(), own.end(), mention.second)
        ]

    def may_reach(self, double score):
        """Whether any noun could have the score. If not, there is no need to cluster."""
        cdef int rank
        for rank in self.everything:
            if self.best_score(rank) >= score:
                return True
        return False

    def cluster(self, list profiles, cosines, barred, double uses):
        """Find the senses. The cosines are changed; a `barred` noun names no further one.

        `uses` counts the word's sightings as a hypernym.
        """
        cdef double[:, ::1] table = cosines
        cdef int rank, other
        cdef Py_ssize_t size = self.heads.size()
        if not size or (len(profiles), table.shape[0], table.shape[1]) != (size,) * 3:
            raise ValueError("there must be a profile, a row and a column for each head noun")
        self.likeness.clear()
        for rank in self.everything:
            profile = profiles[rank]
            self.heads[rank].telling = profile.telling
            self.heads[rank].novelty = profile.novelty
            # A cluster of like nouns vouches for its sentences, whatever their patterns.
            self.heads[rank].strength = (
                self.heads[rank].weight / self.heads[rank].reliability * <double>profile.force
            )
            for other in self.everything:
                table[rank, other] *= 1 - self.constants.case_gap * fabs(
                    self.heads[rank].capitals - self.heads[other].capitals
                )
                self.likeness.push_back(table[rank, other])
        clusters = average_link(cosines, self.weights, self.constants.link) if size > 1 else [[0]]
        ranked = sorted([(-self.strength(ranks), ranks) for ranks in clusters])
        self.add_sense(ranked[0][1])
        cdef double first = self.constants.class_use * uses
        for rank in ranked[0][1]:
            first += self.heads[rank].fair_weight
        cdef double needed = self.constants.sense_strength * pow(
            max(first / self.constants.sense_scale, 1.0), self.constants.sense_growth
        )
        for _, ranks in ranked[1:]:
            if self.distinction(ranks) >= needed and self.keys[self.leader(ranks)] not in barred:
                self.add_sense(ranks)

    cdef void add_sense(self, list ranks) except *:
        cdef int rank
        for rank in ranks:
            self.heads[rank].sense = len(self.senses)
        self.senses.append(ranks)
        self.leaders.append(self.leader(ranks))

    cdef double distinction(self, vector[int] cluster) except? -1:
        """How strong and coherent a cluster is, and how unlike the senses so far."""
        cdef int leader = self.leader(cluster)
        cdef Standing standing = self.standing(leader, cluster)
        cdef double closest = 0, coherence = 1
        if self.heads[leader].sentences > 1:
            coherence += min(standing.fit / self.constants.sense_fit, 1.0)
        for sense in self.senses:
            closest = max(closest, self.mean_likeness(cluster, sense))
        return (
            sqrt(self.strength(cluster) * self.heads[leader].strength)
            * coherence * standing.openness * (1 - closest / self.constants.link)
        )

    cdef double mean_likeness(self, vector[int] first, vector[int] second) noexcept:
        cdef int rank, other
        cdef double weight, total = 0, weights = 0
        for rank in first:
            for other in second:
                weight = self.heads[rank].weight * self.heads[other].weight
                total += weight * self.likeness[rank * self.heads.size() + other]
                weights += weight
        return total / weights

    cdef double strength(self, vector[int] cluster) noexcept:
        cdef int rank
        cdef double total = 0
        for rank in cluster:
            total += self.heads[rank].strength
        return total

    cdef int leader(self, vector[int] cluster) noexcept:
        cdef int rank, best = cluster[0]
        for rank in cluster:
            if self.heads[rank].strength > self.heads[best].strength:
                best = rank
        return best

    def reaching(self, double score):
        """The ranks of the nouns that have the score."""
        return [
            rank for rank in range(self.heads.size())
            if self.best_score(rank) >= score and self.scores(rank)[0] >= score
        ]

    def sense_of(self, size_t rank):
        """The number of the noun's sense, or -1."""
        return self.heads.at(rank).sense

    cpdef tuple scores(self, size_t rank, double compound_weight=0):
        """The score of the noun, or of a compound of it: within its sense, then among all."""
        cdef Head head = self.heads.at(rank)
        cdef bint is_head = compound_weight == 0
        cdef double score, plain, weight = head.weight if is_head else compound_weight
        if not self.senses:
            raise ValueError("the nouns must be clustered first")
        if head.sense < 0:
            weight *= self.constants.stray
        plain = self.score(self.standing(rank, self.everything), weight, is_head)
        if head.sense < 0:
            return plain, plain
        score = self.score(self.standing(rank, self.senses[head.sense]), weight, is_head)
        if is_head and len(self.senses) > 1 and rank == self.leaders[head.sense]:
            # A sense that was told apart from another has earned its name a place.
            score = max(score, min(self.constants.named_sense, self.best_score(rank)))
        return score, plain

    cdef Standing standing(self, int rank, vector[int] among) noexcept:
        """How a noun stands among some of the word's: a sense's, or all."""
        cdef Head head = self.heads[rank]
        cdef int other
        cdef double rest = 0, fit = 0, most = 0
        for other in among:
            if other != rank:
                rest += self.heads[other].fair_weight
                most = max(most, self.heads[other].fair_weight)
                fit += self.heads[other].fair_weight * self.likeness[
                    rank * self.heads.size() + other
                ]
        cdef double share = head.weight / (head.weight + rest)
        return Standing(
            fit / (rest + 1),
            head.weight >= most and head.telling > self.constants.clear_kind,
            sqrt(min(head.novelty / self.constants.open_class, 1.0)),
            sqrt(min(share / head.telling, 1.0)),
        )

    cdef double score(self, Standing standing, double weight, bint is_backed) noexcept:
        cdef double backing = 1 + standing.fit / self.constants.fit_step
        if standing.leads:
            backing *= self.constants.lead
        if is_backed and self.is_repeated:
            weight *= min(backing, self.constants.most_backing)
        return self.confidence(weight * standing.openness) * standing.typicality

    cdef double best_score(self, int rank) noexcept:
        cdef double backing = self.constants.most_backing if self.is_repeated else 1
        return self.confidence(self.heads[rank].weight * backing)

    cdef double confidence(self, double weight) noexcept:
        return weight / (weight + self.constants.half_sure)

"""The built-in parser, slowly: plain lists and whole numbers, with nothing kept between steps."""

from types import SimpleNamespace

import numpy as np

from colloc_fast.corpus.parse.builtin import words
from colloc_fast.corpus.parse.builtin.words import CLOSER, COMMA, OPENER, RELATIONS, TOPIC, UPOS

GOLDEN = 0x9E3779B97F4A7C15
FACTORS = (GOLDEN, 0xBF58476D1CE4E5B9, 0x94D049BB133111EB, 0xD6E8FEB86659FD93, 0xC2B2AE3D27D4EB4F)
SHAPES = ((1 << 16, 32), (1 << 16, 64), (1 << 15, 32))
NOTHING = words.Traits(0, 0, 0, 0, 0, 0)


def tables(weights):
    parts = np.split(weights, np.cumsum([rows * width for rows, width in SHAPES])[:-1])
    return [part.reshape(shape) for part, shape in zip(parts, SHAPES, strict=True)]


def scores(table, features, first=0):
    total = np.zeros(table.shape[1], int)
    for number, values in enumerate(features, first + 1):
        hashed = sum(v * f for v, f in zip((number, *values), FACTORS, strict=False)) % 2**64
        total += table[hashed * len(table) >> 64]
    return total


def tokenize(text, morphemes):
    tokens = []
    for m in morphemes:
        written = text[m.begin() : m.end()]
        if form := written.strip():
            start = m.begin() + written.index(form)
            fields = m.part_of_speech(), m.dictionary_form(), m.normalized_form(), m.reading_form()
            word = words.describe(*fields)
            spaced = text[:start].endswith(" ")
            tokens.append(SimpleNamespace(text=form, entry=word, spaced=spaced))
            vars(tokens[-1]).update(word.traits._asdict())
    return tokens


def tag(table, tokens):
    margin = [SimpleNamespace(spaced=False, **words.MARGIN.traits._asdict())] * 3
    depth = 0
    for at, t in enumerate(tokens):
        l3, l2, l1, _, r1, r2, r3 = (margin + tokens + margin)[at : at + 7]
        features = [
            *([t.form], [t.shape], [l1.form], [r1.form], [l1.shape, t.shape], [t.shape, r1.shape]),
            *([l2.shape, l1.shape, t.shape], [l1.shape, t.shape, r1.shape]),
            *([t.shape, r1.shape, r2.shape], [l1.form, t.form], [t.form, r1.shape]),
            *([l1.shape, t.form], [l1.form, t.tag], [t.ending, t.tag], [l1.ending, l1.tag, t.tag]),
            *([l1.tag, t.tag, t.spaced, depth > 0], [t.tag, r1.tag, r1.spaced, depth > 0]),
            *([t.tag, r1.tag, r2.tag, r3.tag], [l3.tag, l2.tag, l1.tag, t.tag]),
            [t.form, r1.shape, r2.shape],
        ]
        depth = max(0, depth + (t.kind == OPENER) - (t.kind == CLOSER))
        upos, [opens, as_head], roles = np.split(scores(table, features), [17, 19])
        t.upos, t.relation = int(upos.argmax()), RELATIONS[1 + roles.argmax()]
        can_open = t.kind not in (COMMA, CLOSER) and any(u.kind < COMMA for u in tokens[at:])
        t.opens = at == 0 or (can_open and opens > 0)
        t.headship = (t.kind < COMMA, as_head - roles.max())


class Bunsetsu:
    def __init__(self, tokens=(), before=()):
        self.tokens, self.head, self.dependents = tokens, None, []
        self.content = max(tokens, key=lambda t: t.headship, default=NOTHING)
        self.place = tokens.index(self.content) if tokens else 0
        self.upos = self.content.upos if tokens else 0
        self.opening = tokens[0].form if tokens else 0
        self.before_last, self.last = [0, 0, *(t.shape for t in tokens if t.kind < COMMA)][-2:]
        self.mark = tokens[-1].word if tokens and tokens[-1].kind >= COMMA else 0
        self.suffix = 0
        for t in tokens[self.place + 1 :]:
            if t.kind < COMMA:
                self.suffix = (self.suffix + t.shape + 1) * GOLDEN % 2**64 >> 32
        kinds = [t.kind for t in tokens]
        self.brackets = (OPENER in kinds) + 2 * (CLOSER in kinds)
        kinds += [t.kind for unit in before for t in unit.tokens]
        self.commas, self.topics = kinds.count(COMMA), kinds.count(TOPIC)
        self.depth = kinds.count(OPENER) - kinds.count(CLOSER)
        self.predicates = sum(UPOS[unit.upos] in ("VERB", "ADJ") for unit in (*before, self))

    @property
    def closing(self):
        return (self.last + 3 * self.mark) % 2**32

    @property
    def latest(self):
        return self.dependents[-1].closing if self.dependents else 0


def likeness(a, b):
    alike = [getattr(a.content, k) == getattr(b.content, k) for k in ("word", "ending", "tag")]
    alike += [a.opening == b.opening, a.brackets == b.brackets != 0]
    return sum(bit << place for place, bit in enumerate(alike))


def bunsetsu_features(units, at, as_head):
    u, before = units[at], units[at - 1]
    other = units[(u.head or 0) if as_head else at + 1]
    features = [
        *([u.content.word], [u.content.tag, u.upos], [u.content.ending], [u.content.shape]),
        *([u.last], [u.last, u.before_last], [u.suffix, u.mark], [u.mark, u.brackets]),
        *([u.upos, u.closing], [before.closing], [other.closing]),
        *([other.content.shape, other.upos], [before.upos, min(u.place, 3), at == 1]),
        [(units[at + 1] if as_head else before).content.word],
    ]
    return [[as_head, *values] for values in features]


def arc_features(units, at, candidates, rank):
    u, head, before = units[at], units[candidates[rank]], units[candidates[rank] - 1]
    passed, distance = units[candidates[rank - 1] if rank else 0], candidates[rank] - at
    between = [before.commas - u.commas, before.topics - u.topics, before.predicates - u.predicates]
    return [
        [min(distance, 5 + distance // 6, 8), min(rank, 4)],
        list(map(min, between, (2, 2, 3))),
        [*(1 + int(np.sign(other.depth - u.depth)) for other in (before, head)), u.depth > 0],
        [likeness(u, head), u.last == head.last],
        [head.latest],
        [u.last, any(other.last % 64 == u.last % 64 for other in head.dependents)],
        *([u.last, head.content.word], [u.closing, head.closing]),
        *([u.closing, head.upos, min(rank, 2)], [passed.upos, passed.mark]),
        [likeness(units[at - 1], before) % 8, units[at - 1].last == before.last, distance == 1],
    ]


def relation_features(u, head, is_next):
    return [
        *([u.content.form], [u.upos, u.last], [u.upos, u.suffix], [u.upos, head.upos]),
        *([u.upos, u.closing, head.upos, is_next], [u.suffix, head.content.word]),
        *([u.content.word, u.suffix], [u.last, head.upos, head.suffix]),
        *([u.content.shape, u.last, head.content.tag], [u.last, u.before_last, head.upos]),
        *([u.last, head.latest], [u.upos, u.last, u.latest], [u.content.ending, u.last]),
        [head.content.shape, u.upos],
    ]


def attach(table, units):
    root = len(units) - 2
    for at in range(root - 1, 0, -1):
        candidates = [at + 1]
        while candidates[-1] != root:
            candidates.append(units[candidates[-1]].head)
        candidates, votes = [*candidates[:-1][:9], root], []
        for rank, candidate in enumerate(candidates):
            hidden = scores(table, bunsetsu_features(units, at, False))
            hidden += scores(table, bunsetsu_features(units, candidate, True))
            hidden += scores(table, arc_features(units, at, candidates, rank), first=20)
            votes.append(hidden[:32].clip(0).sum() - hidden[32:].clip(0).sum())
        units[at].head = candidates[np.argmax(votes)]
        units[units[at].head].dependents.append(units[at])


def parse(weights, text, morphemes):
    """The sentence's CoNLL-U."""
    tagger, attacher, labeller = tables(weights)
    tokens = tokenize(text, morphemes)
    for number, token in enumerate(tokens, 1):
        token.id = number
    tag(tagger, tokens)
    starts, units = [at for at, t in enumerate(tokens) if t.opens], [Bunsetsu()]
    for start, end in zip(starts, [*starts[1:], None], strict=True):
        units.append(Bunsetsu(tokens[start:end], units))
    units[-1].mark = 1
    attach(attacher, units := [*units, Bunsetsu()])
    lines = [f"# text = {text}"]
    for at, unit in enumerate(units):
        for place, t in enumerate(unit.tokens):
            head, relation = unit.content.id, t.relation
            position = "SYN_HEAD" if place > unit.place and t.upos >= UPOS.index("ADP") else "CONT"
            if t is unit.content and unit.head:
                above = units[unit.head]
                votes = scores(labeller, relation_features(unit, above, unit.head == at + 1))
                head, position = above.content.id, "SEM_HEAD"
                relation = RELATIONS[7 + votes[7:24].argmax()]
            elif t is unit.content:
                head, relation, position = 0, "root", "ROOT"
            elif relation == "fixed":
                for earlier in unit.tokens[:place]:
                    if earlier.kind < COMMA and (
                        earlier.relation != "fixed" or earlier is unit.content
                    ):
                        head = earlier.id
            misc = "" if any(n.spaced for n in tokens[t.id : t.id + 1]) else "SpaceAfter=No|"
            misc += f"BunsetuBILabel={'IB'[place == 0]}|BunsetuPositionType={position}"
            lemma, xpos, more = (field.decode() for field in t.entry[1:])
            fields = t.id, t.text, lemma, UPOS[t.upos], xpos, "_", head, relation, "_", misc + more
            lines.append("\t".join(map(str, fields)))
    return "\n".join(lines) + "\n\n"

"""The matchers agree with their twin. Labels are few, so equal siblings are common."""

import random
from collections import defaultdict

import pytest

from colloc_fast import Settings, count, find, mine
from colloc_fast.search.query import parse_query
from tests.search import twin
from tests.search.corpora import conllu, corpus_from

WORDS = ["a", "b", "c", "ab"]
TESTS = [
    "form=a",
    "lemma=a|b",
    "pos=VERB",
    "rel=obj",
    "rel!=obj",
    "form=a*",
    "lemma=*b",
    "form=*a*",
]


def random_corpus(folder, rng):
    sentences, lines = [], []
    for number in range(60):
        order = list(range(rng.randint(1, 9)))
        rng.shuffle(order)
        heads = {
            word: order[rng.randrange(min(at, 3))] if at else -1 for at, word in enumerate(order)
        }
        sentence = [
            {
                "form": rng.choice(WORDS),
                "lemma": rng.choice(WORDS[:3]),
                "pos": rng.choice(["NOUN", "VERB"]),
                "rel": rng.choice(["obj", "nsubj"]),
                "head": heads[word],
                "space_after": rng.random() < 0.7,
            }
            for word in range(len(order))
        ]
        sentences.append(sentence)
        words = (
            f"{w['form']}={w['lemma']}/{w['pos']}/{w['head'] + 1}/{w['rel']}"
            + "~" * (not w["space_after"])
            for w in sentence
        )
        lines += [f"# newdoc id = d{number % 7}", " ".join(words)]
    return sentences, corpus_from(folder, conllu(*lines))


def random_subtree(rng, size):
    label = rng.choice(
        [*WORDS[:2] * 3, "*", "?", "?&" + rng.choice(TESTS), "*&" + rng.choice(TESTS)]
    )
    children = ""
    while size > 1:
        taken = rng.choice([1, rng.randint(1, size - 1)])
        children, size = children + random_subtree(rng, taken), size - taken
    return f"({label}{children})"


def random_subtrees(rng):
    tree = random_subtree(rng, rng.randint(1, 6))
    other = random_subtree(rng, rng.randint(1, 4))
    return f"{tree}|{other}" if tree.count("?") == other.count("?") else tree


def random_phrase(rng):
    parts = [*WORDS, "abc", "aab", "?", "*", f"[*&{rng.choice(TESTS)}]", f"[?&{rng.choice(TESTS)}]"]
    words = rng.choices(parts, k=rng.randint(1, 4))
    return words[0] + "".join(rng.choice([" ", " ", " ... "]) + word for word in words[1:])


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("make", "ordered"), [(random_subtrees, False), (random_subtrees, True), (random_phrase, False)]
)
def test_uses_marks_and_fillers(tmp_path, seed, make, ordered):
    rng = random.Random(seed)
    sentences, corpus = random_corpus(tmp_path, rng)
    matched = 0
    for _ in range(100):
        query = parse_query(make(rng))
        assert parse_query(str(query)) == query
        expected = twin.uses(query, sentences, ordered)
        lines = find(corpus, query, ordered=ordered)
        assert list(map(tuple, lines.uses.tolist())) == list(expected), query
        matched += bool(expected)
        for at, ways in list(enumerate(expected.values()))[:3]:
            marked = [place for place, node in enumerate(lines.tree(at)) if node.is_marked]
            assert marked in [sorted(place for place, _ in way) for way in ways], query

        if query.slot_count:
            fillers = defaultdict(set)
            for (number, top), ways in expected.items():
                for way in ways:
                    lemmas = [sentences[number][place]["lemma"] for place, slot in way if slot]
                    fillers[" ".join(lemmas)].add((number, top))
            rows = count(corpus, query, ordered=ordered)
            assert {row.text: (row.uses, row.documents) for row in rows} == {
                text: (len(uses), len({number % 7 for number, _ in uses}))
                for text, uses in fillers.items()
            }, query
            for row in rows[:3]:
                assert len(find(corpus, row.query, ordered=ordered)) == row.uses
    assert matched > 50


@pytest.mark.parametrize("ordered", [False, True])
@pytest.mark.parametrize("label", ["form", "lemma"])
def test_a_mined_pattern_finds_its_uses(tmp_path, label, ordered):
    corpus = random_corpus(tmp_path, random.Random(0))[1].labelled(label)
    rows = mine(corpus, Settings(min_count=2, margin=0, ordered=ordered))
    assert len(rows) > 10
    for row in rows:
        assert len(find(corpus, row.pattern, label=label, ordered=ordered)) == row.uses

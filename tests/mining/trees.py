"""Trees as nested tuples, `(label, (child, ...))`, and ways to make them."""

import re

import numpy as np
from hypothesis import strategies as st

from colloc_fast.corpus.model import Corpus

STAR = None


def parse(text):
    """The tree that an S-expression stands for."""
    stack = [[]]
    for label in re.findall(r"\((?:\\.|[^()\\])*|\)", text):
        if label == ")":
            name, *children = stack.pop()
            stack[-1].append((name, tuple(children)))
        else:
            stack.append([STAR if label == "(*" else re.sub(r"\\(.)", _unescape, label[1:])])
    [[tree]] = stack
    return tree


def _unescape(match):
    return {"t": "\t", "n": "\n", "r": "\r"}.get(match[1], match[1])


def unordered(tree):
    return tree[0], tuple(sorted(map(unordered, tree[1]), key=repr))


def size(tree):
    return 1 + sum(map(size, tree[1]))


def sentence_of(tree):
    """A sentence is a list of (label, head). This one has its words in pre-order."""
    words, stack = [], [(tree, -1)]
    while stack:
        (label, children), head = stack.pop()
        stack.extend((child, len(words)) for child in reversed(children))
        words.append((label, head))
    return words


def reordered(sentence, order):
    """The same trees, with the words in another order."""
    position = {old: new for new, old in enumerate(order)} | {-1: -1}
    return [(sentence[old][0], position[sentence[old][1]]) for old in order]


def is_content(label):
    return label != "a"


def corpus_of(sentences, unit="words"):
    """A corpus with two sentences to a document."""
    words = [word for sentence in sentences for word in sentence]
    return Corpus.from_arrays(
        [label for label, _ in words],
        [head for _, head in words],
        np.cumsum([0, *map(len, sentences)]),
        is_content=[is_content(label) for label, _ in words],
        documents=np.arange(len(sentences)) // 2,
        unit=unit,
    )


def corpus_from(*texts, unit="words"):
    return corpus_of([sentence_of(parse(text)) for text in texts], unit)


def random_sentence(random, labels):
    """Low heads are likelier, which makes bushy trees with many equal siblings."""
    bushiness = random.choice([1, 1, 2, 3])
    words = [(random.choice(labels), -1)]
    for at in range(1, random.randint(1, 9)):
        head = min(random.randrange(at) for _ in range(bushiness))
        words.append((random.choice(labels), -1 if random.random() < 0.03 else head))
    return reordered(words, random.sample(range(len(words)), len(words)))


def near_copy(random, sentence, labels):
    words = list(sentence)
    at = random.randrange(len(words))
    change = random.choice(["none", "none", "label", "leaf", "order"])
    if change == "label":
        words[at] = (random.choice(labels), words[at][1])
    elif change == "leaf":
        words.append((random.choice(labels), at))
    elif change == "order":
        words = reordered(words, random.sample(range(len(words)), len(words)))
    return words


def with_isomorphic_subtree(random, sentence):
    """The sentence with a second copy of one subtree beside the first."""
    top = random.randrange(len(sentence))
    words, copies = list(sentence), {top: len(sentence)}
    words.append(sentence[top])
    for at in (queue := [top]):
        for child, (label, head) in enumerate(sentence):
            if head == at:
                copies[child] = len(words)
                words.append((label, copies[at]))
                queue.append(child)
    return words if len(words) <= 11 else sentence


@st.composite
def corpora(draw):
    """Lists of random sentences over few labels; in half of them, with near and exact repeats."""
    random = draw(st.randoms(use_true_random=True))
    labels = "abcdef"[: random.choice([1, 2, 2, 3, 3, 4, 6])]
    sentences = [random_sentence(random, labels) for _ in range(random.randint(1, 12))]
    if random.random() < 0.5:
        sentences[0] = with_isomorphic_subtree(random, sentences[0])
        for sentence in sentences[:3]:
            sentences += [near_copy(random, sentence, labels) for _ in range(random.randint(1, 5))]
    return sentences

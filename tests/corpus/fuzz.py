"""Feeds the readers damaged files. For a long run: python -m tests.corpus.fuzz SECONDS [SEED]"""

import itertools
import sys
import tempfile
import time
from pathlib import Path
from random import Random

import numpy as np

from colloc_fast.common.errors import CollocError
from colloc_fast.corpus import merge_parts, parse_block, read_corpus
from colloc_fast.corpus.columns import Coded, Strings
from colloc_fast.corpus.reading.blocks import cut_blocks
from tests.corpus import samples
from tests.corpus.samples import contents, row, trees, write_as_is

PIECES = [
    *(bytes([byte]) for byte in b'\t\t\n\n\r  \0\\()*+#@,"|-_019\x80\xc2\xe3\xf0\xff'),
    *map(str.encode, ["\ufeff", "\u3099", "　", "Σ", "\\␣", "助詞", "\n\n", "-1", "9" * 12, "EOS"]),
    *map(str.encode, ["\nEOS\n", "\n* 0 0D\n", "\n# newdoc\n", "\n#! DOC\t", "\n# S-ID:a-1 ERROR"]),
    *map(
        str.encode, ["\n#! DOCATTR\t# newdoc id", "BunsetuBILabel=B", "\n1\t", "\t" * 9, " " * 70]
    ),
    *(b"\n" + row(id, "x", "_").encode() for id in ("1-2", "2-99", "3-1", "0-1", "1.1")),
]


def sample(random):
    kind = random.randrange(5)
    if kind < 3:
        spell = (samples.as_conllu, samples.as_cabocha, samples.as_knp)[kind]
        return "".join(spell(*samples.random_bunsetsu(random)) for _ in range(6))
    if kind == 3:
        return "(a(b\\ c)(猫(\\())(d))\n(a (b))\n(1(22(333))(4444))\n" * 4
    return "".join(
        samples.as_words(random.choices(samples.WORDS, k=n), samples.random_heads(random, n))
        for n in range(1, 8)
    )


def damage(data, random):
    data = bytearray(data)
    for _ in range(random.choice([1, 2, 4, 12])):
        at, other = (random.randrange(len(data) + 1) for _ in range(2))
        if random.random() < 0.5:  # the start of a line or field says most
            at = data.find(random.choice(b"\n\t "), at) + random.randrange(2) or at
        new = random.choice([b"", data[other : other + 40], *random.choices(PIECES, k=4)])
        data[at : at + random.choice([0, 0, 1, 3, 30])] = new
    return bytes(data[: random.randrange(len(data) + 1)] if random.random() < 0.1 else data)


def read(data, block_bytes, label, dedupe):
    """The corpus, or the message that refuses it."""
    try:
        blocks = cut_blocks((chunk for chunk in [data]), "input", block_bytes)
        parts = (parse_block(block, label, keep_text=True) for block in blocks)
        return merge_parts(parts, keep_text=True, dedupe=dedupe)
    except CollocError as error:
        return str(error)


def check(seed, folder):
    """Whether the damaged file was read. If so, its corpus must be sound."""
    random = Random(seed)
    data = damage(sample(random).encode(), random)
    options = random.choice(["form", "form", "lemma", "pos"]), random.random() < 0.3
    corpus, in_blocks = (read(data, size, *options) for size in (1 << 20, random.randint(40, 900)))
    if isinstance(corpus, str):
        assert in_blocks == corpus
        return False
    for name, column in corpus.columns.items():
        corpus.columns.checked(name, column)
    assert (contents(in_blocks), in_blocks.reading) == (contents(corpus), corpus.reading)
    words = list(corpus.vocabulary)
    assert all(words) and len(set(words)) == len(words)
    assert len(trees(corpus)) == corpus.node_count - corpus.edge_count
    if random.random() < 0.2:
        check_index(corpus, random, folder / "index")
    return True


def check_index(corpus, random, path):
    """An index whose checksums are right and whose arrays are not."""
    name, column = random.choice(list(corpus.columns.items()))

    def spoilt(array):
        array = array.copy()
        number = random.choice([-2, -1, 0, 1, 2, 9, 99, 2**31 - 1])
        array[random.randrange(len(array))] = np.int64(number).astype(array.dtype)
        return array[: random.choice([None, None, -1])]

    if isinstance(column, Strings):
        column = Strings(column.data, spoilt(column.offsets))
    else:
        column = (
            Coded(spoilt(column.ids), column.values) if type(column) is Coded else spoilt(column)
        )
    write_as_is(corpus, {name: column}, path)
    try:
        loaded = read_corpus(path, keep_text=True, dedupe=random.random() < 0.3)
        if random.random() < 0.5:
            loaded = loaded.select(random.choices(range(loaded.sentence_count), k=3))
        assert len(trees(loaded)) == loaded.node_count - loaded.edge_count
        contents(loaded.relabelled(classes={"猫": "cat", "the": "a"}))
    except CollocError as error:
        assert "index is damaged" in str(error)


def main(seconds, first_seed=0):
    deadline, accepted = time.monotonic() + seconds, 0
    with tempfile.TemporaryDirectory() as folder:
        for count, seed in enumerate(itertools.count(first_seed), 1):
            print(seed, end="\r", file=sys.stderr)  # a crash leaves its seed in view
            accepted += check(seed, Path(folder))
            if time.monotonic() > deadline:
                print(f"{count:,} files, of which {accepted:,} were read and the rest refused")
                return


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

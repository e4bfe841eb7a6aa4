"""The benchmarks' inputs, made from the reference data on first use and kept in build/bench."""

import json
import lzma
import os
import re
import shutil
from functools import partial
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from random import Random

import numpy as np

from colloc_fast import parse_text
from colloc_fast.corpus import concatenate, read_corpus, write_trees
from colloc_fast.corpus.index.writing import build_index
from colloc_fast.corpus.join import pour
from colloc_fast.corpus.model import Corpus, Strings
from colloc_fast.files.outputs import open_output

ROOT = Path(__file__).parents[1]
DATA = ROOT.parent / "shared" / "data"
CACHE = Path(os.environ.get("BENCH_CACHE", ROOT / "build" / "bench"))
EWT = DATA / "formats" / "en_ewt.conllu"
REPEATED_BYTES = 300_000_000
TINY_FILES = 20_000


def cached(name, write):
    path = CACHE / name
    if not path.exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        with open_output(path) as stream:
            write(stream)
    return path


def plain_conllu():
    """The two large files, decompressed."""
    return [
        cached(packed.stem, lambda out, packed=packed: shutil.copyfileobj(lzma.open(packed), out))
        for packed in sorted((DATA / "large").glob("*.xz"))
    ]


def million_conllu():
    """The large corpus, and the raw Japanese texts as we parse them."""
    if not (path := CACHE / "japanese.conllu").exists():
        CACHE.mkdir(parents=True, exist_ok=True)
        parse_text(DATA / "japanese", path)
    return [*plain_conllu(), path]


def million_text():
    """The same as JSON Lines."""

    def write(out):
        corpus = read_corpus(plain_conllu(), columns=[], keep_text=True)
        by_document = groupby(
            zip(corpus.documents, corpus.strings("text"), strict=True), itemgetter(0)
        )
        texts = ["\n".join(text for _, text in own) for _, own in by_document]
        for packed in sorted((DATA / "japanese").glob("*.xz")):
            texts += (
                json.loads(line)["text"]
                for line in lzma.decompress(packed.read_bytes()).splitlines()
            )
        out.writelines(
            f"{json.dumps({'text': text}, ensure_ascii=False)}\n".encode() for text in texts
        )

    return cached("million.jsonl", write)


def generated_text(seed):
    """The million, with half of its runs of kanji or katakana replaced by others like them.

    One that it has f times gains a second, with chance 0.2 / f, so the vocabulary keeps growing.
    """

    def write(out):
        ids, random = {"": 0}, np.random.default_rng(seed)
        pieces = re.split("([一-鿿]{2,}|[ァ-ヶー]{3,})", million_text().read_text("utf-8"))
        rows = np.array([ids.setdefault(piece, len(ids)) for piece in ["", *pieces]]).reshape(-1, 2)
        words, between = rows.T
        words = np.where(
            random.random(len(words)) < 0.5, words, random.choice(words[1:], len(words))
        )
        is_new = random.random(len(words)) < 0.2 / np.bincount(words)[words]
        second = np.where(is_new, random.choice(words, len(words)), 0)
        out.write(Strings.of(ids).take(np.column_stack([words, second, between]).ravel()[2:]).data)

    return cached(f"generated-{seed}.jsonl", write)


def repeated_sample(name):
    """A sample many times over, since no large corpus in its format is at hand."""

    def write(out):
        data = (DATA / "formats" / name).read_bytes()
        data = lzma.decompress(data) if name.endswith(".xz") else data
        out.writelines([data] * (REPEATED_BYTES // len(data)))

    return [cached(f"repeated-{name.removesuffix('.xz')}", write)]


def write_numbered(corpus, stream):
    """Kudo's FREQT has no escapes, so every program gets numbers for labels."""
    numbers = Strings.of(map(str, range(corpus.labels.max() + 1)))
    write_trees(corpus.with_columns({corpus.label_kind: (corpus.labels, numbers)}), stream)


def large_trees():
    return cached(
        "large.trees", lambda out: write_numbered(read_corpus(plain_conllu(), columns=[]), out)
    )


def million_trees():
    return cached(
        "million.trees", lambda out: write_numbered(read_corpus(million_conllu(), columns=[]), out)
    )


def dense_trees():
    """UD Japanese-GSD in short and in long units, labelled with parts of speech."""
    files = sorted((DATA / "formats").glob("ja_gsd*.conllu"))
    return cached(
        "dense.trees", lambda out: write_numbered(read_corpus(files, label="pos", columns=[]), out)
    )


def sleuth_input(trees):
    """The trees in SLEUTH's encoding: two ids, a length, and labels with -1 for each step up."""

    def write(out):
        for number, line in enumerate(trees.read_text().split()):
            code = line.replace("(", " ").replace(")", " -1").split()[:-1]
            out.write(f"{number} {number} {len(code)} {' '.join(code)}\n".encode())

    return cached(f"{trees.stem}.sleuth", write)


def ewt_with_repeats():
    """English-EWT with 50 more copies of its 200 longest sentences."""

    def write(out):
        text = EWT.read_bytes()
        sentences = text.strip().split(b"\n\n")
        longest = sorted(sentences, key=lambda sentence: sentence.count(b"\t"))[-200:]
        out.write(text + b"".join(sentence + b"\n\n" for sentence in longest) * 50)

    return cached("repeats.conllu", write)


def twenty_sentences(equal):
    """Twenty sentences of a head with 40 dependents, all equal or all different."""

    def write(out):
        for sentence in range(20):
            children = ("(item)" if equal else f"(item{sentence}.{at})" for at in range(40))
            out.write(f"(list{''.join(children)})\n".encode())

    return cached(f"twenty-{'equal' if equal else 'different'}.trees", write)


def ewt_with_template():
    """English-EWT with 200 copies of a sentence of 60 words, one word changed in each."""

    def write(out):
        text, random = EWT.read_text(), Random(0)
        sentences = [
            [line.split("\t") for line in block.split("\n") if line.split("\t")[0].isdigit()]
            for block in text.strip().split("\n\n")
        ]
        rows = min(sentences, key=lambda rows: abs(sum(row[3] != "PUNCT" for row in rows) - 60))
        out.write(text.encode())
        for copy in range(200):
            changed = random.choice([row for row in rows if row[3] != "PUNCT"])
            for row in rows:
                cells = [row[0], f"word{copy}", *row[2:]] if row is changed else row
                out.write("\t".join(cells).encode() + b"\n")
            out.write(b"\n")

    return cached("template.conllu", write)


def flat_trees(name, choose):
    """200 heads, each with the dependents that `choose` gives."""
    random = Random(0)
    lines = (f"(row{''.join(f'({cell})' for cell in choose(random))})\n" for _ in range(200))
    return cached(f"{name}.trees", lambda out: out.writelines(map(str.encode, lines)))


def table_rows():
    """Rows of 20 cells, each with its usual value 80% of the time."""

    def cells(random):
        return [f"c{at}-{random.randrange(999) * (random.random() > 0.8)}" for at in range(20)]

    return flat_trees("rows", cells)


def item_lists():
    """Lists of 30 items out of 40."""
    return flat_trees("lists", lambda random: random.sample(range(40), 30))


def tiny_files():
    """A folder of 20,000 files of five English sentences each, and the same text in one file."""
    packed = DATA / "english-parsed" / "openstax.conllu.xz"

    def write(out):
        whole = re.sub(rb"# newdoc.*\n", b"", lzma.decompress(packed.read_bytes()))
        sentences = whole.strip().split(b"\n\n")
        (CACHE / "tiny").mkdir(exist_ok=True)
        for number in range(TINY_FILES):
            chosen = (sentences[at % len(sentences)] for at in range(5 * number, 5 * number + 5))
            text = b"".join(sentence + b"\n\n" for sentence in chosen)
            (CACHE / "tiny" / f"{number:05}.conllu").write_bytes(text)
            out.write(text)

    return CACHE / "tiny", cached("tiny.conllu", write)


def generated_trees(scale):
    """`scale` times the large corpus's sentences, from a model of it."""
    return cached(
        f"generated-{scale}.trees", lambda out: write_trees(concatenate(generate(scale)), out)
    )


def generated_index(scale):
    """The same as an index."""
    path = CACHE / f"generated-{scale}.colloc"
    if not path.exists():
        build_index(partial(pour, generate(scale)), path)
    return path


def generate(scale, seed=0):
    """Corpora as large as the model. A node takes the dependents of a real node with its label.

    A label seen f times is then replaced, with chance 0.8 / f, by one of its endless variants,
    whose numbers have a heavy tail. So the vocabulary keeps growing, as in real text.
    """
    model, random = read_corpus(large_trees(), columns=[]), np.random.default_rng(seed)
    parents = model.parents()
    by_parent = np.argsort(parents, kind="stable")
    first_child = np.searchsorted(parents[by_parent], np.arange(model.node_count + 1))
    by_label = np.argsort(model.labels, kind="stable")
    frequency = np.bincount(model.labels)
    first_with_label = np.cumsum(frequency) - frequency
    count = model.sentence_count
    for _ in range(scale):
        level = model.labels[random.choice(by_parent[: first_child[0]], count)]
        labels, heads, sentences = [level], [np.full(count, -1)], [np.arange(count)]
        done = 0
        while len(level) and len(labels) < 100:
            donors = by_label[first_with_label[level] + random.integers(frequency[level])]
            degrees = first_child[donors + 1] - first_child[donors]
            owners = np.repeat(np.arange(len(level)), degrees)
            ranks = np.arange(len(owners)) - (np.cumsum(degrees) - degrees)[owners]
            heads.append(done + owners)
            sentences.append(sentences[-1][owners])
            done += len(level)
            level = model.labels[by_parent[first_child[donors][owners] + ranks]]
            labels.append(level)
        labels, heads, sentences = map(np.concatenate, (labels, heads, sentences))
        novel = np.flatnonzero(random.random(len(labels)) < 0.8 / frequency[labels])
        variants = np.minimum(random.zipf(1.3, len(novel)), 2**30)
        new, ids = np.unique(variants * len(frequency) + labels[novel], return_inverse=True)
        labels[novel] = len(frequency) + ids
        names = Strings.of(map(str, [*range(len(frequency)), *new.tolist()]))
        yield by_sentence(labels, heads, sentences, names)


def by_sentence(labels, heads, sentences, names):
    """The corpus of nodes that are in any order, and whose heads are places in that order."""
    order = np.argsort(sentences, kind="stable")
    start = np.append(0, np.cumsum(np.bincount(sentences)))
    position = np.empty_like(order)
    position[order] = np.arange(len(order)) - start[sentences[order]]
    heads = np.where(heads < 0, -1, position[heads])
    return Corpus.from_arrays(labels[order], heads[order], start, names, unit="nodes")

"""The kernels against their slow twins, on seeded random input."""

import itertools
import os
import re
import subprocess
import sys
from itertools import product
from random import Random

import numpy as np
import pytest

from colloc_fast.corpus._check import are_strings
from colloc_fast.corpus.model import Strings
from colloc_fast.corpus.reading import formats
from tests.corpus import samples, twin
from tests.corpus.samples import Token, sentences, trees

LABELS = ["form", "lemma", "pos"]


@pytest.mark.parametrize("label", LABELS)
@pytest.mark.parametrize("spell", [samples.as_conllu, samples.as_cabocha, samples.as_knp])
def test_bunsetsu(spell, label, read):
    random = Random(1)
    given = [samples.random_bunsetsu(random) for _ in range(1500)]
    corpus = read("".join(spell(*sentence) for sentence in given), label=label, strict=True)
    expected = [twin.bunsetsu_nodes(*sentence, label) for sentence in given]
    assert sentences(corpus) == list(filter(None, expected))


def test_bunsetsu_heads_from_any_word_tree(read):
    random = Random(2)
    text, expected, cycles = "", [], 0
    for _ in range(1500):
        units, _ = samples.random_bunsetsu(random)
        count = sum(map(len, units))
        word_heads = samples.random_heads(random, count)
        content_heads = random.sample(range(count), count // 6)
        heads = twin.bunsetsu_heads(units, word_heads, content_heads)
        text += samples.as_conllu(units, heads, word_heads, content_heads)
        if all(twin.ancestors(unit, heads) for unit in range(len(units))):
            expected.append(twin.bunsetsu_nodes(units, heads))
        else:
            cycles += 1
    corpus = read(text)
    assert sentences(corpus) == list(filter(None, expected))
    assert corpus.reading.skipped == cycles > 0


@pytest.mark.parametrize("label", LABELS)
def test_words_and_their_s_expressions(label, read):
    random = Random(3)
    sizes = [random.randint(1, 12) for _ in range(1000)]
    given = [(random.choices(samples.WORDS, k=n), samples.random_heads(random, n)) for n in sizes]
    corpus = read("".join(samples.as_words(*sentence) for sentence in given), label=label)
    expected = [twin.word_nodes(*sentence, label) for sentence in given]
    assert sentences(corpus) == list(filter(None, expected))
    written = trees(corpus)
    assert written == [tree for nodes in expected for tree in twin.sexprs(nodes)]
    assert trees(read("\n".join(written), strict=True)) == written


def test_case_and_punctuation_of_every_script(read):
    codes = [*range(0x21, 0x3400), *range(0xF900, 0xFEFF), *range(0xFF00, 0x10500), 0x1E900]
    words = [Token(f"{chr(code)}", "X", "_") for code in codes]
    heads = [-1] * len(words)
    found = sentences(read(samples.as_words(words, heads), encoding="utf-8"))[0]
    assert [label for label, *_ in found] == [twin.folded(w.form) for w in words]
    found = sentences(read(samples.as_cabocha([[w] for w in words], heads), encoding="utf-8"))[0]
    assert [label for label, *_ in found] == [
        twin.nfc(word.form) for word in words if not twin.is_punctuation(word)
    ]


def test_every_character_of_a_short_word_counts(read):
    forms = ["".join(own) for size in (2, 3, 4) for own in product("か、Ａ\u3099é.", repeat=size)]
    words = [Token(form, "X", "_") for form in forms]
    found = sentences(read("".join(samples.as_words([word], [-1]) for word in words)))
    assert [label for [(label, *_)] in found] == list(map(twin.folded, forms))
    found = sentences(read("".join(samples.as_cabocha([[word]], [-1]) for word in words)))
    assert [label for [(label, *_)] in found] == [
        twin.nfc(word.form) for word in words if not twin.is_punctuation(word)
    ]


def test_labels_that_differ_only_in_size_or_one_byte(read):
    labels = ["a" * n + end for n in range(40) for end in ("a", "b", "\0", "\0\0")]
    corpus = read("".join(f"({label})\n" for label in labels * 2), encoding="utf-8")
    assert list(corpus.vocabulary) == labels
    assert corpus.labels.tolist() == [*range(len(labels))] * 2


def test_rows_with_columns_of_any_length(read):
    """The quick way to split a row sees 64 bytes at a time, and the scan 16 KiB."""
    random = Random(5)
    sizes = [*range(1, 70), 130, 20_000]
    text, expected = "", []
    for _ in range(1500):
        form, lemma, xpos, feats, rel, misc = (c * random.choice(sizes) for c in "flxerm")
        text += f"1\t{form}\t{lemma}\tX\t{xpos}\t{feats}\t0\t{rel}\t_\t{misc}\n\n"
        expected.append((form, lemma, rel))
    corpus = read(text, columns=["lemma", "rel"], strict=True)
    columns = (corpus.coded(name) for name in ("form", "lemma", "rel"))
    assert [*zip(*(values.take(ids) for ids, values in columns), strict=True)] == expected


def test_the_portable_scan_passes_the_same_tests():
    tests = "-k", "any_length or utf8_check or word_tree"
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:cacheprovider", __file__, *tests]
    run = subprocess.run(command, env={**os.environ, "COLLOC_NO_AVX2": "1"}, capture_output=True)
    assert run.returncode == 0, run.stdout.decode(errors="replace")


def test_which_lines_are_s_expressions(read):
    def is_forest(line):
        while (shorter := re.sub(r"\(a+#*\)", "#", line)) != line:
            line = shorter
        return set(line) == {"#"}

    lines = ["".join(line) for n in range(1, 10) for line in itertools.product("(a)", repeat=n)]
    sound = 4 * len(lines)  # or the file is refused as a whole
    corpus = read("(b)\n" * sound + "\n".join(lines)).slice(sound, sound + len(lines))
    assert ["".join(twin.sexprs(s)) for s in sentences(corpus)] == [*filter(is_forest, lines)]


def test_utf8_check_agrees_with_python():
    random = Random(4)
    edges = bytes.fromhex("007f808f909fa0bfc0c1c2dfe0e1ecedeeeff0f1f4f5ff")
    for _ in range(20_000):
        data = bytes(random.choices(edges, k=random.randint(1, 2)))
        data += bytes(random.choices(edges[2:8], k=random.randint(0, 3)))
        data = b"a" * random.randint(0, 100) + data + b"a" * random.choice([0, 0, 1, 40])
        strings = Strings(np.frombuffer(data, np.uint8), np.array([0, len(data)]))
        assert are_strings(strings) == (data.decode(errors="ignore").encode() == data)


def test_a_glance_at_the_format_agrees_with_the_vote(monkeypatch):
    glance, random, told = formats.plain_conllu, Random(1), set()
    monkeypatch.setattr(formats, "plain_conllu", lambda head: None)
    word = samples.row(1, "word", 0)
    bunsetsu = word.replace("_\n", "BunsetuBILabel=B\n")
    others = [word, bunsetsu, "\n", "\r\n", "# a\tb\n", "(a(b))\n", "EOS\n", "1\tshort\n"]
    others += ["\ufeff" + word, word.replace("\n", "\t_\n"), word.replace("_\n", "feature=a\n")]
    others += ["# global.columns = ID HEAD FORM\n", samples.row(1, "long" * 40, 0)]
    for _ in range(2000):
        lines = [random.choice([word, bunsetsu])] * random.choice([0, 1, 3, 59, 60, 61])
        for _ in range(random.randrange(3)):
            at = random.choice([0, random.randint(0, len(lines)), len(lines)])
            lines[at:at] = [random.choice(others)] * random.choice([1, 2, 70])
        head = "".join(lines).encode()
        told.add(format := glance(head))
        assert format is None or format == formats.detect_format(head, "file"), head
    assert told == {None, formats.CONLLU_WORDS, formats.CONLLU_BUNSETSU}

"""Every command on the million and on English, and ten million sentences from text to an index.

    RELEASE=/a/built/checkout python -m benches.scale [PART...]

RELEASE is release 0.2.0, which runs in turn with this checkout. The best of the rounds counts.
"""

import json
import shutil
import sys
import tempfile
import time
from pathlib import Path

import click

import colloc_fast
from benches import corpora, serve
from benches.process import colloc, measure, released_colloc

ENGLISH = corpora.DATA / "english-parsed" / "openstax.conllu.xz"


def heading(title, *columns):
    print(f"\n| {title} | {' | '.join(columns)} |\n| --- |{' ---: |' * len(columns)}")


def row(name, *cells):
    print(f"| {name} | {' | '.join(cells)} |", flush=True)


def function_seconds(function, index, *arguments):
    start = time.perf_counter()
    function(colloc_fast.read_corpus(index), *arguments)
    return f"{time.perf_counter() - start:.2f}"


def commands(title, files, word, phrase, rounds):
    ours, theirs = (corpora.CACHE / f"{title}{end}.colloc" for end in ("", "-0.2.0"))
    heading(title, "Seconds", "MiB", "In Python", "0.2.0's seconds", "Its MiB", "Speed")

    def compare(*arguments, function=None, given=(), repeat=rounds):
        def cost(program, index):
            return measure(program(*(index if a == "INDEX" else a for a in arguments)))

        runs = [(cost(colloc, ours), cost(released_colloc, theirs)) for _ in range(repeat)]
        new, old = map(min, zip(*runs, strict=True))
        name = " ".join(a for a in arguments if isinstance(a, str) and a not in ("INDEX", "-o"))
        python = function_seconds(function, ours, *given) if function else ""
        figures = [f"{cost.seconds:.2f} | {cost.mebibytes:,.0f}" for cost in (new, old)]
        row(f"`{name}`", figures[0], python, figures[1], f"{old.seconds / new.seconds:.1f}×")

    def entry(corpus, word):
        return colloc_fast.Dictionary(corpus).entry(word)

    compare("index", *files, "-o", "INDEX", repeat=1)
    compare("mine", "INDEX", function=colloc_fast.mine)
    compare("show", word, "INDEX", function=entry, given=[word])
    compare("show", word, "INDEX", "--min-count", "5")
    compare("sketch", word, "INDEX", function=colloc_fast.sketch, given=[word])
    compare("find", phrase, "INDEX", function=lambda *a: [*colloc_fast.find(*a)], given=[phrase])
    compare("count", phrase, "INDEX", function=colloc_fast.count, given=[phrase])
    compare("count", "(?)", "INDEX", function=colloc_fast.count, given=["(?)"])
    page = corpora.CACHE / "dictionary.html"
    compare("dictionary", "INDEX", "-o", page)
    tokens = colloc_fast.read_corpus(ours).numbers("token_start")[-1]
    sizes = " and ".join(f"{index.stat().st_size / tokens:.1f}" for index in (ours, theirs))
    numpy = min(measure([sys.executable, "-c", "import numpy"]).seconds for _ in range(9))
    print(f"\nBytes a token: {sizes}. Importing NumPy: {numpy:.3f} s.")


def million(rounds):
    commands("The million", corpora.million_conllu(), "示す", "必要がある", rounds)


def large(rounds):
    commands("The large corpus", corpora.plain_conllu(), "示す", "必要がある", rounds)


def english(rounds):
    commands("English", [ENGLISH], "make", "play a role", rounds)


def from_text(name, *arguments):
    cost = measure(colloc("index", *arguments))
    sentences = colloc_fast.read_corpus(arguments[2]).sentence_count
    each = f"{1e6 * cost.seconds / sentences:.1f}"
    row(name, f"{sentences:,}", f"{cost.seconds:.1f}", each, f"{cost.mebibytes:,.0f}")


def adding(_):
    heading("From text", "Sentences", "Seconds", "For each million", "MiB")
    with tempfile.TemporaryDirectory(dir=corpora.CACHE) as folder:
        texts, index = Path(folder, "texts"), Path(folder, "million.colloc")
        texts.mkdir()
        shutil.copy(corpora.million_text(), texts)
        from_text("The million", texts, "-o", index)
        lines = corpora.generated_text(1).read_text("utf-8").splitlines(True)[::100]
        (texts / "new.jsonl").write_text("".join(lines), "utf-8")
        characters = sum(len(json.loads(line)["text"]) for line in lines)
        from_text(f"`--add` of 1% ({characters:,} characters)", texts, "-o", index, "--add")
        for command in ("show", "sketch"):
            cost = measure(colloc(command, "示す", index))
            row(f"Then `{command}`", "", f"{cost.seconds:.2f}", "", f"{cost.mebibytes:,.0f}")
        from_text("`--add` again, with nothing new", texts, "-o", index, "--add")


def ten_million(_):
    heading("From text", "Sentences", "Seconds", "For each million", "MiB")
    with tempfile.TemporaryDirectory(dir=corpora.CACHE) as folder:
        texts, index = Path(folder, "texts"), Path(folder, "tenfold.colloc")
        texts.mkdir()
        for seed in range(10):
            (texts / f"{seed}.jsonl").hardlink_to(corpora.generated_text(seed))
        from_text("Generated", texts, "-o", index)
        serve.main(index)


PARTS = {part.__name__: part for part in (million, large, english, adding, ten_million)}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--rounds", default=3, show_default=True)
def main(parts, rounds):
    corpora.CACHE.mkdir(parents=True, exist_ok=True)
    for name in parts or PARTS:
        PARTS[name](rounds)


if __name__ == "__main__":
    main()

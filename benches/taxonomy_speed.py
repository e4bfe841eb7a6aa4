"""Harvesting speed and memory, and query times: `python -m benches.taxonomy_speed`."""

import json
import lzma
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import click

from benches.corpora import cached
from benches.process import measure, taxonomy
from benches.taxonomy_data import ENGLISH, full_database
from colloc_fast.common.threads import job_count

ARTICLES = ENGLISH / "enwiki.jsonl.xz"
COPIES = 4  # enough to show whether time or memory grows with the database
# "area" has the most candidate hyponyms with many hypernyms, so it is among the slowest.
QUERIES = (
    "senses crane",
    "hypernyms France",
    "why France country",
    "hyponyms country",
    "hyponyms area",
)


def articles():
    with lzma.open(ARTICLES) as lines:
        yield from map(json.loads, lines)


def repeated(times):
    """The articles so many times. A word added to each sentence makes every copy new evidence."""

    def write(stream):
        for copy in range(times):
            for article in articles():
                text = article["text"].replace(". ", f" v{copy}. ") if copy else article["text"]
                line = {"id": f"{copy}:{article['id']}", "text": text}
                stream.write(json.dumps(line, ensure_ascii=False).encode() + b"\n")

    return cached(f"enwiki-{times}.jsonl", write)


def cost(rounds, *arguments):
    return map(median, zip(*(measure(taxonomy(*arguments)) for _ in range(rounds)), strict=True))


def edits(folder):
    """Harvests of one file as it changes."""
    lines, file = repeated(1).read_bytes().splitlines(keepends=True), folder / "edited.jsonl"
    new = b'{"text": "We saw birds such as owls."}\n'
    versions = {
        "First run": lines,
        "A line appended": [*lines, new],
        "A line inserted near the top": [*lines[:2], new, *lines[2:], new],
        "Two lines deleted there": [*lines[:2], *lines[3:], new],
    }
    print("\n| Harvest of a changing file | Seconds |\n| --- | ---: |")
    for name, version in versions.items():
        file.write_bytes(b"".join(version))
        seconds, _ = measure(taxonomy("harvest", file, "--db", folder / "edited.db", "-j", 1))
        print(f"| {name} | {seconds:.1f} |", flush=True)


@click.command()
@click.option("--rounds", default=3, help="Report the median of so many runs.")
def main(rounds):
    megabytes = sum(len(article["text"].encode()) for article in articles()) / 1e6
    print("| Harvest | Cores | Seconds | MB of text a second per core | Peak MiB |")
    print("| --- | ---: | ---: | ---: | ---: |")
    runs = [(ARTICLES, 1, 1), (repeated(1), 1, 1), (repeated(1), 1, job_count(None))]
    runs.append((repeated(COPIES), COPIES, 1))
    for path, times, jobs in runs:
        seconds, peak = cost(rounds if times == 1 else 1, "harvest", path, "-j", jobs)
        speed = times * megabytes / seconds / jobs
        print(f"| {path.name} | {jobs} | {seconds:.1f} | {speed:.1f} | {peak:.0f} |", flush=True)
    with TemporaryDirectory() as folder:
        edits(Path(folder))

    print("\n| Query, whole process | Seconds | With --method paper |\n| --- | ---: | ---: |")
    options = ("--db", full_database(), "--method")
    for query in QUERIES:
        times = [next(cost(rounds, *query.split(), *options, m)) for m in ("default", "paper")]
        print(f"| `{query}` | {times[0]:.2f} | {times[1]:.2f} |", flush=True)


if __name__ == "__main__":
    main()

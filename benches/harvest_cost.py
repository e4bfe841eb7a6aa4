"""Harvesting against release 0.2.0, and of tiny files: `python -m benches.harvest_cost`.

RELEASE names a built checkout of that release.
"""

import json
import lzma
import os
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import click

from benches.process import measure, taxonomy
from benches.taxonomy_data import ENGLISH

TINY_FILES = 20_000


def write_inputs(folder):
    """The articles, and paragraphs of textbooks in a file each and all in one."""
    (folder / "articles").write_bytes(lzma.decompress((ENGLISH / "enwiki.jsonl.xz").read_bytes()))
    with lzma.open(ENGLISH / "openstax.jsonl.xz") as lines:
        blocks = [block for line in lines for block in json.loads(line)["text"].split("\n")]
    paragraphs = [block for block in blocks if len(block) > 100][:TINY_FILES]
    (folder / "tiny").mkdir()
    for number, paragraph in enumerate(paragraphs):
        (folder / "tiny" / f"{number:05}.txt").write_text(paragraph + "\n", "utf-8")
    (folder / "one.txt").write_text("\n\n".join(paragraphs), "utf-8")


def released(*arguments):
    return ["env", f"PYTHONPATH={os.environ['RELEASE']}", *taxonomy(*arguments)]


def current(*arguments):
    return ["env", f"PYTHONPATH={Path(__file__).parents[1]}", *taxonomy(*arguments)]


@click.command()
@click.option("--rounds", default=2, help="Report the best of so many runs.")
def main(rounds):
    if "RELEASE" not in os.environ:
        sys.exit("set RELEASE to a built checkout of release 0.2.0")

    def seconds(command, path, *options):
        return min(measure(command("harvest", path, *options)).seconds for _ in range(rounds))

    with TemporaryDirectory() as name:
        folder = Path(name)
        write_inputs(folder)
        with open(folder / "articles", "rb") as lines:
            megabytes = sum(len(json.loads(line)["text"].encode()) for line in lines) / 1e6
        print("| Code | MB a second, one core | One file, seconds | Tiny files, seconds | Ratio |")
        print("| --- | ---: | ---: | ---: | ---: |")
        for label, command in ("0.2.0", released), ("now", current):
            speed = megabytes / seconds(command, folder / "articles", "-j", 1)
            one, tiny = (seconds(command, folder / name) for name in ("one.txt", "tiny"))
            print(
                f"| {label} | {speed:.1f} | {one:.2f} | {tiny:.2f} | {tiny / one:.2f} |", flush=True
            )


if __name__ == "__main__":
    main()

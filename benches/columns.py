"""`mine` and `index` on the large corpus, against release 0.1.0 in the same run.

RELEASE=/a/built/checkout python -m benches.columns
"""

import os
import tempfile
from pathlib import Path

from benches.corpora import ROOT, plain_conllu
from benches.process import colloc, measure

ROUNDS = 5


def main():
    files = plain_conllu()
    ours, release = (["env", f"PYTHONPATH={root}"] for root in (ROOT, os.environ["RELEASE"]))
    with tempfile.TemporaryDirectory() as folder:
        index = Path(folder, "large.colloc")
        commands = {
            "mine, release 0.1.0": [*release, *colloc("mine", *files)],
            "mine": [*ours, *colloc("mine", *files)],
            "mine --where": [*ours, *colloc("mine", *files, "--where", f"file={files[0].name}")],
            "mine --open NUM": [*ours, *colloc("mine", *files, "--open", "NUM")],
            "index": [*ours, *colloc("index", *files, "-o", index)],
            "mine from the index": [*ours, *colloc("mine", index)],
        }
        # The commands take turns, so that a busy spell falls on them all.
        rounds = [[measure(command) for command in commands.values()] for _ in range(ROUNDS)]
        best = [min(costs) for costs in zip(*rounds, strict=True)]
        print("| Command | Seconds | Times the release's `mine` | MiB |\n| --- | --- | --- | --- |")
        for name, (seconds, mebibytes) in zip(commands, best, strict=True):
            print(f"| {name} | {seconds:.2f} | {seconds / best[0].seconds:.2f} | {mebibytes:.0f} |")
        print(f"\nThe index has {index.stat().st_size / 1e6:.0f} MB.")


if __name__ == "__main__":
    main()

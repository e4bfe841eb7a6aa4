"""`taxonomy export` against release 0.2.0: `RELEASE=checkout python -m benches.taxonomy_export`.

Each exports its own harvest of the cue sentences, which is made on the first run.
"""

import os
import sys

from benches.corpora import CACHE
from benches.harvest_cost import current, released
from benches.process import measure
from benches.taxonomy_data import ENGLISH, full_database

OUTPUTS = ("out.tsv", "out.html")
ROOTS = ("gull", "metal", "bird", "brid")


def released_database():
    database = CACHE / "cues-0.2.0.db"
    if not database.exists():
        partial = database.with_suffix(".partial")
        measure(released("harvest", *sorted(ENGLISH.glob("cues-*")), "--db", partial))
        partial.rename(database)
    return database


def main():
    if "RELEASE" not in os.environ:
        sys.exit("set RELEASE to a built checkout of release 0.2.0")
    codes = (current, full_database()), (released, released_database())
    print("| Export | Seconds | 0.2.0 | Ratio |\n| --- | ---: | ---: | ---: |")
    for output in OUTPUTS:
        now, then = (measure(code("export", "--db", db, "-o", output)) for code, db in codes)
        ratio = now.seconds / then.seconds
        print(
            f"| `-o {output}` | {now.seconds:.1f} | {then.seconds:.1f} | {ratio:.2f} |", flush=True
        )
    for root in ROOTS:
        # A wrong word ends with an error, which is its answer.
        command = current("export", "--db", full_database(), "--root", root)
        cost = measure(["sh", "-c", '"$@" || [ $? = 1 ]', "sh", *command])
        print(f"| `--root {root}` | {cost.seconds:.1f} | | |", flush=True)


if __name__ == "__main__":
    main()

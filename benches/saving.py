"""How long `colloc serve` takes to save a decision, with 50,000 already in the table.

    python -m benches.saving [FOLDER]

The time is from the request to its answer, which comes once the file is on FOLDER's disk. Every
decision has an example, and a query as long as a pair's.
"""

import csv
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import httpx
import numpy as np

from colloc_fast import Dictionary, read_corpus
from colloc_fast.dictionary.editing.sheet import marked
from colloc_fast.dictionary.editing.table import COLUMNS

EXAMPLE = Path(__file__).parents[1] / "examples" / "papers.conllu"
DECISIONS, SAVES = 50_000, 200


def write_table(path):
    row = max(Dictionary(read_corpus(EXAMPLE)).entries(), key=lambda row: len(row.query))
    example = row.examples[0]
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        writer = csv.writer(file)
        writer.writerow(COLUMNS)
        for n in range(DECISIONS):
            query = row.query.replace("lemma=", f"lemma={n}", 1)
            writer.writerow(
                ["keep", f"{n}{row.text}", "", marked(example), example.source, "", query]
            )


def time_saves(address):
    headers = {"origin": address.rsplit("/", 2)[0]}
    with httpx.Client(base_url=address, headers=headers, trust_env=False, timeout=60) as client:
        while (answer := client.get("api/edit")).status_code == 202:
            pass
        rows = answer.json()["rows"]
        for number in range(SAVES):
            row = rows[number % len(rows)]
            wanted = row["saved"] | {"decision": "keep", "note": str(number)}
            body, start = {"query": row["query"], "seen": row["saved"], "to": wanted}, time.time()
            row["saved"] = client.put("api/decision", json=body).raise_for_status().json()["saved"]
            yield time.time() - start


def main(folder=None):
    with TemporaryDirectory(dir=folder) as own:
        write_table(path := Path(own) / "decisions.csv")
        command = [sys.executable, "-m", "colloc_fast", "serve", EXAMPLE, "--no-browser"]
        with subprocess.Popen([*command, "--decisions", path], stdout=subprocess.PIPE) as server:
            try:
                seconds = list(time_saves(server.stdout.readline().decode().strip()))
            finally:
                server.terminate()
        median, most, worst = 1000 * np.percentile(seconds, [50, 95, 100])
        print(f"{SAVES} saves to a table of {path.stat().st_size / 1e6:.1f} MB")
        print(f"median {median:.0f} ms, 95th percentile {most:.0f} ms, slowest {worst:.0f} ms")


if __name__ == "__main__":
    main(*sys.argv[1:])

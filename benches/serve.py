"""`colloc serve` on the large corpus: how soon it is ready, how fast it answers, and its memory.

    python -m benches.serve [INDEX]

The look-ups are of different words, drawn from the running text, so that common words weigh as
they do for a reader and nothing comes from a cache. Memory is read from Linux's /proc.
"""

import re
import subprocess
import sys
import time
from collections import defaultdict
from pathlib import Path

import httpx
import numpy as np

from benches import corpora, process
from benches.searching import index_of
from colloc_fast import read_corpus
from colloc_fast.search.query import Value

LOOK_UPS = 1000


def look_ups(index):
    """Sessions of ten: a word's views, and those of a query with it."""
    corpus = read_corpus(index, label="lemma")
    random = np.random.default_rng(0)
    corpus = corpus.select(random.choice(corpus.sentence_count, 5000))
    nodes = random.permutation(np.flatnonzero(corpus.is_content))[:10_000]
    words = dict.fromkeys(corpus.vocabulary.take(corpus.labels[nodes]))
    words = [word for word in words if word.isalpha()]
    for word, other in zip(words[0::2], words[1::2], strict=False):
        query = f"(lemma={Value(word)})"
        yield "search", {"q": word}
        yield "entry", {"word": word}
        yield "network", {"word": word}
        yield "compare", {"word": word, "versus": other}
        yield "lines", {"q": query}
        yield "lines", {"q": query, "sort": "left"}
        yield "line", {"q": query, "line": 0}
        yield "lines", {"q": f"{other} を"}
        yield "fillers", {"q": f"(lemma={Value(word)}(?))"}
        yield "spread", {"q": query}


def own_mebibytes(pid):
    return int(re.search(r"RssAnon:\s*(\d+)", Path(f"/proc/{pid}/status").read_text())[1]) / 1024


def main(index):
    asked = list(look_ups(index))[:LOOK_UPS]
    command = process.colloc("serve", index, "--no-browser")
    start = time.perf_counter()
    with subprocess.Popen(
        command, stdout=subprocess.PIPE, text=True, env=process.ENVIRONMENT
    ) as run:
        try:
            client = httpx.Client(
                base_url=run.stdout.readline().strip(), trust_env=False, timeout=60
            )
            for path in ("", "app.css", "app.js", "api/overview", "api/common"):
                client.get(path).raise_for_status()
            print(f"start page: {time.perf_counter() - start:.2f} s")
            client.get("api/entry", params={"word": "影響"}).raise_for_status()
            print(f"first entry: {time.perf_counter() - start:.2f} s")
            times, memory, refused = defaultdict(list), [], 0
            for number, (view, parameters) in enumerate(asked, 1):
                start = time.perf_counter()
                answer = client.get(f"api/{view}", params=parameters)
                if answer.status_code == 400 and "sort" in parameters:  # too many lines to sort
                    refused += 1
                    continue
                answer.raise_for_status()
                times[view].append(1000 * (time.perf_counter() - start))
                if number % 100 == 0:
                    memory.append(f"{own_mebibytes(run.pid):.0f}")
        finally:
            run.terminate()
    times["all"] = np.concatenate(list(times.values()))
    print("view      median    95%    most (ms)  within 100 ms")
    for view, own in times.items():
        figures = "".join(f"{figure:8.0f}" for figure in np.percentile(own, [50, 95, 100]))
        print(f"{view:8}{figures}{np.mean(np.array(own) <= 100):16.1%}")
    print(f"Sorts refused as too long, and not timed: {refused}")
    print("MiB after each hundred:", *memory)


if __name__ == "__main__":
    main(sys.argv[1] if sys.argv[1:] else index_of("large.colloc", corpora.plain_conllu()))

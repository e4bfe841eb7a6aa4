"""What `taxonomy search` finds within its budget: `python -m benches.web_search`.

The cue corpora are served on loopback by the tests' mock, behind each engine's protocol.
"""

import json
import lzma
import os
import shutil
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from benches.corpora import DATA
from benches.taxonomy_measures import list_accuracy, senses_of
from taxonomy import Store, Taxonomy, extract
from taxonomy.web.engines import ENGINES
from taxonomy.web.searching import search
from taxonomy.web.settings import Settings
from tests.taxonomy.web.fence import sitecustomize  # noqa: F401 (importing it sets up the fence)
from tests.taxonomy.web.servers import BRAVE_KEY, CONTACT, Corpus, build_index

COUNTRIES = DATA.parent / "gold" / "countries.tsv"


def cue_texts():
    for path in sorted((DATA / "english").glob("cues-*")):
        with lzma.open(path) as lines:
            yield from (json.loads(line)["text"] for line in lines)


def run(server, word, engine, budget, db):
    """Search, and print the start of a table row. The server does the counting."""
    server.log.clear()
    settings = Settings(budget, rate=1e6, allow_private=True)
    report = search(word, ENGINES[engine](server.url), CONTACT, db, settings)
    print(
        f"| {word} | {engine} | {len(server.log):,} | {report.queries:,} | {report.pages:,} ",
        end="",
    )


def senses(taxonomy, word):
    found = senses_of(taxonomy, word)
    return "; ".join(", ".join(item.hypernym for item in sense.relations) for sense in found)


def countries(taxonomy, word):
    accuracy = list_accuracy((item.hyponym for item in taxonomy.hyponyms(word)), COUNTRIES)
    return (
        f"P {100 * accuracy.precision:.1f}, R {100 * accuracy.recall:.1f}, F {100 * accuracy.f:.1f}"
    )


def from_nothing(server, folder):
    cases = [("crane", engine, 1500, senses) for engine in ENGINES]
    cases += [("country", "wikipedia", 1500, countries)]
    cases += [("country", engine, 15_000, countries) for engine in ("wikipedia", "searxng")]
    for number, (word, engine, budget, describe) in enumerate(cases):
        db = folder / f"{number}.db"
        run(server, word, engine, budget, db)
        with Store(db) as store:
            print(f"| {describe(Taxonomy(store), word)} |", flush=True)


def harvest_pages(server, numbers, db):
    with Store(db, create=True) as store:
        store.add(extract(f"{server.url}/page/{n}", server.text(n)) for n in numbers)


def scores(db, words):
    with Store(db) as store:
        taxonomy = Taxonomy(store, min_score=0)
        return {
            (w, item.hypernym.lower()): item.score for w in words for item in taxonomy.hypernyms(w)
        }


def skew(server, folder, size):
    """How a search for country moves its candidates' other relations, in a harvested database."""
    base, searched, naive = (folder / f"{name}.db" for name in ("base", "searched", "naive"))
    harvest_pages(server, range(8, size + 1, 8), base)
    with Store(base) as store:
        words = [item.hyponym for item in Taxonomy(store, min_score=0).hyponyms("country")]
        threshold = Taxonomy(store).min_score
    before = scores(base, words)
    accepted = [pair for pair, score in before.items() if score >= threshold]
    accepted = [pair for pair in accepted if not pair[1].endswith("country")]
    run(server, "country", "wikipedia", 1500, shutil.copy(base, searched))
    print(f"| {len(accepted)} other relations were accepted before |")
    read = [request.query["pageids"] for request in server.log if "pageids" in request.query]
    harvest_pages(server, read, shutil.copy(base, naive))
    for name, db in (("searched", searched), ("the same pages as local files", naive)):
        after = scores(db, words)
        change = mean(after.get(pair, 0) - before[pair] for pair in accepted)
        lost = sum(after.get(pair, 0) < threshold for pair in accepted)
        print(f"{name}: mean change {change:+.3f}; {lost} fell below the threshold")


def main():
    with TemporaryDirectory() as name:
        folder, texts = Path(name), list(cue_texts())
        os.environ.update(BRAVE_SEARCH_API_KEY=BRAVE_KEY, FENCE_LOG=str(folder / "breaches"))
        with Corpus(build_index(":memory:", texts)).running() as server:
            print(
                f"{len(texts):,} pages\n| Word | Protocol | Requests | Queries | Pages | Result |"
            )
            from_nothing(server, folder)
            skew(server, folder, len(texts))


if __name__ == "__main__":
    main()

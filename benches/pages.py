"""What the two HTML pages cost on the reference data, and how sound the exported hierarchy is.

    python -m benches.pages [dictionary] [taxonomy] [wordnet]

The pages need Chromium and GNU time; `wordnet` needs Debian's wordnet-base.
"""

import shutil
import subprocess
import sys
import time
from collections import defaultdict
from functools import cache
from pathlib import Path

import click

from benches import corpora
from benches.process import colloc, measure

# From the keystroke until the frame that shows its results has been drawn.
KEYSTROKE = """async (text) => {
  const search = document.getElementById("search"), start = performance.now();
  search.value = text;
  search.dispatchEvent(new Event("input"));
  await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  return performance.now() - start;
}"""


def report(command, page_file, queries):
    from playwright.sync_api import sync_playwright

    cost = measure([*command, "-o", page_file])
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        start = time.perf_counter()
        page.goto(page_file.as_uri())
        page.evaluate(KEYSTROKE, "")
        opening = time.perf_counter() - start
        keys = []
        for query in queries:
            keys += [page.evaluate(KEYSTROKE, query[: at + 1]) for at in range(len(query))]
            assert page.locator("nav a").first.text_content().startswith(query), query
    keys.sort()
    print(
        f"{page_file.name}: built in {cost.seconds:.1f} s and {cost.mebibytes:,.0f} MiB; "
        f"{page_file.stat().st_size / 1e6:.1f} MB; opens in {opening:.2f} s; "
        f"a keystroke takes {keys[len(keys) // 2]:.0f} ms (median), {keys[-1]:.0f} ms (most)"
    )


def taxonomy_command(*arguments):
    return [sys.executable, "-m", "taxonomy", *arguments, "--db", corpora.CACHE / "pages.db"]


def harvested():
    """The database of the cue sentences. A second harvest passes over them quickly."""
    cues = sorted((corpora.DATA / "english").glob("cues-*"))
    subprocess.run(taxonomy_command("harvest", *cues), check=True, capture_output=True)
    return corpora.CACHE / "pages.db"


def dictionary():
    command = colloc("dictionary", *sorted((corpora.DATA / "large").glob("*.xz")))
    queries = ["必要がある", "可能性がある", "影響を与える"]
    report(command, corpora.CACHE / "dictionary.html", queries)


def taxonomy():
    harvested()
    queries = ["crane", "European country", "instrument"]
    report(taxonomy_command("export"), corpora.CACHE / "taxonomy.html", queries)


def wordnet():
    """The share of pairs that WordNet confirms, among those of which it has both words."""
    import networkx as nx

    from taxonomy import Store, Taxonomy
    from taxonomy.export import build_hierarchy

    synsets, parents = defaultdict(set), {}
    for line in Path("/usr/share/wordnet/data.noun").read_text().splitlines():
        if not line.startswith(" "):
            fields = line.partition("|")[0].split()
            for word in fields[4 : 4 + 2 * int(fields[3], 16) : 2]:
                synsets[word.lower().replace("_", " ")].add(fields[0])
            parents[fields[0]] = [fields[at + 1] for at, f in enumerate(fields) if f in ("@", "@i")]

    @cache
    def above(synset):
        return {synset}.union(*map(above, parents[synset]))

    with Store(harvested()) as store:
        words = list(Taxonomy(store).relations())
    graph = nx.DiGraph(edge[:2] for edge in build_hierarchy(words).edges)
    stated = {(r.hyponym.lower(), r.hypernym.lower()) for relations in words for r in relations}
    paths = {(a.term.lower(), b.term.lower()) for a in graph for b in nx.descendants(graph, a)}
    for name, pairs in (("Stated in the text", stated), ("Only along a path", paths - stated)):
        known = [(a, b) for a, b in pairs if a in synsets and b in synsets]
        right = sum(any(above(synset) & synsets[b] for synset in synsets[a]) for a, b in known)
        print(f"{name}: {right / len(known):.0%} of {len(known):,} pairs")


PARTS = {part.__name__: part for part in (dictionary, taxonomy, wordnet)}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(parts):
    corpora.CACHE.mkdir(parents=True, exist_ok=True)
    for name in parts or PARTS:
        PARTS[name]()


if __name__ == "__main__":
    main()

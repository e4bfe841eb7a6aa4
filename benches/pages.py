"""What the two HTML pages cost on the reference data.

    python -m benches.pages [dictionary] [taxonomy]

The pages need Chromium and GNU time.
RELEASE may name a built checkout of release 0.2.0, to compare the dictionary's build time with.
"""

import os
import shutil
import time

import click

from benches import corpora, process
from benches.taxonomy_data import full_database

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

    cost = process.measure([*command, "-o", page_file])
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        start = time.perf_counter()
        page.goto(page_file.as_uri())
        page.locator("h1").wait_for()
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
    return cost.seconds


def dictionary():
    paths = sorted((corpora.DATA / "large").glob("*.xz"))
    command = process.colloc("dictionary", *paths)
    queries = ["必要がある", "可能性がある", "影響を与える"]
    seconds = report(command, corpora.CACHE / "dictionary.html", queries)
    if "RELEASE" in os.environ:
        output = corpora.CACHE / "release-dictionary.html"
        release = process.measure(process.released_colloc("dictionary", *paths, "-o", output))
        print(f"That is {seconds / release.seconds:.2f} of the release's time.")


def taxonomy():
    queries = ["crane", "European country", "instrument"]
    command = process.taxonomy("export", "--db", full_database())
    report(command, corpora.CACHE / "taxonomy.html", queries)


PARTS = {part.__name__: part for part in (dictionary, taxonomy)}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
def main(parts):
    corpora.CACHE.mkdir(parents=True, exist_ok=True)
    for name in parts or PARTS:
        PARTS[name]()


if __name__ == "__main__":
    main()

"""The speed table of docs/benchmarks.md: `FREQT=/path/to/freqt python -m benches.speed`.

FREQT names the binary of Taku Kudo's FREQT 0.22. SLEUTH and STARK, if set, name those programs.
RELEASE, if set, names a built checkout of release 0.2.0, which then joins some tables.
The two sides of a ratio run in turn, and the figure is the median of the rounds' ratios.
"""

import os
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from statistics import median

import click

from benches import corpora
from benches.process import Cost, colloc, measure, released_colloc, time_to_first_word
from colloc_fast import Settings, read_corpus
from colloc_fast.collocations.frequent import pattern_blocks
from colloc_fast.corpus.near import near_duplicates
from colloc_fast.mining.forest import prune
from colloc_fast.mining.selection import count_patterns, select

DENSE_ROWS = 2_000_000
read_trees = partial(read_corpus, columns=[])  # as `colloc mine` reads


class Table:
    def __init__(self, rounds):
        self.rounds = rounds
        self.bars = {}

    def heading(self, title, figure):
        print(f"\n| {title} | Seconds | MiB | {figure} |\n| --- | ---: | ---: | ---: |")

    def race(self, contenders):
        """Each contender's costs. The first one is what the others are compared with."""
        rounds = [[run() for run in contenders.values()] for _ in range(self.rounds)]
        return dict(zip(contenders, zip(*rounds, strict=True), strict=True))

    def row(self, name, costs, figure):
        seconds, mebibytes = map(median, zip(*costs, strict=True))
        memory = f"{mebibytes:,.0f}" if mebibytes else ""
        print(f"| {name} | {seconds:.2f} | {memory} | {figure} |", flush=True)

    def time_rows(self, title, commands):
        self.heading(title, "Time")
        results = self.race({name: partial(measure, colloc(*c)) for name, c in commands.items()})
        for name, costs in results.items():
            self.row(name, costs, f"{1 / speed(next(iter(results.values())), costs):.3g}×")

    def speed_rows(self, results):
        base = next(iter(results.values()))
        speeds = {name: speed(base, costs) for name, costs in results.items()}
        for name, costs in results.items():
            self.row(name, costs, f"{speeds[name]:.3g}×")
        return speeds


def speed(base, costs):
    """The median ratio of the rounds. A program that ran once is set against the median."""
    if len(costs) < len(base):
        return median(cost.seconds for cost in base) / costs[0].seconds
    return median(a.seconds / b.seconds for a, b in zip(base, costs, strict=True))


def freqt(trees, min_count, **output):
    return measure([os.environ["FREQT"], "-m", min_count], stdin=trees, **output)


def patterns(trees, min_count, *options, **output):
    command = colloc("patterns", trees, "--max-size", 0, "--min-count", min_count, *options)
    return measure(command, **output)


def release(*arguments):
    """The contender that is release 0.2.0, if there is one."""
    if "RELEASE" not in os.environ:
        return {}
    return {"Release 0.2.0": lambda: measure(released_colloc(*arguments))}


def timed(function, argument):
    start = time.perf_counter()
    function(argument)
    return Cost(time.perf_counter() - start, 0)


def lines_of(run):
    with tempfile.NamedTemporaryFile("r") as file:
        run(stdout=file.name)
        return file.read().splitlines()


def agreement(table):
    """FREQT thresholds on sentences, so it lists fewer patterns, but their counts are ours."""
    trees = corpora.large_trees()
    ours = lines_of(lambda **output: patterns(trees, 10, "--ordered", **output))[1:]
    counts = {pattern: count for count, _, pattern in map(str.split, ours)}
    theirs = lines_of(lambda **output: freqt(trees, 10, **output))
    for _, count, _, pattern in map(str.split, theirs):
        if counts.get(pattern) != count:
            raise SystemExit(f"{pattern}: FREQT counts {count}, colloc {counts.get(pattern)}")
    print(f"\nAll {len(theirs):,} of FREQT's counts agree; --ordered lists {len(ours):,} patterns.")


def listing(table):
    trees = corpora.large_trees()
    for min_count in (10, 3):
        table.heading(f"All patterns, min-count {min_count}", "Speed")
        contenders = {
            "Kudo's FREQT": lambda m=min_count: freqt(trees, m),
            "`colloc patterns`": lambda m=min_count: patterns(trees, m),
            "`--jobs 1`": lambda m=min_count: patterns(trees, m, "--jobs", 1),
            "`--ordered`": lambda m=min_count: patterns(trees, m, "--ordered"),
            **release("patterns", trees, "--max-size", 0, "--min-count", min_count),
        }
        results = table.race(contenders)
        if min_count == 10 and (sleuth := os.environ.get("SLEUTH")):
            command = [sleuth, "-I", "-o", "-S", 10, "-i", corpora.sleuth_input(trees)]
            results["SLEUTH `-I` (one run)"] = [measure(command)]
        table.bars[f"min-count {min_count}"] = table.speed_rows(results)


def million(table):
    trees, files = corpora.million_trees(), corpora.million_conllu()
    table.heading("The million, min-count 10", "Speed")
    contenders = {
        "Kudo's FREQT": lambda: freqt(trees, 10),
        "`colloc patterns`": lambda: patterns(trees, 10),
        "`colloc mine`, from CoNLL-U": lambda: measure(colloc("mine", *files)),
    }
    table.speed_rows(table.race(contenders))


def against_stark(table):
    if not (stark := os.environ.get("STARK")):
        return
    options = {
        **dict.fromkeys(("complete", "labeled", "fixed", "association_measures"), "no"),
        **dict.fromkeys(("node_info", "head_info", "grew_match", "example", "depsearch"), "no"),
        **dict.fromkeys(("size", "processing_size"), "1-4"),
        "label_subtypes": "no",
        "greedy_counter": "yes",
        "node_type": "form",
        "ignored_labels": "punct",
        "frequency_threshold": 5,
        "input": corpora.EWT,
        "output": "out.tsv",
    }
    theirs = [stark, *(f"--{name}={value}" for name, value in options.items())]
    ours = colloc("patterns", corpora.EWT, "--min-count", 5, "--max-size", 4)
    table.heading("English-EWT, up to 4 nodes, min-count 5", "Speed")
    table.speed_rows(
        table.race({"STARK": lambda: measure(theirs), "`colloc patterns`": lambda: measure(ours)})
    )


def mining(table):
    table.heading("Collocations, min-count 10", "Speed")
    packed = sorted((corpora.DATA / "large").glob("*.xz"))
    index = corpora.CACHE / "large.colloc"
    if not index.exists():
        measure(colloc("index", *corpora.plain_conllu(), "-o", index))
    contenders = {
        "Kudo's FREQT, patterns of ready-made trees": lambda: freqt(corpora.large_trees(), 10),
        "`colloc mine`, 820 MB of CoNLL-U": lambda: measure(
            colloc("mine", *corpora.plain_conllu())
        ),
        "`--jobs 1`": lambda: measure(colloc("mine", *corpora.plain_conllu(), "--jobs", 1)),
        **release("mine", *corpora.plain_conllu()),
        "`colloc mine`, the same as xz": lambda: measure(colloc("mine", *packed)),
        "`colloc mine`, its index": lambda: measure(colloc("mine", index)),
    }
    table.speed_rows(table.race(contenders))


def readers(table):
    inputs = {
        "CoNLL-U, bunsetsu": corpora.plain_conllu(),
        "CoNLL-U, words": corpora.repeated_sample("en_ewt.conllu"),
        "CaboCha, IPAdic": corpora.repeated_sample("ai.ja.ipadic.cabocha"),
        "CaboCha, UniDic": corpora.repeated_sample("ud_gsd_dev.cabocha"),
        "KNP": corpora.repeated_sample("wac.knp.xz"),
        "S-expressions": [corpora.large_trees()],
    }
    sizes = {name: sum(file.stat().st_size for file in files) for name, files in inputs.items()}
    table.heading("Reading", "Bytes a second")
    results = table.race({name: partial(timed, read_trees, f) for name, f in inputs.items()})
    base = next(iter(inputs))
    for name, costs in results.items():
        ratio = speed(results[base], costs) * sizes[name] / sizes[base]
        table.row(f"{name}: {sizes[name] / 1e6:.0f} MB", costs, f"{ratio:.2f}×")


def threads(table):
    corpus = read_trees(corpora.plain_conllu())

    def list_patterns(jobs):
        settings = Settings(min_size=1, max_size=0)
        for _ in pattern_blocks(corpus, settings, wildcard=False, jobs=jobs, progress=False):
            pass

    def select_collocations(jobs):
        _, forest = prune(corpus, Settings(), jobs)
        select(
            lambda only: count_patterns(forest, only, Settings(), jobs),
            corpus.edge_count,
            Settings(),
            jobs,
        )

    def side_by_side(step):
        start = time.perf_counter()
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(step, (1, 1)))
        return Cost((time.perf_counter() - start) / 2, 0)

    for title, step in (("`patterns`", list_patterns), ("`mine`", select_collocations)):
        table.heading(f"The mining step of {title}", "Speed")
        contenders = {
            "One thread": lambda s=step: timed(s, 1),
            "Two": lambda s=step: timed(s, 2),
            "Two one-thread runs at once, halved": lambda s=step: side_by_side(s),
        }
        table.speed_rows(table.race(contenders))


def dense(table):
    """At min-count 3 FREQT ends at once and at 2 hardly ever, so there it is stopped partway."""
    trees = corpora.dense_trees()
    table.heading(f"Parts of speech, min-count 2: the first {DENSE_ROWS:,} patterns", "Speed")
    table.speed_rows(
        table.race(
            {
                "Kudo's FREQT": lambda: freqt(trees, 2, lines=DENSE_ROWS),
                "`colloc patterns`": lambda: patterns(trees, 2, lines=DENSE_ROWS + 1),
                "`--ordered`": lambda: patterns(trees, 2, "--ordered", lines=DENSE_ROWS + 1),
            }
        )
    )


def repeats(table):
    pairs = {
        "Repeated sentences": {
            "English-EWT": corpora.EWT,
            "With 50 more copies of its 200 longest sentences": corpora.ewt_with_repeats(),
        },
        "Twenty sentences with 40 siblings": {
            "All different": corpora.twenty_sentences(equal=False),
            "All equal": corpora.twenty_sentences(equal=True),
        },
    }
    for title, files in pairs.items():
        commands = {name: ("mine", file) for name, file in files.items()}
        table.time_rows(f"{title}, `colloc mine`", commands)


def hard(table):
    template = corpora.ewt_with_template()
    commands = {
        "English-EWT": ("mine", corpora.EWT),
        "With the template, and `--dedupe-near`": ("mine", template, "--dedupe-near"),
    }
    table.time_rows("Near duplicates, `colloc mine`", commands)
    journal = read_trees(corpora.plain_conllu()[1], dedupe=True)
    dropped = near_duplicates(journal).mean()
    print(f"\n`--dedupe-near` drops {dropped:.2%} of the journal's distinct sentences.")
    cases = {
        "English-EWT with 200 copies of a 60-word sentence, one word changed in each": [template],
        "200 rows of 20 cells, each with its usual value 80% of the time": [corpora.table_rows()],
        "200 lists of 30 items out of 40": [corpora.item_lists()],
        "The large corpus as xz, with `--label pos`": [corpora.DATA / "large", "--label", "pos"],
    }
    print("\n| A search that blows up | Seconds | Says |\n| --- | ---: | --- |")
    for name, arguments in cases.items():
        seconds, word = time_to_first_word(colloc("mine", *arguments))
        print(f"| {name} | {seconds:.1f} | {word} |", flush=True)


def tiny(table):
    folder, joined = corpora.tiny_files()
    commands = {"One file": ("mine", joined), "20,000 files of five sentences": ("mine", folder)}
    table.time_rows("Tiny files, `colloc mine`", commands)


def shape(file):
    corpus = read_trees(file)
    return corpus.node_count, len(corpus.vocabulary)


def scaling(table):
    files = {
        "The real corpus": corpora.large_trees(),
        "Generated, as large": corpora.generated_trees(1),
        "Generated, ten times": corpora.generated_trees(10),
    }
    sizes = {name: shape(file) for name, file in files.items()}
    for command in ("patterns", "mine"):
        table.heading(f"Growth, `colloc {command}`", "Time, memory per node")
        results = table.race(
            {name: lambda f=f, c=command: measure(colloc(c, f)) for name, f in files.items()}
        )
        base = results["The real corpus"]
        for name, costs in results.items():
            nodes, labels = sizes[name]
            growth = nodes / sizes["The real corpus"][0]
            memory = median(b.mebibytes / a.mebibytes for a, b in zip(base, costs, strict=True))
            figure = f"{1 / speed(base, costs) / growth:.2f}×, {memory / growth:.2f}×"
            table.row(f"{name}: {nodes:,} nodes, {labels:,} labels", costs, figure)


def hundredfold(table):
    """One run each, whatever the rounds."""
    table.heading("Generated, from an index, `colloc mine`", "Bytes a node")
    for scale in (10, 100):
        index = corpora.generated_index(scale)
        corpus = read_corpus(index)
        cost = measure(colloc("mine", index, "--min-count", scale))
        name = f"{corpus.sentence_count:,} sentences, min-count {scale}"
        table.row(name, [cost], f"{cost.mebibytes * 2**20 / corpus.node_count:.1f}")


def plot(bars, path):
    from matplotlib.figure import Figure

    figure = Figure(figsize=(9, 2.6), layout="constrained")
    for axes, (title, speeds) in zip(figure.subplots(1, 2, sharex=True), bars.items(), strict=True):
        names = [name.replace("`", "") for name in speeds]
        colours = ["#2f6f8f" if name.startswith("`") else "#b0b0b0" for name in speeds]
        axes.bar_label(axes.barh(names, speeds.values(), color=colours), fmt="%.3g×", padding=3)
        axes.set(title=title, xlabel="Speed relative to Kudo's FREQT", xmargin=0.15)
        axes.invert_yaxis()
        axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=120, metadata={"Software": None})


ALL = agreement, million, listing, against_stark, mining, readers, threads, dense, repeats
ALL += hard, tiny, scaling, hundredfold
PARTS = {part.__name__: part for part in ALL}


@click.command(help=__doc__)
@click.argument("parts", nargs=-1, type=click.Choice(list(PARTS)))
@click.option("--rounds", default=9, show_default=True)
@click.option("--plot", "plot_path", type=click.Path(path_type=Path), help="Draw `listing` here.")
def main(parts, rounds, plot_path):
    if "FREQT" not in os.environ:
        raise click.UsageError("set FREQT to the binary of Kudo's FREQT 0.22")
    table = Table(rounds)
    for name in parts or PARTS:
        PARTS[name](table)
    if plot_path and table.bars:
        plot(table.bars, plot_path)


if __name__ == "__main__":
    main()

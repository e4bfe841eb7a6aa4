"""What `keyness --by` costs beside one run, in processor time: `python -m benches.groups`."""

import os
import subprocess
from statistics import mean, median

from benches import corpora, process
from benches.searching import index_of
from colloc_fast import read_corpus

RUNS = 5
# A novel's name starts with its author's number, and a paper's with its volume.
GROUP_LETTERS = {"ja-aozora": 6, "ja-journal": 3}


def seconds(*arguments):
    command, before = process.colloc("keyness", *arguments, "--jobs", "1"), os.times()
    subprocess.run(command, check=True, capture_output=True, env=process.ENVIRONMENT)
    return sum(os.times()[2:4]) - sum(before[2:4])


def main():
    for name, letters in GROUP_LETTERS.items():
        index = corpora.CACHE / f"{name}.colloc"
        index_of(index.name, [corpora.DATA / "large" / f"{name}.conllu.xz"])
        groups = {own: own[:letters] for own in read_corpus(index).document_names}
        table = index.with_suffix(".csv")
        table.write_text("document,group\n" + "".join(f"{a},{b}\n" for a, b in groups.items()))
        source, values = (index, "--metadata", table), sorted(set(groups.values()))
        one = mean(seconds(*source, "--where", f"group={value}") for value in values)
        every = median(seconds(*source, "--by", "group") for _ in range(RUNS))
        print(f"{name}, {len(values)} groups: {every:.2f} s, {every / one:.2f} times one run")


if __name__ == "__main__":
    main()

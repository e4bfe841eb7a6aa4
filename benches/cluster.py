"""Mining on a cluster against one process: time, memory and bytes moved.

python -m benches.cluster [--corpus large|generated] [--workers N] [--share 0.25] [-- OPTION...]

Each worker may use `share` of the memory that one process took. Dask kills a worker at 95% of it.
"""

import argparse
import filecmp
import re
import resource
import tempfile
from collections import Counter
from pathlib import Path

import psutil
from distributed import LocalCluster, get_task_stream

from benches import corpora
from benches.process import colloc, measure
from colloc_fast.corpus import read_corpus

# The tasks whose results cross the network on a large cluster.
MOVED = {
    "list_sentences": "sentences, for --dedupe",
    "list_labels": "label counts",
    "list_edges": "edge counts",
    "partition": "subtrees",
    "count_bin": "pattern counts",
    "count_shard": "wordings",
}


def worker_state(dask_worker):
    peak = re.search(r"VmHWM:\s*(\d+)", Path("/proc/self/status").read_text())[1]
    return int(peak) / 1024, dask_worker.transfer_outgoing_bytes_total


def processor_seconds():
    """Of this process, which is the scheduler too, and of all below it."""
    running = sum(sum(child.cpu_times()[:2]) for child in psutil.Process().children(recursive=True))
    ended = (resource.getrusage(who) for who in (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return running + sum(usage.ru_utime + usage.ru_stime for usage in ended)


def compare(files, options, workers, share, folder):
    sentences = read_corpus(files, columns=[]).sentence_count
    command, alone, together = colloc("mine", *files, *options), folder / "1.tsv", folder / "2.tsv"
    start = processor_seconds()
    single = measure([*command, "--jobs", workers], stdout=alone)
    single_processor = processor_seconds() - start
    start = processor_seconds()
    local = measure([*command, "--cluster", "local", "--jobs", workers], stdout=together)
    local_processor = processor_seconds() - start
    print(f"--cluster local, with no limit: {local.seconds:.1f} s", end=", ")
    print(f"{local_processor:.1f} s of processor time: {local_processor / single_processor:.1f}")
    print(f"same output: {filecmp.cmp(alone, together, shallow=False)}")
    limit = int(share * single.mebibytes)
    with (
        LocalCluster(
            n_workers=workers,
            threads_per_worker=1,
            memory_limit=f"{limit} MiB",
            host="127.0.0.1",
            dashboard_address="127.0.0.1:0",
            scheduler_kwargs={"dashboard": False},
            silence_logs="ERROR",
        ) as cluster,
        cluster.get_client() as client,
    ):
        before, start = client.run(worker_state), processor_seconds()
        with get_task_stream(client) as stream:
            spread = measure([*command, "--cluster", cluster.scheduler_address], stdout=together)
        processor, after = processor_seconds() - start, client.run(worker_state)
    peaks, sent = zip(*after.values(), strict=True)
    print(f"{sentences:,} sentences, {len(alone.read_bytes().splitlines()) - 1:,} collocations")
    print(f"same output: {filecmp.cmp(alone, together, shallow=False)}")
    print(f"workers killed: {len(before.keys() - after.keys())}")
    print(f"one process: {single.seconds:.1f} s, {single_processor:.1f} s of processor time")
    print(f"{workers} workers: {spread.seconds:.1f} s, {processor:.1f} s of processor time")
    print(f"ratios: {spread.seconds / single.seconds:.1f}, {processor / single_processor:.1f}")
    print(f"MiB: one process {single.mebibytes:.0f}, client {spread.mebibytes:.0f}")
    idle = max(peak for peak, _ in before.values())
    print(f"MiB of a worker: limit {limit}, peak {max(peaks):.0f}, idle {idle:.0f}")
    print(f"bytes a sentence sent by workers: {sum(sent) / sentences:.0f}")
    report_tasks(stream.data, sentences)


def report_tasks(tasks, sentences):
    counts, seconds, sizes = Counter(), Counter(), Counter()
    for task in tasks:
        name = task["key"].rpartition("-")[0]
        counts[name] += 1
        sizes[name] += task.get("nbytes") or 0
        for step in task["startstops"]:
            seconds[name] += (step["stop"] - step["start"]) * (step["action"] == "compute")
    print("\ntask\tcount\tseconds\tresult bytes a sentence\tmoves")
    for name, count in counts.items():
        size = sizes[name] / sentences
        print(f"{name}\t{count}\t{seconds[name]:.1f}\t{size:.1f}\t{MOVED.get(name, '')}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--corpus", choices=["large", "generated"], default="generated")
    parser.add_argument("--workers", type=int, default=2)
    parser.add_argument("--share", type=float, default=0.25)
    parser.add_argument("options", nargs="*", help="for colloc mine")
    given = parser.parse_args()
    files = corpora.plain_conllu() if given.corpus == "large" else [corpora.generated_trees(10)]
    with tempfile.TemporaryDirectory() as folder:
        compare(files, given.options, given.workers, given.share, Path(folder))


if __name__ == "__main__":
    main()

"""Trains on a text and on ten times as much, within a memory budget; and on a small cluster.

    python -m bench.scaling --text wikipedia.en.xz --source *.en.xz --target *.es.xz --work DIR

Private memory is read from /proc, so this needs Linux.
"""

import argparse
import os
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from lexsel.text.reading import TextReader

ENVIRONMENT = dict(os.environ)  # Starting a cluster changes it, and would slow malloc for all jobs.
COPIES = 10
ROUNDS = 3
RESPELLING, RESPELLING_POWER = 0.6, -0.35
LANGUAGES = ["--source-lang", "en", "--target-lang", "es"]
JOBS = {
    "skipgram": ["vectors", "train", "{}.text", "--tokenized", "--method", "skipgram"],
    "cbow": ["vectors", "train", "{}.text", "--tokenized", "--method", "cbow"],
    "glove": ["vectors", "train", "{}.text", "--tokenized", "--method", "glove"],
    "classes": ["classes", "{}.text", "--tokenized"],
    "align": ["align", "{}.source", "{}.target"],
    "train": ["train", "--bitext", "{}.source", "{}.target", *LANGUAGES],
}


class Cost(NamedTuple):
    seconds: float
    private_megabytes: float
    disk_megabytes: float
    warnings: list[str]


def write_texts(paths: Sequence[Path], work: Path, name: str) -> None:
    """Writes a text once, and ten times over with new words in each further copy.

    A copy respells some words, the rarer the likelier, so the vocabulary and the tables of pairs
    grow a little faster than they do in real text.
    """
    corpus = TextReader().words(paths)
    random, words = np.random.default_rng(list(name.encode())), list(corpus.vocabulary)
    chances = RESPELLING * corpus.counts**RESPELLING_POWER * np.array([w.isalpha() for w in words])
    seen = set()
    with (work / f"large.{name}").open("w", encoding="utf-8") as large:
        for copy in range(COPIES):
            spellings = np.array(words, object)
            respelt = random.random(len(words)) < chances * bool(copy)
            spellings[respelt] = "qxzjkwvyfg"[copy] + spellings[respelt]
            seen.update(spellings)
            for shard in corpus.shards():
                sentences = np.split(spellings[shard.tokens], shard.offsets[1:-1])
                large.writelines(" ".join(sentence) + "\n" for sentence in sentences)
            if not copy:
                large.flush()
                shutil.copy(large.name, work / f"small.{name}")
    print(
        f"{name}: {len(corpus):,} lines and {len(corpus.tokens):,} tokens in each copy; "
        f"{len(words):,} words in one and {len(seen):,} in all"
    )


def run(job: str, size: str, work: Path, *options: object) -> Cost:
    """Samples the command's anonymous memory and the disk's use every 20 ms."""
    words = [word.format(work / size) for word in JOBS[job]]
    command = [sys.executable, "-m", "lexsel", *words, "-q", "-o", work / f"{job}.out", *options]
    (work / f"{job}.out").unlink(missing_ok=True)
    kilobytes, before = 0, shutil.disk_usage(work).used
    most_used, start = before, time.perf_counter()
    with subprocess.Popen(
        list(map(str, command)), stderr=subprocess.PIPE, text=True, env=ENVIRONMENT
    ) as process:
        while process.poll() is None:
            status = Path(f"/proc/{process.pid}/status").read_text()
            held = re.findall(r"Rss(?:Anon|Shmem):\s*(\d+)", status)
            kilobytes = max(kilobytes, sum(map(int, held)))
            most_used = max(most_used, shutil.disk_usage(work).used)
            time.sleep(0.02)
        seconds, notes = time.perf_counter() - start, process.stderr.read()
    if process.returncode:
        raise RuntimeError(notes)
    warnings = re.findall("warning: (.*), to stay", notes)
    return Cost(seconds, kilobytes * 1024 / 1e6, (most_used - before) / 1e6, warnings)


def compare_sizes(jobs: Sequence[str], work: Path, memory: str) -> None:
    print(
        "| job | seconds | at ten times | ratio | private MB | at ten times | disk MB | gave up |"
    )
    print("|---|--:|--:|--:|--:|--:|--:|---|")
    for job in jobs:
        costs = []
        for size in "small", "large":
            options = "--threads", 2, "--memory", memory, "--work-dir", work / "spill"
            costs.append(run(job, size, work, *options))
            shutil.rmtree(work / "spill")
        small, large = costs
        print(
            f"| {job} | {small.seconds:.1f} | {large.seconds:.1f} "
            f"| {large.seconds / small.seconds:.1f} | {small.private_megabytes:,.0f} "
            f"| {large.private_megabytes:,.0f} | {large.disk_megabytes:,.0f} "
            f"| {'; '.join(large.warnings)} |",
            flush=True,
        )


def compare_cluster(jobs: Sequence[str], work: Path) -> None:
    from distributed import LocalCluster

    print("| job | two threads | two workers | ratio | same output |")
    print("|---|--:|--:|--:|---|")
    addresses = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0"}
    for job in jobs:
        seconds, outputs = [], set()
        with LocalCluster(n_workers=2, threads_per_worker=1, **addresses) as cluster:
            for options in [[], ["--scheduler", cluster.scheduler_address]] * ROUNDS:
                seconds.append(run(job, "small", work, "--threads", 2, *options).seconds)
                outputs.add(hash((work / f"{job}.out").read_bytes()))
        local, remote = np.median(seconds[::2]), np.median(seconds[1::2])
        is_same = "yes" if len(outputs) == 1 else "no"
        print(
            f"| {job} | {local:.1f} | {remote:.1f} | {remote / local:.2f} | {is_same} |", flush=True
        )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in "text", "source", "target":
        parser.add_argument(f"--{name}", nargs="+", type=Path, help="default: the last run's")
    parser.add_argument("--work", type=Path, required=True, help="a folder with 15 GB free")
    parser.add_argument("--memory", default="2G")
    parser.add_argument("--sizes", nargs="*", choices=JOBS, default=list(JOBS), metavar="JOB")
    parser.add_argument("--cluster", nargs="*", choices=JOBS, default=list(JOBS), metavar="JOB")
    arguments = parser.parse_args()

    arguments.work.mkdir(parents=True, exist_ok=True)
    for name in "text", "source", "target":
        if paths := getattr(arguments, name):
            write_texts(paths, arguments.work, name)
    if arguments.sizes:
        compare_sizes(arguments.sizes, arguments.work, arguments.memory)
    if arguments.cluster:
        compare_cluster(arguments.cluster, arguments.work)


if __name__ == "__main__":
    main()

"""Run one command in a fresh process, and report its wall time, CPU time and peak memory."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple


class Usage(NamedTuple):
    seconds: float
    cpu_seconds: float
    peak_megabytes: float


def measure(
    command: Sequence[object],
    stdin: str | os.PathLike[str] = os.devnull,
    stdout: str | os.PathLike[str] = os.devnull,
) -> Usage:
    """Run `command` to its end, with its standard input and output bound to files."""
    # A child inherits its parent's peak memory, so the parent must be a small process.
    launcher = [sys.executable, "-I", "-S", __file__, *map(str, [stdin, stdout, *command])]
    finished = subprocess.run(launcher, capture_output=True, text=True, errors="replace")
    if finished.returncode:
        raise RuntimeError(f"{command[0]} failed:\n{finished.stderr[-2000:]}")
    return Usage(*json.loads(finished.stdout))


def in_sequence(steps: Sequence[Usage]) -> Usage:
    """The usage of a job whose steps ran one after the other."""
    seconds, cpu_seconds, peaks = zip(*steps, strict=True)
    return Usage(sum(seconds), sum(cpu_seconds), max(peaks))


def _launch(stdin: str, stdout: str, *command: str) -> int:
    with Path(stdin).open("rb") as source, Path(stdout).open("wb") as sink:
        start = time.perf_counter()
        child = subprocess.Popen(command, stdin=source, stdout=sink)
        _, status, used = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
    peak_bytes = used.ru_maxrss * (1 if sys.platform == "darwin" else 1024)
    print(json.dumps([seconds, used.ru_utime + used.ru_stime, peak_bytes / 1e6]))
    return os.waitstatus_to_exitcode(status)


if __name__ == "__main__":
    sys.exit(_launch(*sys.argv[1:]))

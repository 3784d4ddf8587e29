"""The suite that compares several threads with one."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from statistics import fmean, median

from bench import Bench, speedup
from programs import CORES, warm_epochs

# The row, its data and flags, the threads, the processes that keep cores busy, and the turns.
CASES = [
    ("mnist, two threads", "mnist", [], 2, 0, 3),
    ("letter, all cores", "letter", [], len(CORES), 0, 3),
    ("small: vowel, all cores", "vowel", ["--epochs", 2000], len(CORES), 0, 3),
    (
        "small: usps at the paper's recipe and batch 32, all cores",
        "usps",
        ["--recipe", "paper", "--batch", 32],
        len(CORES),
        0,
        3,
    ),
    ("busy machine: mnist, all cores", "mnist", ["--epochs", 10], len(CORES), len(CORES), 1),
]


@contextmanager
def _busy(count: int) -> Iterator[None]:
    """Spinning processes, which also end if this one is killed."""
    spin = "import os\nparent = os.getppid()\nwhile os.getppid() == parent: pass"
    spinners = [subprocess.Popen([sys.executable, "-c", spin]) for _ in range(count)]
    try:
        yield
    finally:
        for spinner in spinners:
            spinner.kill()
            spinner.wait()


def threads(bench: Bench) -> None:
    """Warm epochs on several threads against one, at the default recipe unless a row says otherwise.

    A time is the mean of a run's second half, so stalls count; short runs take turns, and the median of three is shown.
    A busy machine has a spinning process for each core.
    """
    for row, name, flags, several, spinners, turns in CASES:
        if bench.wants(row):
            train = bench.inputs.public(name)[0]
            times = [[], []]
            with _busy(spinners):
                for _ in range(1 if bench.inputs.smoke else turns):
                    for side, count in zip(times, (1, several)):
                        side.append(fmean(warm_epochs(train, *flags, "--threads", count)))
            one, many = map(median, times)
            bench.add(row, {"Threads": several, "Ours ms": many, "One thread ms": one} | speedup(many, one))

"""Suites on large generated data, which is written for each row and then deleted."""

import os
import tempfile
from functools import cache
from pathlib import Path
from statistics import fmean

import numpy as np
from bench import Bench
from inputs import labels_of, write_idx
from programs import Run, polytron

CLASSES = 10
TEST_ROWS = 20_000
USUAL_ROWS, USUAL_FEATURES = 100_000, 50
# 2.2 billion values, which is more than 2^31.
LARGE_ROWS, LARGE_FEATURES = 2_800_000, 784


def _train(bench: Bench, rows: int, features: int) -> Run:
    with tempfile.TemporaryDirectory(dir=bench.inputs.scratch) as folder:
        train, test = (
            bench.inputs.clusters(Path(folder), name, bench.inputs.rows(count), features, CLASSES)
            for name, count in (("train", rows), ("test", TEST_ROWS))
        )
        return polytron("train", train, "--test", test, "--json", watch=True)


def scale(bench: Bench) -> None:
    """How the time and the peak resident memory of a whole process with no flags grow with the data.

    The usual size is 100,000 generated dense rows of 50 features in 10 classes.
    """
    usual = cache(lambda: _train(bench, USUAL_ROWS, USUAL_FEATURES))
    for row, rows, features, is_tenfold in (
        ("ten times the rows", 10 * USUAL_ROWS, USUAL_FEATURES, True),
        ("ten times the features", USUAL_ROWS, 10 * USUAL_FEATURES, True),
        ("ten million rows of 20 features", 10_000_000, 20, False),
    ):
        if bench.wants(row):
            run = _train(bench, rows, features)
            columns = {"Seconds": run.seconds, "MB": run.resident, "Accuracy %": 100 * run.json["accuracy"]}
            if is_tenfold:
                growth = {
                    "Times the time": run.seconds / usual().seconds,
                    "Times the memory": run.resident / usual().resident,
                }
                columns |= {"Usual seconds": usual().seconds, "Usual MB": usual().resident} | growth
            bench.add(row, columns)


def _shuffled(images: Path) -> Path:
    labels = np.fromfile(labels_of(images), np.uint8, offset=8)
    x = np.memmap(images, np.uint8, "r", offset=16, shape=(len(labels), LARGE_FEATURES))
    order = np.random.default_rng(0).permutation(len(labels))
    return write_idx(
        images.with_name("shuffled-images-idx3-ubyte"), labels[order], LARGE_FEATURES, lambda part: x[order[part]]
    )


def large(bench: Bench) -> None:
    """A file of more than 2^31 values, sorted by class, under -Xmx512m, against the same rows shuffled and on the heap.

    Both runs take two epochs with six neurons a class, and the page cache is warm.
    It needs 5 GB of disk and 12 GB of memory.
    """
    if not bench.wants(row := "sorted, -Xmx512m"):
        return
    rows = bench.inputs.rows(LARGE_ROWS)
    with tempfile.TemporaryDirectory(dir=bench.inputs.scratch) as name:
        folder = Path(name)
        test = bench.inputs.clusters(folder, "test", bench.inputs.rows(TEST_ROWS), LARGE_FEATURES, CLASSES)

        def measure(train: Path, heap: str) -> dict:
            options = {"JAVA_OPTS": f"{os.environ.get('JAVA_OPTS', '')} -Xmx{heap} -Dpolytron.cache={folder}"}
            run = polytron(
                "train", train, "--test", test, "--neurons", 6, "--epochs", 2, "--json", watch=True, env=options
            )
            train.unlink()
            pace = 1000 * rows / fmean(run.json["epoch_ms"])
            return {
                "Seconds": run.seconds,
                "Rows a second": pace,
                "Anonymous MB": run.anonymous,
                "Accuracy %": 100 * run.json["accuracy"],
            }

        by_class = bench.inputs.clusters(folder, "sorted", rows, LARGE_FEATURES, CLASSES, sort=True)
        # A quarter of the heap may hold rows.
        on_heap = bench.peer("large on the heap", lambda: measure(_shuffled(by_class), "12g"))
        mapped = measure(by_class, "512m")
    share = mapped["Rows a second"] / on_heap["Rows a second"]
    bench.add("shuffled, on the heap", on_heap)
    bench.add(row, mapped | {"Share of the pace": share})

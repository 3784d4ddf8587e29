"""The suite that times whole processes, from launch to exit."""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
from accuracy import learner
from bench import Bench, speedup
from inputs import Pair
from jvm import java
from programs import liblinear, polytron, python_peer, run

TURNS = 3
SMALL_ROWS = 5000


def _typical(command: Callable) -> float:
    return median(command().seconds for _ in range(TURNS))


def _model_of(bench: Bench, train: Path, owner: str) -> Path:
    return bench.inputs.scratch / f"{train.parent.name}-{train.name}.{owner}"


@cache
def _ours(bench: Bench, files: Pair, with_test: bool) -> dict:
    model = _model_of(bench, files[0], "model")
    seconds = _typical(lambda: polytron("train", files[0], "-o", model, *(("--test", files[1]) if with_test else ())))
    return {"seconds": seconds, "accuracy": polytron("evaluate", model, files[1], "--json").json["accuracy"]}


def _mlp(bench: Bench, name: str, files: Pair) -> dict:
    best = min(
        (learner(bench, "mlp", name, files, one_core) for one_core in (True, False)), key=lambda fit: fit["fit_seconds"]
    )
    return {"seconds": best["fit_seconds"], "accuracy": best["accuracy"]}


def _liblinear(bench: Bench, files: Pair, solver: int, in_java: bool = False) -> dict:
    model = _model_of(bench, files[0], "liblinear-java" if in_java else "liblinear")

    def measure() -> dict:
        trainer = [*java("jmh"), "de.bwaldvogel.liblinear.Train"] if in_java else ["liblinear-train"]
        return liblinear(trainer, solver, *files, model)

    return bench.peer(f"{model.name} -s {solver}", measure)


def _tribuo(bench: Bench, files: Pair) -> dict:
    def measure() -> dict:
        finished = run(*java("src/tribuo"), "-XX:MaxRAMPercentage=60", "org.polytron.tribuo.TribuoPeer", *files)
        return {"seconds": finished.seconds} | finished.json

    return bench.peer("tribuo", measure)


def process(bench: Bench) -> None:
    """Whole processes with no flags, reading and saving included, on all cores.

    Ours is the median of three runs, and a peer trains once. The MLP's time is its fit alone, on one core or on all,
    whichever is faster. Tribuo's process also scores the test data, and so in that row does ours.
    """
    public, text, tf_idf = bench.inputs.public, bench.inputs.text, bench.inputs.tf_idf
    # The row, its data set, the form of its files, and its peer.
    for row, name, form, peer in (
        ("mnist, MLP", "mnist", public, lambda files: _mlp(bench, "mnist", files)),
        ("letter, MLP", "letter", public, lambda files: _mlp(bench, "letter", files)),
        ("mnist text, liblinear-train -s 2", "mnist", text, lambda files: _liblinear(bench, files, 2)),
        ("mnist text, liblinear-java -s 2", "mnist", text, lambda files: _liblinear(bench, files, 2, True)),
        ("mnist text, Tribuo", "mnist", text, lambda files: _tribuo(bench, files)),
        ("20newsgroups counts, liblinear-train -s 1", "20newsgroups", text, lambda files: _liblinear(bench, files, 1)),
        ("20newsgroups tf-idf, liblinear-train -s 1", "20newsgroups", tf_idf, lambda files: _liblinear(bench, files, 1)),
    ):
        if bench.wants(row):
            files = form(name)
            ours, theirs = _ours(bench, files, "Tribuo" in row), peer(files)
            columns = {
                "Ours s": ours["seconds"],
                "Peer s": theirs["seconds"],
                "Ours %": 100 * ours["accuracy"],
                "Peer %": 100 * theirs["accuracy"],
            }
            bench.add(row, columns | speedup(ours["seconds"], theirs["seconds"]))
    _predict(bench)


def _predict(bench: Bench) -> None:
    if bench.wants(row := "predict on mnist's training text, liblinear-predict"):
        files = bench.inputs.text("mnist")
        rows, labels = files[0], bench.inputs.scratch / "labels.txt"
        # Both sides need their models.
        _ours(bench, files, False)
        _liblinear(bench, files, 2)
        ours = _typical(lambda: polytron("predict", _model_of(bench, rows, "model"), rows))
        theirs = bench.peer(
            row, lambda: _typical(lambda: run("liblinear-predict", rows, _model_of(bench, rows, "liblinear"), labels))
        )
        bench.add(row, {"Ours s": ours, "Peer s": theirs} | speedup(ours, theirs))


def short(bench: Bench) -> None:
    """Tables of under 5,000 training rows, against LightGBM's whole Python process. Both sides also score the test rows."""
    for name, files in bench.inputs.pairs("tables", "csv.xz").items():
        if bench.wants(name) and len(pd.read_csv(files[0], low_memory=False)) < SMALL_ROWS:
            ours = polytron("train", files[0], "--test", files[1]).seconds
            theirs = bench.peer(f"process {name}", lambda: python_peer("boosted_trees.py", "lightgbm", *files).seconds)
            bench.add(name, {"Ours s": ours, "LightGBM s": theirs} | speedup(ours, theirs))


def _generated_table(file: Path, rows: int, seed: int) -> Path:
    """Forty normal columns. The log-odds of the class have slopes, a curve, a step and products of ten of them."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=(rows, 40))
    odds = x[:, :4] @ [1, -0.7, 0.5, 0.3] + np.sin(2 * x[:, 4]) + (x[:, 5] > 0.5) + x[:, 6] * x[:, 7] - x[:, 8] * (x[:, 9] > 0)
    header = ",".join([*(f"x{j}" for j in range(40)), "label"])
    np.savetxt(file, np.column_stack([x, odds > rng.logistic(size=rows)]), "%.5g", ",", header=header, comments="")
    return file


def million(bench: Bench) -> None:
    """A generated CSV file of a million rows and 40 columns: our whole process, against LightGBM's fit alone."""
    train, test = (
        _generated_table(bench.inputs.scratch / f"million-{seed}.csv", bench.inputs.rows(rows), seed)
        for seed, rows in enumerate((1_000_000, 100_000))
    )
    model = _model_of(bench, train, "model")
    ours = _typical(lambda: polytron("train", train, "-o", model))
    loss = polytron("evaluate", model, test, "--json").json["log_loss"]
    peer = bench.peer("million", lambda: python_peer("boosted_trees.py", "lightgbm", train, test).json)
    columns = {"Ours s": ours, "LightGBM s": peer["fit_seconds"], "Our loss": loss, "Its loss": peer["log_loss"]}
    bench.add("a million rows", columns | speedup(ours, peer["fit_seconds"]))

"""Suites that time warm epochs on one core, against the same algorithm in Python."""

import json
import random
import tempfile
from pathlib import Path
from statistics import median

from bench import Bench, speedup
from jvm import peak_gflops
from kernels import padded
from programs import polytron, python_peer, warm_epochs

SHAPE_ROWS = 20_000
# Features, classes, neurons a class, batch.
SHAPES = [
    (784, 10, 10, 256),
    (784, 10, 32, 256),
    (256, 10, 6, 64),
    (37, 10, 6, 64),
    (37, 10, 32, 64),
    (256, 2, 6, 64),
    (256, 100, 6, 64),
    (37, 100, 10, 256),
]


def _paper_epoch(bench: Bench, train: Path, batch: int, epochs: int, *flags) -> float:
    epochs = 2 if bench.inputs.smoke else epochs
    return median(
        warm_epochs(
            train, "--recipe", "paper", "--batch", batch, "--epochs", epochs, "--threads", 1, *flags, one_core=True
        )
    )


def _cce(bench: Bench, row: str, train: Path, neurons: int, batch: int, epochs: int) -> tuple[dict, float, float]:
    """A row's columns of times, our time, and the faster peer's."""
    ours = _paper_epoch(bench, train, batch, epochs, "--rate", 0.5, "--neurons", neurons)
    peers = bench.peer(
        f"cce {row}", lambda: python_peer("same_algorithm.py", train, neurons, batch, one_core=True).json
    )
    theirs = {f"{name} ms": figures["ms_per_epoch"] for name, figures in peers.items()}
    return {"Ours ms": ours} | theirs, ours, min(theirs.values())


def grid(bench: Bench) -> None:
    """An epoch of the paper's recipe on one core, against the faster of NumPy and JAX.

    Six neurons a class. Each time is the median over the second half of a run's epochs.
    """
    for name, epochs in (("mnist", 40), ("letter", 200), ("usps", 200)):
        for batch in (1, 32, 256):
            if bench.wants(row := f"{name}, batch {batch}"):
                columns, ours, theirs = _cce(bench, row, bench.inputs.public(name)[0], 6, batch, epochs)
                bench.add(row, columns | speedup(ours, theirs))


def shapes(bench: Bench) -> None:
    """The grid's measurement on other shapes, with 20,000 generated dense rows.

    Our share of the FMA peak counts padded lanes.
    """
    _shapes(bench, SHAPES)


def narrow(bench: Bench) -> None:
    """The same on ten shapes drawn by the seed: 4 to 64 features, 2 to 30 classes and batches of 32 to 512.

    Each is drawn evenly on a logarithmic scale, since most real tables are narrow and have few classes.
    """
    source = random.Random(bench.seeds[0] if bench.seeds else 1)

    def draw(least: int, most: int) -> int:
        return round(least * (most / least) ** source.random())

    _shapes(bench, [(draw(4, 64), draw(2, 30), 6, draw(32, 512)) for _ in range(10)])


def _shapes(bench: Bench, sizes: list[tuple[int, int, int, int]]) -> None:
    rows = bench.inputs.rows(SHAPE_ROWS)
    for features, classes, neurons, batch in sizes:
        if bench.wants(row := f"{features} features, {classes} classes x {neurons} neurons, batch {batch}"):
            peak = peak_gflops(bench.inputs.smoke)
            weights = features * classes * neurons
            # Long enough that the second half is past the JIT compiler.
            epochs = 30 if weights > 100_000 else 100 if weights > 10_000 else 400
            with tempfile.TemporaryDirectory(dir=bench.inputs.scratch) as folder:
                train = bench.inputs.clusters(Path(folder), "train", rows, features, classes)
                columns, ours, theirs = _cce(bench, row, train, neurons, batch, epochs)
            ms_per_neuron_at_peak = 4e-6 * rows * (features + 1) / peak
            our_share = 100 * ms_per_neuron_at_peak * padded(classes * neurons) / ours
            their_share = 100 * ms_per_neuron_at_peak * classes * neurons / theirs
            shares = {"Ours, % of peak": our_share, "Peer, % of peak": their_share}
            bench.add(row, columns | shares | speedup(ours, theirs))


def candidates(bench: Bench) -> None:
    """An epoch of one member of each of the default's candidates on one core, against the same network in JAX.

    Both use Adam. JAX gets its inputs ready encoded, and trains no gains and no running mean.
    """
    model = bench.inputs.scratch / "candidate.model"
    for name in ("adult", "magic"):
        train = bench.inputs.pairs("tables", "csv.xz")[name][0]
        for candidate in ("linear", "layer", "smooth", "hidden"):
            if bench.wants(row := f"{name}, {candidate}"):
                alone = ("--candidates", candidate, "--optimizer", "adam", "--members", 1, "--folds", 0, "--threads", 1)
                ours = median(warm_epochs(train, *alone, "--epochs", 400 if candidate == "linear" else 150, "-o", model, one_core=True))
                settings = json.dumps(polytron("info", model, "--json").json["trained_with"])
                theirs = bench.peer(row, lambda: python_peer("same_network.py", train, settings, one_core=True).json)
                bench.add(row, {"Ours ms": ours, "JAX ms": theirs["ms_per_epoch"]} | speedup(ours, theirs["ms_per_epoch"]))


def aamse(bench: Bench) -> None:
    """An AAMSE epoch on one core, against the same update as in-place BLAS calls from NumPy."""
    for name, our_epochs, their_epochs in (("usps", 40, 6), ("mnist", 4, 2)):
        for batch in (1, 256):
            if bench.wants(row := f"{name}, batch {batch}"):
                train = bench.inputs.public(name)[0]
                ours = _paper_epoch(bench, train, batch, our_epochs, "--method", "aamse")
                theirs = bench.peer(
                    f"aamse {row}", lambda: python_peer("aamse.py", train, batch, their_epochs, one_core=True).json
                )["ms_per_epoch"]
                bench.add(row, {"Ours ms": ours, "NumPy ms": theirs} | speedup(ours, theirs))

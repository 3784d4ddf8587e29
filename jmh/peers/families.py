"""Writes generated classification problems as DIR/FAMILY-SEED/{train,test}.csv.

usage: families.py DIR SEED [FAMILY...]
"""

import sys
from collections.abc import Callable
from pathlib import Path

import numpy as np
from numpy.random import Generator

TEST_ROWS = 10_000
Rows = tuple[np.ndarray, np.ndarray]


def blobs(rng: Generator, rows: int, features: int, classes: int, each: int, spread: float, prior=None) -> Rows:
    centres = rng.normal(size=(classes, each, features)) * spread
    y = rng.choice(classes, rows, p=prior)
    return centres[y, rng.integers(each, size=rows)] + rng.normal(size=(rows, features)), y


def linear(rng: Generator, x: np.ndarray, classes: int, flipped: float) -> Rows:
    y = (x @ rng.normal(size=(x.shape[1], classes))).argmax(1)
    return x, np.where(rng.random(len(y)) < flipped, rng.integers(classes, size=len(y)), y)


def skewed(rng: Generator, rows: int, classes: int) -> Rows:
    prior = np.geomspace(100, 1, classes)
    return blobs(rng, rows, 12, classes, 3, 1.0, prior / prior.sum())


def irrelevant(rng: Generator, rows: int) -> Rows:
    x, y = blobs(rng, rows, 5, 4, 3, 2.0)
    return np.hstack([x, rng.normal(size=(rows, 95))]), y


def log_normal(rng: Generator, rows: int) -> Rows:
    x, y = blobs(rng, rows, 15, 5, 3, 1.0)
    return np.exp(1.2 * x), y


def outliers(rng: Generator, rows: int) -> Rows:
    y = rng.integers(4, size=rows)
    centres = rng.normal(size=(4, 3, 15)) * 1.5
    return centres[y, rng.integers(3, size=rows)] + rng.standard_t(1.5, (rows, 15)), y


def mixed_units(rng: Generator, rows: int) -> Rows:
    x, y = blobs(rng, rows, 16, 6, 3, 1.0)
    x = (x + rng.normal(size=16) * 50) * 10.0 ** rng.integers(-4, 5, 16)
    return np.hstack([x, np.full((rows, 2), 7.0), np.zeros((rows, 2))]), y


def correlated(rng: Generator, rows: int) -> Rows:
    x, y = blobs(rng, rows, 30, 6, 2, 0.7)
    left, right = (np.linalg.qr(rng.normal(size=(30, 30)))[0] for _ in range(2))
    return x @ (left * np.geomspace(1, 0.01, 30)) @ right, y


def teacher(rng: Generator, rows: int) -> Rows:
    x = rng.normal(size=(rows, 20))
    hidden = np.maximum(0, x @ rng.normal(size=(20, 30)))
    return x, ((hidden - hidden.mean(0)) @ rng.normal(size=(30, 5))).argmax(1)


def spirals(rng: Generator, rows: int) -> Rows:
    y, radius = rng.integers(3, size=rows), rng.uniform(0.1, 1, rows)
    angle = 7 * radius + y * 2 * np.pi / 3 + rng.normal(size=rows) * 0.3
    return np.stack([radius * np.cos(angle), radius * np.sin(angle)], 1), y


def shells(rng: Generator, rows: int) -> Rows:
    x = rng.normal(size=(rows, 10))
    return x, np.digitize((x * x).sum(1), [7.6, 11.3])


def categories(rng: Generator, rows: int) -> Rows:
    levels = rng.integers(8, size=(rows, 10))
    score = sum(rng.normal(size=(8, 3))[levels[:, j]] for j in range(10))
    score = score + sum(2 * rng.normal(size=(8, 8, 3))[levels[:, j], levels[:, j + 1]] for j in (0, 2))
    return np.eye(8)[levels].reshape(rows, -1), score.argmax(1)


FAMILIES: dict[str, tuple[int, Callable[[Generator, int], Rows]]] = {
    "mixture": (10_000, lambda rng, n: blobs(rng, n, 20, 10, 4, 0.9)),
    "linear": (10_000, lambda rng, n: linear(rng, rng.normal(size=(n, 60)), 2, 0)),
    "linear-noisy": (5_000, lambda rng, n: linear(rng, rng.normal(size=(n, 40)), 5, 0.15)),
    "linear-heavy": (5_000, lambda rng, n: linear(rng, rng.standard_t(2, (n, 20)), 3, 0.02)),
    "100-rows-mixture": (100, lambda rng, n: blobs(rng, n, 6, 3, 2, 1.5)),
    "100-rows-linear": (100, lambda rng, n: linear(rng, rng.normal(size=(n, 10)), 2, 0.05)),
    "1000-classes": (20_000, lambda rng, n: blobs(rng, n, 32, 1000, 1, 0.9)),
    "skew-2": (8_000, lambda rng, n: skewed(rng, n, 2)),
    "skew-8": (8_000, lambda rng, n: skewed(rng, n, 8)),
    "irrelevant": (5_000, irrelevant),
    "log-normal": (5_000, log_normal),
    "outliers": (5_000, outliers),
    "mixed-units": (5_000, mixed_units),
    "correlated": (5_000, correlated),
    "wide": (400, lambda rng, n: blobs(rng, n, 1000, 4, 1, 0.11)),
    "teacher": (10_000, teacher),
    "spirals": (2_000, spirals),
    "shells": (4_000, shells),
    "categories": (8_000, categories),
}


def main(folder: str, seed: int, names: list[str]) -> None:
    for name in names or FAMILIES:
        rows, generate = FAMILIES[name]
        x, y = generate(np.random.default_rng(seed), rows + TEST_ROWS)
        table = np.column_stack([x, y])
        header = ",".join([f"x{j + 1}" for j in range(x.shape[1])] + ["label"])
        out = Path(folder) / f"{name}-{seed}"
        out.mkdir(parents=True, exist_ok=True)
        for part, block in (("train", table[:rows]), ("test", table[rows:])):
            np.savetxt(out / f"{part}.csv", block, "%.7g", ",", header=header, comments="")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]), sys.argv[3:])

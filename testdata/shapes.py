"""Writes the sample data beside this script: a core, a ring around it, and four outer corners.

The classes share one centre, so no linear model separates them. Needs NumPy.
"""

from pathlib import Path

import numpy as np

CLASSES = ["core", "ring", "corner"]
FEATURES = ["x", "y", "height", "noise"]


def draw(rng, label):
    if label == "core":
        centre, spread = np.zeros(2), 0.4
    elif label == "ring":
        angle = rng.uniform(0, 2 * np.pi)
        centre, spread = 2 * np.array([np.cos(angle), np.sin(angle)]), 0.22
    else:
        centre, spread = rng.choice([-2.8, 2.8], 2), 0.4
    x, y = rng.normal(centre, spread)
    return [f"{value:.4f}" for value in (x, y, 5 + x - y + rng.normal(0, 0.5), rng.uniform())]


def write(name, count, rng):
    labels = rng.permutation(CLASSES * (count // len(CLASSES)))
    rows = [(draw(rng, label), str(label)) for label in labels]
    table = [FEATURES + ["label"]] + [cells + [label] for cells, label in rows]
    pairs = [[label] + [f"{j}:{v}" for j, v in enumerate(cells, 1)] for cells, label in rows]
    for suffix, separator, lines in ((".csv", ",", table), (".libsvm", " ", pairs)):
        text = "".join(separator.join(line) + "\n" for line in lines)
        Path(__file__).with_name(name + suffix).write_text(text, newline="\n")


if __name__ == "__main__":
    generator = np.random.default_rng(1)
    write("shapes-train", 600, generator)
    write("shapes-test", 300, generator)

"""Writes golden-steps.txt: three whole training steps of several networks, by JAX's autodiff in float64.

usage: jmh/peers/run testdata/golden-steps.py

A line has a case's flags, each step's total loss, and the first rows' scores after the last step.
The rows and the start come from the formulas that StepGoldenTest has too.
"""

from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
from jax.scipy.special import logsumexp

jax.config.update("jax_enable_x64", True)

STEPS, SCORED_ROWS, ROW_LENGTH = 3, 12, 2
OWNERS, CLASS_WEIGHTS = np.array([0, 0, 1, 1, 1, 2]), np.array([1, 0.5, 2])
# For each feature, its runs of knots from 0 outwards. Further features repeat them.
KNOTS = [[[-0.5, -1.25], [0.25, 0.75, 1.5]], [[1]], [[-1], [0.5, 1.25]]]
USUAL = {"features": 3, "hidden": "", "activation": "relu", "bins": 0, "gain-rate": 0, "weight-decay": 0, "bias-rate": 1, "skip": 0}

CASES = [
    "optimizer=sgd batch=40 rate=0.5 weight-decay=0.1 bias-rate=0.5",
    "optimizer=adam batch=40 rate=0.1 weight-decay=0.1 skip=0.6",
    "optimizer=adam batch=20 rate=0.1 bins=4 gain-rate=2 weight-decay=0.2",
    "optimizer=muon batch=20 rate=0.1 bins=4",
    "optimizer=sgd batch=150 rate=0.5 hidden=9 gain-rate=3 weight-decay=0.05",
    "optimizer=adam batch=300 rate=0.05 hidden=70,17 bins=4 gain-rate=1 bias-rate=0.25 weight-decay=0.2 skip=0.8",
    "optimizer=adam batch=50 rate=0.05 hidden=5 activation=gated",
    "optimizer=muon batch=1030 rate=0.2 hidden=37,70 activation=gated bins=4 gain-rate=0.5 bias-rate=0.1 weight-decay=0.1",
    "features=102 optimizer=muon batch=60 rate=0.05 hidden=8 activation=gated bins=4 gain-rate=0.5 weight-decay=0.1",
]


def values(stream: int, rows: int, columns: int) -> np.ndarray:
    mixed = (stream * 7919 + np.arange(rows)[:, None] * 104729 + np.arange(columns) * 1299709) % 10007
    return (mixed * mixed % 10007 % 256 * 2 - 255) / 256


def centred_inputs(x: np.ndarray, binned: bool) -> tuple[np.ndarray, int]:
    """What each row of the first parameter multiplies, and which row is the bias's."""
    means = (1 + values(8, 3 * x.shape[1], 1)[:, 0]) / 8
    if not binned:
        return np.c_[(x - means[:x.shape[1]]) / ROW_LENGTH, np.ones(len(x))], x.shape[1]
    clipped, ramps, slopes = x / np.sqrt(1 + (x / 3) ** 2), [], []
    for feature, runs in enumerate(KNOTS * (x.shape[1] // 3)):
        several, slope = sum(map(len, runs)) > 1, 0
        for run in runs:
            beyond = np.cumsum(means[len(ramps):len(ramps) + len(run)][::-1])[::-1]
            for inner, knot, mean in zip([0, *run], run, beyond):
                ramp = np.clip((clipped[:, feature] - inner) / (knot - inner), 0, 1) - mean
                ramps.append(ramp * (0.5 if several else 1))
                slope = slope + ramp * (knot - inner)
        slopes += [slope] if several else []
    return np.c_[np.array(ramps).T / ROW_LENGTH, np.ones(len(x)), np.array(slopes).T / ROW_LENGTH], len(ramps)


def orthogonal(x: np.ndarray) -> np.ndarray:
    x = x / np.sqrt(np.linalg.norm(x.T @ x))
    for _ in range(3):
        a = x @ x.T
        x = 3.4445 * x - 4.775 * a @ x + 2.0315 * a @ a @ x
    return x * 0.2 * np.sqrt(max(x.shape))


def run(case: str) -> tuple[list[float], np.ndarray]:
    given = USUAL | dict(flag.split("=") for flag in case.split())
    rate, decay, gain_rate, bias_rate, skip = (
        float(given[name]) for name in ("rate", "weight-decay", "gain-rate", "bias-rate", "skip")
    )
    optimizer, batch, gated = given["optimizer"], int(given["batch"]), given["activation"] == "gated"
    hidden = [int(width) for width in given["hidden"].split(",") if width]
    plain = not (hidden or given["bins"] or gain_rate or optimizer == "muon")
    x = 2 * values(9, STEPS * batch, int(given["features"]))
    classes = (x[:, 0] * x[:, 2] > 0).astype(int) + (x[:, 1] > 0)
    inputs, bias = (np.c_[x, np.ones(len(x))], x.shape[1]) if plain else centred_inputs(x, bool(given["bins"]))
    rows = [inputs.shape[1], *(width + 1 for width in hidden)]
    columns = [width * (2 if gated and not at else 1) for at, width in enumerate(hidden)] + [len(OWNERS)]
    layers = [values(at, *shape) * (0.5 if plain else 0.25 if at else 1) for at, shape in enumerate(zip(rows, columns))]
    gains = np.ones(rows[0])

    def scores(layers, gains, at):
        z = inputs[at] @ (gains[:, None] * layers[0])
        for number, layer in enumerate(layers[1:]):
            h = jax.nn.relu(z[:, :hidden[0]]) * z[:, hidden[0]:] if gated and not number else jax.nn.relu(z)
            z = h @ layer[:-1] + layer[-1]
        return z

    def loss(layers, gains, at):
        z = scores(layers, gains, at)
        each = logsumexp(z, axis=1) - logsumexp(z, axis=1, where=jnp.asarray(OWNERS == classes[at][:, None]))
        return (jnp.where(each < skip, 0, each) * CLASS_WEIGHTS[classes[at]]).mean(), each.sum()

    moments, losses, keep = {}, [], 1 / (1 + rate * decay)

    def direction(name, g, step):
        if optimizer == "sgd":
            return g
        m, v = moments.get(name, (0, 0))
        m, v = moments[name] = 0.9 * m + 0.1 * g, 0.99 * v + 0.01 * (g * g + 1e-16)
        return m / (1 - 0.9**step) / np.sqrt(v / (1 - 0.99**step))

    for step in range(1, STEPS + 1):
        # A plain layer decays first, biases and all; the others after their gradient is known.
        layers = [layer * keep for layer in layers] if plain else layers
        (gradients, for_gains), total = jax.grad(loss, (0, 1), has_aux=True)(
            layers, gains, np.arange((step - 1) * batch, step * batch)
        )
        losses.append(float(total))
        for at, g in enumerate(map(np.array, gradients)):
            weights = np.arange(rows[at]) != (rows[at] - 1 if at else bias)
            move = direction(at, g, step).copy()
            if optimizer == "muon" and (at == 0 or at < len(hidden)):
                ahead = (0.9 * moments[at][0] + 0.1 * g)[weights]
                move[weights] = np.hstack([orthogonal(ahead[:, j:j + 64]) for j in range(0, columns[at], 64)])
            factor = min(1, 2 / np.sqrt(rows[at] - 1)) if at else 1 / ROW_LENGTH if plain and optimizer == "adam" else 1
            layers[at] = layers[at] * np.where(weights, 1 if plain else keep, 1)[:, None]
            layers[at] = layers[at] - rate * np.where(weights, factor, bias_rate)[:, None] * move
        gains = gains / (1 + gain_rate * rate / 16) - gain_rate * rate * direction("gains", np.array(for_gains), step)
        gains[bias] = 1
    return losses, scores(layers, gains, np.arange(SCORED_ROWS))


if __name__ == "__main__":
    with Path(__file__).with_name("golden-steps.txt").open("w") as out:
        for flags in CASES:
            fields = (" ".join(f"{value:.9g}" for value in np.ravel(numbers)) for numbers in run(flags))
            print(flags, *fields, sep=";", file=out)

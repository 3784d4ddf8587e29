"""Writes golden-cce.txt and golden-network.txt: losses and gradients from JAX's autodiff, in float64.

usage: jmh/peers/run testdata/golden-make.py

Each line is a name and its values, row by row; `counts` begins a case. The inputs are exact in float32.
"""

from pathlib import Path

import jax
import jax.numpy as jnp
import numpy as np
from jax.scipy.special import logsumexp

jax.config.update("jax_enable_x64", True)

# Neurons of each class, rows, features, and the size of the weights.
CASES = [
    ([1, 1], 3, 2, 1),
    ([2, 2], 4, 3, 1),
    ([6, 6, 6], 5, 4, 0.25),
    ([1, 16, 3, 13], 7, 3, 2),
    ([3, 2, 4], 6, 5, 16),
]

# Neurons of each class, rows, the ramps of each run, and hidden units.
NETWORKS = [([1, 1], 3, [1], 2), ([2, 3], 5, [3, 1, 2], 17), ([4, 4, 4], 4, [2, 5], 33)]


def losses(z, own):
    return logsumexp(z, axis=1) - logsumexp(z, axis=1, where=own)


def paper_losses(z, own):
    return -(jax.nn.softmax(z, where=own) * jax.nn.log_softmax(z)).sum(1)


def case(rng: np.random.Generator, counts: list[int], rows: int, features: int, size: float) -> dict:
    # Multiples of 1/32 make every score exact in float32, so the softmax alone is on trial.
    x = rng.integers(-32, 33, (rows, features)) / 32
    w = rng.integers(-32, 33, (features, sum(counts))) / 32 * size
    classes = rng.integers(len(counts), size=rows)
    own = jnp.asarray(np.repeat(np.arange(len(counts)), counts) == classes[:, None])
    return {
        "counts": counts,
        "classes": classes,
        "x": x,
        "w": w,
        "loss": losses(x @ w, own),
        "paper-loss": paper_losses(x @ w, own),
        "score-gradient": jax.grad(lambda z: losses(z, own).sum())(x @ w),
        "weight-gradient": jax.grad(lambda v: losses(x @ v, own).sum())(w),
    }


def network(rng: np.random.Generator, counts: list[int], rows: int, runs: list[int], hidden: int) -> dict:
    """Runs of ramps, each run with a slope, under gains; then a ReLU layer, and CCE."""

    def draw(*shape: int) -> np.ndarray:
        return rng.integers(-32, 33, shape) / 32

    n = sum(runs)
    run = np.repeat(np.arange(len(runs)), runs)
    slopes = n + 1 + run
    summed = np.tril(run[:, None] == run)
    spans, means, w = draw(n), draw(n), draw(hidden + 1, sum(counts))
    p, gains = draw(n + 1 + len(runs), hidden), draw(n + 1 + len(runs))
    gains[n] = 1
    x = np.c_[draw(rows, n), np.ones(rows)]
    classes = rng.integers(len(counts), size=rows)
    own = jnp.asarray(np.repeat(np.arange(len(counts)), counts) == classes[:, None])

    def weights(gained):
        sums = summed @ (gained[:n] + spans[:, None] * gained[slopes])
        return jnp.vstack([sums, gained[n] - means @ sums])

    def loss(z):
        return losses(jax.nn.relu(z) @ w[:-1] + w[-1], own).sum()

    gained = gains[:, None] * p
    return {
        "counts": counts,
        "classes": classes,
        "slopes": slopes,
        "spans": spans,
        "means": means,
        "gains": gains,
        "p": p,
        "x": x,
        "w": w,
        "weights": weights(gained),
        "hidden-gradient": jax.grad(loss)(x @ weights(gained)),
        "parameter-gradient": jax.grad(lambda v: loss(x @ weights(v)))(gained),
        "gain-gradient": jax.grad(lambda g: loss(x @ weights(g[:, None] * p)))(gains),
    }


def write(name: str, make, shapes: list[tuple]) -> None:
    rng = np.random.default_rng(1)
    with Path(__file__).with_name(name).open("w") as out:
        for shape in shapes:
            for key, values in make(rng, *shape).items():
                print(key, *(f"{value:.12g}" for value in np.ravel(values)), file=out)


if __name__ == "__main__":
    write("golden-cce.txt", case, CASES)
    write("golden-network.txt", network, NETWORKS)

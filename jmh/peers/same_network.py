"""Times Adam on the CCE loss in JAX, for a network with the bins, layers and batch of one of our candidates.

usage: same_network.py TRAIN.csv SETTINGS
SETTINGS is the JSON object `trained_with` of `polytron info --json`. Prints one JSON line, with the median epoch.
"""

import json
import sys
import time

import jax
import jax.numpy as jnp
import numpy as np
import pandas as pd

EPOCHS = 8
RATE, BETA1, BETA2 = 0.003, 0.9, 0.99


def encoded(table: pd.DataFrame, bins: int) -> np.ndarray:
    """A flag for each category, and a number as it is or as ramps between its quantiles."""
    parts = []
    for _, column in table.items():
        if not pd.api.types.is_numeric_dtype(column):
            parts.append(pd.get_dummies(column).to_numpy("f"))
            continue
        values = column.fillna(column.median()).to_numpy()[:, None]
        knots = np.unique(np.quantile(values, np.linspace(0, 1, bins + 1)))
        parts.append(np.clip((values - knots[:-1]) / np.diff(knots), 0, 1) if bins else (values - values.mean()) / values.std())
    return np.hstack(parts).astype("f")


def main(train: str, settings: dict) -> None:
    table = pd.read_csv(train)
    y = pd.factorize(table.pop("label"))[0]
    x = encoded(table, int(settings["bins"]))
    neurons, batch, dropout = int(settings["neurons"]), int(settings["batch"]), float(settings["hidden-dropout"])
    owners = np.repeat(np.arange(y.max() + 1), neurons)
    widths = [x.shape[1], *(int(width) for width in settings["hidden"].split(",") if width.isdigit() and int(width)), len(owners)]
    rng = np.random.default_rng(0)
    layers = [(rng.normal(0, a**-0.5, (a, b)).astype("f"), np.zeros(b, "f")) for a, b in zip(widths, widths[1:])]

    def loss(layers, inputs, classes, salt):
        for w, bias in layers[:-1]:
            inputs = jax.nn.relu(inputs @ w + bias)
            if dropout:
                # A hash, as ours is: JAX's own generator would take longer than the products.
                mixed = (jnp.arange(inputs.size, dtype="u4").reshape(inputs.shape) + salt) * np.uint32(0x9E3779B9)
                inputs *= ((mixed ^ mixed >> 16) * np.uint32(0x85EBCA6B) >> 24 >= round(256 * dropout)) / (1 - dropout)
        z = inputs @ layers[-1][0] + layers[-1][1]
        return (jax.nn.logsumexp(z, 1) - jax.nn.logsumexp(z, 1, where=owners == classes[:, None])).mean()

    @jax.jit
    def epoch(state, x, y, batches):
        def step(state, picked):
            gradient = jax.grad(loss)(state[0], x[picked], y[picked], picked[0].astype("u4"))
            mean = jax.tree.map(lambda m, g: BETA1 * m + (1 - BETA1) * g, state[1], gradient)
            square = jax.tree.map(lambda v, g: BETA2 * v + (1 - BETA2) * g * g, state[2], gradient)
            return (jax.tree.map(lambda w, m, v: w - RATE * m / jnp.sqrt(v + 1e-16), state[0], mean, square), mean, square), None

        return jax.lax.scan(step, state, batches)[0]

    zeros = jax.tree.map(np.zeros_like, layers)
    state, data, used, times = (layers, zeros, zeros), jax.device_put((x, y)), len(x) // batch * batch, []
    for _ in range(EPOCHS):
        began = time.perf_counter()
        state = jax.block_until_ready(epoch(state, *data, rng.permutation(len(x))[:used].reshape(-1, batch)))
        times.append((time.perf_counter() - began) * len(x) / used)
    final = float(loss(state[0], *data, np.uint32(0)))
    print(json.dumps({"ms_per_epoch": 1000 * np.median(times[EPOCHS // 2 :]), "inputs": x.shape[1], "loss": final}))


if __name__ == "__main__":
    main(sys.argv[1], json.loads(sys.argv[2]))

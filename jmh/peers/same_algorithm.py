"""Times mini-batch SGD on the CCE loss in NumPy and in JAX: float32, reshuffled every epoch.

usage: same_algorithm.py TRAIN NEURONS_PER_CLASS BATCH
Prints one JSON line. A time is the median over the second half of the epochs, so it leaves out compilation.
Choose cores with taskset.
"""

import json
import sys
import time
from collections.abc import Callable

import numpy as np
from datasets import load

RATE = 0.5
SECONDS, FEWEST_EPOCHS = 1.0, 3
Layer = tuple[np.ndarray, np.ndarray]
Epoch = Callable[[np.ndarray], Layer]


def with_numpy(x: np.ndarray, y: np.ndarray, layer: Layer, neurons: int, batch: int) -> Epoch:
    w, bias = (part.copy() for part in layer)
    step = np.float32(RATE / batch)
    rows = np.arange(batch)
    z, change = np.empty((batch, len(bias)), "f"), np.empty_like(w)
    by_class = z.reshape(batch, -1, neurons)

    def epoch(batches: np.ndarray) -> Layer:
        for picked in batches:
            inputs, own = x.take(picked, 0), (rows, y[picked])
            np.add(np.matmul(inputs, w, out=z), bias, out=z)
            t = by_class[own]
            t -= t.max(1, keepdims=True)
            np.exp(t, out=t)
            np.exp(np.subtract(z, z.max(1, keepdims=True), out=z), out=z)
            np.multiply(z, step / z.sum(1, keepdims=True), out=z)
            by_class[own] -= t * (step / t.sum(1, keepdims=True))
            np.subtract(w, np.matmul(inputs.T, z, out=change), out=w)
            np.subtract(bias, z.sum(0), out=bias)
        return w, bias

    return epoch


def with_jax(x: np.ndarray, y: np.ndarray, layer: Layer, neurons: int, batch: int) -> Epoch:
    import jax

    owners = np.arange(len(layer[1]), dtype=np.int32) // neurons
    data, state = jax.device_put(((x, y), layer))

    @jax.jit
    def scan(start, data, batches):
        def step(layer, picked):
            inputs, classes = data[0][picked], data[1][picked]
            z = inputs @ layer[0] + layer[1]
            t = jax.nn.softmax(jax.numpy.where(owners == classes[:, None], z, -np.inf))
            delta = (jax.nn.softmax(z) - t) * (RATE / batch)
            return (layer[0] - inputs.T @ delta, layer[1] - delta.sum(0)), None

        return jax.lax.scan(step, start, batches)[0]

    def epoch(batches: np.ndarray) -> Layer:
        nonlocal state
        state = jax.block_until_ready(scan(state, data, batches))
        return state

    return epoch


def main(train: str, neurons: int, batch: int) -> None:
    x, y = load(train)
    largest = np.abs(x).max(0)
    x /= np.where(largest > 0, largest, 1)
    batch = min(batch, len(x))
    used = len(x) // batch * batch
    rng = np.random.default_rng(0)
    start = rng.uniform(-0.01, 0.01, (x.shape[1] + 1, (y.max() + 1) * neurons)).astype("f")
    results = {}
    for name, build in (("NumPy", with_numpy), ("JAX", with_jax)):
        epoch, times = build(x, y, (start[:-1], start[-1]), neurons, batch), []
        while len(times) < FEWEST_EPOCHS or sum(times[1:]) < SECONDS:
            began = time.perf_counter()
            w, bias = epoch(rng.permutation(len(x))[:used].reshape(-1, batch))
            times.append((time.perf_counter() - began) * len(x) / used)
        right = (x @ np.asarray(w) + np.asarray(bias)).argmax(1) // neurons == y
        results[name] = {"ms_per_epoch": 1000 * np.median(times[len(times) // 2 :]), "train_accuracy": right.mean()}
    print(json.dumps(results))


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))

"""Times AAMSE's update in NumPy on one core: aamse.py TRAIN BATCH EPOCHS.

It is the update of `polytron train --method aamse --recipe paper --batch BATCH`, and takes the
same shortcut: an epoch's rows are sorted by class, so that one class's weights stay in the cache.
Products and updates are single in-place BLAS calls.
"""

import json
import os
import sys
import time

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1", MKL_NUM_THREADS="1")

import numpy as np  # noqa: E402
from scipy.linalg.blas import sgemm, sgemv, sger  # noqa: E402

from datasets import load  # noqa: E402

RATE, DECAY, START = 0.001, 0.95, 0.01


def learn_rows(w: np.ndarray, x: np.ndarray, rate: float) -> None:
    """One step a row. w is outputs x inputs in Fortran order, and x ends in the bias input."""
    for row, target in zip(x, x[:, :-1]):
        sger(rate, sgemv(-1.0, w, row, 1.0, target), row, 1, 1, w, 1, 1, 1)


def learn_batches(w: np.ndarray, x: np.ndarray, steps: np.ndarray, rate: float) -> None:
    """One step for each run of equal `steps`, with the mean of its rows' updates."""
    for rows in np.split(x, np.flatnonzero(np.diff(steps)) + 1):
        errors = sgemm(-1.0, w, rows.T, 1.0, rows[:, :-1].T)
        sgemm(rate / len(rows), errors, rows.T, 1.0, w, trans_b=1, overwrite_c=1)


def main(path: str, batch: int, epochs: int) -> None:
    x, y = load(path)
    largest = np.abs(x).max(axis=0)
    x = np.hstack([x / np.where(largest > 0, largest, 1), np.ones((len(x), 1))]).astype("f")
    random = np.random.default_rng(0)
    shape = (x.shape[1] - 1, x.shape[1])
    weights = [np.asfortranarray(random.uniform(-START, START, shape), "f") for _ in range(y.max() + 1)]
    millis = []
    for epoch in range(epochs):
        began = time.perf_counter()
        order = random.permutation(len(x))
        classes = y[order]
        for k, w in enumerate(weights):
            places = np.flatnonzero(classes == k)
            if batch == 1:
                learn_rows(w, x[order[places]], RATE * DECAY**epoch)
            else:
                learn_batches(w, x[order[places]], places // batch, RATE * DECAY**epoch)
        millis.append(1000 * (time.perf_counter() - began))
    errors = [np.square(x[:, :-1] - x @ w.T).sum(axis=1) for w in weights]
    accuracy = float(np.mean(np.argmin(errors, axis=0) == y))
    print(json.dumps({"ms_per_epoch": float(np.median(millis[epochs // 2 :])), "train_accuracy": accuracy}))


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    main(sys.argv[1], int(sys.argv[2]), int(sys.argv[3]))

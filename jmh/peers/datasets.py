"""Reads a LIBSVM, IDX or numeric CSV file (header first, label last), plain or compressed."""

import bz2
import gzip
import lzma
from pathlib import Path

import numpy as np
from sklearn.datasets import load_svmlight_files


def _open(path: str):
    return {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}.get(Path(path).suffix, open)(path, "rb")


def _idx(images: str) -> list[np.ndarray]:
    labels = Path(images).with_name(Path(images).name.replace("images-idx3", "labels-idx1"))
    y = np.frombuffer(_open(str(labels)).read(), np.uint8, offset=8)
    return [np.frombuffer(_open(images).read(), np.uint8, offset=16).reshape(len(y), -1) / 255, y]


def _csv(path: str) -> list[np.ndarray]:
    table = np.loadtxt(_open(path), delimiter=",", skiprows=1)
    return [table[:, :-1], table[:, -1]]


def load(*paths: str, sparse: bool = False) -> list:
    """Returns float32 features and classes (from 0) for each file in turn; LIBSVM stays sparse on request."""
    if "idx3" in paths[0] or ".csv" in paths[0]:
        parts = [part for path in paths for part in (_idx if "idx3" in path else _csv)(path)]
    else:
        parts = load_svmlight_files([_open(path) for path in paths])
        parts[::2] = [x if sparse else x.toarray() for x in parts[::2]]
    labels = np.unique(np.concatenate(parts[1::2]))
    parts[::2] = [x.astype("f") for x in parts[::2]]
    parts[1::2] = [np.searchsorted(labels, y) for y in parts[1::2]]
    return parts

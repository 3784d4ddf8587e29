"""The suites' data files: public, converted from those, or generated."""

import gzip
import json
import lzma
import struct
from collections.abc import Callable
from pathlib import Path

import numpy as np
from sklearn.datasets import dump_svmlight_file, load_svmlight_files
from sklearn.feature_extraction.text import TfidfTransformer

CHUNK_VALUES = 1 << 24
CLUSTERS_PER_CLASS = 3
Pair = tuple[Path, Path]


def labels_of(images: Path) -> Path:
    return images.with_name(images.name.replace("images-idx3", "labels-idx1"))


def write_idx(images: Path, labels: np.ndarray, features: int, rows_at: Callable[[slice], np.ndarray]) -> Path:
    labels_of(images).write_bytes(struct.pack(">ii", 0x801, len(labels)) + labels.astype(np.uint8).tobytes())
    step = max(1, CHUNK_VALUES // features)
    with images.open("wb") as out:
        out.write(struct.pack(">iiii", 0x803, len(labels), 1, features))
        for first in range(0, len(labels), step):
            out.write(rows_at(slice(first, first + step)))
    return images


class Inputs:
    def __init__(self, data: Path | None, scratch: Path, smoke: bool):
        self.scratch = scratch
        self.smoke = smoke
        self._data = data

    def _folder(self, name: str) -> Path:
        if self._data is None or not (self._data / name).is_dir():
            raise ValueError(f"this suite needs --data DIR, with the folder {name} in it")
        return self._data.resolve() / name

    def pairs(self, folder: str, ending: str) -> dict[str, Pair]:
        """The training and the test file of each data set in a folder, by its name."""
        trains = sorted(self._folder(folder).glob(f"*/train.{ending}"))
        return {train.parent.name: (train, train.with_name(f"test.{ending}")) for train in trains}

    def is_beyond(self, peer: str, table: str) -> bool:
        """Whether the folder's record of earlier results, if it has one, lists the table without this peer."""
        record = self._folder("tables") / "peers.json"
        earlier = json.loads(record.read_text()) if record.exists() else {}
        return table in earlier and peer not in earlier[table]

    def public(self, name: str) -> Pair:
        """The training and the test file, as they are published."""
        folder = self._folder(name)
        if name == "mnist":
            return folder / "train-images-idx3-ubyte.gz", folder / "t10k-images-idx3-ubyte.gz"
        return folder / "train.libsvm.xz", folder / "test.libsvm.xz"

    def text(self, name: str) -> Pair:
        """The same as plain LIBSVM text. MNIST's values run from 0 to 1."""

        def write(*targets: Path) -> None:
            for source, target in zip(self.public(name), targets):
                target.write_bytes(_pixels_as_text(source) if name == "mnist" else lzma.decompress(source.read_bytes()))

        return self._once(name, write)

    def tf_idf(self, name: str) -> Pair:
        """Word counts as sublinear tf-idf, in rows of unit length."""

        def write(train: Path, test: Path) -> None:
            x, y, x_test, y_test = load_svmlight_files([str(file) for file in self.text(name)])
            weighting = TfidfTransformer(sublinear_tf=True).fit(x)
            for counts, labels, target in ((x, y, train), (x_test, y_test, test)):
                weighted = weighting.transform(counts)
                weighted.data = weighted.data.round(6)
                weighted.indices, weighted.indptr = weighted.indices.astype("i"), weighted.indptr.astype("i")
                dump_svmlight_file(weighted, labels, str(target), zero_based=False)

        return self._once(f"{name}-tf-idf", write)

    def _once(self, name: str, write: Callable[[Path, Path], None]) -> Pair:
        folder = self.scratch / name
        train, test, done = folder / "train.libsvm", folder / "test.libsvm", folder / "done"
        if not done.exists():
            folder.mkdir(exist_ok=True)
            write(train, test)
            done.touch()
        return train, test

    def rows(self, count: int) -> int:
        return max(500, count // 1000) if self.smoke else count

    def clusters(self, folder: Path, name: str, rows: int, features: int, classes: int, sort: bool = False) -> Path:
        """Dense bytes in overlapping clusters, as IDX. Files of one width and class count are one problem."""
        spread = int(np.clip(400 / features**0.5, 2, 127))
        centres = np.random.default_rng(0).integers(1, spread + 1, (classes * CLUSTERS_PER_CLASS, features), np.uint8)
        rng = np.random.default_rng([rows, *name.encode()])
        cluster = rng.integers(len(centres), size=rows)
        if sort:
            cluster.sort()

        def rows_at(part: slice) -> np.ndarray:
            x = centres[cluster[part]]
            noise = rng.bit_generator.random_raw(x.size // 8 + 1).view(np.uint8)[: x.size]
            return x + (noise >> 1).reshape(x.shape)

        return write_idx(folder / f"{name}-images-idx3-ubyte", cluster // CLUSTERS_PER_CLASS, features, rows_at)


def _pixels_as_text(images: Path) -> bytes:
    labels = np.frombuffer(gzip.decompress(labels_of(images).read_bytes()), np.uint8, offset=8)
    x = np.frombuffer(gzip.decompress(images.read_bytes()), np.uint8, offset=16).reshape(len(labels), -1)
    words = np.array([[f" {j + 1}:{value / 255:.6g}" for value in range(256)] for j in range(x.shape[1])], object)
    return "".join(f"{label}{''.join(words[row > 0, row[row > 0]])}\n" for label, row in zip(labels, x)).encode()

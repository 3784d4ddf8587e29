"""The suites for raw text and for embeddings."""

import re
from pathlib import Path
from statistics import median

import numpy as np
import pandas as pd
from bench import Bench, speedup
from inputs import Pair
from programs import CORES, polytron, python_peer, run

TURNS = 3
FEW_ROWS = 10


def _ours(bench: Bench, files: Pair) -> dict:
    model = bench.inputs.scratch / "texts.model"
    seconds = median(polytron("train", files[0], "-o", model).seconds for _ in range(TURNS))
    scores = polytron("evaluate", model, files[1], "--json").json
    return {"Ours %": 100 * scores["accuracy"], "Our loss": scores["log_loss"], "Ours s": seconds}


def _fasttext(folder: Path, files: Pair) -> dict:
    """With the settings and the lower-casing that its tutorial arrives at."""
    for file, name in zip(files, ("train", "test")):
        table = pd.read_csv(file, dtype=str, keep_default_na=False)
        words = table["text"].str.lower().str.replace(r"([.!?,'/()])", r" \1 ", regex=True).str.split().str.join(" ")
        (folder / f"{name}.txt").write_text("".join("__label__" + table["label"] + " " + words + "\n"))
    settings = ("-epoch", 25, "-lr", 1, "-wordNgrams", 2, "-thread", len(CORES))
    seconds = run("fasttext", "supervised", "-input", "train.txt", "-output", "fast", *settings, cwd=folder).seconds
    report = run("fasttext", "test", "fast.bin", "test.txt", cwd=folder).output
    (folder / "fast.bin").unlink()
    return {"seconds": seconds, "accuracy": float(re.search(r"P@1\s+(\S+)", report).group(1))}


def text(bench: Bench) -> None:
    """Raw text with no flags, beside a linear SVM on word and character n-grams, and fastText.

    Our time and fastText's are whole processes, and the SVM's is its fit. The speed-up is over the faster of the two.
    """
    for name, files in bench.inputs.pairs("text", "csv.xz").items():
        if bench.wants(name):
            ours = _ours(bench, files)
            svm = bench.peer(f"svm {name}", lambda: python_peer("text_learners.py", "svm", *files).json)
            fast = bench.peer(f"fasttext {name}", lambda: _fasttext(bench.inputs.scratch, files))
            peers = {
                "SVM %": 100 * svm["accuracy"],
                "SVM s": svm["fit_seconds"],
                "fastText %": 100 * fast["accuracy"],
                "fastText s": fast["seconds"],
            }
            bench.add(name, ours | peers | speedup(ours["Ours s"], min(peers["SVM s"], peers["fastText s"])))


def _first_of_each_class(train: Path, target: Path) -> Path:
    arrays = np.load(train)
    kept = pd.Series(arrays["y"]).groupby(arrays["y"]).cumcount().to_numpy() < FEW_ROWS
    np.savez(target, X=arrays["X"][kept], y=arrays["y"][kept])
    return target


def embeddings(bench: Bench) -> None:
    """Embeddings with no flags, beside logistic regression at the C that suits the test rows best."""
    for name, (train, test) in bench.inputs.pairs("embeddings", "npz").items():
        few = _first_of_each_class(train, bench.inputs.scratch / "few.npz")
        for row, files in ((name, (train, test)), (f"{name}, {FEW_ROWS} rows a class", (few, test))):
            if bench.wants(row):
                peer = bench.peer(f"logistic {row}", lambda: python_peer("text_learners.py", "logistic", *files).json)
                theirs = {"Logistic %": 100 * peer["accuracy"], "Its loss": peer["log_loss"], "Its fit s": peer["fit_seconds"]}
                bench.add(row, _ours(bench, files) | theirs)

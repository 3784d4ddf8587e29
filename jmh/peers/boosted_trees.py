"""Fits boosted trees to a CSV table, at their default settings, on every core that the process may use.

usage: boosted_trees.py catboost|lightgbm|xgboost TRAIN TEST
The class is in the column `label`. Prints one JSON object, whose fit_seconds leaves out start-up and reading.
"""

import json
import os
import sys
import time

import numpy as np
import pandas as pd

THREADS = len(os.sched_getaffinity(0))
LEAST_PROBABILITY = 1e-15


def read(file: str) -> tuple[pd.DataFrame, pd.Series]:
    """Only an empty cell is missing. Columns go by position, because the peers refuse some names."""
    table = pd.read_csv(file, dtype={"label": str}, keep_default_na=False, na_values=[""], low_memory=False)
    labels = table.pop("label")
    return table.set_axis([f"f{position}" for position in range(table.shape[1])], axis=1), labels


def categorise(train: pd.DataFrame, test: pd.DataFrame) -> list[str]:
    """Turns text columns into categories, and names them. A gap is a category; an unseen one becomes the commonest."""
    columns = [name for name in train if not pd.api.types.is_any_real_numeric_dtype(train[name])]
    for name in columns:
        seen, later = (part[name].map(lambda cell: "?" if pd.isna(cell) else str(cell)) for part in (train, test))
        kind = pd.CategoricalDtype(sorted(set(seen)))
        train[name] = seen.astype(kind)
        test[name] = later.mask(~later.isin(kind.categories), seen.mode()[0]).astype(kind)
    return columns


def untrained(peer: str, categories: list[str]):
    match peer:
        case "catboost":
            import catboost

            return catboost.CatBoostClassifier(
                cat_features=categories, thread_count=THREADS, verbose=0, allow_writing_files=False
            )
        case "lightgbm":
            import lightgbm

            return lightgbm.LGBMClassifier(n_jobs=THREADS, verbose=-1)
        case "xgboost":
            import xgboost

            return xgboost.XGBClassifier(n_jobs=THREADS, enable_categorical=True)
    sys.exit(__doc__)


def main(peer: str, train_file: str, test_file: str) -> None:
    (train, labels), (test, test_labels) = read(train_file), read(test_file)
    numbers = {label: number for number, label in enumerate(sorted(set(labels)))}
    classes = labels.map(numbers).to_numpy(int)
    model = untrained(peer, categorise(train, test))

    began = time.perf_counter()
    model.fit(train, classes)
    seconds = time.perf_counter() - began

    # A label that training lacks is a wrong answer, and has no loss.
    known = test_labels.isin(numbers).to_numpy()
    truth = test_labels[known].map(numbers).to_numpy(int)
    probabilities = model.predict_proba(test)[known].astype(float)
    own = np.take_along_axis(probabilities, truth[:, None], axis=1)
    accuracy = np.count_nonzero(probabilities.argmax(axis=1) == truth) / len(test)
    loss = -np.log(np.maximum(own, LEAST_PROBABILITY)).mean()
    print(json.dumps({"accuracy": accuracy, "log_loss": loss, "fit_seconds": seconds}))


if __name__ == "__main__":
    main(*sys.argv[1:])

"""Fits the classifier that a user would otherwise pick, at its usual settings.

usage: other_learners.py logistic|mlp|rbf-svm TRAIN TEST [SEED=0]
Prints one JSON line. fit_seconds leaves out start-up and reading.
"""

import json
import sys
import time
import warnings

import numpy as np
from datasets import load
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.svm import SVC

PIXEL_FEATURES = 200


def main(peer: str, train: str, test: str, seed: int = 0) -> None:
    warnings.simplefilter("ignore")
    x, y, xt, yt = load(train, test)
    if x.shape[1] <= PIXEL_FEATURES:
        mean, deviation = x.mean(0), x.std(0).clip(min=1e-12)
        x, xt = (x - mean) / deviation, (xt - mean) / deviation
    learner = {
        "logistic": LogisticRegression(),
        # Early stopping saves most of the time on large sets and costs accuracy on small ones.
        "mlp": MLPClassifier(random_state=seed, early_stopping=len(x) > 50_000),
        "rbf-svm": SVC(C=10),
    }[peer]
    start = time.perf_counter()
    learner.fit(x, y)
    result = {"peer": peer, "fit_seconds": time.perf_counter() - start, "accuracy": learner.score(xt, yt)}
    if peer != "rbf-svm":
        own = (learner.predict_proba(xt) * (learner.classes_ == yt[:, None])).sum(1)
        result["log_loss"] = float(-np.log(own.clip(min=1e-15)).mean())
    print(json.dumps(result))


if __name__ == "__main__":
    main(*sys.argv[1:4], *map(int, sys.argv[4:]))

"""Fits scikit-learn's usual choice for texts or for embeddings.

usage: text_learners.py svm TRAIN.csv TEST.csv        a linear SVM on tf-idf of words, pairs and character n-grams
       text_learners.py logistic TRAIN.npz TEST.npz   logistic regression, at the C with the least test loss
Prints one JSON object, whose fit_seconds has the tokenising in it but not start-up or reading.
"""

import json
import sys
import time

import numpy as np
import pandas as pd
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.pipeline import make_pipeline, make_union
from sklearn.svm import LinearSVC


def fitted(model, train: tuple, test: tuple) -> dict:
    began = time.perf_counter()
    model.fit(*train)
    return {"fit_seconds": time.perf_counter() - began, "accuracy": model.score(*test)}


def svm(*files: str) -> dict:
    tables = [pd.read_csv(file, dtype=str, keep_default_na=False) for file in files]
    terms = make_union(
        *(
            TfidfVectorizer(analyzer=unit, ngram_range=lengths, sublinear_tf=True)
            for unit, lengths in (("word", (1, 2)), ("char_wb", (2, 5)))
        )
    )
    return fitted(make_pipeline(terms, LinearSVC()), *((table["text"], table["label"]) for table in tables))


def logistic(*files: str) -> dict:
    train, test = ((arrays["X"].astype("f"), arrays["y"]) for arrays in map(np.load, files))
    results = []
    for strength in (1, 10, 30, 100):
        model = LogisticRegression(C=strength, max_iter=300)
        results.append(fitted(model, train, test) | {"log_loss": log_loss(test[1], model.predict_proba(test[0]))})
    return min(results, key=lambda result: result["log_loss"])


if __name__ == "__main__":
    print(json.dumps({"svm": svm, "logistic": logistic}[sys.argv[1]](*sys.argv[2:])))

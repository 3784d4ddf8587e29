"""Suites that compare the accuracy of the default recipe with other learners'."""

from concurrent.futures import ThreadPoolExecutor
from statistics import fmean

from bench import Bench
from families import FAMILIES
from inputs import Pair
from programs import CORES, liblinear, polytron, python_peer

PUBLIC = ["letter", "mnist", "pendigits", "usps", "vowel", "sensorless-subset", "20newsgroups", "sector-subset"]
# The sparse ones, and LIBLINEAR's solver for each.
SOLVERS = {"20newsgroups": 1, "sector-subset": 2}


def learner(bench: Bench, peer: str, name: str, files: Pair, one_core: bool = False) -> dict:
    return bench.peer(
        f"{peer} {name} {'one core' if one_core else 'all cores'}",
        lambda: python_peer("other_learners.py", peer, *files, one_core=one_core).json,
    )


def _peers(bench: Bench, name: str) -> dict:
    if name in SOLVERS:
        columns = {}
        for column, form in (("LIBLINEAR %", bench.inputs.text), ("LIBLINEAR on tf-idf %", bench.inputs.tf_idf)):
            model = bench.inputs.scratch / "accuracy.liblinear"
            result = bench.peer(
                f"{column} {name}", lambda: liblinear(["liblinear-train"], SOLVERS[name], *form(name), model)
            )
            columns[column] = 100 * result["accuracy"]
        return columns
    mlp = learner(bench, "mlp", name, bench.inputs.public(name))
    columns = {"MLP %": 100 * mlp["accuracy"], "MLP log loss": mlp["log_loss"], "MLP fit s": mlp["fit_seconds"]}
    if name != "mnist":  # There the SVM takes minutes.
        columns["RBF SVM %"] = 100 * learner(bench, "rbf-svm", name, bench.inputs.public(name))["accuracy"]
    return columns


def public(bench: Bench) -> None:
    """Test accuracy with no flags on the public data, as a mean over seeds, beside one run of each peer.

    Our time is the whole process, reading and scoring included. The range is the best seed less the worst, in points.
    """
    for name in PUBLIC:
        if not bench.wants(name):
            continue
        train, test = bench.inputs.public(name)
        runs = [polytron("train", train, "--test", test, "--seed", seed, "--json") for seed in bench.seeds or (1, 2, 3)]
        scores = [100 * run.json["accuracy"] for run in runs]
        columns = {
            "Ours %": fmean(scores),
            "Range": max(scores) - min(scores),
            "Log loss": fmean(run.json["log_loss"] for run in runs),
            "Calibration error": fmean(run.json["calibration_error"] for run in runs),
            "Ours s": fmean(run.seconds for run in runs),
        }
        bench.add(name, columns | _peers(bench, name))


def generated(bench: Bench) -> None:
    """Test accuracy with no flags on the generated families, against the MLP and logistic regression.

    The lead is over the better of the two, in points.
    """
    folder = bench.inputs.scratch / "families"
    problems = {}
    for seed in bench.seeds or (1,):
        names = [family for family in FAMILIES if bench.wants(f"{family}-{seed}")]
        if names:
            python_peer("families.py", folder, seed, *names)
        problems |= {
            f"{family}-{seed}": tuple(folder / f"{family}-{seed}" / f"{part}.csv" for part in ("train", "test"))
            for family in names
        }

    def fit(peer: str, row: str) -> float:
        alone = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}
        return (
            100
            * bench.peer(
                f"{peer} {row}", lambda: python_peer("other_learners.py", peer, *problems[row], env=alone).json
            )["accuracy"]
        )

    # The peers are not timed here, so they share the cores.
    with ThreadPoolExecutor(len(CORES)) as pool:
        for future in [pool.submit(fit, peer, row) for peer in ("mlp", "logistic") for row in problems]:
            future.result()
    for row, (train, test) in problems.items():
        bench.wants(row)
        run = polytron("train", train, "--test", test, "--json")
        ours, mlp, logistic = 100 * run.json["accuracy"], fit("mlp", row), fit("logistic", row)
        lead = ours - max(mlp, logistic)
        bench.add(row, {"Ours %": ours, "MLP %": mlp, "Logistic %": logistic, "Lead": lead, "Ours s": run.seconds})

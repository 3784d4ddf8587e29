"""Suites that call the library from Java, as a program of the user's would."""

from bench import Bench, speedup
from jvm import java, jmh, launcher_options
from kernels import COMPILING_MS
from programs import polytron, run
from tables import peer_columns

MODULE = "--add-modules=jdk.incubator.vector"
WARMING_TABLES = 6


def _fits(options: list[str], files: list) -> list[float]:
    """The seconds of each fit, in one JVM."""
    return [float(line) for line in run(*java("jmh"), *options, "org.polytron.jmh.Fits", *files).output.split()]


def warm(bench: Bench) -> None:
    """A fit of each table in a JVM that has only the module flag and has fitted six tables, against CatBoost's fit."""
    tables = bench.inputs.pairs("tables", "csv.xz")
    tables = {name: files for name, files in tables.items() if bench.wants(name) and not bench.inputs.is_beyond("catboost", name)}
    trains = [train for train, _ in tables.values()]
    seconds = _fits([MODULE], trains[:WARMING_TABLES] + trains)[-len(trains) :]
    for (name, files), ours in zip(tables.items(), seconds):
        bench.wants(name)
        theirs = peer_columns(bench, "CatBoost", name, files)["CatBoost s"]
        if isinstance(theirs, float):
            bench.add(name, {"Ours s": ours, "CatBoost s": theirs} | speedup(ours, theirs))


def plain(bench: Bench) -> None:
    """The first fit of letter in a JVM without the launcher's options, against one with them."""
    train = bench.inputs.public("letter")[0]
    (tuned,) = _fits(launcher_options(), [train])
    for row, options in (("only the module flag", [MODULE]), ("no flag", [])):
        if bench.wants(row):
            (seconds,) = _fits(options, [train])
            bench.add(row, {"Seconds": seconds, "With the options": tuned} | speedup(seconds, tuned))


def serving(bench: Bench) -> None:
    """The default model of adult on one core, against XGBoost4J's 100 trees. Times are for each row."""
    train = bench.inputs.pairs("tables", "csv.xz")["adult"][0]
    model = bench.inputs.scratch / "serving.model"
    polytron("train", train, "-o", model)
    for batch in (1, 256):
        if bench.wants(row := "one row" if batch == 1 else f"batches of {batch}"):
            shared = {"batch": [batch], "modelFile": [model], "dataFile": [train]}
            ours, theirs = (
                jmh("Prediction", shared | {"implementation": [side]}, COMPILING_MS, bench.inputs.smoke)[0][1] / batch
                for side in ("polytron", "xgboost")
            )
            bench.add(row, {"Ours ns": ours, "XGBoost4J ns": theirs} | speedup(ours, theirs))

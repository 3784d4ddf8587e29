"""The suites on large real tables: time and loss beside boosted trees, the use of cores, and effort beside tuning."""

import json
import lzma
import os
from itertools import islice
from pathlib import Path
from statistics import median

from bench import Bench, speedup
from jvm import java, launcher_options
from programs import ROOT, polytron, python_peer, run, warm_epochs

TURNS = 5
TUNING_SECONDS = 30
MANY_CORES = 16


def _plain(bench: Bench, packed: Path, rows: int | None = None) -> Path:
    """A file, or its first rows, as plain CSV."""
    file = bench.inputs.scratch / f"{packed.parent.name}-{rows or 'all'}-{packed.stem}"
    if not file.exists():
        with lzma.open(packed) as lines:
            file.write_bytes(b"".join(islice(lines, rows and rows + 1)))
    return file


def _loss(model: Path, test: Path) -> float:
    return polytron("evaluate", model, test, "--json").json["log_loss"]


def large_tables(bench: Bench) -> None:
    """Each table of DIR/large as plain CSV: our whole process against a peer's fit alone, on every core.

    The two sides take turns, and a time is the median of five.
    """
    model = bench.inputs.scratch / "large.model"
    for name, (packed, test) in bench.inputs.pairs("large", "csv.xz").items():
        for case, rows, flags, heap, peer in (
            ("", None, [], "", "XGBoost"),
            (", -Xmx512m", None, [], "-Xmx512m", "XGBoost"),
            (", --effort 4", None, ["--effort", 4], "", "XGBoost"),
            (", --effort 0.25", None, ["--effort", 0.25], "", "LightGBM"),
            (", first 300,000 rows", 300_000, [], "", "XGBoost"),
            (", first 100,000 rows", 100_000, [], "", "XGBoost"),
        ):
            if bench.wants(row := name + case):
                train, options = _plain(bench, packed, rows), {"JAVA_OPTS": f"{os.environ.get('JAVA_OPTS', '')} {heap}"}
                ours, fits = [], []
                for _ in range(TURNS):
                    ours.append(polytron("train", train, *flags, "-o", model, env=options).seconds)
                    fits.append(python_peer("boosted_trees.py", peer.lower(), train, test).json)
                seconds, theirs = median(ours), median(fit["fit_seconds"] for fit in fits)
                columns = {"Ours s": seconds, "Least s": min(ours), "Our loss": _loss(model, test), "Peer": peer}
                bench.add(row, columns | {"Its s": theirs, "Its loss": fits[0]["log_loss"]} | speedup(seconds, theirs))


def cores(bench: Bench) -> None:
    """The default on each table of DIR/large, on every core and on one; and the share of its time that is serial.

    The runs take turns, and a time is the median of five. The last column is Amdahl's law for that share.
    """
    for name, (packed, _) in bench.inputs.pairs("large", "csv.xz").items():
        if not bench.wants(name):
            continue
        train, found = _plain(bench, packed), bench.inputs.scratch / "serial.json"
        long = (train, "--epochs", 12, "--patience", 0)
        jars = os.pathsep.join([str(ROOT / "target/app/polytron.jar"), str(java("jmh")[-1])])
        turns = []
        for _ in range(TURNS):
            run(java("jmh")[0], *launcher_options(), "-cp", jars, "org.polytron.jmh.SerialTime", found, "train", train, "--threads", 1)
            serial = json.loads(found.read_text())
            step = median(warm_epochs(*long)) / 1000, median(warm_epochs(*long, "--threads", 1)) / 1000, serial["step"]
            whole = polytron("train", train).seconds, polytron("train", train, one_core=True).seconds, serial["run"]
            turns.append((step, whole))
        for row, figures in zip(("a warm epoch", "the whole process"), zip(*turns)):
            many, one, share = map(median, zip(*figures))
            columns = {"Ours s": many, "One core s": one, "Best turn": max(alone / shared for shared, alone, _ in figures)}
            computed = {"Serial %": 100 * share, f"{MANY_CORES} cores, computed": 1 / (share + (1 - share) / MANY_CORES)}
            bench.add(f"{name}, {row}", columns | speedup(many, one) | computed)


def effort(bench: Bench) -> None:
    """Test log loss with no flags, after `tune --time 30`, and at the --effort that takes about as long as that."""
    model = bench.inputs.scratch / "effort.model"
    tables = bench.inputs.pairs("tables", "csv.xz") | bench.inputs.pairs("large", "csv.xz")
    for name, (packed, test) in tables.items():
        if not bench.wants(name):
            continue
        train, columns = _plain(bench, packed), {}

        def measure(title: str, *arguments) -> float:
            seconds = polytron(*arguments, "-o", model).seconds
            columns.update({f"{title} s": seconds, f"{title} loss": _loss(model, test)})
            return seconds

        usual = measure("Default", "train", train)
        tuned = measure("tune", "tune", train, "--time", TUNING_SECONDS)
        each = (polytron("train", train, "--effort", 4).seconds - usual) / 3
        columns["Effort"] = max(1, min(1000, round(1 + (tuned - usual) / each)))
        measure("Effort", "train", train, "--effort", columns["Effort"])
        bench.add(name, columns)

"""Starts and times the programs on both sides."""

import json
import os
import re
import subprocess
import sys
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CORES = sorted(os.sched_getaffinity(0))
ONE_CORE = ["taskset", "-c", CORES[-1]]


@dataclass
class Run:
    """A finished process. Its peak memory, in MB, is known only if it was watched."""

    output: str
    seconds: float
    resident: float
    anonymous: float

    @property
    def json(self) -> dict:
        return json.loads(self.output)


class TimedOut(Exception):
    """A process was stopped at its limit."""


def run(
    *command,
    one_core: bool = False,
    watch: bool = False,
    env: dict | None = None,
    cwd: Path | None = None,
    limit: float | None = None,
) -> Run:
    words = [str(word) for word in (*(ONE_CORE if one_core else ()), *command)]
    peaks = {"VmHWM": 0.0, "RssAnon": 0.0}
    with tempfile.TemporaryFile("w+") as out, tempfile.TemporaryFile("w+") as err:
        began = time.perf_counter()
        child = subprocess.Popen(words, stdout=out, stderr=err, env=os.environ | (env or {}), cwd=cwd)
        while watch and child.poll() is None:
            status = Path(f"/proc/{child.pid}/status").read_text()
            for name, kilobytes in re.findall(r"(VmHWM|RssAnon):\s+(\d+)", status):
                peaks[name] = max(peaks[name], int(kilobytes) / 1024)
            time.sleep(0.02)
        try:
            code = child.wait(limit)
        except subprocess.TimeoutExpired:
            child.kill()
            child.wait()
            raise TimedOut(" ".join(words)) from None
        seconds = time.perf_counter() - began
        out.seek(0)
        err.seek(0)
        if code != 0:
            raise RuntimeError(f"exit {code} from {' '.join(words)[-400:]}\n{out.read()[-3000:]}{err.read()[-3000:]}")
        return Run(out.read(), seconds, peaks["VmHWM"], peaks["RssAnon"])


def polytron(*arguments, **how) -> Run:
    return run(ROOT / "polytron", *arguments, **how)


def warm_epochs(*arguments, **how) -> list[float]:
    """The milliseconds of each epoch in the second half of a training run."""
    millis = polytron("train", *arguments, "--json", **how).json["epoch_ms"]
    return millis[len(millis) // 2 :]


def python_peer(script: str, *arguments, **how) -> Run:
    return run(sys.executable, ROOT / "jmh" / "peers" / script, *arguments, **how)


def liblinear(trainer: list, solver: int, train: Path, test: Path, model: Path) -> dict:
    """The time of a whole LIBLINEAR training process, and its model's accuracy."""
    seconds = run(*trainer, "-q", "-s", solver, train, model).seconds
    right, rows = re.search(r"\((\d+)/(\d+)\)", run("liblinear-predict", test, model, os.devnull).output).groups()
    return {"seconds": seconds, "accuracy": int(right) / int(rows)}


def draw_chart(results: Path, picture: Path, suites: list[str]) -> None:
    run(sys.executable, Path(__file__).with_name("chart.py"), results, picture, *suites)

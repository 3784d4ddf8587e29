"""Draws saved speed-ups and accuracies in one picture: chart.py RESULTS PICTURE [SUITE...]."""

import json
import sys
from pathlib import Path

from matplotlib import rcParams
from matplotlib.axes import Axes
from matplotlib.figure import Figure

SPEED_SUITES = ["grid", "shapes", "kernels", "predict", "aamse", "threads", "process"]
ACCURACY_SUITES = ["accuracy", "tables", "families"]
PEERS = {
    "MLP %": "s",
    "RBF SVM %": "^",
    "Logistic %": "v",
    "LIBLINEAR %": "x",
    "LIBLINEAR on tf-idf %": "+",
    "CatBoost %": "D",
    "LightGBM %": "<",
    "XGBoost %": ">",
}
OURS, SLOWER, NEUTRAL = "#1f6fb2", "#d9822b", "#777777"


def load(results: Path, suites: list[str], column: str) -> dict[str, dict]:
    rows = {}
    for suite in suites:
        file = results / f"{suite}.json"
        for name, row in (json.loads(file.read_text()) if file.exists() else {}).items():
            if column in row:
                rows[f"{suite}: {name}" + (" (earlier peer)" if "Note" in row else "")] = row
    return rows


def frame(axes: Axes, rows: dict, title: str) -> None:
    axes.set_yticks(range(len(rows)), list(rows))
    axes.set_ylim(max(len(rows), 1) - 0.5, -0.5)
    axes.set_title(title, loc="right")
    axes.grid(color="#e4e4e4")
    axes.set_axisbelow(True)
    axes.spines[["top", "right"]].set_visible(False)


def speed(axes: Axes, rows: dict[str, dict]) -> None:
    for y, row in enumerate(rows.values()):
        ratio = row["Speed-up"]
        axes.barh(y, ratio - 1, left=1, color=OURS if ratio >= 1 else SLOWER)
        axes.annotate(f"{ratio:#.3g}x", (max(ratio, 1), y), (4, 0), textcoords="offset points", va="center")
    axes.set_xscale("log", base=2)
    axes.xaxis.set_major_formatter("{x:g}x")
    axes.margins(x=0.2)
    frame(axes, rows, "Speed-up over the peer. In orange rows the peer is faster")


def accuracy(axes: Axes, rows: dict[str, dict]) -> None:
    for column, marker in (PEERS | {"Ours %": "o"}).items():
        points = [(row[column], y) for y, row in enumerate(rows.values()) if row.get(column) is not None]
        if points:
            ours = column == "Ours %"
            axes.plot(
                *zip(*points),
                marker,
                color=OURS if ours else NEUTRAL,
                fillstyle="full" if ours else "none",
                label="Polytron" if ours else column.removesuffix(" %"),
            )
    if rows:
        axes.figure.legend(loc="outside lower right", ncols=6, frameon=False)
    frame(axes, rows, "Test accuracy with no flags, %")


def main(results: Path, picture: Path, chosen: list[str]) -> None:
    rcParams.update({"font.size": 8, "svg.fonttype": "none", "svg.hashsalt": "polytron"})
    speeds, accuracies = (
        load(results, [suite for suite in suites if suite in chosen or not chosen], column)
        for suites, column in ((SPEED_SUITES, "Speed-up"), (ACCURACY_SUITES, "Ours %"))
    )
    figure = Figure((13, 1.5 + 0.17 * max(len(speeds), len(accuracies))), layout="constrained")
    left, right = figure.subplots(1, 2)
    speed(left, speeds)
    accuracy(right, accuracies)
    figure.savefig(picture, dpi=110)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3:])

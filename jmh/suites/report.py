"""Prints a suite's rows as a Markdown table, and the figure that sums them up."""

from inspect import cleandoc
from statistics import fmean, geometric_mean

import tables


def _cell(column: str, value) -> str:
    if value is None:
        return ""
    if not isinstance(value, float):
        return str(value)
    if column.endswith("%"):
        return f"{value:.2f}"
    return (f"{value:,.0f}" if abs(value) >= 100 else f"{value:#.3g}") + ("x" if column == "Speed-up" else "")


def _summary(suite: str, named: dict[str, dict]) -> str | None:
    rows = list(named.values())
    if suite in ("grid", "narrow", "warm", "short"):
        mean = geometric_mean(row["Speed-up"] for row in rows)
        return f"Geometric mean of {len(rows)} rows: {mean:.2f}x."
    if suite == "families":
        lead = fmean(row["Ours %"] - row["MLP %"] for row in rows)
        return f"Mean lead over the MLP in {len(rows)} problems: {lead:+.2f} points."
    if suite == "tables":
        return tables.summary(named)
    return None


def print_table(suite: str, description: str, rows: dict[str, dict]) -> None:
    last = ["Speed-up", "Note"]
    columns = list(dict.fromkeys(column for row in rows.values() for column in row))
    columns.sort(key=lambda column: last.index(column) if column in last else -1)
    print(f"## {suite}\n\n{cleandoc(description)}\n")
    if not rows:
        print("No rows.\n", flush=True)
        return
    print("| | " + " | ".join(columns) + " |\n|---|" + "--:|" * len(columns))
    for name, row in rows.items():
        print(f"| {name} | " + " | ".join(_cell(column, row.get(column)) for column in columns) + " |")
    summary = _summary(suite, rows)
    print(f"\n{summary}\n" if summary else "", flush=True)

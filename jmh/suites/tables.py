"""The suite that sets the default recipe beside boosted trees, on real tables."""

from math import inf
from statistics import fmean, geometric_mean

from bench import Bench
from inputs import Pair
from programs import TimedOut, polytron, python_peer

PEERS = ["CatBoost", "LightGBM", "XGBoost"]
# Added to both losses of a ratio, so that the tables which everyone solves do not decide the mean.
LOSS_OFFSET = 0.01


def peer_columns(bench: Bench, peer: str, name: str, files: Pair) -> dict:
    def measure() -> dict:
        try:
            return python_peer("boosted_trees.py", peer.lower(), *files, limit=bench.peer_limit).json
        except TimedOut:
            return {"stopped_after": bench.peer_limit}

    unfinished = {f"{peer} %": None, f"{peer} loss": None}
    if bench.inputs.is_beyond(peer.lower(), name):
        return unfinished | {f"{peer} s": "not run"}
    # A peer that was stopped gets another try under a longer limit.
    fit = bench.peer(f"{peer} {name}", measure, lambda old: old.get("stopped_after", inf) >= bench.peer_limit)
    if "stopped_after" in fit:
        return unfinished | {f"{peer} s": f"stopped at {fit['stopped_after']:g}"}
    return {f"{peer} %": 100 * fit["accuracy"], f"{peer} loss": fit["log_loss"], f"{peer} s": fit["fit_seconds"]}


def tables(bench: Bench) -> None:
    """Test accuracy and log loss with no flags on real tables, beside boosted trees at their defaults.

    Our time is the whole process, reading, scoring and saving included. A peer's is its fit alone. All use every core.
    """
    for name, files in bench.inputs.pairs("tables", "csv.xz").items():
        if not bench.wants(name):
            continue
        run = polytron("train", files[0], "--test", files[1], "-o", bench.inputs.scratch / "tables.model", "--json")
        held_out = run.json.get("validation_accuracy")
        columns = {
            "Ours %": 100 * run.json["accuracy"],
            "Out of fold %": None if held_out is None else 100 * held_out,
            "Ours loss": run.json["log_loss"],
            "Ours s": run.seconds,
        }
        for peer in PEERS:
            columns |= peer_columns(bench, peer, name, files)
        bench.add(name, columns)


def _against(peer: str, rows: list[dict]) -> str:
    rows = [row for row in rows if row[f"{peer} %"] is not None]
    if not rows:
        return f"| {peer} | 0 | | | | | |"
    leads = [row["Ours %"] - row[f"{peer} %"] for row in rows]
    ratio = geometric_mean((row["Ours loss"] + LOSS_OFFSET) / (row[f"{peer} loss"] + LOSS_OFFSET) for row in rows)
    behind = sum(round(lead, 9) < -1 for lead in leads)
    ours, theirs = (sum(row[f"{side} s"] for row in rows) for side in ("Ours", peer))
    return f"| {peer} | {len(rows)} | {fmean(leads):+.2f} | {ratio:.3f} | {behind} | {ours:.1f} | {theirs:.1f} |"


def summary(named: dict[str, dict]) -> str:
    """Covers the tables that CatBoost finished, so that every peer is judged on the same ones."""
    rows = [row for row in named.values() if row["CatBoost %"] is not None]
    lines = [
        "| Against | Tables | Mean lead, points | Log-loss ratio | Tables over a point behind | Ours, total s | Peer, total s |",
        "|---|" + "--:|" * 6,
        *(_against(peer, rows) for peer in PEERS),
        "",
        f"The log-loss ratio is the geometric mean of (ours + {LOSS_OFFSET}) / (the peer's + {LOSS_OFFSET}).",
    ]
    if unfinished := [name for name, row in named.items() if row["CatBoost %"] is None]:
        lines.append(f"Left out, because CatBoost has no result: {', '.join(unfinished)}.")
    if gaps := [row["Out of fold %"] - row["Ours %"] for row in rows if row["Out of fold %"] is not None]:
        lines.append(
            f"Out-of-fold less test accuracy, on {len(gaps)} tables: {fmean(gaps):+.2f} points in the mean,"
            f" and {fmean(map(abs, gaps)):.2f} without the sign."
        )
    return "\n".join(lines)

"""Measures Polytron beside its peers, and prints a Markdown table for each suite."""

import argparse
import sys
import tempfile
import time
import traceback
from pathlib import Path

import accuracy
import epochs
import kernels
import large_tables
import library
import process
import size
import tables
import texts
import threads
from bench import Bench
from inputs import Inputs
from programs import draw_chart, polytron
from report import print_table

SUITES = {
    "grid": epochs.grid,
    "shapes": epochs.shapes,
    "narrow": epochs.narrow,
    "candidates": epochs.candidates,
    "kernels": kernels.native_width,
    "kernels-avx2": kernels.avx2,
    "predict": kernels.predict,
    "aamse": epochs.aamse,
    "threads": threads.threads,
    "process": process.process,
    "short": process.short,
    "million": process.million,
    "large-tables": large_tables.large_tables,
    "cores": large_tables.cores,
    "effort": large_tables.effort,
    "warm": library.warm,
    "plain": library.plain,
    "serving": library.serving,
    "scale": size.scale,
    "large": size.large,
    "accuracy": accuracy.public,
    "families": accuracy.generated,
    "tables": tables.tables,
    "text": texts.text,
    "embeddings": texts.embeddings,
}


def parse() -> argparse.Namespace:
    listing = "\n".join(f"  {name:13} {suite.__doc__.splitlines()[0]}" for name, suite in SUITES.items())
    parser = argparse.ArgumentParser(
        "jmh/run", description=__doc__, epilog="suites:\n" + listing, formatter_class=argparse.RawTextHelpFormatter
    )
    add = parser.add_argument
    add("suites", nargs="*", metavar="SUITE", choices=[*SUITES, "all"], help="one or more of those below, or all")
    add("--data", type=Path, metavar="DIR", help="the public data sets, one folder each")
    add(
        "--scratch",
        type=Path,
        metavar="DIR",
        default=Path(tempfile.gettempdir()) / "polytron-bench",
        help="for converted data and saved results (default: %(default)s)",
    )
    add("--rows", metavar="REGEX", default="", help="measure only the rows whose names match")
    add("--reuse-peers", action="store_true", help="take the peers' figures from earlier runs; such rows are marked")
    add("--peers", type=Path, metavar="FILE", help="where the peers' figures are kept (default: in the scratch folder)")
    add(
        "--peer-limit",
        type=float,
        metavar="SECONDS",
        default=900,
        help="stop a peer of the tables suite after this long (default: %(default)s)",
    )
    add("--seeds", type=int, nargs="+", metavar="S", help="of accuracy (default: 1 2 3) and of families and narrow (default: 1)")
    add("--saved", action="store_true", help="print the saved tables and measure nothing")
    add("--chart", type=Path, metavar="FILE", help="draw the saved results of the named suites, or of all, as .png or .svg")
    add("--smoke", action="store_true", help="tiny generated data and short timings, to try the scripts")
    options = parser.parse_args()
    if not options.suites and not options.chart:
        parser.error("name a suite")
    return options


def measure(name: str, bench: Bench) -> bool:
    """A suite that fails keeps its finished rows, and stops no other."""
    began = time.monotonic()
    try:
        SUITES[name](bench)
    except Exception:
        traceback.print_exc()
        return False
    finally:
        print(f"{name} took {time.monotonic() - began:.0f} s", file=sys.stderr)
    return True


def main() -> None:
    options = parse()
    scratch = options.scratch.resolve() / "smoke" if options.smoke else options.scratch.resolve()
    bench = Bench(Inputs(options.data, scratch, options.smoke), options)
    failed = []
    if options.suites and not options.saved:
        polytron("--version")  # Builds now, and not inside a timing.
    names = list(SUITES) if "all" in options.suites else options.suites
    for name in names:
        bench.begin(name)
        if not options.saved and not measure(name, bench):
            failed.append(name)
        print_table(name, SUITES[name].__doc__, bench.saved() if options.saved else bench.rows)
    if options.chart:
        draw_chart(bench.results, options.chart, names)
    if failed:
        sys.exit("failed: " + ", ".join(failed))


if __name__ == "__main__":
    main()

"""What the suites share during a run: which rows to measure, the peers' figures, and the results."""

import json
import re
import sys
from argparse import Namespace
from collections.abc import Callable
from pathlib import Path

from inputs import Inputs


def _load(file: Path) -> dict:
    return json.loads(file.read_text()) if file.exists() else {}


def speedup(ours: float, theirs: float) -> dict:
    """A row's last column, from two times."""
    return {"Speed-up": theirs / ours}


class Bench:
    def __init__(self, inputs: Inputs, options: Namespace):
        self.inputs = inputs
        self.seeds = options.seeds
        self.peer_limit = options.peer_limit
        self.results = inputs.scratch / "results"
        self.results.mkdir(parents=True, exist_ok=True)
        self.rows: dict[str, dict] = {}
        self._pattern = re.compile(options.rows)
        self._reuse_peers = options.reuse_peers
        self._peers_file = options.peers or inputs.scratch / "peers.json"
        self._earlier = _load(self._peers_file)
        self._measured: dict = {}
        self._reused = False
        self._suite = ""

    def begin(self, suite: str) -> None:
        self._suite, self.rows = suite, {}

    def wants(self, row: str) -> bool:
        """Whether to measure a row. If so, the calls up to `add` belong to it."""
        self._reused = False
        return bool(self._pattern.search(row))

    def peer(self, key: str, measure: Callable, reusable: Callable = lambda figures: True):
        """A peer's figures, measured at most once in a run."""
        if key not in self._measured:
            if self._reuse_peers and key in self._earlier and reusable(self._earlier[key]):
                self._reused = True
                return self._earlier[key]
            self._measured[key] = measure()
        return self._measured[key]

    def add(self, row: str, columns: dict) -> None:
        """Saves a row at once, in place of any earlier one of that name."""
        self.rows[row] = columns | ({"Note": "peer from an earlier run"} if self._reused else {})
        (self.results / f"{self._suite}.json").write_text(json.dumps(self.saved() | self.rows, indent=1))
        self._peers_file.write_text(json.dumps(self._earlier | self._measured, indent=1))
        print(f"{self._suite}: {row}", file=sys.stderr)

    def saved(self) -> dict[str, dict]:
        return _load(self.results / f"{self._suite}.json")

"""Measures what Python adds to a round, and what dbal adds to importing NumPy.

    python bindings/python/benches/overhead.py build/round

Every turn is a new process, the sides alternate, and each keeps its best. Fails if a round
costs over 15 microseconds more than through C, or the import over 20 ms more than NumPy's.
"""

import subprocess
import sys
from pathlib import Path

import numpy as np

POOL = 10_000
MOST_LABELS = 200
TURNS = 25
ROUND_BAR_US = 15
IMPORT_BAR_MS = 20
IMPORTS = """
from time import perf_counter as now
start = now()
import numpy
between = now()
import dbal
print(between - start, now() - between)
"""


def round_times(program: str, dim: int) -> list[float]:
    """The best seconds a round, through C and through Python."""
    rng = np.random.default_rng(0)
    rows = rng.standard_normal((POOL, dim), dtype=np.float32)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    stdin = rows.tobytes() + (rows @ rng.standard_normal(dim) > 0).tobytes()
    arguments = [str(value) for value in (POOL, dim, 0, MOST_LABELS)]
    sides = [program], [sys.executable, str(Path(__file__).with_name("round.py"))]

    turns = [[numbers_from(side + arguments, stdin) for side in sides] for _ in range(TURNS)]
    labels, seconds = np.moveaxis(turns, 2, 0)
    if labels.min() != labels.max():
        sys.exit("C and Python used different numbers of labels")
    return list((seconds / labels).min(axis=0))


def import_times() -> list[float]:
    """The best seconds to import NumPy, and to import both.

    NumPy's own time varies by more than the bar, so the two parts are timed apart.
    """
    turns = [numbers_from([sys.executable, "-c", IMPORTS]) for _ in range(TURNS)]
    return list(np.min(turns, axis=0).cumsum())


def numbers_from(command: list[str], stdin: bytes = b"") -> list[float]:
    return [float(word) for word in subprocess.check_output(command, input=stdin).split()]


def report(what: str, times: list[float], scale: float, bar: float) -> bool:
    base, ours = (scale * time for time in times)
    print(f"| {what} | {base:.1f} | {ours:.1f} | {ours - base:.1f} | {bar} |")
    return ours - base <= bar


def main(program: str) -> int:
    print("| | Baseline | dbal in Python | Added | Bar |\n|---|---|---|---|---|")
    passed = [
        report(f"A round, {dim} features, µs", round_times(program, dim), 1e6, ROUND_BAR_US)
        for dim in (10, 50)
    ]
    passed.append(report("Import, ms", import_times(), 1e3, IMPORT_BAR_MS))
    return 0 if all(passed) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))

"""Measures what Python adds to a round, and what dbal adds to importing NumPy.

    python bindings/python/benches/overhead.py build/round

The two sides take turns, each in a new process, and each keeps its best time. Fails if a round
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


def best_times(commands: list[list[str]], stdin: bytes = b"") -> list[float]:
    """Each command prints how many things it did, and the seconds. Returns seconds a thing."""
    best, counts = [float("inf")] * len(commands), set()
    for _ in range(TURNS):
        for side, command in enumerate(commands):
            count, seconds = subprocess.check_output(command, input=stdin).split()
            counts.add(count)
            best[side] = min(best[side], float(seconds) / int(count))
    if len(counts) != 1:
        sys.exit(f"the sides did different work: {counts}")
    return best


def round_times(program: str, dim: int) -> list[float]:
    rng = np.random.default_rng(0)
    rows = rng.standard_normal((POOL, dim), dtype=np.float32)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    labels = rows @ rng.standard_normal(dim) > 0
    arguments = [str(value) for value in (POOL, dim, 0, MOST_LABELS)]
    twin = [sys.executable, str(Path(__file__).with_name("round.py"))]
    return best_times([[program, *arguments], twin + arguments], rows.tobytes() + labels.tobytes())


def import_times() -> list[float]:
    script = "from time import perf_counter as now; t = now(); import {}; print(1, now() - t)"
    return best_times([[sys.executable, "-c", script.format(name)] for name in ("numpy", "dbal")])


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

"""The time of each call through each interface.

Each interface has a program that makes the same calls in the same order:

    PROGRAM FILE ROWS DIM LABELS PASSES

FILE holds the rows as 32-bit floats, and then their labels as bytes. For each call, the program
prints a line with the feature's name and the seconds taken. A pass ends with the line `asked N`,
where N is the sum of the rows that were asked about.
"""

import os
import subprocess
import sys
from collections import defaultdict
from statistics import mean
from tempfile import NamedTemporaryFile

from tqdm import tqdm

from . import problems
from .report import Report, Row, measured_on, microseconds

CARGO = os.environ.get("CARGO", "cargo")
PROGRAMS = {
    "Rust": [CARGO, "bench", "--quiet", "--locked", "--bench", "calls", "--"],
    "C": ["build/calls"],
    "Python": [sys.executable, "benches/calls/calls.py"],
    "JavaScript": ["node", "bindings/js/bench/calls.js"],
}
# Rows, features and labels.
SIZES = {"small": (1_000, 10, 40), "large": (100_000, 384, 200)}
QUICK_SIZES = SIZES | {"large": (5_000, 50, 60)}


def best_times(output: str) -> tuple[dict[str, float], set[int]]:
    """Each feature's mean time in its fastest pass, and what the passes asked."""
    calls: dict[str, list[float]] = defaultdict(list)
    best: dict[str, float] = {}
    asked = set()
    for line in output.splitlines():
        name, value = line.rsplit(maxsplit=1)
        if name != "asked":
            calls[name].append(float(value))
            continue
        asked.add(int(value))
        best = {name: min(mean(times), best.get(name, max(times))) for name, times in calls.items()}
        calls.clear()
    return best, asked


def measure(count: int, dim: int, labels: int, passes: int) -> dict[str, dict[str, float]]:
    rows = problems.sphere(count, dim)
    times, asked = {}, {}
    with NamedTemporaryFile() as file:
        file.writelines([rows.data, problems.separator_labels(rows, 0).data])
        file.flush()
        arguments = [file.name, *map(str, (count, dim, labels, passes))]
        for name, program in tqdm(PROGRAMS.items(), f"features, {count:,} rows"):
            output = subprocess.check_output([*program, *arguments], text=True)
            times[name], asked[name] = best_times(output)
    if len(set.union(*asked.values())) != 1:
        raise SystemExit(f"the interfaces did not ask the same questions: {asked}")
    return times


def run(report: Report) -> None:
    rows: dict[str, Row] = {}
    # JavaScript is slow until its first passes have been compiled.
    passes = 2 if report.quick else 5
    for size, (count, dim, labels) in (QUICK_SIZES if report.quick else SIZES).items():
        for interface, times in measure(count, dim, labels, passes).items():
            for feature, seconds in times.items():
                row = rows.setdefault(feature, {"µs a call": feature})
                row[f"{interface}, {size}"] = microseconds(seconds)
    node = subprocess.check_output(["node", "--version"], text=True).strip()
    report.publish("features", list(rows.values()), f"{measured_on()} Node {node}.")

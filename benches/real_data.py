"""Runs label_csv on each CSV file in a folder, beside logistic regression on all the labels.

    python benches/real_data.py target/release/examples/label_csv FOLDER

Each file has a header, and its last column is `label`. Fails if the held-out error by 100 labels
is above 1.3 times the all-labels error plus 0.7 points.
"""

import re
import subprocess
import sys
import warnings
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

import numpy as np
from sklearn.exceptions import ConvergenceWarning  # type: ignore[import-untyped]
from sklearn.linear_model import LogisticRegression  # type: ignore[import-untyped]
from sklearn.preprocessing import StandardScaler  # type: ignore[import-untyped]

SEEDS = range(10)


class Run(NamedTuple):
    error_by_100: float
    labels_at_stop: int
    error_at_stop: float
    converged: bool


def run_label_csv(program: str, file: Path, seed: int) -> Run:
    output = subprocess.check_output([program, file, "--seed", str(seed)], text=True)
    points = re.findall(r"^ *(\d+) +\S+ +(\S+)%$", output, re.MULTILINE)
    curve = [(int(labels), float(error)) for labels, error in points]
    by_100 = [error for labels, error in curve if labels <= 100][-1]
    return Run(by_100, *curve[-1], "(converged" in output)


def all_labels_error(file: Path) -> float:
    """The mean test error in percent over 70/30 splits, at the C that is best on the test rows."""
    table = np.loadtxt(file, delimiter=",", skiprows=1)

    def error(c: float, seed: int) -> float:
        shuffled = table[np.random.default_rng(seed).permutation(len(table))]
        pool, test = np.split(shuffled, [int(0.7 * len(table))])
        scaler = StandardScaler().fit(pool[:, :-1])
        model = LogisticRegression(C=c, max_iter=2000)
        model.fit(scaler.transform(pool[:, :-1]), pool[:, -1])
        return 100 * (1 - float(model.score(scaler.transform(test[:, :-1]), test[:, -1])))

    return min(mean(error(c, seed) for seed in SEEDS) for c in (0.01, 1, 100, 1e4))


def main(program: str, folder: str) -> int:
    warnings.simplefilter("ignore", ConvergenceWarning)
    files = sorted(Path(folder).glob("*.csv"))
    if not files:
        sys.exit(f"{folder} has no CSV files")
    print("| Data | All labels | Bar | By 100 labels | Stop (range) | At the stop | Converged |")
    print("|---|---|---|---|---|---|---|")
    misses = 0
    for file in files:
        runs = [run_label_csv(program, file, seed) for seed in SEEDS]
        best, by_100 = all_labels_error(file), mean(run.error_by_100 for run in runs)
        bar, stops = 1.3 * best + 0.7, [run.labels_at_stop for run in runs]
        misses += by_100 > bar
        cells = [
            file.stem,
            f"{best:.2f}%",
            f"{bar:.2f}%",
            f"{by_100:.2f}%" + (" MISSED" if by_100 > bar else ""),
            f"{median(stops):.0f} ({min(stops)} to {max(stops)})",
            f"{mean(run.error_at_stop for run in runs):.2f}%",
            f"{sum(run.converged for run in runs)} of {len(runs)}",
        ]
        print("|", " | ".join(cells), "|", flush=True)
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

"""Times a round of dbal beside a warm-started scikit-learn margin loop, on the same pools.

    python benches/speed.py build/round

Fails if dbal is not at least three times faster at d = 50.
"""

import subprocess
import sys
import time
import warnings
from statistics import median

import numpy as np
from numpy.typing import NDArray
from sklearn.exceptions import ConvergenceWarning  # type: ignore[import-untyped]
from sklearn.linear_model import LogisticRegression  # type: ignore[import-untyped]
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

POOL = 10_000
MOST_LABELS = 200
SEEDS = 9

Rows = NDArray[np.float32]
Labels = NDArray[np.uint8]


def sphere(dim: int, seed: int) -> tuple[Rows, Labels]:
    rng = np.random.default_rng(seed)
    rows = rng.standard_normal((POOL, dim), dtype=np.float32)
    rows /= np.linalg.norm(rows, axis=1, keepdims=True)
    return rows, (rows @ rng.standard_normal(dim) > 0).astype(np.uint8)


def time_dbal(program: str, rows: Rows, labels: Labels, seed: int) -> tuple[int, float]:
    """The labels that dbal used, and its CPU seconds a round."""
    command = [program, *map(str, (*rows.shape, seed, MOST_LABELS))]
    output = subprocess.check_output(command, input=rows.tobytes() + labels.tobytes())
    used, seconds = output.split()
    return int(used), float(seconds) / int(used)


def time_margin_loop(rows: Rows, labels: Labels, rounds: int, c: float) -> float:
    """CPU seconds a round. The loop is given one label of each class to start from."""
    labelled = [int(labels.argmin()), int(labels.argmax())]
    model = LogisticRegression(C=c, warm_start=True)
    start = time.process_time()
    for _ in range(rounds):
        model.fit(rows[labelled], labels[labelled])
        # This skips decision_function's checks of the whole pool, which would slow the loop.
        weights, bias = model.coef_[0].astype(np.float32), np.float32(model.intercept_[0])
        margins = np.abs(rows @ weights + bias)
        margins[labelled] = np.inf
        labelled.append(int(margins.argmin()))
    return (time.process_time() - start) / rounds


def compare(program: str, dim: int) -> float:
    ours, theirs = [], []
    for seed in range(SEEDS):
        rows, labels = sphere(dim, seed)
        # The two take turns, and each keeps the faster of its two runs.
        turns = []
        for c in (1.0, 1e4):
            rounds, seconds = time_dbal(program, rows, labels, seed)
            turns.append((seconds, time_margin_loop(rows, labels, rounds, c)))
        ours.append(min(turn[0] for turn in turns))
        theirs.append(min(turn[1] for turn in turns))
    ratio = median(theirs) / median(ours)
    print(f"| {dim} | {median(ours) * 1e6:.0f} | {median(theirs) * 1e6:.0f} | {ratio:.1f} |")
    return ratio


def main(program: str) -> int:
    warnings.simplefilter("ignore", ConvergenceWarning)
    print("| d | dbal, µs | scikit-learn, µs | Ratio |\n|---|---|---|---|")
    with threadpool_limits(1):
        ratios = {dim: compare(program, dim) for dim in (10, 50, 384)}
    return 0 if ratios[50] >= 3 else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))

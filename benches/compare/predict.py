"""Bulk prediction, beside NumPy's `X @ w > 0`."""

from time import process_time
from timeit import timeit

import numpy as np
from dbal import Learner
from tqdm import tqdm

from . import problems
from .learning import answer
from .problems import Rows
from .report import Report, Row, measured_on, microseconds

# The first fits in the CPU's cache.
SHAPES = [(10_000, 50), (1_000_000, 10), (1_000_000, 50), (100_000, 384)]


def table_row(report: Report, rows: Rows) -> Row:
    pool = rows[:1_000]
    learner = Learner(pool)
    answer(learner, problems.separator_labels(pool, 0), 50)
    weights = learner.weights.astype(rows.dtype)
    sides = (lambda: learner.predict(rows), lambda: rows @ weights > 0)
    turns = [[timeit(side, timer=process_time, number=1) for side in sides] for _ in range(9)]
    ours, theirs = np.min(turns, axis=0)
    name = f"{len(rows):,} × {rows.shape[1]}, {rows.dtype}"
    return {
        "Rows": name,
        "dbal, µs": microseconds(ours),
        "NumPy, µs": microseconds(theirs),
        "NumPy over dbal": report.at_least(f"predict, {name}", theirs / ours, 1),
    }


def run(report: Report) -> None:
    table = []
    for count, dim in tqdm(SHAPES[:2] if report.quick else SHAPES, "predict"):
        rows = problems.sphere(count, dim)
        table += [table_row(report, rows.astype(dtype)) for dtype in (np.float32, np.float64)]
    report.publish("predict", table, measured_on())

"""The time of a round, beside each peer's on the same pool."""

import gc
from collections import defaultdict
from collections.abc import Callable, Iterator
from statistics import median
from time import process_time
from typing import NamedTuple

import numpy as np
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression
from tqdm import tqdm

from . import plots, problems
from .learning import Model, Timing, time_rounds
from .margin import Estimator, margin_loop, unchecked
from .problems import Labels, Rows
from .report import Report, Row, measured_on, microseconds, number

Loop = Callable[[Estimator, Rows, Labels, list[int]], Iterator[None]]
PLAIN = "scikit-learn"


class Cell(NamedTuple):
    model: Model
    rows: int
    dim: int
    bar: float

    def __str__(self) -> str:
        return f"{self.model.capitalize()}, {self.rows:,} × {self.dim:,}"


class Result(NamedTuple):
    ours: list[Timing]
    # For each peer, its CPU seconds a round with each seed that it ran.
    peers: dict[str, list[float]]

    def ratio(self, ours: Callable[[Timing], float]) -> float:
        """The median over seeds, each against the peer that was fastest with that seed."""
        return median(
            min(times[seed] for times in self.peers.values() if seed < len(times)) / ours(timing)
            for seed, timing in enumerate(self.ours)
        )


CELLS = [
    *(
        Cell("separator", count, dim, bar)
        for count, bar in ((1_000, 5), (10_000, 10), (1_000_000, 10))
        for dim in (10, 50, 384)
    ),
    *(Cell("disjunction", 10_000, dim, 20) for dim in (100, 1_000)),
]


def estimators(model: Model) -> dict[str, list[Estimator]]:
    """The settings among which the plain loop has its fastest, under each column's name."""
    if model == "disjunction":
        # Only a sparse penalty finds a disjunction in few labels, and lbfgs has none.
        sparse = [LogisticRegression(C=c, l1_ratio=1, solver="liblinear") for c in (1, 10)]
        return {f"{PLAIN}, liblinear": sparse}
    return {
        f"{PLAIN}, warm start": [LogisticRegression(C=c, warm_start=True) for c in (1, 1e4)],
        f"{PLAIN}, liblinear": [LogisticRegression(C=c, solver="liblinear") for c in (1, 1e4)],
    }


def time_peer(
    loop: Loop, model: Estimator, rows: Rows, labels: Labels, rounds: int, seconds: float
) -> float:
    """CPU seconds a round. Running out of time spares the peer its later, dearer rounds."""
    steps = loop(clone(model), rows, labels, [int(labels.argmin()), int(labels.argmax())])
    next(steps)
    start, done = process_time(), 0
    while done < rounds and process_time() - start < seconds:
        next(steps)
        done += 1
    return (process_time() - start) / done


def measure(cell: Cell, libraries: dict[str, Loop], seeds: int, seconds: float) -> Result:
    separator = cell.model == "separator"
    rows = (problems.sphere if separator else problems.trials)(cell.rows, cell.dim)
    label = problems.separator_labels if separator else problems.disjunction_labels
    floats = rows.astype(np.float32, copy=False)
    result = Result([], defaultdict(list))
    for seed in range(seeds):
        labels = label(rows, seed)
        result.ours.append(time_rounds(rows, labels, seed, cell.model))
        task = floats, labels, result.ours[-1].labels, seconds
        plain: dict[Estimator, float] = {}
        for name, models in estimators(cell.model).items():
            plain |= {model: time_peer(margin_loop, model, *task) for model in models}
            result.peers[name].append(min(plain[model] for model in models))
        fastest = min(plain, key=plain.__getitem__)
        for name, loop in libraries.items():
            # A library that is far behind with the first seed cannot be the fastest peer.
            if seed == 0 or result.peers[name][0] < 3 * plain[fastest]:
                result.peers[name].append(time_peer(loop, fastest, *task))
    return result


def measure_all(cells: list[Cell], libraries: dict[str, Loop], quick: bool) -> dict[Cell, Result]:
    seeds, seconds = (1, 0.1) if quick else (5, 0.5)
    with unchecked():
        # No side pays for its first calls.
        measure(Cell("separator", 100, 2, 0), libraries, 1, seconds)
        # Nor for a collection that walks all the libraries' modules.
        gc.freeze()
        return {cell: measure(cell, libraries, seeds, seconds) for cell in tqdm(cells, "speed")}


def table_row(report: Report, cell: Cell, result: Result) -> Row:
    return {
        "Pool": str(cell),
        "Labels": number(median(timing.labels for timing in result.ours)),
        "dbal": microseconds(median(timing.whole for timing in result.ours)),
        **{name: microseconds(median(times)) for name, times in result.peers.items()},
        "Ratio": report.at_least(f"speed, {cell}", result.ratio(lambda t: t.whole), cell.bar),
        "Ratio, rounds only": number(result.ratio(lambda t: t.rounds_only)),
    }


def run(report: Report) -> None:
    # Imported here so that the other parts run without the libraries.
    from .libraries import LOOPS

    cells = [cell for cell in CELLS if not report.quick or cell.rows * cell.dim <= 10**7]
    results = measure_all(cells, dict(LOOPS), report.quick)
    rows = [table_row(report, cell, result) for cell, result in results.items()]
    report.publish("speed", rows, measured_on(PLAIN, *LOOPS))
    times = {
        str(cell): {"dbal": [timing.whole for timing in result.ours], **result.peers}
        for cell, result in results.items()
    }
    report.draw("speed", plots.round_times(times))

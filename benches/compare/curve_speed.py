"""The time of a curve's round, beside margin sampling with an SVM and with a forest."""

from statistics import median

import numpy as np
from tqdm import tqdm

from . import problems
from .learning import time_rounds
from .margin import margin_loop, unchecked
from .peers import Peer
from .report import Report, Row, measured_on, microseconds
from .speed import time_peer

ROWS = 10_000
DIMS = (10, 50, 384)
KINDS = ("SVM", "forest")
BAR = 10


def table_row(report: Report, dim: int) -> Row:
    rows, seeds = problems.sphere(ROWS, dim), range(1 if report.quick else 3)
    ours: list[float] = []
    theirs: dict[str, list[float]] = {kind: [] for kind in KINDS}
    for seed in seeds:
        # A boundary that bends, or the curve would soon take up a linear map.
        first, second, third = (rows @ np.random.default_rng(seed).normal(size=(dim, 3))).T
        labels = (first + second * third > 0).astype(np.uint8)
        timing = time_rounds(rows, labels, seed, "curve")
        ours.append(timing.whole)
        for kind in KINDS:
            model = Peer(kind).estimator(seed)
            theirs[kind].append(time_peer(margin_loop, model, rows, labels, timing.labels, 3))
    ratio = median(min(times[seed] for times in theirs.values()) / ours[seed] for seed in seeds)
    return {
        "Pool": f"{ROWS:,} × {dim}",
        "Curve": microseconds(median(ours)),
        **{kind: microseconds(median(times)) for kind, times in theirs.items()},
        "Ratio": report.at_least(f"curve's speed, d = {dim}", ratio, BAR),
    }


def run(report: Report) -> None:
    with unchecked():
        rows = [table_row(report, dim) for dim in tqdm(DIMS, "curve's speed")]
    report.publish("curve-speed", rows, measured_on("scikit-learn"))

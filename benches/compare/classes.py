"""More than two classes: test error on real data, and the time of a round."""

from statistics import geometric_mean, median
from time import process_time

import numpy as np
from dbal import Learner
from sklearn.linear_model import LogisticRegression

from . import problems
from .datasets import read_folder
from .learning import MOST_TIMED_LABELS, Model, answer
from .margin import margin_loop, unchecked
from .peers import FOUR_PEERS, best_peers
from .real import QUICK_SEEDS, Bars, compare, mean_error
from .report import Report, Row, measured_on, microseconds, number
from .scale import with_memory
from .speed import time_peer

SEEDS = 5
ROWS, DIM = 10_000, 50
CLASSES = (4, 10, 40)


def run(report: Report) -> None:
    folders = [folder / "classes" for folder in (report.data, report.wide) if folder]
    sets = [data for folder in folders for data in read_folder(folder)]
    bars: dict[Model, Bars] = {"curve": Bars(0.85, 1.15), "separator": Bars()}
    panels = compare(report, "classes", sets, FOUR_PEERS, bars, SEEDS)

    seeds, rows = QUICK_SEEDS if report.quick else SEEDS, []
    ours = geometric_mean(mean_error(data, panels[data.name]["separator"]) for data in sets)
    for c in sorted({peer.c for peer in FOUR_PEERS if peer.kind == "logistic"}):
        scalings = [peer for peer in FOUR_PEERS if (peer.kind, peer.c) == ("logistic", c)]
        best = zip(sets, best_peers(sets, scalings, seeds, report.jobs), strict=True)
        ratio = ours / geometric_mean(mean_error(data, curves) for data, (_, curves) in best)
        cell = report.at_most(f"classes, separator, C = {c:g}", ratio, 0.95)
        rows.append({"Logistic regression": f"C = {c:g}", "Ratio, separator": cell})
    report.publish("classes-logistic", rows)


def time_round(classes: int, seed: int) -> tuple[float, float, float]:
    """The seconds of dbal's round and of the fastest peer's, and the KiB that dbal holds."""
    rows = problems.sphere(ROWS, DIM)
    scores = rows @ problems.target_rng(seed).standard_normal((DIM, classes))
    labels = scores.argmax(axis=1).astype(np.uint8)
    start = process_time()
    learner = Learner(rows, classes=range(classes), seed=seed)
    count = answer(learner, labels, MOST_TIMED_LABELS)
    ours = (process_time() - start) / count
    models = [LogisticRegression(solver=it, warm_start=True) for it in ("lbfgs", "newton-cg")]
    theirs = min(time_peer(margin_loop, model, rows, labels, count, 30) for model in models)
    return ours, theirs, with_memory(lambda: Learner(rows, classes=range(classes)))[1]


def run_speed(report: Report) -> None:
    rows: list[Row] = []
    costs = []
    for classes in CLASSES:
        with unchecked():
            runs = [time_round(classes, seed) for seed in range(1 if report.quick else 3)]
        ours, theirs, size = (median(column) for column in zip(*runs, strict=True))
        ratio = median(run[1] / run[0] for run in runs)
        costs.append((ours, size))
        rows.append(
            {
                "Classes": str(classes),
                "dbal": microseconds(ours),
                "Fastest peer": microseconds(theirs),
                "Ratio": report.at_least("classes' speed", ratio, 5)
                if classes == 10
                else number(ratio),
                "Memory, KiB": number(size),
            }
        )
    time, memory = (most / least for least, most in zip(costs[0], costs[-1], strict=True))
    growth = {"Classes": f"{CLASSES[-1]} over {CLASSES[0]}"}
    growth["dbal"] = report.at_most("classes' growth in time", time, 20)
    growth["Memory, KiB"] = report.at_most("classes' growth in memory", memory, 10)
    report.publish("classes-speed", [*rows, growth], measured_on("scikit-learn"))

"""What grows with the pool, and what grows with the labels."""

import gc
import tracemalloc
from collections.abc import Callable
from math import sqrt
from statistics import mean, median, stdev
from tempfile import TemporaryFile
from time import process_time
from typing import NamedTuple

import numpy as np
from dbal import Learner
from tqdm import tqdm

from . import problems
from .learning import MOST_TIMED_LABELS, answer, time_rounds
from .problems import Labels, Rows
from .report import SCRATCH, Report, Row, measured_on, number

DIM = 50
FLIPPED = 0.05
TIMED_ROUNDS = 20


class PoolRun(NamedTuple):
    whole: float
    rounds_only: float
    labels: int


def with_memory(make: Callable[[], Learner]) -> tuple[Learner, float]:
    """A learner and the KiB that it holds. Its buffer is NumPy's, so tracemalloc sees it."""
    tracemalloc.start()
    learner = make()
    gc.collect()
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return learner, held / 1024


def run_pool(rows: Rows, labels: Labels, seed: int) -> PoolRun:
    timing = time_rounds(rows, labels, seed)
    to_stop = answer(Learner(rows, seed=seed), labels, len(rows))
    return PoolRun(timing.whole, timing.rounds_only, to_stop)


def pool_memory(rows: Rows, labels: Labels) -> float:
    def make() -> Learner:
        learner = Learner(rows)
        answer(learner, labels, MOST_TIMED_LABELS)
        return learner

    return with_memory(make)[1]


def growth(report: Report, name: str, ends: dict[str, float], bar: float) -> Row:
    """A table's row for one measure, at the small size and at the large."""
    small, large = ends.values()
    cells = {size: number(value) for size, value in ends.items()}
    return {"Measure": name, **cells, "Growth": report.at_most(name, large / small, bar)}


def grow_pool(report: Report) -> list[Row]:
    counts, seeds = ((100_000, 500_000), 2) if report.quick else ((100_000, 10_000_000), 10)
    SCRATCH.mkdir(parents=True, exist_ok=True)
    with TemporaryFile(dir=SCRATCH) as file:
        mapped = problems.fill_sphere(np.memmap(file, np.float32, "w+", shape=(counts[1], DIM)))
        pools = {f"{count:,} rows": mapped[:count] for count in counts}
        runs: dict[str, list[PoolRun]] = {size: [] for size in pools}
        for seed in tqdm(range(seeds), "scale, pool"):
            labels = problems.separator_labels(mapped, seed)
            for size, rows in pools.items():
                runs[size].append(run_pool(rows, labels, seed))
        memory = {size: pool_memory(rows, labels) for size, rows in pools.items()}

    whole = {size: 1e6 * median(run.whole for run in runs[size]) for size in runs}
    rounds = {size: 1e6 * median(run.rounds_only for run in runs[size]) for size in runs}
    small, large = ([float(run.labels) for run in runs[size]] for size in runs)
    needed = dict(zip(runs, (mean(small), mean(large)), strict=True))
    chance = 2 * sqrt((stdev(small) ** 2 + stdev(large) ** 2) / seeds) / mean(small)
    return [
        growth(report, "A round, µs", whole, 2),
        growth(report, "A round, without making the learner, µs", rounds, 2),
        # Python's own small objects vary a little from run to run.
        growth(report, "Memory, KiB", memory, 1.01),
        growth(report, "Labels at the stop", needed, 1 + chance),
    ]


def learner_with(count: int, rows: Rows, labels: Labels, seed: int) -> Learner:
    """Asks in batches of a tenth of the labels so far, as single rounds would take minutes."""
    learner = Learner(rows, epsilon=0, seed=seed)
    while (have := learner.status.labels) < count:
        batch = learner.ask_batch(min(1 + have // 10, count - have))
        if not batch:
            raise SystemExit(f"the learner stopped at {have} labels: {learner.state}")
        learner.tell_many(batch, labels[batch])
    return learner


def run_labels(count: int, rows: Rows, seed: int) -> tuple[float, float]:
    """The KiB held with so many labels, and the microseconds of each of the next rounds."""
    flips = np.random.default_rng([2, seed]).random(len(rows)) < FLIPPED
    labels = problems.separator_labels(rows, seed) ^ flips.astype(np.uint8)
    learner, memory = with_memory(lambda: learner_with(count, rows, labels, seed))
    start = process_time()
    rounds = answer(learner, labels, TIMED_ROUNDS)
    return memory, 1e6 * (process_time() - start) / rounds


def grow_labels(report: Report) -> list[Row]:
    counts, seeds = ((100, 1_000), 1) if report.quick else ((1_000, 10_000), 3)
    rows = problems.sphere(100_000, DIM)
    runs = [
        [run_labels(count, rows, seed) for count in counts]
        for seed in tqdm(range(seeds), "scale, labels")
    ]
    sizes = [f"{count:,} labels" for count in counts]
    memory, time = (dict(zip(sizes, ends, strict=True)) for ends in np.median(runs, axis=0).T)
    return [
        growth(report, "A later round, µs", time, 15),
        growth(report, "Memory with its log, KiB", memory, 10),
    ]


def run(report: Report) -> None:
    report.publish("scale-pool", grow_pool(report))
    report.publish("scale-labels", grow_labels(report), measured_on())

"""Test error against labels on real data, for dbal and for margin sampling."""

import inspect
from collections.abc import Sequence
from importlib.metadata import version

import numpy as np
from dbal import Learner
from joblib import Memory, Parallel, delayed
from numpy.typing import NDArray
from sklearn.linear_model import LogisticRegression
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from . import datasets, margin
from .datasets import DataSet, Split
from .learning import answer
from .report import SCRATCH

COUNTS = (10, 20, 40, 80, 160)

# Errors in percent: a row for each seed, and a column for each count of labels.
Curves = NDArray[np.float64]


def dbal_curve(split: Split, seed: int) -> list[float]:
    learner, errors = Learner(split.pool, epsilon=0, seed=seed), []
    for count in COUNTS:
        answer(learner, split.labels, count - learner.status.labels)
        errors.append(split.error(learner.predict(split.test)))
    return errors


def dbal_curves(data: DataSet, seeds: int) -> Curves:
    return np.array([dbal_curve(data.split(seed), seed) for seed in range(seeds)])


def margin_curve(split: Split, c: float) -> list[float]:
    # The pool is shuffled, so these are random rows, until both classes have been seen.
    first = int(split.labels[0])
    start = int(np.argmax(split.labels != first)) + 1
    model = LogisticRegression(C=c, warm_start=True)
    rounds = margin.margin_loop(model, split.pool, split.labels, list(range(start)))
    next(rounds)
    errors = []
    for count in range(1, COUNTS[-1] + 1):
        if count >= start:
            next(rounds)
        if count in COUNTS:
            predicted = margin.scores(model, split.test) > 0 if count >= start else first
            errors.append(split.error(predicted))
    return errors


def margin_curves(data: DataSet, c: float, each_column: bool, seeds: int, code: str) -> Curves:
    """`code` is only for the cache's key."""
    with threadpool_limits(1), margin.unchecked():
        splits = (data.split(seed).scaled(each_column) for seed in range(seeds))
        return np.array([margin_curve(split, c) for split in splits])


def best_margin_curves(
    sets: Sequence[DataSet], c: float, seeds: int, jobs: int
) -> list[tuple[Curves, bool]]:
    """For each set, the curves with the scaling that suits it, and whether that is by column."""
    cached = Memory(SCRATCH / "cache", verbose=0).cache(margin_curves)
    sources = (inspect.getsource(code) for code in (margin, datasets, margin_curve))
    code = "".join([*sources, str(COUNTS), version("scikit-learn")])
    scalings = (True, False)
    tasks = [delayed(cached)(data, c, each, seeds, code) for data in sets for each in scalings]
    results = Parallel(jobs, return_as="generator")(tasks)
    curves = iter(list(tqdm(results, f"margin sampling, C = {c:g}", len(tasks))))
    choices = ([(next(curves), each) for each in scalings] for _ in sets)
    return [min(pair, key=lambda choice: float(choice[0].mean())) for pair in choices]

"""Test error against labels for margin sampling, over each of scikit-learn's usual classifiers."""

import inspect
from collections.abc import Sequence
from importlib.metadata import version
from math import ceil
from typing import NamedTuple

import numpy as np
from joblib import Memory, Parallel, delayed
from numpy.typing import NDArray
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.svm import SVC
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from . import datasets, margin
from .datasets import DataSet
from .margin import Estimator
from .report import SCRATCH

# After a fifth of the seeds, a peer with so many times the best one's error runs no more.
HOPELESS = 1.25
# A forest, or an SVM of many classes, takes far longer, so it runs only this share of the seeds.
SLOW_SHARE = 0.4

# Errors in percent: a row for each seed, and a column for each count of labels.
Curves = NDArray[np.float64]


class Peer(NamedTuple):
    kind: str
    c: float = 1
    each_column: bool = True

    def estimator(self, seed: int) -> Estimator:
        if self.kind == "forest":
            return RandomForestClassifier(random_state=seed)
        if self.kind == "SVM":
            return SVC(C=self.c)
        return LogisticRegression(C=self.c, warm_start=True)

    def __str__(self) -> str:
        if self.kind == "forest":
            return self.kind
        return f"{self.kind}, C = {self.c:g}, {self.scaling}"

    @property
    def scaling(self) -> str:
        return "each column" if self.each_column else "one scale"


def with_each_scaling(kind: str, c: float) -> list[Peer]:
    return [Peer(kind, c, each_column) for each_column in (True, False)]


FOUR_PEERS = [
    *with_each_scaling("logistic", 1),
    *with_each_scaling("logistic", 30),
    *with_each_scaling("SVM", 1),
    Peer("forest"),
]


def error_curve(data: DataSet, peer: Peer, seed: int, code: str) -> list[float]:
    """`code` is only for the cache's key."""
    split = data.split(seed).scaled(peer.each_column)
    # The pool is shuffled, so these are random rows, until two classes have been seen.
    first = int(split.labels[0])
    start = int(np.argmax(split.labels != first)) + 1
    model, errors = peer.estimator(seed), []
    rounds = margin.margin_loop(model, split.pool, split.labels, list(range(start)))
    next(rounds)
    with threadpool_limits(1), margin.unchecked():
        for count in range(1, data.counts[-1] + 1):
            if count >= start:
                next(rounds)
            if count in data.counts:
                predicted = margin.predictions(model, split.test) if count >= start else first
                errors.append(split.error(predicted))
    return errors


def curves_of(data: DataSet, peer: Peer, seeds: int, jobs: int) -> Curves:
    cached = Memory(SCRATCH / "cache", verbose=0).cache(error_curve)
    sources = (inspect.getsource(code) for code in (margin, datasets, Peer))
    code = "".join([*sources, version("scikit-learn")])
    return np.array(
        Parallel(jobs)(delayed(cached)(data, peer, seed, code) for seed in range(seeds))
    )


def best_peers(
    sets: Sequence[DataSet], peers: Sequence[Peer], seeds: int, jobs: int
) -> list[tuple[Peer, Curves]]:
    """For each set, the peer with the lowest error on it, and that peer's curves."""

    def seeds_for(data: DataSet, peer: Peer) -> int:
        is_slow = peer.kind == "forest" or (peer.kind == "SVM" and data.classes > 2)
        return ceil(SLOW_SHARE * seeds) if is_slow else seeds

    def best(data: DataSet) -> tuple[Peer, Curves]:
        heat = [curves_of(data, peer, ceil(seeds / 5), jobs) for peer in peers]
        bar = HOPELESS * min(curves.mean() for curves in heat)
        left = [peer for peer, curves in zip(peers, heat, strict=True) if curves.mean() <= bar]
        final = [curves_of(data, peer, seeds_for(data, peer), jobs) for peer in left]
        return min(zip(left, final, strict=True), key=lambda entry: float(entry[1].mean()))

    return [best(data) for data in tqdm(sets, "peers")]

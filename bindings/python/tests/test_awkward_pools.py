"""Pools that must simply work under default settings."""

import numpy as np
import pytest
from common import accuracy, culprits, plane, questions

import dbal

X, Y = plane(rows=1000)
ZEROS = np.zeros((len(X), 1))
FEW = np.arange(len(X)) < 5
BY_CLASS = np.argsort(Y)
ALTERNATING = np.column_stack([np.flatnonzero(Y)[:300], np.flatnonzero(1 - Y)[:300]]).ravel()
MOSTLY_FIRST = np.r_[np.zeros(4000, int), : len(X)]

POOLS = {
    "one row": (X[:1], [1]),
    "all rows equal": (np.ones((100, 3)), np.ones(100)),
    "most rows duplicates": (X[MOSTLY_FIRST], Y[MOSTLY_FIRST]),
    "constant and zero columns": (np.hstack([X, ZEROS, ZEROS + 7]), Y),
    "collinear columns": (np.hstack([X, X, -3 * X]), Y),
    "zero rows": (X * ~FEW[:, None], Y * ~FEW),
    "more columns than rows": (np.tile(X[:30], 50), Y[:30]),
    "tiny and huge columns": (X * [1e-20, 1e20, 1, 1], Y),
    "a large offset": (1e9 + X / 100, Y),
    "huge outliers": (X + 1e12 * np.outer(FEW, [0, 0, 1, 0]), Y),
    "sorted by class": (X[BY_CLASS], Y[BY_CLASS]),
    "classes in turn": (X[ALTERNATING], Y[ALTERNATING]),
}


@pytest.mark.parametrize("pool, labels", POOLS.values(), ids=POOLS)
def test_a_separator_is_learned(pool, labels):
    learner = dbal.Learner(pool)
    assert len(questions(learner, labels)) < 200
    assert accuracy(learner, pool, labels) >= 0.95
    assert np.isfinite(learner.weights).all()


def test_a_disjunction_is_learned_among_idle_features_and_stray_bits():
    pool, labels = culprits(dim=67)
    pool[:, 0], pool[:, 66] = False, pool[:, 17]
    bits = np.packbits(pool, axis=1, bitorder="little")
    bits[::2, -1] |= 0b1111_1000
    learner = dbal.Learner(dbal.PackedBits(bits, 67), model="disjunction")
    questions(learner, labels)
    first, second = learner.literals
    assert (learner.state, first) == ("converged", 3)
    assert {second, *learner.twins(second)} == {17, 66}

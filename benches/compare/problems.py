"""Made-up pools, whose right answers are known."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Rows = NDArray[Any]
Labels = NDArray[np.uint8]

BLOCK = 50_000
LITERALS = 4
DENSITY = 0.25


def fill_sphere(rows: Rows) -> Rows:
    """Works in blocks, so that `rows` may be a mapped file larger than the memory."""
    rng = np.random.default_rng(0)
    for start in range(0, len(rows), BLOCK):
        block = rng.standard_normal(rows[start : start + BLOCK].shape, dtype=np.float32)
        rows[start : start + BLOCK] = block / np.linalg.norm(block, axis=1, keepdims=True)
    return rows


def sphere(count: int, dim: int) -> Rows:
    return fill_sphere(np.empty((count, dim), dtype=np.float32))


def target_rng(seed: int) -> np.random.Generator:
    """A stream apart from the pool's, or the target of seed 0 would be the pool's first row."""
    return np.random.default_rng([1, seed])


def separator_labels(rows: Rows, seed: int) -> Labels:
    target = target_rng(seed).standard_normal(rows.shape[1], dtype=np.float32)
    return np.asarray(rows @ target > 0, dtype=np.uint8)


def trials(count: int, dim: int) -> Rows:
    return (np.random.default_rng(0).random((count, dim)) < DENSITY).astype(np.uint8)


def disjunction_labels(rows: Rows, seed: int) -> Labels:
    literals = target_rng(seed).choice(rows.shape[1], LITERALS, replace=False)
    return np.asarray(rows[:, literals].any(axis=1), dtype=np.uint8)

"""Real data sets: reading them, and splitting them into a pool and test rows."""

from pathlib import Path
from typing import NamedTuple

import numpy as np

from .problems import Labels, Rows

LEAST_ROWS = 250
COUNTS = (10, 20, 40, 80, 160)


class Split(NamedTuple):
    pool: Rows
    labels: Labels
    test: Rows
    truth: Labels

    def error(self, predicted: Rows | int) -> float:
        """In percent."""
        return 100 * float(np.mean(predicted != self.truth))

    def scaled(self, each_column: bool) -> "Split":
        """Centred on the pool, with a variance of 1 in each column, or else on average."""
        centre, variance = self.pool.mean(axis=0), self.pool.var(axis=0)
        # Rounding can leave a constant column a tiny variance.
        varies = np.ptp(self.pool, axis=0) > 0
        scale = np.sqrt(np.where(varies, variance, 1) if each_column else variance.mean())
        return self._replace(pool=(self.pool - centre) / scale, test=(self.test - centre) / scale)


class DataSet(NamedTuple):
    name: str
    rows: Rows
    labels: Labels

    def split(self, seed: int) -> Split:
        order = np.random.default_rng(seed).permutation(len(self.rows))
        pool, test = np.split(order, [int(0.7 * len(order))])
        return Split(self.rows[pool], self.labels[pool], self.rows[test], self.labels[test])

    @property
    def classes(self) -> int:
        return int(self.labels.max()) + 1

    @property
    def counts(self) -> tuple[int, ...]:
        """The labels after which the test error is measured."""
        return COUNTS if self.classes == 2 else tuple(2 * count for count in COUNTS)

    @property
    def shape(self) -> str:
        return "{:,} × {:,}".format(*self.rows.shape)


def read(file: Path) -> DataSet:
    try:
        table = np.loadtxt(file, delimiter=",", skiprows=1, ndmin=2)
    except ValueError as error:
        raise SystemExit(f"{file}: {error}") from None
    labels = set(table[:, -1])
    is_labelled = labels == set(range(max(len(labels), 2)))
    if len(table) < LEAST_ROWS or not is_labelled or not np.isfinite(table).all():
        raise SystemExit(
            f"{file} needs {LEAST_ROWS} rows of finite numbers, each ending in a label from 0 up"
        )
    return DataSet(file.stem, table[:, :-1].copy(), table[:, -1].astype(np.uint8))


def read_folder(folder: Path | None) -> list[DataSet]:
    return [read(file) for file in sorted(folder.glob("*.csv"))] if folder else []

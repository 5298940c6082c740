"""Test error on real data, as a ratio to that of margin sampling at its best C."""

from collections.abc import Sequence
from functools import cache
from statistics import geometric_mean

from tqdm import tqdm

from . import plots
from .curves import COUNTS, Curves, best_margin_curves, dbal_curves
from .datasets import DataSet, read_folder
from .report import Report, Row, number

SEEDS = 20
QUICK_SEEDS = 2
# C is a power of ten with one of these exponents.
EXPONENTS = range(-4, 5)


def mean_error(data: DataSet, curves: Curves) -> float:
    """A set that is learned perfectly counts as one mistake in all, so that it has a ratio."""
    return max(float(curves.mean()), 100 / (len(data.split(0).truth) * curves.size))


def at_best_c(
    report: Report, sets: Sequence[DataSet], seeds: int
) -> tuple[float, list[tuple[Curves, bool]]]:
    """Steps C by factors of ten until the geometric mean of the errors rises on both sides."""

    @cache
    def results(exponent: int) -> list[tuple[Curves, bool]]:
        return best_margin_curves(sets, 10.0**exponent, seeds, report.jobs)

    def error(exponent: int) -> float:
        return geometric_mean(map(mean_error, sets, (curves for curves, _ in results(exponent))))

    best = 0
    for step in () if report.quick else (-1, 1):
        while best + step in EXPONENTS and error(best + step) < error(best):
            best += step
    return 10.0**best, results(best)


def compare(
    report: Report, name: str, sets: Sequence[DataSet], mean_bar: float, set_bar: float | None
) -> dict[str, dict[str, Curves]]:
    seeds = QUICK_SEEDS if report.quick else SEEDS
    c, peers = at_best_c(report, sets, seeds)
    rows: list[Row] = []
    ratios, panels = [], {}
    for data, (theirs, each_column) in zip(tqdm(sets, "dbal"), peers, strict=True):
        ours = dbal_curves(data, seeds)
        ratio = mean_error(data, ours) / mean_error(data, theirs)
        judged = report.at_most(f"{name}, {data.name}", ratio, set_bar) if set_bar else None
        rows.append(
            {
                "Data": data.name,
                "Size": data.shape,
                "dbal, %": number(mean_error(data, ours)),
                f"Margin at C = {c:g}, %": number(mean_error(data, theirs)),
                "Its scaling": "each column" if each_column else "one scale",
                "Ratio": judged or number(ratio),
            }
        )
        ratios.append(ratio)
        panels[data.name] = {"dbal": ours, "margin sampling": theirs}
    mean = report.at_most(f"{name}, geometric mean", geometric_mean(ratios), mean_bar)
    report.publish(name, [*rows, {"Data": "Geometric mean", "Ratio": mean}])
    return panels


def run(report: Report) -> None:
    panels = compare(report, "real", read_folder(report.data), 0.85, 1.1)
    if report.wide:
        panels |= compare(report, "wide", read_folder(report.wide), 0.95, None)
    report.draw("real", plots.error_curves(COUNTS, panels))

"""Test error on real data, as a ratio to that of the peer that is best on each set."""

from collections.abc import Sequence
from pathlib import Path
from statistics import geometric_mean
from typing import NamedTuple

from tqdm import tqdm

from . import plots
from .curves import dbal_curves
from .datasets import COUNTS, DataSet, read_folder
from .learning import REAL_MODELS, Model
from .peers import FOUR_PEERS, Curves, Peer, best_peers, with_each_scaling
from .report import Report, Row, number

SEEDS = 20
QUICK_SEEDS = 2


class Bars(NamedTuple):
    """On a model's ratios: their geometric mean, and each."""

    mean: float | None = None
    each: float | None = None


def read_two_class_sets(folder: Path | None) -> list[DataSet]:
    return read_folder(folder) + read_folder(folder and folder / "curved")


def mean_error(data: DataSet, curves: Curves) -> float:
    """A set that is learned perfectly counts as one mistake in all, so that it has a ratio."""
    return max(float(curves.mean()), 100 / (len(data.split(0).truth) * curves.size))


def compare(
    report: Report,
    name: str,
    sets: Sequence[DataSet],
    peers: Sequence[Peer],
    bars: dict[Model, Bars],
    seeds: int = SEEDS,
) -> dict[str, dict[str, Curves]]:
    def judged(what: str, value: float, bar: float | None) -> str:
        return report.at_most(f"{name}, {what}", value, bar) if bar else number(value)

    seeds = QUICK_SEEDS if report.quick else seeds
    best = best_peers(sets, peers, seeds, report.jobs)
    rows: list[Row] = []
    ratios: dict[Model, list[float]] = {model: [] for model in REAL_MODELS}
    panels = {}
    for data, (peer, theirs) in zip(tqdm(sets, "dbal"), best, strict=True):
        row = {"Data": data.name, "Size": data.shape, "Best peer": str(peer)}
        row["Peer, %"] = number(mean_error(data, theirs))
        panels[data.name] = {"best peer": theirs}
        for model in REAL_MODELS:
            ours = panels[data.name][model] = dbal_curves(data, model, seeds)
            ratio = mean_error(data, ours) / mean_error(data, theirs)
            ratios[model].append(ratio)
            row[f"{model.capitalize()}, %"] = number(mean_error(data, ours))
            row[f"Ratio, {model}"] = judged(f"{model}, {data.name}", ratio, bars[model].each)
        rows.append(row)
    means = {
        f"Ratio, {model}": judged(f"{model}, mean", geometric_mean(values), bars[model].mean)
        for model, values in ratios.items()
    }
    report.publish(name, [*rows, {"Data": "Geometric mean", **means}])
    return panels


def run(report: Report) -> None:
    bars: dict[Model, Bars] = {"curve": Bars(0.85, 1.15), "separator": Bars()}
    panels = compare(report, "real", read_two_class_sets(report.data), FOUR_PEERS, bars)
    if report.wide:
        bars = {"curve": Bars(0.8), "separator": Bars(0.85)}
        peers = with_each_scaling("logistic", 0.1)
        panels |= compare(report, "wide", read_folder(report.wide), peers, bars)
    report.draw("real", plots.error_curves(COUNTS, panels))

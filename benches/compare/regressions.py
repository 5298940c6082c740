"""Holds dbal's errors on real data against those on the page. It writes nothing."""

from itertools import product
from math import sqrt
from statistics import geometric_mean

from tqdm import tqdm

from . import stops
from .curves import dbal_curves
from .learning import REAL_MODELS
from .real import QUICK_SEEDS, SEEDS, mean_error, read_two_class_sets
from .report import PAGE, Report, Row, number, published, table


def run(report: Report) -> None:
    recorded = {row["Data"]: row for row in published("real")}
    sets = [data for data in read_two_class_sets(report.data) if data.name in recorded]
    if not sets:
        raise SystemExit(f"{PAGE} has none of these data sets: run `make bench PARTS=real` first")
    rows: list[Row] = []
    ratios = []
    for data, model in tqdm(list(product(sets, REAL_MODELS)), "regressions"):
        curves = dbal_curves(data, model, QUICK_SEEDS if report.quick else SEEDS)
        now = mean_error(data, curves)
        before = float(recorded[data.name][f"{model.capitalize()}, %"])
        # A harmless change redraws every run, so allow three standard errors of a difference.
        chance = 3 * sqrt(2 / len(curves)) * float(curves.mean(axis=1).std(ddof=1))
        # The page's figures are rounded.
        cell = report.at_most(f"{model}'s error on {data.name}", now, 1.005 * before + chance)
        rows.append(
            {"Data": f"{data.name}, {model}", "On the page, %": number(before), "Now, %": cell}
        )
        ratios.append(now / before)
    print(f"\n{table(rows)}\n")
    print("Geometric mean:", report.at_most("mean ratio to the page", geometric_mean(ratios), 1.05))
    print(f"\n{table(stops.rows(report))}\n")

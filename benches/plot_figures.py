"""Draws the paper's two figures from the output of benches/figures.rs, and prints their table.

    python benches/plot_figures.py CURVES.csv FOLDER

Fails if a baseline reaches the stated diameter before DBAL, or if passive learning needs less than
half as many labels again.
"""

import csv
import sys
from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from statistics import mean

import numpy as np
from matplotlib.figure import Figure

COLOURS = {"DBAL": "#0072b2", "QBC": "#009e73", "CAL": "#e69f00", "Passive": "#777777"}
FILES = {"1": "separators.png", "2": "disjunctions.png"}
# The diameter at which each figure's methods are compared.
STATED = {"1": 0.1, "2": 0.02}

# A method's mean diameter at each label count.
Curve = dict[int, float]
Panels = dict[str, dict[str, Curve]]


def mean_curves(records: list[dict[str, str]]) -> Panels:
    runs: dict[tuple[str, str, int], list[float]] = defaultdict(list)
    for record in records:
        key = record["panel"], record["method"], int(record["labels"])
        runs[key].append(float(record["diameter"]))
    panels: Panels = defaultdict(lambda: defaultdict(dict))
    for (panel, method, labels), diameters in runs.items():
        panels[panel][method][labels] = mean(diameters)
    return panels


def labels_to_reach(curve: Curve, diameter: float) -> float:
    """Where the curve first falls to `diameter`, between the two counts on either side."""
    for (before, above), (after, below) in pairwise(curve.items()):
        if below <= diameter:
            return float(np.interp(diameter, [below, above], [after, before]))
    return float("inf")


def draw(panels: Panels, stated: float, file: Path) -> None:
    rows = 1 if len(panels) == 3 else 2
    figure = Figure(figsize=(11, 3.5 * rows), layout="constrained")
    for place, (title, curves) in enumerate(panels.items(), start=1):
        axes = figure.add_subplot(rows, len(panels) // rows, place)
        for method, curve in curves.items():
            # CAL often lies on top of passive learning, so that one is dashed.
            style = "--" if method == "Passive" else "-"
            axes.plot(list(curve), list(curve.values()), style, label=method, color=COLOURS[method])
        axes.axhline(stated, color="black", linewidth=0.5, linestyle=":")
        axes.set(title=title, xlabel="Labels", ylabel="Average diameter")
        axes.set_xlim(left=0)
        axes.set_ylim(bottom=0)
        axes.legend(frameon=False)
    figure.savefig(file, dpi=90)


def main(curves_file: str, folder: str) -> int:
    with open(curves_file, newline="") as file:
        records = list(csv.DictReader(file))
    print("| Panel | Diameter |", " | ".join(COLOURS), "| Check |\n" + "|---" * 7 + "|")
    misses = 0
    for number, name in FILES.items():
        panels = mean_curves([record for record in records if record["figure"] == number])
        draw(panels, STATED[number], Path(folder) / name)
        for panel, curves in panels.items():
            needed = {method: labels_to_reach(curves[method], STATED[number]) for method in COLOURS}
            own = [record for record in records if record["panel"] == panel]
            to_target, diameter = (
                sum(float(record[column]) for record in own) for column in ("to_target", "diameter")
            )
            cells = " | ".join(f"{labels:.1f}" for labels in needed.values())
            print(f"| {panel} | {STATED[number]} | {cells} | {to_target / diameter:.2f} |")
            misses += needed["DBAL"] > min(needed["QBC"], needed["CAL"], needed["Passive"] / 1.5)
    return 1 if misses else 0


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))

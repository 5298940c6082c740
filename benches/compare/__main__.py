"""The command line, which `make bench` runs from the root of the repository."""

import os
import sys
import warnings
from argparse import ArgumentParser
from pathlib import Path
from time import monotonic

from dbal import PoorFitWarning
from threadpoolctl import threadpool_limits

from . import classes, curve_speed, features, predict, real, regressions, scale, speed, stops
from .report import Report

PARTS = {
    "speed": speed.run,
    "curve-speed": curve_speed.run,
    "real": real.run,
    "classes": classes.run,
    "classes-speed": classes.run_speed,
    "stops": stops.run,
    "scale": scale.run,
    "predict": predict.run,
    "features": features.run,
    "regressions": regressions.run,
}
NEED_DATA = {"real", "classes", "stops", "regressions"}


def main() -> int:
    parser = ArgumentParser("compare", description="Measures dbal beside its peers.")
    parser.add_argument("parts", nargs="+", choices=PARTS)
    parser.add_argument("--data", type=Path, help="CSV files with a header and the label last")
    parser.add_argument("--wide", type=Path, help="more such files, from benches/wide_sets.py")
    parser.add_argument("--quick", action="store_true", help="a small run, kept out of docs/")
    parser.add_argument("--jobs", type=int, default=os.cpu_count(), help="for untimed work")
    options = parser.parse_args()
    for folder in (options.data, options.wide):
        if folder and not any(folder.glob("*.csv")):
            parser.error(f"{folder} has no CSV files")

    # Some of the real data sets are very noisy, and their errors are in the tables.
    warnings.simplefilter("ignore", PoorFitWarning)
    report = Report(options.data, options.wide, options.quick, options.jobs)
    for part in options.parts:
        if part in NEED_DATA and not options.data:
            print(f"{part} was not run: name the folder of the real data sets with DATA=.\n")
            continue
        start = monotonic()
        with threadpool_limits(1):
            PARTS[part](report)
        print(f"{part} took {monotonic() - start:.0f} s.\n", flush=True)
    for miss in report.misses:
        print("Missed:", miss)
    return 1 if report.misses else 0


if __name__ == "__main__":
    sys.exit(main())

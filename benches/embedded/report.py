"""Prints the figures that `make size` measured, beside the goals in limits.csv."""

import argparse
import csv
import sys
from dataclasses import dataclass
from pathlib import Path

CORES = {
    "thumbv7em-none-eabihf": "Cortex-M4F",
    "thumbv7em-none-eabi": "Cortex-M4, soft float",
    "thumbv6m-none-eabi": "Cortex-M0",
    "riscv32imac-unknown-none-elf": "RV32IMAC",
}
# The manual's tables: each figure's name and heading.
TABLES = [
    {
        "flash": "Flash",
        "helpers": "of which helpers",
        "ram": "Static RAM",
        "stack": "Peak stack",
        "labels": "Labels",
        "round": "Mean round",
    },
    {name: f"`{name}`" for name in ("record", "work", "offer", "ask", "predict")},
    {name: f"`{name}`" for name in ("init", "set_pool", "save_in_parts", "restore")},
]
# Designed trials and exported models have calls of their own for these jobs.
SAME_JOB = {"record_examples": "record", "ask_trial": "ask", "model_predict": "predict"}
START, END = "<!-- make size: start -->\n", "<!-- make size: end -->\n"


@dataclass
class Bar:
    """What a figure is meant to be at most, and what a release may not exceed."""

    goal: int
    limit: int


@dataclass
class Run:
    """One workload on one target."""

    title: str
    figures: dict[str, int]
    bars: dict[str, Bar]


def read_run(path: Path) -> Run:
    """Reads build/TARGET/benches/embedded/WORKLOAD.figures."""
    target, workload = path.parts[-4], path.stem
    lines = (line.replace("dbal_", "").split() for line in path.read_text().splitlines())
    figures = {SAME_JOB.get(name, name): int(value) for name, value in lines}
    figures["stack"] = max(value for name, value in figures.items() if name.startswith("stack:"))
    with Path(__file__).with_name("limits.csv").open() as limits:
        bars = {
            row["figure"]: Bar(int(row["goal"]), int(row["limit"]))
            for row in csv.DictReader(limits)
            if (row["target"], row["workload"]) == (target, workload)
        }
    return Run(f"{CORES[target]}: {workload}", figures, bars)


def show(run: Run) -> None:
    print(f"\n{run.title}")
    for name in (name for table in TABLES for name in table if name in run.figures):
        value, note = run.figures[name], ""
        if bar := run.bars.get(name):
            note = f"  goal {bar.goal:>9,}" + ("  MISSED" if value > bar.goal else "")
            note += f", past the limit of {bar.limit:,}" if value > bar.limit else ""
        print(f"  {name:<14}{value:>12,}{note}")


def cell(run: Run, name: str) -> str:
    if name not in run.figures:
        return ""
    value, bar = run.figures[name], run.bars.get(name)
    if bar is None:
        return f"{value:,}"
    return f"**{value:,}** (> {bar.goal:,})" if value > bar.goal else f"{value:,} (≤ {bar.goal:,})"


def markdown(runs: list[Run], headings: dict[str, str]) -> str:
    rows = [["Core and workload", *headings.values()], ["---", *("--:" for _ in headings)]]
    rows += [[run.title, *(cell(run, name) for name in headings)] for run in runs]
    return "".join(f"| {' | '.join(row)} |\n" for row in rows)


def rewrite(page: Path, runs: list[Run]) -> None:
    before, rest = page.read_text(encoding="utf-8").split(START)
    _, after = rest.split(END)
    tables = "\n".join(markdown(runs, headings) for headings in TABLES)
    page.write_text(f"{before}{START}\n{tables}\n{END}{after}", encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figures", type=Path, nargs="+")
    parser.add_argument("--page", type=Path, help="rewrite the tables in this page")
    parser.add_argument("--check", action="store_true", help="fail on a figure past its limit")
    arguments = parser.parse_args()

    runs = [read_run(path) for path in arguments.figures]
    for run in runs:
        show(run)
    if arguments.page:
        rewrite(arguments.page, runs)
    past = [
        f"{run.title}, {name}"
        for run in runs
        for name, bar in run.bars.items()
        if run.figures[name] > bar.limit
    ]
    if arguments.check and past:
        sys.exit("Past the limit: " + "; ".join(past))


if __name__ == "__main__":
    main()

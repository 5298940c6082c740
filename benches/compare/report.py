"""Holds figures against their bars, prints tables, and keeps them in docs/benchmarks.md."""

import platform
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib.metadata import version
from pathlib import Path

from matplotlib.figure import Figure

PAGE = Path("docs/benchmarks.md")
SCRATCH = Path("build/bench")

Row = dict[str, str]


@dataclass
class Report:
    data: Path | None
    wide: Path | None
    quick: bool
    jobs: int
    misses: list[str] = field(default_factory=list)

    def at_least(self, name: str, value: float, bar: float) -> str:
        return self._judge(name, value, "≥", bar, value >= bar)

    def at_most(self, name: str, value: float, bar: float) -> str:
        return self._judge(name, value, "≤", bar, value <= bar)

    def _judge(self, name: str, value: float, sign: str, bar: float, met: bool) -> str:
        if met:
            return f"{number(value)} ({sign} {number(bar)})"
        # A near miss needs more figures to look like one.
        show = "{:.5g}".format if number(value) == number(bar) else number
        cell = f"{show(value)} ({sign} {show(bar)})"
        self.misses.append(f"{name}: {cell}")
        return f"{cell} **missed**"

    def publish(self, name: str, rows: Sequence[Row], note: str = "") -> None:
        """Prints a table. A full run also puts it between the page's markers of that name."""
        text = f"{table(rows)}\n\n{note}".strip()
        print(f"\n{text}\n", flush=True)
        if not self.quick:
            before, _, after = split_page(name)
            PAGE.write_text(f"{before}\n\n{text}\n\n{after}", encoding="utf-8")

    def draw(self, name: str, figure: Figure) -> None:
        folder = SCRATCH if self.quick else PAGE.parent / "figures"
        folder.mkdir(parents=True, exist_ok=True)
        figure.savefig(folder / f"{name}.png", dpi=75)


def split_page(name: str) -> tuple[str, str, str]:
    """The page up to a table's place, what is there, and the rest."""
    pattern = f"(.*<!-- {name} -->)(.*)(<!-- /{name} -->.*)"
    parts = re.fullmatch(pattern, PAGE.read_text(encoding="utf-8"), re.DOTALL)
    if not parts:
        raise SystemExit(f"{PAGE} has lost the markers <!-- {name} --> and <!-- /{name} -->")
    return parts[1], parts[2], parts[3]


def published(name: str) -> list[Row]:
    """The table that the last full run left on the page."""
    lines = [line for line in split_page(name)[1].splitlines() if line.startswith("| ")]
    cells = [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines]
    return [dict(zip(cells[0], row, strict=True)) for row in cells[1:]]


def table(rows: Sequence[Row]) -> str:
    columns = list(dict.fromkeys(column for row in rows for column in row))
    cells = [columns, *([row.get(column, "") for column in columns] for row in rows)]
    header, *body = (f"| {' | '.join(line)} |" for line in cells)
    return "\n".join([header, "|---" * len(columns) + "|", *body])


def number(value: float) -> str:
    """Three significant figures, or the whole number if that has more."""
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def microseconds(seconds: float) -> str:
    return number(1e6 * seconds)


def measured_on(*packages: str) -> str:
    cpu = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    versions = ", ".join(f"{package} {version(package)}" for package in ("numpy", *packages))
    machine = cpu[1] if cpu else platform.machine()
    return f"One thread of {machine}; Python {platform.python_version()}, {versions}."

"""The page's two plots."""

from collections.abc import Sequence
from math import ceil
from statistics import median

from matplotlib.figure import Figure

from .peers import Curves

COLOURS = ("#0072b2", "#e69f00", "#d55e00", "#009e73", "#cc79a7", "#777777")
MARKERS = "osD^v<"
PANELS_ACROSS = 5


def round_times(seconds: dict[str, dict[str, list[float]]]) -> Figure:
    """Takes, for each pool and each side, the time of a round with each seed."""
    figure = Figure(figsize=(10, 4.5), layout="constrained")
    axes = figure.add_subplot(xscale="log", xlabel="Milliseconds a round")
    sides = dict.fromkeys(side for times in seconds.values() for side in times)
    for side, colour, marker in zip(sides, COLOURS, MARKERS, strict=True):
        pools = [pool for pool in seconds if side in seconds[pool]]
        times = [1e3 * median(seconds[pool][side]) for pool in pools]
        axes.scatter(times, pools, color=colour, marker=marker, label=side)
    axes.invert_yaxis()
    axes.grid(color="#eeeeee")
    axes.set_axisbelow(True)
    figure.legend(loc="outside right upper", frameon=False)
    return figure


def error_curves(counts: Sequence[int], panels: dict[str, dict[str, Curves]]) -> Figure:
    down = ceil(len(panels) / PANELS_ACROSS)
    figure = Figure(figsize=(12, 0.4 + 2.2 * down), layout="constrained")
    for place, (title, sides) in enumerate(panels.items(), start=1):
        axes = figure.add_subplot(down, PANELS_ACROSS, place, title=title, xscale="log")
        for (side, curves), colour in zip(sides.items(), COLOURS):
            axes.plot(counts, curves.mean(axis=0), ".-", color=colour, label=side)
        axes.set_xticks(counts, map(str, counts))
        axes.minorticks_off()
        axes.set_ylim(bottom=0)
    figure.axes[0].legend(frameon=False)
    figure.supxlabel("Labels")
    figure.supylabel("Test error, %")
    return figure

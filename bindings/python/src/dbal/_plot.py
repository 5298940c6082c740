"""Draws the diameter against labels."""

from __future__ import annotations

from ._extras import needs_extra

with needs_extra("plot"):
    from matplotlib import pyplot
    from matplotlib.axes import Axes
    from matplotlib.ticker import MaxNLocator


def plot(history: list[tuple[int, float]], epsilon: float, ax: Axes | None) -> Axes:
    if ax is None:
        _, ax = pyplot.subplots()
    labels, diameters = [point[0] for point in history], [point[1] for point in history]
    ax.plot(labels, diameters, marker=".", label="diameter")
    if epsilon > 0:
        ax.axhline(epsilon, color="grey", linestyle="--", label="epsilon")
    # The diameter falls by orders of magnitude, and may reach zero, which a log scale would lose.
    ax.set_yscale("symlog", linthresh=0.001, linscale=0.3)
    ax.set(xlabel="Labels", ylabel="Average diameter", ylim=(0, 1.2))
    ax.xaxis.set_major_locator(MaxNLocator(integer=True))
    ax.legend()
    return ax

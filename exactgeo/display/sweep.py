"""Iterations against σ."""

import io
import math
from collections.abc import Mapping

from gmpy2 import mpq
from matplotlib import rc_context
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter, MaxNLocator

from exactgeo.numbers import approximate
from exactgeo.sweep.smooth import Sweep

_BLUE, _GREEN, _RED = "#1f5fa8", "#1b7f4b", "#b3261e"


def _log10(value: mpq) -> float:
    """σ may be far outside the range of a float, but its logarithm is not."""
    return math.log10(int(value.numerator)) - math.log10(int(value.denominator))


def sweep_figure(sweeps: Mapping[str, Sweep]) -> Figure:
    """One panel for each sweep, under its title."""
    figure = Figure(figsize=(1.6 + 4.4 * len(sweeps), 4.4), layout="constrained")
    panels = figure.subplots(1, len(sweeps), squeeze=False)[0]
    entries: dict[str, Artist] = {}
    for axes, (title, sweep) in zip(panels, sweeps.items(), strict=True):
        _draw(axes, sweep)
        axes.set_title(title, parse_math=False, fontsize=11, wrap=True)
        handles, labels = axes.get_legend_handles_labels()
        entries.update(zip(labels, handles, strict=True))
    panels[0].set_ylabel("iterations")
    columns = 3 * len(sweeps)
    figure.legend(
        entries.values(), list(entries), loc="outside lower center", ncols=columns, frameon=False
    )
    return figure


def _draw(axes: Axes, sweep: Sweep) -> None:
    base, levels = sweep.unperturbed, sweep.levels
    x = [_log10(level.sigma) for level in levels]
    least, lower, median, upper, most = zip(*(level[1:6] for level in levels), strict=True)
    axes.plot(x, median, "o-", color=_BLUE, markersize=4, label="median")
    for low, high, alpha, label in (lower, upper, 0.3, "quartiles"), (least, most, 0.12, "range"):
        if len(x) > 1:
            axes.fill_between(x, low, high, color=_BLUE, alpha=alpha, linewidth=0, label=label)
        else:
            axes.vlines(x, low, high, color=_BLUE, alpha=alpha, linewidth=10, label=label)
    axes.axhline(base.iterations, color="0.25", linestyle="--", linewidth=1, label="without noise")
    if capped := [(at, level.most) for at, level in zip(x, levels, strict=True) if level.cut_short]:
        axes.plot(*zip(*capped, strict=True), "^", color=_RED, label="cut short")
    facts = [f"{'' if base.converged else 'over '}{base.iterations:,} without noise"]
    if base.radius:
        axes.axvline(_log10(base.radius), color=_GREEN, linestyle=":", label="certified radius")
        facts.append(f"radius {approximate(base.radius)}")
    elif base.tie_count:
        facts.append("no radius: the run has ties")
    facts.append(f"{sweep.plan.trials:,} trials at each σ")
    axes.set_xlabel("σ\n" + ", ".join(facts), fontsize=9.5)
    left, right = axes.get_xlim()
    if right - left < 2:
        axes.set_xlim(math.floor(left) - 0.1, math.ceil(right) + 0.1)
    axes.xaxis.set_major_locator(MaxNLocator(7, integer=True))
    axes.xaxis.set_major_formatter(FuncFormatter(lambda power, _: f"$10^{{{round(power)}}}$"))
    axes.yaxis.set_major_locator(MaxNLocator(6, integer=True))
    axes.set_ylim(0, 1.08 * max(*most, base.iterations, 1))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(color="0.92")
    axes.set_axisbelow(True)


def image(figure: Figure, kind: str) -> bytes:
    """A PNG, SVG or PDF file, with the same bytes each time."""
    stream = io.BytesIO()
    undated = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}.get(kind)
    with rc_context({"svg.hashsalt": "sweep"}):
        figure.savefig(stream, format=kind, dpi=130, metadata=undated)
    return stream.getvalue()

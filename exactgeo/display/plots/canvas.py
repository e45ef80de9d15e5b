"""The figure that every picture is drawn on, and the marks that they share."""

import io
from collections.abc import Sequence
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure, SubFigure

# Okabe and Ito's colours, which colour-blind readers can tell apart.
BLUE, ORANGE, RED, GREEN = "#0072b2", "#e69f00", "#d55e00", "#009e73"
PINK, SKY = "#cc79a7", "#56b4e9"
INK, GREY, PALE = "#222222", "#777777", "#eceff3"
COLOURS = BLUE, ORANGE, GREEN, PINK, SKY, RED
SMALL = 8.5
RING: dict[str, Any] = {"marker": "o", "ms": 13, "mfc": "none", "mec": RED, "mew": 1.6, "ls": ""}
KEY: dict[str, Any] = {"fontsize": SMALL, "frameon": False, "columnspacing": 1.4}
BACKING = {"fc": "white", "ec": "none", "alpha": 0.85, "pad": 1}

Canvas = Figure | SubFigure
XY = tuple[float, float]


class Picture(Figure):
    """A matplotlib figure that a notebook shows without pyplot. `savefig` writes SVG and PDF."""

    def data(self, kind: str) -> bytes:
        """The bytes of a PNG, SVG or PDF file, which are the same each time."""
        buffer = io.BytesIO()
        stamps = {"png": ["Software"], "svg": ["Date", "Creator"], "pdf": ["CreationDate"]}[kind]
        with matplotlib.rc_context({"svg.hashsalt": "exactgeo"}):
            self.savefig(buffer, format=kind, dpi=100, metadata=dict.fromkeys(stamps))
        return buffer.getvalue()

    def _repr_png_(self) -> bytes:
        return self.data("png")

    def __repr__(self) -> str:
        return f"<Picture: {self.get_label()}>"


def canvas(into: Canvas | None, label: str, width: float, height: float) -> Any:
    """A new picture, unless the caller brings a figure or a subfigure of their own."""
    if into is not None:
        return into
    picture = Picture((width, height), layout="constrained", facecolor="white")
    picture.set_label(label)
    return picture


def clipped(name: str, most: int = 32) -> str:
    return name if len(name) <= most else f"{name[: most // 2]}…{name[1 - most // 2 :]}"


def dress(ax: Axes, title: str = "", x: str = "", y: str = "") -> None:
    """Titles may hold a user's names, so they are never read as mathematics."""
    ax.set_title(title, loc="left", fontsize=10, color=INK, parse_math=False, usetex=False)
    ax.set_xlabel(x, fontsize=9, color=INK)
    ax.set_ylabel(y, fontsize=9, color=INK)
    ax.spines[["top", "right"]].set_visible(False)
    ax.spines[["left", "bottom"]].set_color(GREY)
    ax.tick_params(labelsize=SMALL, color=GREY, labelcolor=INK)


def bare(ax: Axes, title: str = "", x: str = "") -> None:
    dress(ax, title, x)
    ax.set(xticks=[], yticks=[])
    ax.spines[:].set_visible(False)


def label(ax: Axes, words: str, at: XY, dx: float = 0, dy: float = 0, **style: Any) -> None:
    """Words beside a point, on the side to which they are moved by dx and dy points."""
    sides = {
        "ha": "center" if not dx else "left" if dx > 0 else "right",
        "va": "center" if not dy else "bottom" if dy > 0 else "top",
    }
    style = {"fontsize": SMALL, "color": INK, **sides, **style}
    ax.annotate(words, at, (dx, dy), textcoords="offset points", **style)


def arrow(ax: Axes, tail: XY, head: XY, colour: str, bend: float = 0, width: float = 1.4) -> None:
    shape = {"arrowstyle": "-|>", "connectionstyle": f"arc3,rad={bend}", "shrinkA": 3, "shrinkB": 3}
    ax.annotate("", head, tail, arrowprops={"color": colour, "lw": width, **shape})


def dots(ax: Axes, points: Sequence[XY], **style: Any) -> None:
    if points:
        ax.plot(*zip(*points, strict=True), **{"ls": "", "marker": "o", "ms": 5, **style})


def key_below(figure: Canvas, *axes: Axes) -> None:
    entries: dict[str, Any] = {}
    for ax in axes:
        handles, names = ax.get_legend_handles_labels()
        entries |= dict(zip(names, handles, strict=True))
    if entries:
        figure.legend(
            entries.values(), entries, loc="outside lower center", ncols=len(entries), **KEY
        )

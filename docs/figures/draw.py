"""Draws hero.png, growth.png and chain.png beside this file: python docs/figures/draw.py"""

from pathlib import Path

import exactgeo as eg
from exactgeo.display import plots


def _sheet(width: float, height: float) -> plots.Picture:
    return plots.Picture((width, height), layout="constrained", facecolor="white")


def hero() -> plots.Picture:
    sheet = _sheet(11, 3.4)
    construction = eg.build("icp-paper", n=3, m=2, d=2)
    plots.path(construction, into=sheet)
    sheet.axes[0].set_title(
        f"ICP's translation on the paper's construction: {construction.iterations} iterations, "
        "as one walk on the line is reset and repeated",
        loc="left",
        fontsize=11,
    )
    return sheet


def chain() -> plots.Picture:
    sheet = _sheet(11, 4)
    left, right = sheet.subfigures(1, 2, squeeze=False, width_ratios=[2, 3])[0]
    construction = eg.build("icp-chain", p=3, q=4, d=2)
    plots.chain(construction, into=left)
    plots.reset(construction, into=right)
    return sheet


def draw(folder: Path) -> None:
    for name, picture in {"hero": hero(), "growth": plots.growth(), "chain": chain()}.items():
        picture.savefig(folder / f"{name}.png", dpi=150, metadata={"Software": None})


if __name__ == "__main__":
    draw(Path(__file__).parent)

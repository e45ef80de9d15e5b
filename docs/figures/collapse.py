"""Redraws collapse.png: python docs/figures/collapse.py"""

from pathlib import Path

import exactgeo as eg
from exactgeo.display import plots

INSTANCES = {
    "icp-chain, p = q = 5, d = 2": eg.build("icp-chain", p=5, q=5, d=2),
    "icp-paper, n = m = 5, d = 2": eg.build("icp-paper", n=5, m=5, d=2),
    "the same, tie-free": eg.build("icp-paper", n=5, m=5, d=2, tie_free=True),
}


def draw(path: Path) -> None:
    sweeps = {title: eg.smooth(one, "1e-22:1:23", trials=100) for title, one in INSTANCES.items()}
    for title, sweep in sweeps.items():
        inside = [trial.iterations for trial in sweep.trials if trial.within_radius]
        print(
            f"{title}\n{sweep}\n{len(inside)} trials inside the radius, with counts {set(inside)}\n"
        )
    path.write_bytes(plots.collapse(sweeps).data("png"))


if __name__ == "__main__":
    draw(Path(__file__).with_suffix(".png"))

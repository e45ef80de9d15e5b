"""Commands as whole processes, start-up and reading included, beside float programs."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import numpy as np

from benchmarks import workloads
from benchmarks.report import duration, figure, header, row, timed

LOAD = "import numpy; load = lambda name: numpy.loadtxt(name + '.csv', delimiter=','); "
READ = "import exactgeo; exactgeo.read_points('{}.csv')"
KMEANS = (
    LOAD
    + "from benchmarks.peers import scikit_learn as run; run(load('{}'), load('init'), 'lloyd')"
)
ICP = LOAD + "from benchmarks.peers import ckdtree; ckdtree(load('source'), load('target'), 1)"

# Each file, and its description.
READINGS = {
    "bytes": "60,000 × 784 integers below 256",
    "places": "1,000,000 × 3, six decimal places",
    "digits": "1,000,000 × 3, 17 digits",
}
# Each command, its input, and its peer if it has one.
COMMANDS = [
    ("kmeans tiny.csv --init init.csv", "100 × 3", KMEANS.format("tiny")),
    ("kmeans large.csv --init init.csv --json", "100,000 × 3", KMEANS.format("large")),
    ("kmeans large.csv --init init.csv --certificate large.json", "100,000 × 3", None),
    ("kmeans fractions.csv --init init.csv --json", "20,000 × 3, unrelated denominators", None),
    ("icp source.csv target.csv --json", "30,000 × 3", ICP),
    ("kmeans small.csv --init init.csv --certificate small.json", "2,000 × 3", None),
    ("check small.json", "that certificate", None),
    ("audit source.csv --init init.csv", "30,000 × 3", None),
    ("drops kmeans source.csv --init init.csv", "30,000 × 3", None),
    ("smooth kmeans small.csv --init init.csv --trials 2 --workers 1", "2,000 × 3", None),
    ("verify", "", None),
]


def _write(folder: Path) -> None:
    def save(name: str, rows: Iterable[Iterable[object]]) -> None:
        with open(folder / f"{name}.csv", "w") as stream:
            stream.writelines(",".join(map(str, cells)) + "\n" for cells in rows)

    rng = np.random.default_rng(0)
    points, (source, target) = rng.normal(size=(100_000, 3)), workloads.surface(0, 30_000)
    sets = {"large": points, "small": points[:2000], "tiny": points[:100], "init": points[:10]}
    sets |= {"source": source, "target": target, "digits": points, "places": points.round(6)}
    for name, values in (sets | {"bytes": rng.integers(256, size=(600, 784))}).items():
        save(name, values.tolist())
    for name, copies in {"bytes": 100, "places": 10, "digits": 10}.items():
        path = folder / f"{name}.csv"
        path.write_bytes(path.read_bytes() * copies)
    tops = rng.integers(-(2**21), 2**21, (20_000, 3)).tolist()
    save("fractions", ([f"{x}/{rng.integers(2**20, 2**21)}" for x in cells] for cells in tops))


def _seconds(folder: str, *arguments: str) -> float:
    command = [sys.executable, *arguments]
    run = partial(subprocess.run, command, cwd=folder, check=True, capture_output=True)
    return timed(run, time.perf_counter, budget=0.5)[0]


def _beside(ours: float, folder: str, name: str, code: str) -> list[str]:
    root = str(Path(__file__).parent.parent)
    theirs = _seconds(folder, "-c", f"import sys; sys.path.append({root!r}); {code}")
    return [name, duration(theirs), f"{figure(theirs / ours)}×"]


def main() -> None:
    header("Command", "Input", "Time", "Peer", "Its time", "Ratio")
    with tempfile.TemporaryDirectory() as folder:
        _write(Path(folder))
        for name, about in READINGS.items():
            ours = _seconds(folder, "-c", READ.format(name))
            peer = _beside(ours, folder, "`numpy.loadtxt`", f"{LOAD}load({name!r})")
            row("`eg.read_points`", about, duration(ours), *peer)
            code = f"import pandas; pandas.read_csv('{name}.csv', header=None)"
            row("", "", "", *_beside(ours, folder, "`pandas.read_csv`", code))
        for command, about, program in COMMANDS:
            words = command.split()
            ours = _seconds(folder, "-m", "exactgeo", *words)
            name = "cKDTree" if program == ICP else "scikit-learn lloyd"
            peer = _beside(ours, folder, name, program) if program else [""] * 3
            shown = [word for word in words if "." not in word and word != "--init"]
            row(f"`{' '.join(shown)}`", about, duration(ours), *peer)

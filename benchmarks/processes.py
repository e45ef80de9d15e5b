"""Whole processes. This one stays small, because a child's peak memory starts from its parent's."""

import subprocess
import sys
import tempfile
import time
from functools import partial

from benchmarks.report import duration, header, row, timed

LARGE = {
    "k-means, 60,000 × 784 bytes": ("handwriting(0)", "kmeans", "inertia"),
    "k-means, 100,000 × 2": ("square(0)", "kmeans", "inertia"),
    "k-means, 100,000 × 16": ("blobs(0)", "kmeans", "inertia"),
    "k-means, 1,000,000 × 16": ("blobs(0, 10**6)", "kmeans", "inertia"),
    "ICP, 100,000 × 3": ("surface(0)", "icp", "potential"),
}
SAVE = """
import numpy, sys
from benchmarks import workloads
arrays = workloads.{call}
numpy.savez(sys.argv[1], *arrays)
print(sum(8 * array.size for array in arrays))
"""
RUN = """
import exactgeo, numpy, sys
exactgeo.{algorithm}(*numpy.load(sys.argv[1]).values(), max_iter={cap}).{value}
"""
CHAIN = """
import exactgeo
problem = exactgeo.build("icp-chain", p=20, q=20, d=2).problem
for step in exactgeo.icp_steps(problem.source, problem.target, max_iter={cap}):
    pass
"""
PEAK = """
import resource, sys
unit = 1 if sys.platform == "darwin" else 1024
print(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit)
"""
STARTS = {
    "`python -c pass`": (["-c", "pass"], ""),
    "`import exactgeo`": (["-c", "import exactgeo"], "0.3 s"),
    "`exactgeo --help`": (["-m", "exactgeo", "--help"], "0.3 s"),
    "import, and a first small run": (["-c", "import exactgeo; exactgeo.icp([0], [1, 3])"], ""),
}


def _python(*arguments: str) -> bytes:
    return subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.PIPE).stdout


def _peak(code: str, *arguments: str) -> str:
    return f"{int(_python('-c', code + PEAK, *arguments)) / 1e6:,.0f} MB"


def memory() -> None:
    header("Workload", "After 20 iterations", "At the end", "Target")
    with tempfile.TemporaryDirectory() as folder:
        path = f"{folder}/input.npz"
        for name, (call, algorithm, value) in LARGE.items():
            size = int(_python("-c", SAVE.format(call=call), path))
            codes = (RUN.format(algorithm=algorithm, value=value, cap=cap) for cap in (20, None))
            row(name, *(_peak(code, path) for code in codes), f"{3 * size / 1e6 + 150:,.0f} MB")
    peaks = (_peak(CHAIN.format(cap=cap)) for cap in (20, 50_000))
    row("50,000 lazy steps of `icp-chain`", *peaks, "150 MB")


def startup() -> None:
    header("Command", "Time", "Target")
    for name, (arguments, target) in STARTS.items():
        row(name, duration(timed(partial(_python, *arguments), time.perf_counter)[0]), target)

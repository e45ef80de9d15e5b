"""Timing, and tables in Markdown."""

import os
import platform
import time
from importlib.metadata import version
from pathlib import Path


def timed(work, clock=time.process_time, budget=0.7):
    """The least time of as many runs as start within the budget, and the result."""
    times = []
    while sum(times) < budget and len(times) < 100:
        start = clock()
        result = work()
        times.append(clock() - start)
    return min(times), result


def figure(value):
    """Three digits, with no exponent."""
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"


def duration(seconds):
    if seconds < 1e-3:
        return f"{figure(seconds * 1e6)} µs"
    return f"{figure(seconds * 1e3)} ms" if seconds < 1 else f"{figure(seconds)} s"


def row(*cells):
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def header(*titles):
    row(*titles)
    print("|---" * len(titles) + "|")


def machine():
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    models = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    packages = ("numpy", "scipy", "gmpy2", "scikit-learn", "pykdtree")
    print(f"{next(models, platform.machine())}, {os.cpu_count()} cores, {platform.system()}.")
    versions = ", ".join(f"{name} {version(name)}" for name in packages)
    print(f"Python {platform.python_version()}, {versions}.")

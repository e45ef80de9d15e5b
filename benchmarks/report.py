"""Timing, and tables in Markdown."""

import os
import platform
import time
from collections.abc import Callable
from importlib.metadata import version
from pathlib import Path
from typing import TypeVar

Clock = Callable[[], float]
Result = TypeVar("Result")


def timed(
    work: Callable[[], Result], clock: Clock = time.process_time, budget: float = 0.7
) -> tuple[float, Result]:
    """The least time of as many runs as start within the budget, and the result."""
    times: list[float] = []
    while sum(times) < budget and len(times) < 100:
        start = clock()
        result = work()
        times.append(clock() - start)
    return min(times), result


def figure(value: float) -> str:
    """Three digits, with no exponent."""
    return f"{value:,.0f}" if value >= 100 else f"{value:#.3g}"


def duration(seconds: float) -> str:
    if seconds < 1e-3:
        return f"{figure(seconds * 1e6)} µs"
    return f"{figure(seconds * 1e3)} ms" if seconds < 1 else f"{figure(seconds)} s"


def row(*cells: object) -> None:
    print(f"| {' | '.join(map(str, cells))} |", flush=True)


def header(*titles: str) -> None:
    row(*titles)
    print("|---" * len(titles) + "|")


def machine() -> None:
    info = Path("/proc/cpuinfo")
    lines = info.read_text().splitlines() if info.exists() else []
    models = (line.partition(":")[2].strip() for line in lines if line.startswith("model name"))
    packages = ("numpy", "scipy", "gmpy2", "scikit-learn", "pykdtree")
    print(f"{next(models, platform.machine())}, {os.cpu_count()} cores, {platform.system()}.")
    versions = ", ".join(f"{name} {version(name)}" for name in packages)
    print(f"Python {platform.python_version()}, {versions}.")

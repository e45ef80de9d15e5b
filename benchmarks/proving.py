"""`prove` and `solve`, each in a fresh process, so that no time is saved by sympy's caches."""

import subprocess
import sys
import time
from collections.abc import Callable
from typing import Any

import exactgeo as eg
from exactgeo.constructions.families.icp_paper import after_lift
from exactgeo.constructions.families.kmeans_plane import Gadgets


def tower(n: int, m: int, k: Any, *heights: Any) -> eg.Construction:
    """The paper's construction, with one height for each lift."""
    line = eg.build("icp-paper", n=n, k=k)
    summary, widgets = line.summary, []
    for height in heights:
        widgets += [eg.ResetWidget(summary, k, i, height) for i in range(m)]
        summary = after_lift(summary, m, height)
    return eg.Construction([line, *widgets])


def ratios(gadgets: int) -> eg.Solution:
    return eg.solve(lambda ratio: eg.Construction(Gadgets(gadgets, False, False, ratio)), ratio=16)


# The question, its target, and the call.
QUESTIONS: list[tuple[str, str, Callable[[], eg.Proof | eg.Solution]]] = [
    (
        "`solve` for H: n = 3, m = 2, d = 2, k = 23",
        "5 s",
        lambda: eg.solve(lambda H: tower(3, 2, 23, H), H=36),
    ),
    (
        "`prove` for k ≥ 23, H ≥ 9: the same",
        "5 s",
        lambda: eg.prove(lambda k, H: tower(3, 2, k, H), k=(23, None), H=(9, None)),
    ),
    ("`solve` for the ratio: 3 gadgets", "5 s", lambda: ratios(3)),
    ("`solve` for the ratio: 7 gadgets", "", lambda: ratios(7)),
    (
        "`prove` for k ≥ 53, H ≥ 13 and a second height G ≥ 12H: n = 5, m = 3, d = 3",
        "30 s",
        lambda: eg.prove(
            lambda k, H, G: tower(5, 3, k, H, 12 * H + G), k=(53, None), H=(13, None), G=(0, None)
        ),
    ),
    (
        "`prove` for k ≥ 53: the same with its default heights",
        "30 s",
        lambda: eg.prove(lambda k: eg.build("icp-paper", n=5, m=3, d=3, k=k), k=(53, None)),
    ),
    (
        "`prove` for k ≥ 1000: a long line, n = 60, d = 1",
        "60 s",
        lambda: eg.prove(lambda k: eg.build("icp-paper", n=60, k=k), k=(1000, None)),
    ),
]


def answer(number: int) -> None:
    question, target, call = QUESTIONS[number]
    start = time.process_time()
    found = call()
    seconds = time.process_time() - start
    if not found:
        raise SystemExit(f"not proved: {found}")
    cells = question, f"{found.iterations:,}", f"{len(found.obligations):,}", f"{seconds:.1f} s"
    print(f"| {' | '.join(cells)} | {target} |")


def main() -> None:
    print("| Question | Iterations | Obligations | CPU time, with loading sympy | Target |")
    print("|---|---|---|---|---|", flush=True)
    for number in range(len(QUESTIONS)):
        code = f"from benchmarks.proving import answer; answer({number})"
        subprocess.run([sys.executable, "-c", code], check=True)


if __name__ == "__main__":
    main()

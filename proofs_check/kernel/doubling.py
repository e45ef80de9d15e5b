"""The round rule: a k-means run that signals its end is made to run twice."""

from dataclasses import dataclass
from typing import Any

from gmpy2 import mpq

from proofs_check.kernel import doubling_formulas as formulas
from proofs_check.kernel import reading as read
from proofs_check.kernel.envelope import Claim, KMeans, Outcome, settle
from proofs_check.kernel.geometry import (
    add,
    dot,
    mean,
    measure,
    padded,
    scaled,
    scores,
    squared_distance,
    subtract,
    total,
)
from proofs_check.kernel.ledger import Ledger, Place, Rule, cost
from proofs_check.kernel.reading import Vector

SIZES = Rule("round sizes", "(points, centres, dimension) − those of the rounds", "doubling count")
WEIGHTS = Rule("unit weights", "weight − 1", "reset")
POINT = Rule("round points", "point − its formula", "reset")
CENTER = Rule("round centres", "starting centre − its formula", "signal")
BASE = Rule("base run", "squared distance to the best rival − to the point's own centre", "")
SIGNAL = Rule("base signal", "δ, the flag's distance from every starting centre", "signal")
LENGTHS = Rule("equal lifts", "‖lift‖² − ‖first lift‖²", "catalysts")
RESET = Rule("reset points", "squared distance from R to the best rival − to its centre", "reset")
UPRIGHT = Rule("round scale", "U", "coarse decisions")
SCALE = Rule("round scale", "U² − 16k²F²", "coarse decisions")


@dataclass(frozen=True)
class Signalling:
    """A run on the first `size` points, with no tie and no empty cluster.

    Before its end, every centre is at least `signal` from the last position of the flag.
    """

    iterations: int
    size: int
    starts: list[Vector]
    finals: list[Vector]
    sizes: list[int]
    flag: int
    signal: mpq


def _match(
    ledger: Ledger, rule: Rule, name: str, rows: list[Vector], wanted: list[Vector], first: int
) -> None:
    for i, row in enumerate(wanted, first):
        ledger.equal(rule, Place(name, about=f"row {i}"), rows[i], padded(row, len(rows[i])))


def _own(
    ledger: Ledger, rule: Rule, place: Place, points: list[Vector], centers: list[Vector]
) -> None:
    """Each point is strictly nearest to the centre with its own index."""
    unit = measure(ledger, points + centers)[0]
    for i, values in enumerate(scores(scaled(points, unit), scaled(centers, unit))):
        own = values.pop(i)
        ledger.positive(rule, place._replace(about=f"centre {i}"), min(values) - own, unit=unit**2)


def _base(ledger: Ledger, problem: KMeans) -> Signalling:
    """Three points on the line, each alone with its centre, which moves onto it."""
    points, starts = [p[:1] for p in problem.points[:3]], [c[:1] for c in problem.centers[:3]]
    _match(ledger, POINT, "base", problem.points, points, 0)
    _match(ledger, CENTER, "base", problem.centers, starts, 0)
    _own(ledger, BASE, Place("base", 0), points, starts)
    signal = min(abs(start[0] - points[0][0]) for start in starts)
    ledger.positive(SIGNAL, Place("base", 0), signal)
    return Signalling(1, 3, starts, points, [1, 1, 1], 0, signal)


def _fine_parts(
    inner: Signalling, sizes: list[int], lifts: list[Vector]
) -> dict[str, list[Vector]]:
    d = len(inner.finals[0]) + 3
    catalysts, resets = [], []
    for final, start, size, lift in zip(inner.finals, inner.starts, sizes, lifts, strict=True):
        catalysts.append(padded((*final, *(formulas.catalyst_lift(x, size) for x in lift)), d))
        target = (formulas.reset_target(f, s, size) for f, s in zip(final, start, strict=True))
        resets.append(padded((*target, *lift), d))
    o, e = padded(inner.finals[inner.flag], d), padded((formulas.nudge(inner.signal),), d)
    excess = total(subtract(part, o) for part in catalysts + resets)
    columns = [formulas.fine_parts(*xs, len(sizes)) for xs in zip(o, e, excess, strict=True)]
    singles = {kind: [tuple(column[kind] for column in columns)] for kind in columns[0]}
    return singles | {"Q": catalysts, "R": resets}


def _new_centers(sides: list[dict[str, list[Vector]]], stage: int) -> list[list[Vector]]:
    """The members of A, B and D at this stage: the + side, then the − side."""
    clusters = formulas.STAGES[stage]
    return [[p for kind in kinds for p in side[kind]] for side in sides for kinds in clusters]


def _round(
    ledger: Ledger, problem: KMeans, inner: Signalling, name: str, hint: Any, bits: int
) -> Signalling:
    k, d, t = len(inner.starts), len(inner.starts[0]) + 3, inner.iterations
    lifts, scale = read.fields(hint, name, "lifts", "scale")
    lifts = read.vectors(lifts, f"the lifts of {name}", ledger.limits, 2, k)
    scale = read.rational(scale, f"the scale of {name}", ledger.limits)
    bits += measure(ledger, [*lifts, (scale,)])[1]
    ledger.spend(cost((k * k + 10 * inner.size) * d, bits), "checking the rounds")
    ledger.equal(
        LENGTHS, Place(name, t + 2), [dot(u, u) for u in lifts], [dot(lifts[0], lifts[0])] * k
    )
    sizes = [size + 2 * (i == inner.flag) for i, size in enumerate(inner.sizes)]
    fine = _fine_parts(inner, sizes, lifts)

    lifted = [padded(final + lift, d) for final, lift in zip(inner.finals, lifts, strict=True)]
    _own(ledger, RESET, Place(name, t + 2), fine["R"], lifted)
    o, starts = fine["P"][0], [padded(start, d) for start in inner.starts]
    nearby = [p[:d] for p in problem.points[: inner.size]] + starts
    nearby += [part for parts in fine.values() for part in parts]
    reach = max(squared_distance(p, o) for p in nearby)
    ledger.positive(UPRIGHT, Place(name), scale)
    ledger.positive(SCALE, Place(name), formulas.scale_margin(scale, k, reach))

    sides = [
        {
            kind: [p[:-3] + add(p[-3:], tuple(u * x for x in site)) for p in fine[kind]]
            for kind, site in formulas.sites(mpq(k)).items()
        }
        for u in (scale, -scale)
    ]
    points = [p for side in sides for kind in formulas.KINDS for p in side[kind]]
    opening, closing = _new_centers(sides, 0), _new_centers(sides, -1)
    seeds, ends = ([mean([(1, p) for p in group]) for group in gs] for gs in (opening, closing))
    _match(ledger, POINT, name, problem.points, points, inner.size)
    _match(ledger, CENTER, name, problem.centers, seeds, k)
    return Signalling(
        iterations=formulas.doubled_count(t),
        size=inner.size + len(points),
        starts=starts + seeds,
        finals=[padded(final, d) for final in inner.finals] + ends,
        sizes=sizes + [len(group) for group in closing],
        flag=k + 2,
        signal=formulas.next_signal(scale),
    )


def prove_doubling(ledger: Ledger, problem: KMeans, claim: Claim, proof: Any) -> Outcome:
    rounds = read.items(
        read.fields(proof, "a doubling proof", "kind", "rounds")[1], "rounds", empty=True
    )
    r = len(rounds)
    found = [len(problem.points), len(problem.centers), len(problem.points[0])]
    ledger.equal(SIZES, Place(), found, formulas.instance_sizes(r))
    ledger.equal(WEIGHTS, Place(), problem.weights, [1] * len(problem.weights))
    bits = measure(ledger, problem.points + problem.centers)[1]
    run = _base(ledger, problem)
    for number, hint in enumerate(rounds, 1):
        run = _round(ledger, problem, run, f"round {number}", hint, bits)
    return settle(ledger, claim, Outcome(run.iterations, run.finals, any_tie=False))

"""The plane rule: gadgets that are scaled copies of one another follow the automaton.

Comparisons do not change with scale, so all are made on gadget 1.
"""

from dataclasses import dataclass
from itertools import product
from typing import Any

from gmpy2 import mpq

from proofs_check.kernel import automaton
from proofs_check.kernel import reading as read
from proofs_check.kernel.automaton import CLUSTERS, NAMES, NIGHT, PAIRS, TRIPLES
from proofs_check.kernel.envelope import Claim, KMeans, Outcome, settle
from proofs_check.kernel.geometry import ZERO, dot, mean, measure, squared_distance, times
from proofs_check.kernel.ledger import Ledger, Place, Rule, cost
from proofs_check.kernel.reading import Vector

SIZES = Rule("gadget sizes", "(distinct points, centres) − those of the gadgets", "")
RATIO = Rule("gadget ratio", "ρ − 1", "far centres")
MIRROR = Rule("mirror image", "weight and point − those of the row before, reflected", "mirror")
COPY = Rule("gadget points", "weight and point − those of the gadget below, scaled", "automaton")
LEAF = Rule("leaf", "weight and point − those of ABCD, one level down", "automaton")
SEED = Rule("gadget centres", "starting centre − the leaf, A or B", "automaton")
LAST_MOVE = Rule("last move", "‖e in state 5 − e in state 6‖²", "plane count")
NEAR = Rule("near centres", "squared distance to the best rival − to the next centre", "automaton")
HIGHER = Rule("higher gadgets", "ρ² min ‖c‖² − 2‖X‖² − 2Δ", "far centres")
LOWER = Rule("lower gadgets", "‖X‖² − 2 max(0, X·c)/ρ² − Δ", "far centres")
ACROSS = Rule("mirror halves", "min(X·c, ‖X‖² − Δ)", "mirror")

Weighted = tuple[mpq, Vector]


@dataclass(frozen=True)
class Gadget:
    points: dict[str, Weighted]
    ratio: mpq
    mirrored: bool

    def centers(self, own: int, above: int) -> tuple[Vector, Vector]:
        """a and e, in this state and with this state above."""
        lent = [self.points[name] for name in CLUSTERS[above][0]]
        with_a, with_e = ([self.points[name] for name in names] for names in CLUSTERS[own][1:])
        return mean(with_a + [(w, times(self.ratio, p)) for w, p in lent]), mean(with_e)

    @property
    def leaf(self) -> Vector:
        """The leaf, scaled up by one level."""
        return self.centers(NIGHT, NIGHT)[0]


# A pass as one gadget sees it: a label, the next state, its centres a and e, and those below.
Case = tuple[str, int, tuple[Vector, Vector], list[Vector]]


def _near(ledger: Ledger, gadget: Gadget, case: Case, reach: dict[str, mpq], t: int | None) -> None:
    about, state, own, below = case
    lowered = [times(1 / gadget.ratio, center) for center in below]
    for slot, names in zip((2, 0, 1), CLUSTERS[state], strict=True):
        for name in names:
            distances = [squared_distance(gadget.points[name][1], c) for c in (*own, *lowered)]
            distance = distances.pop(slot)
            place = Place("every gadget", t, f"{name} {about}")
            ledger.positive(NEAR, place, min(distances) - distance)
            reach[name] = max(reach.get(name, ZERO), distance)


def _passes(
    ledger: Ledger, gadget: Gadget, cases: list[Case], leaf_centers: list[Vector], t: int | None
) -> None:
    """In each case, every point takes the centre that the next state gives it."""
    reach = {"leaf": max(squared_distance(gadget.leaf, center) for center in leaf_centers)}
    for case in cases:
        _near(ledger, gadget, case, reach, t)
    centers = {c for _, _, own, below in cases for c in (*own, *below)} | set(leaf_centers)
    least = min(dot(c, c) for c in centers)
    for name, far in reach.items():
        x = gadget.leaf if name == "leaf" else gadget.points[name][1]
        place, square, dots = (
            Place("every gadget", t, name),
            dot(x, x),
            [dot(x, c) for c in centers],
        )
        ledger.positive(HIGHER, place, automaton.higher_margin(gadget.ratio, least, square, far))
        if name != "leaf":  # nothing lies below the leaf
            most = max(ZERO, *dots)
            ledger.positive(LOWER, place, automaton.lower_margin(gadget.ratio, most, square, far))
        if gadget.mirrored:
            ledger.positive(ACROSS, place, min(*dots, square - far))


def _follows_automaton(ledger: Ledger, gadget: Gadget) -> None:
    at = {pair: gadget.centers(*pair) for pair in PAIRS}
    # Without this, the centres could stand still one pass before the states do.
    ledger.positive(
        LAST_MOVE, Place("gadget 1"), squared_distance(at[5, NIGHT][1], at[NIGHT, NIGHT][1])
    )
    seeds = gadget.points["A"][1], gadget.points["B"][1]
    _passes(ledger, gadget, [("at the start", 0, seeds, [*seeds, gadget.leaf])], [gadget.leaf], 0)
    cases = [
        (f"in states {b}{s}{a}", automaton.next_state(b, s, a), at[s, a], list(at[b, s]))
        for b, s, a in TRIPLES
    ]
    _passes(ledger, gadget, cases, [at[NIGHT, above][0] for above in range(7)], None)


def _one_half(ledger: Ledger, rows: list[Weighted]) -> list[Weighted]:
    for (weight, point), (twin_weight, twin) in zip(rows[::2], rows[1::2], strict=True):
        ledger.equal(MIRROR, Place(), (twin_weight, *twin), (weight, *times(-1, point)))
    return rows[::2]


def _copies(ledger: Ledger, gadget: Gadget, points: list[Weighted], seeds: list[Weighted]) -> None:
    weight = sum((gadget.points[name][0] for name in CLUSTERS[NIGHT][1]), ZERO)
    leaf = times(1 / gadget.ratio, gadget.leaf)
    ledger.equal(LEAF, Place("leaf"), (points[0][0], *points[0][1]), (weight, *leaf))
    for i, ((w, p), (w_above, above)) in enumerate(zip(points[1:], points[8:], strict=False)):
        place = Place(f"gadget {i // 7 + 2}", about=NAMES[i % 7])
        ledger.equal(COPY, place, (w_above, *above), (w, *times(gadget.ratio, p)))
    rows = [0, *(i + NAMES.index(name) for i in range(1, len(points), 7) for name in "AB")]
    for j, (i, (_, seed)) in enumerate(zip(rows, seeds, strict=True)):
        ledger.equal(SEED, Place(about=f"centre {j}"), seed, points[i][1])


def prove_plane(ledger: Ledger, problem: KMeans, claim: Claim, proof: Any) -> Outcome:
    _, ratio, mirrored = read.fields(proof, "a plane proof", "kind", "ratio", "mirrored")
    ratio = read.rational(ratio, "ratio", ledger.limits)
    signs = (1, -1) if read.choice(mirrored, "mirrored", [False, True]) else (1,)
    bits = measure(ledger, [*problem.points, problem.weights, (ratio,)])[1]
    ledger.spend(cost(20 * len(problem.points) * len(problem.points[0]), bits), "matching gadgets")
    # With no tie, repeats of a point stay together. Text has hashes that no input can aim at.
    merged: dict[str, Weighted] = {}
    for point, weight in zip(problem.points, problem.weights, strict=True):
        key = str(point)
        merged[key] = weight + (merged[key][0] if key in merged else 0), point
    points, seeds = list(merged.values()), [(ZERO, c) for c in problem.centers]
    m = max(1, len(points) // len(signs) // 7)
    wanted = [len(signs) * (7 * m + 1), len(signs) * (2 * m + 1)]
    ledger.equal(SIZES, Place(), [len(points), len(seeds)], wanted)
    if mirrored:
        points, seeds = _one_half(ledger, points), _one_half(ledger, seeds)
    ledger.positive(RATIO, Place(), ratio - 1)
    gadget = Gadget(dict(zip(NAMES, points[1:8], strict=True)), ratio, mirrored)
    bits = measure(ledger, [(ratio, w, *p) for w, p in points[:8]])[1]
    ledger.spend(cost(100_000 * len(points[0][1]), 4 * bits), "checking the gadget")
    _copies(ledger, gadget, points, seeds)
    _follows_automaton(ledger, gadget)
    asleep = gadget.centers(NIGHT, NIGHT)
    finals = [points[0][1], *(times(ratio**i, c) for i, c in product(range(m), asleep))]
    state = [times(sign, center) for center in finals for sign in signs]
    return settle(ledger, claim, Outcome(automaton.plane_count(2**m), state, any_tie=False))

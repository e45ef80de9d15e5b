"""The summary of the run on the line, from a sweep that passes each threshold once."""

import heapq
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise

from gmpy2 import mpq, mpz

from proofs_check.kernel import formulas
from proofs_check.kernel.envelope import Icp
from proofs_check.kernel.geometry import ZERO, measure, scaled
from proofs_check.kernel.ledger import Ledger, Malformed, Place, Rule
from proofs_check.kernel.reading import Vector
from proofs_check.kernel.regions import Region
from proofs_check.kernel.triggers import Trigger

RISING = Rule("target order", "next target − target", "line")
SPACING = Rule("shifter spacing", "k · next gap − gap", "shifter")
MOVES = Rule("line rises", "x_1", "line")
GAP = Rule("line gap", "γ = v · (x_T − x_(T−1))", "line")
WAITS = Rule("shifter waits", "threshold − x", "shifter")
STEPS = Rule("shifter step", "x − threshold", "shifter")
NOT_BEFORE = Rule("trigger not before", WAITS.margin, "line")
FIRES = Rule("trigger fires", STEPS.margin, "line")
STAYS = Rule("trigger stays", STEPS.margin, "line")


@dataclass(frozen=True)
class Summary:
    """All that a lift knows of the run inside it, whose map is f."""

    iterations: int  # T ≥ 1
    end: Vector  # x_T = f(x_T)
    low: Vector  # x_0 … x_T lie in the box from low to high
    high: Vector
    direction: Vector  # v, with x_t·v ≤ x_T·v − gap for t < T
    gap: mpq
    rebound: Vector  # f(x_T + v)
    any_tie: bool


class Sweep:
    """The line's points, moved ever further right. Link j joins a region's targets j and j + 1.

    Numbers are integers over `unit`, and multiples of 2k, so that the divisions are exact.
    """

    def __init__(self, ledger: Ledger, problem: Icp, regions: list[Region], v: mpq) -> None:
        self.problem = problem
        self.region = {i: region for region in regions for i in region.source}
        source = {i: problem.source[i][:1] for i in self.region}
        target = {j: problem.target[j][:1] for region in regions for j in region.target}
        unit, bits = measure(ledger, [*source.values(), *target.values(), (v,)])
        pairs = sum(len(region.source) * len(region.target) for region in regions)
        ledger.spend(pairs * (200 + (bits + problem.k.bit_length()) // 64), "sweeping the line")
        self.unit = unit * 2 * problem.k
        self.a = {i: scaled([a], self.unit)[0][0] for i, a in source.items()}
        self.b = {j: scaled([b], self.unit)[0][0] for j, b in target.items()}
        self.pull = sum((self.b[self.region[i].target[0]] - a for i, a in self.a.items()), mpz(0))
        self.any_tie = False
        self.waiting: list[tuple[mpz, bool, int, int]] = []
        for i in self.region:
            self._await(i, 0)

    def threshold(self, i: int, link: int) -> tuple[mpz, bool]:
        """Where the link switches for point i, and whether a tie there leaves it off."""
        j, j_next = self.region[i].target[link : link + 2]
        twice = formulas.twice_threshold(self.a[i], self.b[j], self.b[j_next])
        return twice // 2, (j < j_next) == (self.problem.ties == "first")

    def has_link(self, i: int, link: int) -> bool:
        return link + 1 < len(self.region[i].target)

    def _await(self, i: int, link: int) -> None:
        if self.has_link(i, link):
            heapq.heappush(self.waiting, (*self.threshold(i, link), i, link))

    def advance(self, x: mpz) -> tuple[mpz, list[tuple[int, int]]]:
        """f(x), for an x above every earlier one, and the (point, link) pairs that came on."""
        switched = []
        while self.waiting and self.waiting[0][:2] <= (x, False):
            threshold, _, i, link = heapq.heappop(self.waiting)
            j, j_next = self.region[i].target[link : link + 2]
            self.pull += self.b[j_next] - self.b[j]
            self.any_tie |= threshold == x
            switched.append((i, link))
            self._await(i, link + 1)
        self.any_tie |= bool(self.waiting) and self.waiting[0][0] == x
        return self.pull // self.problem.k, switched

    def require(self, ledger: Ledger, rule: Rule, pair: tuple[int, int], t: int, x: mpz) -> None:
        """The link is off at x, if the rule is one of waiting, and otherwise on."""
        threshold, stays_off = self.threshold(*pair)
        place = Place(self.region[pair[0]].name, t, f"point {pair[0]}, link {pair[1]}")
        if rule in (WAITS, NOT_BEFORE):
            ledger.positive(rule, place, threshold - x, stays_off, self.unit)
        else:
            ledger.positive(rule, place, x - threshold, not stays_off, self.unit)


def _shape(ledger: Ledger, problem: Icp, region: Region) -> None:
    b = [problem.target[j][0] for j in region.target]
    for link, (left, right) in enumerate(pairwise(b)):
        place = Place(region.name, about=f"link {link}")
        ledger.positive(RISING, place, right - left)
        if region.role == "shifter" and link:
            ledger.equal(
                SPACING, place, [formulas.spacing(b[link - 1], left, right, problem.k)], [0]
            )


def _last_link(trigger: Trigger) -> tuple[int, int]:
    region = trigger.region
    if region.level != 1 or trigger.target != region.target[-1] or trigger.until is not None:
        raise Malformed("in a lift proof, a trigger takes the last target of a region on the line")
    return trigger.point, len(region.target) - 2


def summarise(
    ledger: Ledger, problem: Icp, regions: list[Region], triggers: list[Trigger], v: mpq
) -> Summary:
    """f never falls as x rises, so a run that starts by rising rises until it stops."""
    for region in regions:
        _shape(ledger, problem, region)
    sweep = Sweep(ledger, problem, regions, v)
    due = defaultdict(list)
    for trigger in triggers:
        due[trigger.iteration].append(_last_link(trigger))
    t, before, x = 0, mpz(0), mpz(0)
    while True:
        after, switched = sweep.advance(x)
        # A link already on at the start has not switched.
        for i, link in sorted({*due.pop(t, []), *(switched if t else [])}):
            walks = sweep.region[i].role == "shifter"
            if t:
                sweep.require(ledger, WAITS if walks else NOT_BEFORE, (i, link), t - 1, before)
            sweep.require(ledger, STEPS if walks else FIRES, (i, link), t, x)
            if walks and sweep.has_link(i, link + 1):
                due[t + 1].append((i, link + 1))
        if not t:
            ledger.positive(MOVES, Place(iteration=0), after, unit=sweep.unit)
        if after == x:
            break
        t, before, x = t + 1, x, after
    for trigger in triggers:
        trigger.require_reached(ledger, t)
        sweep.require(ledger, STAYS, _last_link(trigger), t, x)
    gap, end = v * mpq(x - before, sweep.unit), (mpq(x, sweep.unit),)
    ledger.positive(GAP, Place(iteration=t), gap)
    # The run reaches x_T + v only if it is lifted.
    rebound = sweep.advance(x + mpz(v * sweep.unit))[0] if len(problem.start) > 1 else x
    return Summary(t, end, (ZERO,), end, (v,), gap, (mpq(rebound, sweep.unit),), sweep.any_tie)

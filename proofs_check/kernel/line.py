"""The summary of the run on the line, from a sweep that passes each threshold once."""

import heapq
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, filterfalse, pairwise

from gmpy2 import mpq, mpz

from proofs_check.kernel import formulas
from proofs_check.kernel.envelope import Icp
from proofs_check.kernel.geometry import ZERO, measure, scaled
from proofs_check.kernel.ledger import Ledger, Malformed, Place, Rule
from proofs_check.kernel.reading import Vector
from proofs_check.kernel.regions import Region
from proofs_check.kernel.triggers import Trigger

Pair = tuple[int, int]  # a point, and a link of its region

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

    def __init__(
        self, ledger: Ledger, problem: Icp, regions: list[Region], v: mpq, watched: int
    ) -> None:
        self.ledger, self.problem = ledger, problem
        self.region = {i: region for region in regions for i in region.source}
        source = {i: problem.source[i][:1] for i in self.region}
        target = {j: problem.target[j][:1] for region in regions for j in region.target}
        unit, bits = measure(ledger, [*source.values(), *target.values(), (v,)])
        self.pairs = sum(len(region.source) * len(region.target) for region in regions)
        ledger.spend(
            (self.pairs + watched) * (200 + (bits + problem.k.bit_length()) // 64),
            "sweeping the line",
        )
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

    def advance(self, x: mpz) -> Iterator[Pair]:
        """Move on to x, and yield the pairs that come on. After that, `image` is f(x)."""
        while self.waiting and self.waiting[0][:2] <= (x, False):
            threshold, _, i, link = heapq.heappop(self.waiting)
            j, j_next = self.region[i].target[link : link + 2]
            self.pull += self.b[j_next] - self.b[j]
            self.any_tie |= threshold == x
            self._await(i, link + 1)
            yield i, link
        self.any_tie |= bool(self.waiting) and self.waiting[0][0] == x

    def jump(self, x: mpz) -> None:
        for _ in self.advance(x):
            pass

    @property
    def image(self) -> mpz:
        return self.pull // self.problem.k

    def require(self, rule: Rule, pair: Pair, t: int, x: mpz) -> None:
        """The link is off at x, if the rule is one of waiting, and otherwise on."""
        threshold, stays_off = self.threshold(*pair)
        place = Place(self.region[pair[0]].name, t, f"point {pair[0]}, link {pair[1]}")
        if rule in (WAITS, NOT_BEFORE):
            self.ledger.positive(rule, place, threshold - x, stays_off, self.unit)
        else:
            self.ledger.positive(rule, place, x - threshold, not stays_off, self.unit)


def _shape(ledger: Ledger, problem: Icp, region: Region) -> None:
    b = [problem.target[j][0] for j in region.target]
    for link, (left, right) in enumerate(pairwise(b)):
        place = Place(region.name, about=f"link {link}")
        ledger.positive(RISING, place, right - left)
        if region.role == "shifter" and link:
            ledger.equal(
                SPACING, place, [formulas.spacing(b[link - 1], left, right, problem.k)], [0]
            )


def _last_link(problem: Icp, trigger: Trigger) -> Pair:
    region = trigger.region
    if region.level != 1 or trigger.target != region.target[-1]:
        raise Malformed("in a lift proof, a trigger takes the last target of a region on the line")
    if trigger.until is None and len(problem.start) > 1:
        raise Malformed("a reset re-arms a trigger, so it needs an until within the line's run")
    return trigger.point, len(region.target) - 2


def _rise(sweep: Sweep, due: dict[int, set[Pair]]) -> tuple[int, mpz, mpz]:
    """T, x_(T−1) and x_T. f never falls as x rises, so a run that starts by rising keeps on."""
    t, before, x = 0, mpz(0), mpz(0)
    sweep.jump(x)  # a link that is on at the start has not switched
    for pair in sorted(due.get(t, ())):
        sweep.require(FIRES, pair, t, x)
    sweep.ledger.positive(MOVES, Place(iteration=t), sweep.image, unit=sweep.unit)
    walking: dict[int, int] = {}
    while sweep.image != x:
        t, before, x = t + 1, x, sweep.image
        expected, walking = {*due.get(t, ()), *walking.items()}, {}
        for i, link in chain(
            sorted(expected), filterfalse(expected.__contains__, sweep.advance(x))
        ):
            walks = sweep.region[i].role == "shifter"
            sweep.require(WAITS if walks else NOT_BEFORE, (i, link), t - 1, before)
            sweep.require(STEPS if walks else FIRES, (i, link), t, x)
            if walks and sweep.has_link(i, link + 1):
                walking.setdefault(i, link + 1)
    return t, before, x


def summarise(
    ledger: Ledger, problem: Icp, regions: list[Region], triggers: list[Trigger], v: mpq
) -> Summary:
    for region in regions:
        _shape(ledger, problem, region)
    sweep = Sweep(ledger, problem, regions, v, len(triggers))
    due = defaultdict(set)
    for trigger in triggers:
        pair = _last_link(problem, trigger)
        if trigger.iteration <= sweep.pairs:  # no run is longer, and huge keys could collide
            due[trigger.iteration].add(pair)
    t, before, x = _rise(sweep, due)
    for trigger in triggers:
        trigger.require_reached(ledger, t)
        sweep.require(STAYS, _last_link(problem, trigger), t, x)
    gap, end = v * mpq(x - before, sweep.unit), (mpq(x, sweep.unit),)
    ledger.positive(GAP, Place(iteration=t), gap)
    if len(problem.start) > 1:  # only a lifted run reaches x_T + v
        sweep.jump(x + mpz(v * sweep.unit))
    rebound = (mpq(sweep.image, sweep.unit),)
    return Summary(t, end, (ZERO,), end, (v,), gap, rebound, sweep.any_tie)

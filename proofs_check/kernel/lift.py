"""The lift rule: from the summary of a run, the summary of that run reset R times one level up."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from typing import Any, NamedTuple

from gmpy2 import mpq

from proofs_check.kernel import formulas, line
from proofs_check.kernel import reading as read
from proofs_check.kernel.envelope import Claim, Icp, Outcome, settle
from proofs_check.kernel.geometry import ZERO, add, dot, subtract, total
from proofs_check.kernel.ledger import Ledger, Malformed, Place, Rule, cost
from proofs_check.kernel.line import Summary
from proofs_check.kernel.reading import Vector
from proofs_check.kernel.regions import Region, decompose
from proofs_check.kernel.triggers import declared

FLAT = Rule("flat region", "difference in the coordinates above its level", "lift")
BALANCE = Rule("ballast balance", "Σ (c_0 − a) over the level", "round")
LISTED = Rule("pairs listed", "pairs in the firing order − pairs in the chains", "lift")
LINK_ORDER = Rule("link order", "link − the number of this point's earlier links", "link")
PERIOD = Rule("period", "point − (the point one period earlier, lowered by S)", "period")
HEIGHT = Rule("reset height", "h", "link")
TRANSLATION = Rule("reset translation", "base shift − the shift that the reset needs", "round")
RETURNS = Rule("widget returns to zero", "sum of the round's three base shifts", "round")
TOO_LOW = Rule("trigger not before", "−g over the box, one link lower", "link")
TOO_SOON = Rule("trigger not before", "γ − g at the firing point", "link")
FIRES = Rule("trigger fires", "g at the firing point", "link")
STAYS = Rule("trigger stays", "g over the box, one link higher", "link")
DIRECTION = Rule("lift direction", "H·h − ‖v‖² − γ", "direction")


class Pair(NamedTuple):
    """A point and a link of its chain. At (x, λ), g = offset + x·w + λh."""

    region: str
    about: str
    offset: mpq
    w: Vector
    h: mpq
    wins_tie: bool

    def g(self, along: mpq, height: mpq) -> mpq:
        return mpq(formulas.link_value(self.offset, along, self.h, height))


@dataclass(frozen=True)
class Schedule:
    """One period of a level's firing order, and the height S that a period adds."""

    pairs: list[Pair]
    periods: int
    rise: mpq


def _flat(ledger: Ledger, problem: Icp, region: Region) -> None:
    """Coordinates above a region's level affect neither its matches nor its pull."""
    tails = [problem.source[i][region.level :] for i in region.source]
    tails += [problem.target[j][region.level :] for j in region.target]
    odd_one = next((tail for tail in tails if tail != tails[0]), tails[0])
    ledger.equal(FLAT, Place(region.name), odd_one, tails[0])


def _pair(problem: Icp, region: Region, point: int, link: int) -> Pair:
    i, (j, j_next) = region.source[point], region.target[link : link + 2]
    rows = problem.source[i], problem.target[j], problem.target[j_next]
    columns = list(zip(*rows, strict=True))[: region.level]
    *w, h = (formulas.shift(c, c_next, problem.k) for _, c, c_next in columns)
    offset = sum((formulas.link_offset(*column, problem.k) for column in columns), ZERO)
    wins_tie = (j_next < j) == (problem.ties == "first")
    return Pair(region.name, f"point {i}, link {link}", offset, tuple(w), h, wins_tie)


def _periodic(ledger: Ledger, problem: Icp, chain: Region, schedule: Schedule) -> None:
    """Each later period is the first one again, S higher."""
    stride = len(chain.source) // schedule.periods
    for i, later in zip(chain.source, chain.source[stride:], strict=False):
        *base, height = problem.source[i][: chain.level]
        place = Place(chain.name, about=f"point {later}")
        found = problem.source[later][: chain.level]
        ledger.equal(PERIOD, place, found, [*base, height - schedule.rise])


def _schedule(
    ledger: Ledger, problem: Icp, regions: list[Region], hint: Any, bits: int
) -> Schedule:
    """Read the firing order of one level's regions: every pair once, and links in order."""
    periods, order = read.fields(hint, "a lift", "periods", "order")
    periods = read.index(periods, "periods", len(problem.source) + 1, start=1)
    chains = [region for region in regions if len(region.target) > 1]
    if not chains or any(len(chain.source) % periods for chain in chains):
        raise Malformed("a lift needs chains, each with the same number of points in every period")
    if len(read.items(order, "a firing order")) % 3:
        raise Malformed("a firing order must be whole rounds of three pairs")
    size = sum(len(chain.source) // periods * (len(chain.target) - 1) for chain in chains)
    ledger.equal(LISTED, Place(chains[0].name), [len(order)], [size])
    ledger.spend(cost(40 * size * chains[0].level, bits), "checking the links")
    fired: Counter[tuple[int, int]] = Counter()
    pairs = []
    for entry in order:
        number, point, link = read.items(entry, "an entry of a firing order", 3)
        chain = chains[read.index(number, "a chain's number", len(chains))]
        point = read.index(point, f"a point of {chain.name}", len(chain.source) // periods)
        link = read.index(link, f"a link of {chain.name}", len(chain.target) - 1)
        pairs.append(pair := _pair(problem, chain, point, link))
        place = Place(pair.region, about=pair.about)
        ledger.equal(LINK_ORDER, place, [link], [fired[number, point]])
        ledger.positive(HEIGHT, place, pair.h)
        fired[number, point] += 1
    schedule = Schedule(pairs, periods, sum((pair.h for pair in pairs), ZERO))
    for chain in chains:
        _periodic(ledger, problem, chain, schedule)
    pulls = total(
        subtract(problem.target[region.target[0]], problem.source[i])
        for region in regions
        for i in region.source
    )
    ledger.equal(BALANCE, Place(regions[-1].name), pulls, [0] * len(pulls))
    return schedule


def _shifts(ledger: Ledger, inner: Summary, triple: list[Pair], t: int) -> None:
    """A round's base shifts overshoot to x_T + v, go back to 0, and then cancel."""
    back = tuple(map(formulas.second_shift, inner.rebound, inner.direction))
    places = [Place(pair.region, t + r, pair.about) for r, pair in enumerate(triple)]
    ledger.equal(TRANSLATION, places[0], triple[0].w, inner.direction)
    ledger.equal(TRANSLATION, places[1], triple[1].w, back)
    ledger.equal(RETURNS, places[2], total(pair.w for pair in triple), [0] * len(back))


def _extent(w: Vector, low: Vector, high: Vector) -> tuple[mpq, mpq]:
    """The least and the greatest x·w over a box."""
    ends = [(a * x, b * x) for x, a, b in zip(w, low, high, strict=True)]
    return sum(map(min, ends), ZERO), sum(map(max, ends), ZERO)


def _lift(ledger: Ledger, inner: Summary, schedule: Schedule, big_h: mpq | None) -> Summary:
    """`big_h` completes the direction (v, H) that the next lift, if there is one, will use."""
    pairs, v, overshoot = schedule.pairs, inner.direction, add(inner.end, inner.direction)
    low, high = tuple(map(min, inner.low, overshoot)), tuple(map(max, inner.high, overshoot))
    firing_points = inner.end, overshoot, (ZERO,) * len(v)
    # These serve every round, since each is held to the same three base shifts.
    extents = [_extent(pair.w, low, high) for pair in pairs[:3]]
    alongs = [dot(pair.w, x) for pair, x in zip(pairs[:3], firing_points, strict=True)]
    height, any_tie = ZERO, inner.any_tie
    for n, pair in enumerate(pairs):
        done, r = divmod(n, 3)
        t = done * (inner.iterations + 2) + inner.iterations + r
        if r == 0:
            _shifts(ledger, inner, pairs[n : n + 3], t)
        place = Place(pair.region, t, pair.about)
        (least, most), g = extents[r], pair.g(alongs[r], height)
        # Pair 0 of a later period follows the last pair of the period before.
        if n or schedule.periods > 1:
            ledger.positive(TOO_LOW, place, -pair.g(most, height - pairs[n - 1].h))
        if r == 0:
            ledger.positive(TOO_SOON, place, inner.gap - g)
        ledger.positive(FIRES, place, g, or_zero=pair.wins_tie)
        any_tie |= g == 0
        height += pair.h
        ledger.positive(STAYS, place, pair.g(least, height))
    if big_h is not None:
        margin = formulas.direction_margin(big_h, pairs[-1].h, dot(v, v), inner.gap)
        ledger.positive(DIRECTION, Place(pairs[-1].region), margin, or_zero=True)
    top = schedule.rise * schedule.periods
    return Summary(
        iterations=formulas.lifted_count(inner.iterations, len(pairs) // 3 * schedule.periods),
        end=(*inner.end, top),
        low=(*low, ZERO),
        high=(*high, top),
        direction=(*v, big_h or ZERO),
        gap=inner.gap,
        rebound=(*inner.rebound, top),  # every link stays on at (x_T + v, top + H)
        any_tie=any_tie,
    )


def prove_lifts(ledger: Ledger, problem: Icp, claim: Claim, proof: Any) -> Outcome:
    keys = "kind", "regions", "triggers", "lifts"
    _, entries, hints, lifts = read.fields(proof, "a lift proof", *keys)
    lifts = read.items(lifts, "lifts", len(problem.start) - 1, empty=True)
    regions, bits = decompose(ledger, problem, entries)
    triggers = declared(ledger, problem, regions, hints)
    levels = defaultdict(list)
    for region in regions:
        _flat(ledger, problem, region)
        levels[region.level].append(region)
    schedules = [
        _schedule(ledger, problem, levels[n], hint, bits) for n, hint in enumerate(lifts, 2)
    ]
    # A lift's first base shift is the direction of the run inside it, as `_shifts` confirms.
    aims = [schedule.pairs[0].w[-1] for schedule in schedules]
    summary = line.summarise(ledger, problem, levels[1], triggers, aims[0] if aims else mpq(1))
    for schedule, big_h in zip(schedules, [*aims[1:], None], strict=False):
        summary = _lift(ledger, summary, schedule, big_h)
    return settle(ledger, claim, Outcome(summary.iterations, [summary.end], summary.any_tie))

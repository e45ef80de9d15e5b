"""The conditions under which a run makes given choices, derived from its raw coordinates.

`choices[t][i]` is the target or centre that point i is said to take in pass t, for t = 0 … T. The
choices are hints, and nothing else is taken on trust. If every requirement holds at some values in
the domain, then by induction over t the run at those values makes exactly these choices, and
takes T iterations:

- State 0 is given, and state t + 1 follows from state t and the choices of pass t.
- In pass t each point is nearer to its choice than to each rival, or as near and favoured by the
  tie rule. So the pass makes those choices. `implied` says which of these follow from others.
- State T is fixed and no earlier one is. A fixed state t would repeat its choices in pass t + 1,
  so this needs a requirement only where the choices repeat.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice, pairwise, product
from operator import add
from typing import Any, NamedTuple

from proofs_check.symbolic.domain import Domain, Vector
from proofs_check.symbolic.expressions import Form, Unproved
from proofs_check.symbolic.implied import Choices, Comparison, comparisons, straight_passes
from proofs_check.symbolic.margins import Cleared, bisector, cleared, margin
from proofs_check.symbolic.quotients import Quotient
from proofs_check.symbolic.signs import Relation

MOST_COMPARISONS = 1_000_000  # of a choice with a rival, before equal margins are merged
SHORT = 5  # terms of a coordinate. With longer ones there may be fewer comparisons, in proportion


class TooManyComparisons(Unproved):
    """Raised with the most that there may be, before any of their margins is worked out."""


class Requirement(NamedTuple):
    """`value relation 0`. The other fields only say where it comes from."""

    name: str
    value: Quotient
    relation: Relation
    region: str | None = None
    iteration: int | None = None
    point: int | None = None
    chosen: int | None = None
    rival: int | None = None


class RegionRows(NamedTuple):
    """A region's points, and its targets in the order in which a point passes them."""

    name: str
    role: str
    source: Sequence[int]
    target: Sequence[int]


class Promise(NamedTuple):
    """`point` has `target` in the passes `iteration` … `until`, or to the end, and never before."""

    point: int
    target: int
    iteration: int
    until: int | None


def _vectors(domain: Domain, *sets: Sequence[Sequence[Form]]) -> list[list[Vector]]:
    if len({len(row) for rows in sets for row in rows}) != 1 or not all(sets):
        raise Unproved("the sets must have points, all of one dimension")
    return [[tuple(map(domain.quotient, row)) for row in rows] for rows in sets]


def _minus(p: Vector, q: Vector) -> Vector:
    return tuple(x - y for x, y in zip(p, q, strict=True))


def _squared_distance(p: Vector, q: Vector) -> Quotient:
    first, *rest = (gap * gap for gap in _minus(p, q))
    return sum(rest, first)


def _against(ties: str, chosen: int, rival: int) -> Relation:
    """A margin may be 0 only where the tie rule favours the choice."""
    favoured = {"first": chosen < rival, "last": chosen > rival}[ties]
    return ">=" if favoured else ">"


def _require_shape(choices: Choices, points: int) -> None:
    if not choices or any(len(row) != points for row in choices):
        raise Unproved("each pass needs one choice for each point")


def _longest(*sets: Sequence[Vector]) -> int:
    return max(len(x.numer) for vectors in sets for vector in vectors for x in vector)


def _require_few(count: int, longest: int) -> None:
    if count > (most := MOST_COMPARISONS * SHORT // max(longest, SHORT)):
        raise TooManyComparisons(most)


def _stops(states: Sequence[Vector], choices: Choices) -> Iterator[Requirement]:
    """There is one state more than there are passes."""
    for t, (now, following) in enumerate(pairwise(choices)):
        if list(now) == list(following):
            yield Requirement("moves", _squared_distance(states[t], states[t + 1]), ">", None, t)
    last = len(choices) - 1
    yield Requirement("fixed point", _squared_distance(states[-2], states[-1]), "=", None, last)


@dataclass(frozen=True)
class SymbolicIcp:
    """ICP_k on flat sets of forms.

    Several regions need a `unit`: the variable D, which stands for any number above δ, the greatest
    diameter of a region. The conclusion is for the values at which it is.
    """

    source: Sequence[Sequence[Form]]
    target: Sequence[Sequence[Form]]
    k: Form
    start: Sequence[Form]
    ties: str
    regions: Sequence[RegionRows]
    unit: Form | None = None
    promises: Sequence[Promise] = ()

    def requirements(self, domain: Domain, choices: Choices) -> Iterator[Requirement]:
        source, target, (start,) = _vectors(domain, self.source, self.target, [self.start])
        self._require_partition(choices)
        k = domain.quotient(self.k)
        yield Requirement("k ≥ |A|", k - len(source), ">=")
        if len(self.regions) > 1:
            yield from self._separation(domain, target, start)
        states = self.translations(domain, choices)
        needed = self._comparisons(domain, target, states, choices)
        for region, own in zip(self.regions, needed, strict=True):
            yield from self._promises(domain, region, choices)
            yield from self._matches(region, source, target, states, choices, own)
        yield from _resets(states)
        yield from _stops(states, choices)

    def translations(self, domain: Domain, choices: Choices) -> list[Vector]:
        """x_0 … x_(T+1), where x_(t+1) = Σ (N_t(a) − a)/k. Only the changes are added up."""
        source, target, states = _vectors(domain, self.source, self.target, [self.start])
        k, x, held = domain.quotient(self.k), (domain.zero,) * len(source[0]), source

        @cache
        def loss(old: Vector, new: Vector) -> Vector:
            return tuple(gap / k for gap in _minus(old, new))

        for row in choices:
            matched = [target[j] for j in row]
            for old, new in zip(held, matched, strict=True):
                if old is not new:
                    x = _minus(x, loss(old, new))
            states.append(x)
            held = matched
        return states

    def _require_partition(self, choices: Choices) -> None:
        _require_shape(choices, len(self.source))
        sources = sorted(i for region in self.regions for i in region.source)
        targets = sorted(j for region in self.regions for j in region.target)
        if sources != list(range(len(self.source))) or targets != list(range(len(self.target))):
            raise Unproved("each point and each target must be in exactly one region")
        if not {promise.point for promise in self.promises} <= set(sources):
            raise Unproved("a trigger is declared for a point that does not exist")
        for region in self.regions:
            if not {row[i] for row in choices for i in region.source} <= set(region.target):
                raise Unproved(f"a point of {region.name} is matched outside its region")

    def _separation(
        self, domain: Domain, target: Sequence[Vector], start: Vector
    ) -> Iterator[Requirement]:
        """Lemma 3.1: from 0, with k ≥ |A| and regions over 3δ apart, matches stay in a region.

        Each point is within δ < D of any target of its region. So it is enough that those targets
        are over 5D apart along the first axis.
        """
        if self.unit is None:
            raise Unproved("several regions need the variable D")
        unit = domain.quotient(self.unit)
        yield Requirement("start at zero", _squared_distance(start, _minus(start, start)), "=")
        for left, right in pairwise(self.regions):
            gap = target[min(right.target)][0] - target[min(left.target)][0]
            yield Requirement("region separation", gap - unit * 5, ">")

    def _promises(
        self, domain: Domain, region: RegionRows, choices: Choices
    ) -> Iterator[Requirement]:
        """The value counts the passes that break a declared trigger."""
        for point, target, first, until in self.promises:
            if point in region.source:
                last = max(first, len(choices) - 1 if until is None else until)
                broken = [
                    t
                    for t in range(min(last, len(choices)) + 1)
                    if t == len(choices) or (choices[t][point] == target) != (t >= first)
                ]
                where = region.name, broken[0] if broken else first, point, target
                yield Requirement("trigger as declared", domain.one * len(broken), "=", *where)

    def _comparisons(
        self, domain: Domain, target: Sequence[Vector], states: Sequence[Vector], choices: Choices
    ) -> list[list[Comparison]]:
        """Those of each region."""
        straight, longest = straight_passes(domain, states[:-1]), _longest(target, states)
        found, count = [], 0
        for region in self.regions:
            targets = {j: target[j] for j in region.target}
            own = comparisons(domain, region.source, targets, choices, straight)
            found.append(list(islice(own, MOST_COMPARISONS + 1)))
            _require_few(count := count + len(found[-1]), longest)
        return found

    def _matches(
        self,
        region: RegionRows,
        source: Sequence[Vector],
        target: Sequence[Vector],
        states: Sequence[Vector],
        choices: Choices,
        needed: Iterable[Comparison],
    ) -> Iterator[Requirement]:
        """The margins of a + x, from the axes on which the targets differ."""
        axes = [c for c in range(len(states[0])) if len({target[j][c] for j in region.target}) > 1]
        axes = axes or [0]  # if the targets coincide, any axis gives the margin 0
        origin = target[min(region.target)]  # in the region's own frame, the terms are shorter
        own_source = {i: tuple(source[i][c] - origin[c] for c in axes) for i in region.source}
        own_target = {j: tuple(target[j][c] - origin[c] for c in axes) for j in region.target}
        promised = {promise.point for promise in self.promises}

        @cache
        def moved(i: int, x: Vector) -> Cleared:
            return cleared(tuple(map(add, own_source[i], x)))

        @cache
        def plane(chosen: int, rival: int) -> Cleared:
            return bisector(own_target[chosen], own_target[rival])

        @cache
        def value_of(i: int, x: Vector, chosen: int, rival: int) -> Quotient:
            return margin(moved(i, x), plane(chosen, rival))

        for t, i, rival in needed:
            chosen, before = choices[t][i], choices[max(t - 1, 0)][i]
            is_switch = region.role == "chain" or i in promised
            name = _switching(region, before, chosen, rival) if is_switch else NEAREST
            value = value_of(i, tuple(states[t][c] for c in axes), chosen, rival)
            relation = _against(self.ties, chosen, rival)
            yield Requirement(name, value, relation, region.name, t, i, chosen, rival)


NEAREST = "nearest target"


def _switching(region: RegionRows, before: int, chosen: int, rival: int) -> str:
    """What a margin means for a point that serves as a trigger."""
    was, now, other = map(region.target.index, (before, chosen, rival))
    return "trigger waits" if now < other else "trigger fires" if was <= other else "trigger stays"


def _resets(states: Sequence[Vector]) -> Iterator[Requirement]:
    """Where all but the last coordinate that moves come back to 0, for all values.

    The count does not rest on these. They are listed because the paper's argument does.
    """
    for t, (before, now) in enumerate(pairwise(states), 1):
        moved = max((axis for axis, gap in enumerate(_minus(now, before)) if gap), default=0)
        if any(before[:moved]) and not any(now[:moved]):
            yield Requirement("reset translation", now[0], "=", f"lift {moved}", t)


@dataclass(frozen=True)
class SymbolicLloyd:
    """Lloyd's method on forms. A point whose weight is identically 0 is as if absent."""

    points: Sequence[Sequence[Form]]
    weights: Sequence[Form]
    centers: Sequence[Sequence[Form]]
    ties: str
    regions: Sequence[str]  # the name of each point's region

    def requirements(self, domain: Domain, choices: Choices) -> Iterator[Requirement]:
        points, centers = _vectors(domain, self.points, self.centers)
        _require_shape(choices, len(points))
        _require_few(len(choices) * len(points) * (len(centers) - 1), _longest(points))
        weights = [domain.quotient(w) for w, _ in zip(self.weights, points, strict=True)]
        present = [i for i, weight in enumerate(weights) if weight]
        if not {row[i] for row in choices for i in present} <= set(range(len(centers))):
            raise Unproved("a point is given to a centre that does not exist")
        for i in present:
            yield Requirement("positive weight", weights[i], ">", self.regions[i], point=i)
        places, plane = list(map(cleared, points)), cache(bisector)

        @cache
        def mean(members: tuple[int, ...]) -> Vector:
            mass = sum((weights[i] for i in members), domain.zero)
            moments = ((weights[i] * points[i][c] for i in members) for c in range(len(points[0])))
            return tuple(sum(moment, domain.zero) / mass for moment in moments)

        states, compared = [sum(centers, ())], defaultdict[Any, set[int]](set)
        for t, row in enumerate(choices):
            # A point is compared with two centres only once for each two places that they have.
            pairs = product({row[i] for i in present}, range(len(centers)))
            done = {(a, b): compared[a, b, centers[a], centers[b]] for a, b in pairs}
            for i, rival in product(present, range(len(centers))):
                if rival != (chosen := row[i]) and i not in done[chosen, rival]:
                    done[chosen, rival].add(i)
                    value = margin(places[i], plane(centers[chosen], centers[rival]))
                    relation = _against(self.ties, chosen, rival)
                    where = self.regions[i], t, i, chosen, rival
                    yield Requirement("nearest centre", value, relation, *where)
            clusters = (tuple(i for i in present if row[i] == j) for j in range(len(centers)))
            centers = [mean(m) if m else c for m, c in zip(clusters, centers, strict=True)]
            states.append(sum(centers, ()))
        yield from _stops(states, [[row[i] for i in present] for row in choices])


def merged(requirements: Iterable[Requirement]) -> list[Requirement]:
    """The first of each name, region, value and relation. Resets and promises are all kept."""
    first: dict[Any, Requirement] = {}
    for each in requirements:
        when = (each.iteration, each.point) if each.relation == "=" else None
        first.setdefault((each.name, each.region, each.value, each.relation, when), each)
    return list(first.values())

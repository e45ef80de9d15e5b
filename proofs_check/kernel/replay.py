"""Proof by replay: every pass, every point against every rival, in integers."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from gmpy2 import mpq, mpz

from proofs_check.kernel import reading as read
from proofs_check.kernel.envelope import Claim, Icp, KMeans, Outcome, settle
from proofs_check.kernel.geometry import (
    Integers,
    add,
    measure,
    pick,
    scaled,
    scores,
    search_cost,
    squared_distance,
    times,
)
from proofs_check.kernel.ledger import Ledger, Place, Refuted, Rejected, Rule
from proofs_check.kernel.reading import Vector
from proofs_check.kernel.regions import decompose
from proofs_check.kernel.triggers import Trigger, declared

STANDS = Rule("fixed point", "next state − state, after the claimed count", "")
NOT_BEFORE = Rule("trigger not before", "squared distance to the target − to its best rival", "")
FIRES = Rule("trigger fires", "squared distance to the best rival − to the target", "")
STAYS = Rule("trigger stays", FIRES.margin, "")


class Pass(NamedTuple):
    state: list[Vector]
    after: list[Vector]
    tie_count: int


def _assign(ranked: Iterator[list[mpz]], ties: str) -> tuple[list[int], int]:
    chosen, tie_count = [], 0
    for values in ranked:
        chosen.append(j := pick(values, ties))
        tie_count += values.count(values[j]) > 1
    return chosen, tie_count


def _sums(rows: list[Integers]) -> list[mpz]:
    return [sum(column, mpz(0)) for column in zip(*rows, strict=True)]


def budget(ledger: Ledger, problem: Icp | KMeans, claim: Claim) -> tuple[mpz, int]:
    """A common denominator, and the work of one pass, if the claimed run is affordable."""
    if isinstance(problem, Icp):
        queries, candidates = [*problem.source, problem.start], problem.target
        factor, extra = problem.k, problem.k.bit_length()
    else:
        queries, candidates, factor = problem.points, problem.centers, 1
        # The claimed centres show how long the means are likely to get.
        extra = max(
            measure(ledger, rows)[0].bit_length() for rows in (claim.state, [problem.weights])
        )
    unit, bits = measure(ledger, queries + candidates)
    work = search_cost(len(queries), len(candidates), len(queries[0]), bits + extra)
    ledger.afford((claim.iterations + 1) * work, "the replay")
    return unit * factor, work


def _icp_passes(ledger: Ledger, problem: Icp, unit: mpz, work: int) -> Iterator[Pass]:
    source, target = scaled(problem.source, unit), scaled(problem.target, unit)
    source_sums, x = _sums(source), problem.start
    while True:
        ledger.spend(work, "the replay")
        (offset,) = scaled([x], unit)
        moved = ([p + q for p, q in zip(a, offset, strict=True)] for a in source)
        matches, tie_count = _assign(scores(moved, target), problem.ties)
        pulls = zip(_sums([target[j] for j in matches]), source_sums, strict=True)
        after = tuple(mpq(b - a, unit * problem.k) for b, a in pulls)
        yield Pass([x], [after], tie_count)
        x = after


def _kmeans_passes(ledger: Ledger, problem: KMeans, unit: mpz, work: int) -> Iterator[Pass]:
    points, centers = scaled(problem.points, unit), problem.centers
    (weights,) = scaled([problem.weights], measure(ledger, [problem.weights])[0])
    weight_bits = max(weights).bit_length()
    while True:
        placed = [times(unit, center) for center in centers]
        finer, bits = measure(ledger, placed)
        sizes = len(points), len(centers), len(centers[0])
        ledger.spend(max(work, search_cost(*sizes, max(bits, weight_bits))), "the replay")
        labels, tie_count = _assign(scores(points, scaled(placed, finer), finer), problem.ties)
        members: dict[int, list[Integers]] = {}
        for point, weight, j in zip(points, weights, labels, strict=True):
            members.setdefault(j, []).append([weight, *(weight * x for x in point)])
        after = list(centers)  # an empty cluster keeps its centre
        for j, rows in members.items():
            mass, *sums = _sums(rows)
            after[j] = tuple(mpq(x, mass * unit) for x in sums)
        yield Pass(centers, after, tie_count)
        centers = after


@contextmanager
def _refuting() -> Iterator[None]:
    try:
        yield
    except Rejected as failure:
        raise Refuted(failure.obligation, failure.values) from None


def replay(
    ledger: Ledger, problem: Icp | KMeans, claim: Claim, visited: list[Vector] | None = None
) -> Outcome:
    """Run for as long as the claim says. `visited` collects the translations."""
    unit, work = budget(ledger, problem, claim)
    if isinstance(problem, Icp):
        passes = _icp_passes(ledger, problem, unit, work)
    else:
        passes = _kmeans_passes(ledger, problem, unit, work)
    tie_count = 0
    for t, (state, after, ties) in enumerate(passes):
        tie_count += ties
        if visited is not None:
            visited += state
        if state == after or t == claim.iterations:
            break
    with _refuting():
        sides = ([x for row in side for x in row] for side in (after, state))
        ledger.equal(STANDS, Place(iteration=t), *sides)
        return settle(ledger, claim, Outcome(t, state, tie_count > 0, tie_count))


def _watch(ledger: Ledger, problem: Icp, trigger: Trigger, visited: list[Vector]) -> None:
    trigger.require_reached(ledger, len(visited) - 1)
    a, order = problem.source[trigger.point], 1 if problem.ties == "first" else -1
    for t, x in enumerate(visited[: None if trigger.until is None else trigger.until + 1]):
        moved = add(a, x)
        rank = {
            j: (squared_distance(moved, problem.target[j]), order * j)
            for j in trigger.region.target
        }
        own, own_turn = rank.pop(trigger.target)
        rival, rival_turn = min(rank.values())
        if t < trigger.iteration:
            ledger.positive(NOT_BEFORE, trigger.place(t), own - rival, rival_turn < own_turn)
        else:
            rule = FIRES if t == trigger.iteration else STAYS
            ledger.positive(rule, trigger.place(t), rival - own, own_turn < rival_turn)


def prove_by_replay(ledger: Ledger, problem: Icp | KMeans, claim: Claim, proof: Any) -> Outcome:
    read.fields(proof, "a replay proof", "kind")
    return replay(ledger, problem, claim)


def prove_regions(ledger: Ledger, problem: Icp, claim: Claim, proof: Any) -> Outcome:
    """For regions of any shape: their separation, a replay, and the declared triggers."""
    _, entries, hints = read.fields(proof, "a regions proof", "kind", "regions", "triggers")
    triggers = declared(ledger, problem, decompose(ledger, problem, entries)[0], hints)
    # Fractions cost about ten times what the replay's integers do.
    each = 10 * budget(ledger, problem, claim)[1] // len(problem.source)
    ledger.spend(len(triggers) * (claim.iterations + 1) * each, "watching the triggers")
    visited: list[Vector] = []
    outcome = replay(ledger, problem, claim, visited)
    for trigger in triggers:
        _watch(ledger, problem, trigger, visited)
    return outcome

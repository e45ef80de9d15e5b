"""The certificate's envelope: the problem, the claim about it, and settling that claim."""

import hashlib
import json
from dataclasses import dataclass
from typing import Any

from proofs_check.kernel import reading as read
from proofs_check.kernel.ledger import Ledger, Limits, Malformed, Place, Rule
from proofs_check.kernel.reading import Vector

COUNT = Rule("iteration count", "derived count − claimed count", "")
FIXED_POINT = Rule("fixed point", "derived fixed point − claimed one", "")


@dataclass(frozen=True)
class Icp:
    source: list[Vector]
    target: list[Vector]
    k: int
    start: Vector
    ties: str


@dataclass(frozen=True)
class KMeans:
    points: list[Vector]
    weights: Vector
    centers: list[Vector]
    ties: str


@dataclass(frozen=True)
class Claim:
    """The run first stands still after `iterations`, at `state`: a translation, or centres."""

    iterations: int
    state: list[Vector]


@dataclass(frozen=True)
class Outcome(Claim):
    """What a proof derives. Only a replay counts the ties."""

    any_tie: bool
    tie_count: int | None = None


def _icp(problem: Any, claim: Any, limits: Limits) -> tuple[Icp, Claim]:
    keys = "algorithm", "source", "target", "k", "start", "ties"
    _, source, target, k, start, ties = read.fields(problem, "problem", *keys)
    iterations, translation = read.fields(claim, "claim", "iterations", "translation")
    source = read.vectors(source, "source", limits)
    d = len(source[0])
    k = read.count(k, "k", limits)
    if k < len(source):
        raise Malformed(f"k must be at least |A| = {len(source)}, not {k}")
    target, start = (
        read.vectors(target, "target", limits, d),
        read.vector(start, "start", limits, d),
    )
    state = [read.vector(translation, "translation", limits, d)]
    return Icp(source, target, k, start, ties), Claim(
        read.count(iterations, "iterations", limits), state
    )


def _kmeans(problem: Any, claim: Any, limits: Limits) -> tuple[KMeans, Claim]:
    keys = "algorithm", "points", "weights", "centers", "ties"
    _, points, weights, centers, ties = read.fields(problem, "problem", *keys)
    iterations, state = read.fields(claim, "claim", "iterations", "centers")
    points = read.vectors(points, "points", limits)
    weights = read.vector(weights, "weights", limits, len(points))
    if min(weights) <= 0:
        raise Malformed("every weight must be positive")
    centers = read.vectors(centers, "centers", limits, len(points[0]))
    state = read.vectors(state, "claimed centers", limits, len(points[0]), len(centers))
    return KMeans(points, weights, centers, ties), Claim(
        read.count(iterations, "iterations", limits), state
    )


def unpack(data: bytes, limits: Limits) -> tuple[Icp | KMeans, Claim, Any, str]:
    """The problem, the claim, the proof as yet unread, and the problem's SHA-256 digest."""
    limits.require("max_bytes", len(data), "the size of the certificate in bytes")
    keys = "format", "version", "problem", "claim", "proof"
    name, version, problem, claim, proof = read.fields(read.parse(data), "a certificate", *keys)
    read.choice(name, "format", ["exactgeo-certificate"])
    read.choice(version, "version", [1])
    entries = problem if type(problem) is dict else {}
    algorithm = read.choice(entries.get("algorithm"), "algorithm", ["icp", "kmeans"])
    read.choice(entries.get("ties"), "ties", ["first", "last"])
    instance, claim = (_icp if algorithm == "icp" else _kmeans)(problem, claim, limits)
    canonical = json.dumps(problem, sort_keys=True, separators=(",", ":"))
    return instance, claim, proof, hashlib.sha256(canonical.encode()).hexdigest()


def settle(ledger: Ledger, claim: Claim, outcome: Outcome) -> Outcome:
    """The last step of every proof: what was derived is what is claimed."""
    end = Place(iteration=outcome.iterations)
    ledger.equal(COUNT, end, [outcome.iterations], [claim.iterations])
    derived, claimed = ([x for row in side.state for x in row] for side in (outcome, claim))
    ledger.equal(FIXED_POINT, end, derived, claimed)
    return outcome

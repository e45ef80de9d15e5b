"""The kernel's entry point. It returns only if the claim is established, and raises otherwise."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from proofs_check.kernel import reading as read
from proofs_check.kernel.doubling import prove_doubling
from proofs_check.kernel.envelope import Icp, KMeans, Outcome, unpack
from proofs_check.kernel.ledger import Ledger, Refuted, Rejected, Undecided
from proofs_check.kernel.lift import prove_lifts
from proofs_check.kernel.plane import prove_plane
from proofs_check.kernel.replay import prove_by_replay, prove_regions, replay

PROOFS: dict[type, dict[str, Callable[..., Outcome]]] = {
    Icp: {"replay": prove_by_replay, "regions": prove_regions, "lift": prove_lifts},
    KMeans: {"replay": prove_by_replay, "doubling": prove_doubling, "plane": prove_plane},
}


@dataclass(frozen=True)
class Theorem:
    """This run of this problem has this outcome, by a proof of this kind."""

    problem: Icp | KMeans
    digest: str
    outcome: Outcome
    kind: str


def decide(ledger: Ledger, data: bytes, also_replay: bool) -> Theorem:
    problem, claim, proof, digest = unpack(data, ledger.limits)
    rules = PROOFS[type(problem)]
    kind = read.choice(
        proof.get("kind") if type(proof) is dict else None, "proof kind", list(rules)
    )
    try:
        outcome = rules[kind](ledger, problem, claim, proof)
    except Rejected as failure:
        if also_replay and not isinstance(failure, Refuted):
            with suppress(Undecided):  # a replay can only turn the rejection into a refutation
                replay(ledger, problem, claim)
        raise
    if also_replay and outcome.tie_count is None:
        derived, outcome = outcome, replay(ledger, problem, claim)
        if derived.any_tie != outcome.any_tie:
            raise Undecided("internal error: the rule and the replay disagree about ties")
    return Theorem(problem, digest, outcome, kind)

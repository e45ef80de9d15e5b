"""Checking a file, and putting what the kernel found into words."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from gmpy2 import mpq, mpz

from proofs_check.kernel.decide import Theorem, decide
from proofs_check.kernel.envelope import Icp, unpack
from proofs_check.kernel.ledger import (
    Exact,
    Ledger,
    Limits,
    Malformed,
    Obligation,
    Refuted,
    Rejected,
    Undecided,
)
from proofs_check.kernel.replay import budget

Status = Literal["certified", "proof rejected", "refuted", "malformed", "undecided"]
Tick = Callable[[], object] | None
EXIT_CODES = {"certified": 0, "proof rejected": 1, "refuted": 1, "malformed": 2, "undecided": 3}

# For each kind of proof: its name, and the steps from its obligations to its claim that no
# program checks. The page on the certificate format gives each argument.
METHODS = {
    "replay": ("a replay of every pass", ()),
    "regions": ("a replay of every pass, with separated regions and their triggers", ()),
    "lift": (
        "the lift rule",
        (
            "Lemma 3.1, by which separated regions keep their matches to themselves",
            "the induction over passes, rounds and levels that joins the obligations",
        ),
    ),
    "doubling": (
        "the round rule",
        (
            "that the site lemma and the fine comparisons cover every point in all six stages",
            "the induction over passes and rounds",
        ),
    ),
    "plane": (
        "the gadget automaton",
        (
            "the induction over passes by which the run follows the automaton",
            "the induction over gadgets that counts the automaton's steps",
        ),
    ),
}


@dataclass(frozen=True, repr=False)
class Verdict:
    """True only if the status is `certified`. Then `message` is the claim, and else the reason."""

    status: Status
    message: str
    obligations: Sequence[Obligation] = ()
    checked: int = 0  # more than the obligations listed, if one kind has very many
    failure: Obligation | None = None
    iterations: int | None = None
    digest: str | None = None
    any_tie: bool | None = None
    tie_count: int | None = None
    method: str | None = None
    on_paper: Sequence[str] = ()

    @property
    def accepted(self) -> bool:
        return self.status == "certified"

    @property
    def exit_code(self) -> int:
        return EXIT_CODES[self.status]

    def __bool__(self) -> bool:
        return self.accepted

    def __repr__(self) -> str:
        lines = [f"{self.status}: {self.message}"]
        if self.accepted:
            lines.append(f"  by {self.method}; {self.checked:,} obligations hold")
            lines += [f"  argued on paper: {step}" for step in self.on_paper]
            lines.append(f"  instance sha256 {self.digest}")
        return "\n".join(lines)


def brief(value: Exact) -> str:
    """The value in full if it is short, and else its first digits, marked as approximate."""
    size = abs(mpq(value))
    if size.numerator.num_digits() + size.denominator.num_digits() <= 40:
        return str(mpq(value))
    power = size.numerator.num_digits() - size.denominator.num_digits() - 8
    digits = str(size // mpq(10) ** power)
    return f"≈{'-' * (value < 0)}{digits[0]}.{digits[1:6]}e{power + len(digits) - 1}"


def describe(obligation: Obligation, number: Callable[[mpq], str] = brief) -> str:
    where = f" in {obligation.region}" if obligation.region else ""
    when = "" if obligation.iteration is None else f" at iteration {mpz(obligation.iteration)}"
    margin = number(obligation.margin)
    return f"{obligation.name}{where}{when}: {obligation.inequality}; margin {margin}"


def _reason(failure: Rejected) -> str:
    reason = f"failed: {describe(failure.obligation)}"
    if not failure.values:
        return reason
    found, wanted = failure.values
    i = next(i for i, (x, y) in enumerate(zip(found, wanted, strict=True)) if x != y)
    entry = f"entry {i} is " if len(found) > 1 else ""
    return f"{reason} ({entry}{brief(found[i])} against {brief(wanted[i])})"


def _claim(theorem: Theorem) -> str:
    problem, outcome = theorem.problem, theorem.outcome
    if isinstance(problem, Icp):
        a, k = len(problem.source), mpz(problem.k)
        name = f"plain ICP (k = |A| = {a})" if k == a else f"ICP_k with k = {k} > |A| = {a}"
        start = "the given start" if any(problem.start) else "translation 0"
        sizes = f"|B| = {len(problem.target)} in dimension {len(problem.start)}"
        run = f"{name} with {sizes}, from {start}"
    else:
        weighted = "weighted " * any(weight != 1 for weight in problem.weights)
        run = (
            f"k-means on {len(problem.points)} {weighted}points in dimension "
            f"{len(problem.points[0])}, from {len(problem.centers)} given centres "
            "(an empty cluster keeps its centre)"
        )
    rule = "lowest" if problem.ties == "first" else "highest"
    ties = f"ties occur, and go to the {rule} index" if outcome.any_tie else "no tie occurs"
    count = f"{mpz(outcome.iterations)} iteration{'s' * (outcome.iterations != 1)}"
    return f"{run}, stops after exactly {count} at the claimed fixed point; {ties}"


def _unfinished(error: Exception) -> Verdict:
    if isinstance(error, MemoryError):
        return Verdict("undecided", "out of memory")
    if isinstance(error, Undecided):
        return Verdict("undecided", str(error))
    return Verdict("undecided", f"internal error: {type(error).__name__}: {error}")


def check_bytes(
    data: bytes, replay: bool = False, limits: Limits | None = None, tick: Tick = None
) -> Verdict:
    """The verdict on a certificate held in memory. `tick` is called now and then."""
    ledger = Ledger(limits or Limits(), tick)
    try:
        theorem = decide(ledger, data, replay)
    except Malformed as error:
        return Verdict("malformed", str(error))
    except Rejected as failure:
        status: Status = "refuted" if isinstance(failure, Refuted) else "proof rejected"
        reason = _reason(failure)
        return Verdict(status, reason, ledger.obligations, ledger.checked, failure.obligation)
    except Exception as error:
        return _unfinished(error)
    outcome, (method, on_paper) = theorem.outcome, METHODS[theorem.kind]
    if on_paper and outcome.tie_count is not None:
        method, on_paper = f"{method}, and confirmed by a replay of every pass", ()
    return Verdict(
        "certified",
        _claim(theorem),
        ledger.obligations,
        ledger.checked,
        iterations=outcome.iterations,
        digest=theorem.digest,
        any_tie=outcome.any_tie,
        tie_count=outcome.tie_count,
        method=method,
        on_paper=on_paper,
    )


def check(
    path: str | os.PathLike[str],
    replay: bool = False,
    limits: Limits | None = None,
    tick: Tick = None,
) -> Verdict:
    """The verdict on a certificate file. With `replay`, the run is also repeated pass by pass."""
    limits = limits or Limits()
    try:
        with open(path, "rb") as stream:
            size = os.fstat(stream.fileno()).st_size
            limits.require("max_bytes", size, "the size of the certificate in bytes")
            data = bytearray()
            # A pipe has no size, so stop reading once past the limit.
            while len(data) <= limits.max_bytes and (block := stream.read(1 << 24)):
                data += block
        return check_bytes(bytes(data), replay, limits, tick)
    except (OSError, ValueError) as error:
        return Verdict("malformed", f"cannot read the file: {getattr(error, 'strerror', error)}")
    except (Undecided, MemoryError) as error:
        return _unfinished(error)


def replay_refusal(data: bytes) -> str | None:
    """Why a replay of this certificate would be undecided under the default limits, if it would."""
    ledger = Ledger(Limits())
    try:
        problem, claim, _, _ = unpack(data, ledger.limits)
        budget(ledger, problem, claim)
    except Undecided as error:
        return str(error)
    return None

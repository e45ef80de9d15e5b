"""What `prove` and `solve` give. None of it loads sympy until a formula is asked for."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from gmpy2 import mpq

from exactgeo.core.showing import Shown
from exactgeo.core.words import counted

if TYPE_CHECKING:
    from exactgeo.proving.formulas import Formulas
    from proofs_check.symbolic.runs import Requirement

Sympy = Any  # an expression or an interval


class SymbolicObligation(Shown):
    """`margin relation 0`, throughout the ranges.

    `holds` is None if that was not decided. `iteration`, `point`, `chosen` and `rival` give the
    first of the comparisons in `region` that have this margin. `formula` is the margin factored,
    with the letters that the result's `names` explain. Comparisons that follow from these are not
    listed: those with targets beyond a neighbour in a row, and those of passes in which the
    translation goes straight on and the choice stays. By `name`, the margin is:

    - nearest target, nearest centre: a rival's squared distance less that of the choice. It may be
      0 only if the tie rule favours the choice.
    - trigger waits, fires, stays: the same for a point of a chain or with a `Trigger`, before, at
      and after its change.
    - trigger as declared: the number of passes that break a `Trigger`, which must be 0.
    - region separation: the distance between neighbouring regions less 5D, where D exceeds each
      region's diameter. With "start at zero" and "k ≥ |A|", no match then leaves its region.
    - reset translation: listed for each pass at which the coordinates below a lift are back at 0.
      Its `translation` has the whole state.
    - moves, fixed point: the squared distance between two states in a row, which is positive before
      the end and then 0.
    - positive weight, divisor: the weight, or what the function divided by, even if it cancelled.
    - comparison in the builder: what the function or a widget compared, which must come out the
      same throughout.
    - bound on a rounded height: what keeps a Reset Chain's height H·η, and its residual γ·ε, in
      the ranges 3/4 ≤ η ≤ 2 and |ε| ≤ 1/4, for which the other margins are proved.
    - inner run: any of these, for a construction whose `summary` was read.
    """

    def __init__(self, requirement: Requirement, holds: bool | None, formulas: Formulas) -> None:
        self.name, _, self.relation, self.region, *where = requirement
        self.iteration, self.point, self.chosen, self.rival = where
        self.holds, self._formulas = holds, formulas
        self._terms = formulas.stored(requirement.value)

    @property
    def varies(self) -> bool:
        """Whether the margin depends on a parameter."""
        return any(any(powers) for part in self._terms for powers in part)

    @cached_property
    def margin(self) -> Sympy:
        """A sympy expression in the parameters alone."""
        return self._formulas.margin(self._terms)

    @cached_property
    def formula(self) -> Sympy:
        """The margin, factored, with the result's `names` kept as symbols."""
        return self._formulas.short(
            self._terms, self.iteration, self.point, self.chosen, self.rival
        )

    @property
    def translation(self) -> Sympy:
        """That of ICP in the pass of a reset translation, as a sympy tuple. Otherwise None."""
        is_reset = self.name == "reset translation"
        return self._formulas.translation(self.iteration) if is_reset else None

    @property
    def title(self) -> str:
        """Its name and its place, in words."""
        places = self.region, None if self.iteration is None else f"pass {self.iteration}"
        place = ", ".join(filter(None, places))
        return f"{self.name} ({place})" if place else self.name

    def __getstate__(self) -> dict[str, Any]:
        """sympy would multiply the factors out on loading, so they are made afresh."""
        return {key: value for key, value in vars(self).items() if key not in ("margin", "formula")}

    def __repr__(self) -> str:
        return f"<{self.title}: {self.formula} {self.relation} 0>"


@dataclass(frozen=True, repr=False)
class Proof(Shown):
    """Whether a run makes the same choices throughout some ranges. It is true only if proved.

    `iterations` is the count at `sample`, and so if proved, everywhere. `failure` is the obligation
    that is refuted or undecided, and `counterexample` has the values that refute it.
    """

    status: Literal["proved", "refuted", "undecided"]
    message: str
    iterations: int
    ranges: Mapping[str, Sympy]
    sample: Mapping[str, mpq]
    obligations: Sequence[SymbolicObligation]
    names: Mapping[Sympy, Sympy]  # what each name in a formula stands for
    failure: SymbolicObligation | None = None
    counterexample: Mapping[str, mpq] | None = None

    def __bool__(self) -> bool:
        return self.status == "proved"

    def __repr__(self) -> str:
        return f"<{self.status}: {self.message}>"


class Binding(NamedTuple):
    """The obligation that fails past each end of an interval. An infinite end has None."""

    low: SymbolicObligation | None
    high: SymbolicObligation | None


@dataclass(frozen=True, repr=False)
class Solution(Shown):
    """The largest interval of one parameter in which the run makes the same choices."""

    parameter: str
    interval: Sympy
    iterations: int
    binding: Binding
    obligations: Sequence[SymbolicObligation]
    names: Mapping[Sympy, Sympy] = field(default_factory=dict)

    def __repr__(self) -> str:
        return f"<{counted(self.iterations, 'iteration')} for {self.parameter} in {self.interval}>"

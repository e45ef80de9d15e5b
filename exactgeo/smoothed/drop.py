"""What one iteration gains, beside what the paper guarantees for it."""

from dataclasses import dataclass
from typing import Literal

from gmpy2 import mpq

from exactgeo.numbers import short

Case = Literal["Proposition 4.2", "Proposition 4.4", "Corollary 5.2", "Proposition 5.4"]

FIRST = "the paper leaves out the first iteration"
STOPS = "the run stops"


@dataclass(frozen=True, repr=False)
class Drop:
    """Iteration t of the paper, which is pass t − 1 of a run.

    `potential` is the cost of its assignment at the centres, or translation, that it leads to.
    `guaranteed` holds for the last `window` iterations together; `earlier` is what those before
    this one gained. Where nothing is guaranteed, `note` says why.
    """

    iteration: int
    changes: int
    potential: mpq
    assignment: mpq
    update: mpq
    converged: bool
    case: Case | None = None
    guaranteed: mpq | None = None
    note: str = ""
    window: int = 1
    earlier: mpq = mpq(0)  # noqa: RUF009 (an mpq is immutable)

    @property
    def drop(self) -> mpq:
        return self.assignment + self.update

    @property
    def slack(self) -> mpq | None:
        """How far the window's drop exceeds the guarantee. A negative slack would refute it."""
        return None if self.guaranteed is None else self.earlier + self.drop - self.guaranteed

    def __repr__(self) -> str:
        why = self.note if self.guaranteed is None else f"guaranteed {short(self.guaranteed)}"
        case = f"{self.case}, " if self.case else ""
        return f"<iteration {self.iteration} drops {short(self.drop)}: {case}{why}>"

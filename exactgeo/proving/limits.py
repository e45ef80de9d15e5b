"""What `prove` and `solve` refuse, before they spend time on it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache, reduce
from operator import add, or_

from exactgeo.core.errors import LimitError
from proofs_check.symbolic.expressions import Form
from proofs_check.symbolic.runs import MOST_COMPARISONS

MOST_ITERATIONS = 5000
MOST_DEGREE, MOST_IN_TWO = 200, 20
MOST_POWER = 50  # of a sum, which has that many terms once it is multiplied out
EARLY_SECONDS = 1  # that a first call on symbols may take, before the exact runs go ahead
_DEGREE = f"a formula has a degree over {MOST_DEGREE} in one parameter"


def _past_limit(what: str) -> LimitError:
    return LimitError(
        f"{what}, which is the most that prove and solve follow; use smaller sizes, or certify "
        "single instances"
    )


def require_short(iterations: int) -> None:
    if iterations > MOST_ITERATIONS:
        raise _past_limit(f"this run takes over {MOST_ITERATIONS:,} iterations")


def too_many_comparisons(most: int) -> LimitError:
    long = " with formulas this long" * (most < MOST_COMPARISONS)
    return _past_limit(f"this run compares over {most:,} pairs of distances{long}")


@contextmanager
def shallow_formulas() -> Iterator[None]:
    """sympy follows a formula by recursion, and a loop can nest one without end."""
    try:
        yield
    except RecursionError as error:
        raise _past_limit("a formula is nested deeper than Python's recursion limit") from error


def require_low_power(form: Form) -> None:
    """This is asked of each value as it is made, so that a long construction is not built first."""
    base, exponent = form.as_coeff_Mul()[1].as_base_exp()
    if base.is_Symbol and abs(exponent) > MOST_DEGREE:
        raise _past_limit(_DEGREE)
    if not base.is_Symbol and abs(exponent) > MOST_POWER:
        raise _past_limit(f"a sum is raised to a power over {MOST_POWER}")


def require_low_degree(forms: Iterable[Form], parameters: Sequence[Form]) -> None:
    """The degrees are read off the forms as written, since multiplying out is what takes long."""

    @cache
    def degree(form: Form, symbol: Form) -> int:
        if form.is_Pow:
            return degree(form.base, symbol) * abs(int(form.exp))
        parts = [degree(part, symbol) for part in form.args]
        return sum(parts) if form.is_Mul else max(parts, default=int(form == symbol))

    @cache
    def below(form: Form) -> Counter[Form]:
        """The factors of its denominator, in which those of a sum's terms pile up."""
        if form.is_Pow and form.exp < 0:
            return Counter({form.base.primitive()[1]: -int(form.exp)})
        parts = [below(form.base)] * int(form.exp) if form.is_Pow else map(below, form.args)
        return reduce(add if form.is_Mul or form.is_Pow else or_, parts, Counter())

    def highest(form: Form, symbol: Form) -> int:
        piled = sum(degree(factor, symbol) * times for factor, times in below(form).items())
        return max(degree(form, symbol), piled)

    for form in forms:
        *_, second, first = sorted([0, *(highest(form, symbol) for symbol in parameters)])
        if first > MOST_DEGREE:
            raise _past_limit(_DEGREE)
        if second > MOST_IN_TWO:
            raise _past_limit(f"a formula has degrees over {MOST_IN_TWO} in two parameters")

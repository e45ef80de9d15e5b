"""The values that builders are given in place of numbers."""

from __future__ import annotations

import math
import numbers
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from typing import Any, NoReturn, Protocol

from gmpy2 import mpq

from exactgeo.core.errors import InputError, LimitError
from exactgeo.core.numbers import inexact_advice
from exactgeo.core.symbols import Symbolic
from exactgeo.proving.limits import require_low_power
from proofs_check.symbolic.expressions import Expression, Form
from proofs_check.symbolic.signs import Relation


@dataclass
class _Call:
    """One call of a builder on symbols."""

    deadline: float = math.inf
    refusals: list[str] = field(default_factory=list)


_CALL: ContextVar[_Call] = ContextVar("call")


@contextmanager
def lasting_refusals(seconds: float) -> Iterator[None]:
    """A builder that catches a refusal has gone another way than it would with a number."""
    token = _CALL.set(call := _Call(time.monotonic() + seconds))
    try:
        yield
    finally:
        _CALL.reset(token)
    if call.refusals:
        raise InputError(call.refusals[0])


def require_time() -> None:
    if time.monotonic() > _CALL.get(_Call()).deadline:
        Term.refuse("the function takes too long on symbols")


class Judge(Protocol):
    """What arithmetic needs of a context. Rounding asks it for more: see `core.rounding`."""

    def decide(self, form: Form, relation: Relation) -> bool:
        """Whether `form relation 0`. The answer must be proved for all values, now or later."""

    def divide_by(self, form: Form) -> None:
        """The same for `form != 0`, which may cancel from the result."""


def form_of(value: Any) -> Form:
    return Expression.of(value).form


class Term(Expression, Symbolic):
    """An expression that works as an `mpq` does. Its context answers for each comparison."""

    def __init__(self, form: Form, context: Judge) -> None:
        super().__init__(form)
        self.context = context

    def _made(self, form: Form, divisors: frozenset[Form]) -> Any:
        require_time()
        for divisor in divisors:
            self.context.divide_by(divisor)
        try:
            require_low_power(form)
        except LimitError as refusal:
            _CALL.get(_Call()).refusals.append(str(refusal))
            raise
        return mpq(form.p, form.q) if form.is_Rational else Term(form, self.context)

    @classmethod
    def refuse(cls, reason: str) -> NoReturn:
        _CALL.get(_Call()).refusals.append(reason)
        raise InputError(reason)

    @classmethod
    def of(cls, value: Any) -> Expression:
        if not isinstance(value, Expression | numbers.Rational):
            cls.refuse(f"a parameter cannot be combined with {value!r}: {inexact_advice(value)}")
        return Expression.of(value)

    def _is(self, left: Any, relation: Relation, right: Any) -> bool:
        return bool(self.context.decide(self.of(left).form - self.of(right).form, relation))

    def __gt__(self, other: Any) -> bool:
        return self._is(self, ">", other)

    def __ge__(self, other: Any) -> bool:
        return self._is(self, ">=", other)

    def __lt__(self, other: Any) -> bool:
        return self._is(other, ">", self)

    def __le__(self, other: Any) -> bool:
        return self._is(other, ">=", self)

    def __eq__(self, other: object) -> bool:
        # A number is compared with each entry of an array, so False would be no answer for one.
        numeric = isinstance(other, Expression | numbers.Number) or hasattr(other, "__array__")
        return numeric and self._is(self, "=", other)

    def __bool__(self) -> bool:
        return self._is(self, "!=", 0)

    def __abs__(self) -> Any:
        return self if self >= 0 else -self

    def __index__(self) -> NoReturn:
        self.refuse(f"{self} is a parameter, but a size or an index must be a fixed whole number")

    def _rounded(self, *_: Any) -> NoReturn:
        self.refuse(f"{self} cannot be rounded: use + − × ÷ and whole powers only")

    __floor__ = __ceil__ = __round__ = __floordiv__ = __rfloordiv__ = __mod__ = __rmod__ = _rounded

    def __rpow__(self, base: Any) -> NoReturn:
        self.refuse(f"{self} is a parameter, but an exponent must be a fixed whole number")

    def _not_a_number(self) -> NoReturn:
        self.refuse(
            f"{self} is a parameter: return the construction, without running or checking it"
        )

    numerator = denominator = property(_not_a_number)

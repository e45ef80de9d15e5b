"""The one place where identities and signs of symbolic expressions are decided.

Each variable is written through its bounds in terms of a fresh parameter, which is free, at least
0, above 0, or in [0, 1]. An expression then becomes a quotient of polynomials in the parameters.
It is zero if its normal form is. Its sign is known if all coefficients agree, taken in the
Bernstein basis for parameters in [0, 1]. This is sound but incomplete: undecided is a failure.
"""

from collections import defaultdict
from dataclasses import dataclass
from itertools import product
from math import comb, prod
from typing import Any, Literal

import sympy

Expr = Any  # a sympy expression or an int
Range = Literal["free", "nonnegative", "positive", "unit"]


class Unproved(Exception):
    """The prover could not establish a fact."""


@dataclass(frozen=True)
class Fact:
    """`left relation right` holds for all values of the lemma's variables."""

    label: str
    left: Expr
    relation: Literal["=", ">", ">="]
    right: Expr

    @property
    def reduced(self) -> bool:
        """Whether sympy brought both sides to one form while they were being built."""
        return bool(self.relation == "=" and self.left == self.right)

    def __str__(self) -> str:
        if self.reduced:
            return f"{self.label}: both sides reduce to {self.left}"
        return f"{self.label}: {self.left} {self.relation} {self.right}"

    def latex(self) -> str:
        if self.reduced:
            return rf"\text{{both sides reduce to }} {sympy.latex(self.left)}"
        relation = r"\ge" if self.relation == ">=" else self.relation
        return f"{sympy.latex(self.left)} {relation} {sympy.latex(self.right)}"


class Lemma:
    """Variables with their ranges, and the facts proved of them so far."""

    def __init__(self, name: str, statement: str) -> None:
        self.name = name
        self.statement = statement
        self.symbols: dict[str, Expr] = {}
        self.hypotheses: list[Expr] = []
        self.facts: list[Fact] = []
        self.on_paper: list[str] = []
        self._parameters: dict[Expr, Range] = {}
        self._values: dict[Expr, Expr] = {}

    def _declare(self, name: str, kind: Range, origin: Expr, unit: Expr) -> Expr:
        if name in self.symbols:
            raise Unproved(f"{self.name}: the variable {name} is declared twice")
        self._defined(_exact(origin), _exact(unit))
        value = _exact(origin) + _exact(unit) * (parameter := sympy.Dummy(name))
        self.symbols[name] = symbol = sympy.Symbol(name)
        self._parameters[parameter] = kind
        self._values[symbol] = value.xreplace(self._values)
        return symbol

    def real(self, name: str) -> Expr:
        return self._declare(name, "free", 0, 1)

    def reals(self, names: str) -> list[Expr]:
        return [self.real(name) for name in names.split()]

    def at_least(self, name: str, bound: Expr) -> Expr:
        return self._assume(self._declare(name, "nonnegative", bound, 1), (sympy.Ge, bound))

    def above(self, name: str, bound: Expr) -> Expr:
        return self._assume(self._declare(name, "positive", bound, 1), (sympy.Gt, bound))

    def at_most(self, name: str, bound: Expr) -> Expr:
        return self._assume(self._declare(name, "nonnegative", bound, -1), (sympy.Le, bound))

    def below(self, name: str, bound: Expr) -> Expr:
        return self._assume(self._declare(name, "positive", bound, -1), (sympy.Lt, bound))

    def between(self, name: str, low: Expr, high: Expr) -> Expr:
        """A variable in the closed interval [low, high]."""
        symbol = self._declare(name, "unit", low, high - low)
        return self._assume(symbol, (sympy.Ge, low), (sympy.Le, high))

    def _assume(self, symbol: Expr, *bounds: tuple[Any, Expr]) -> Expr:
        self.hypotheses += [relation(symbol, bound, evaluate=False) for relation, bound in bounds]
        return symbol

    def equal(self, label: str, left: Expr, right: Expr = 0) -> None:
        self._prove(Fact(label, _exact(left), "=", _exact(right)))

    def greater(self, label: str, left: Expr, right: Expr = 0) -> None:
        self._prove(Fact(label, _exact(left), ">", _exact(right)))

    def no_less(self, label: str, left: Expr, right: Expr = 0) -> None:
        self._prove(Fact(label, _exact(left), ">=", _exact(right)))

    def argued(self, step: str) -> None:
        """Name a step, such as an induction, that is left to the reader."""
        self.on_paper.append(step)

    def _defined(self, *expressions: Expr) -> None:
        """A divisor that cancels from the normal form must not vanish either."""
        for power in {power for each in expressions for power in each.atoms(sympy.Pow)}:
            if power.exp.is_negative and not self._sign(power.base, strict=True):
                raise Unproved(f"{self.name}: the divisor {power.base} may be 0")

    def _prove(self, fact: Fact) -> None:
        self._defined(fact.left, fact.right)
        gap = fact.left - fact.right
        if fact.relation == "=":
            holds = not self._quotient(gap)[0]
        else:
            holds = self._sign(gap, strict=fact.relation == ">") > 0
        if not holds:
            raise Unproved(f"{self.name}: could not prove {fact}")
        self.facts.append(fact)

    def _quotient(self, expression: Expr) -> tuple[Any, Any, list[Range]]:
        """Numerator and denominator in normal form, and the range of each of their parameters."""
        value = expression.xreplace(self._values)
        used = [p for p in self._parameters if p in value.free_symbols]
        try:
            quotient = sympy.field(used, sympy.QQ)[0].from_expr(value)
        except (ValueError, ZeroDivisionError):
            raise Unproved(f"{self.name}: {expression} is not rational in its variables") from None
        return quotient.numer, quotient.denom, [self._parameters[p] for p in used]

    def _sign(self, expression: Expr, strict: bool) -> int:
        """1 or −1 if the expression keeps that sign (or is 0, unless strict); 0 if unknown."""
        top, bottom, ranges = self._quotient(expression)
        if not top:
            return 0 if strict else 1
        return _polynomial_sign(top, ranges, strict) * _polynomial_sign(bottom, ranges, True)

    def __repr__(self) -> str:
        return f"<Lemma {self.name}: {len(self.facts)} facts proved. {self.statement}>"


def _exact(expression: Expr) -> Expr:
    if type(expression) is int:
        return sympy.Integer(expression)
    if not isinstance(expression, sympy.Expr) or not all(
        map(_is_rational_operation, sympy.preorder_traversal(expression))
    ):
        raise Unproved(f"{expression!r} is not made of symbols and rationals by + − × ÷")
    return expression


def _is_rational_operation(node: Expr) -> bool:
    plain = node.is_Add or node.is_Mul or node.is_Symbol or node.is_Rational
    return bool(plain or (node.is_Pow and node.exp.is_Integer))


def _polynomial_sign(polynomial: Any, ranges: list[Range], strict: bool) -> int:
    terms = dict(polynomial)
    degrees = {i: max(m[i] for m in terms) for i, kind in enumerate(ranges) if kind == "unit"}
    for i, degree in degrees.items():
        terms = _bernstein(terms, i, degree)
    signs = {1 if coefficient > 0 else -1 for coefficient in terms.values()}
    odd = any(m[i] % 2 for m in terms for i, kind in enumerate(ranges) if kind == "free")
    if odd or len(signs) != 1:
        return 0
    if strict:
        # At every corner of the unit cube, some term must be free of parameters that can be 0.
        vanishing = [i for i, kind in enumerate(ranges) if kind in ("free", "nonnegative")]
        firm = {tuple(m[i] for i in degrees) for m in terms if not any(m[i] for i in vanishing)}
        if not firm.issuperset(product(*({0, degree} for degree in degrees.values()))):
            return 0
    return prod(signs)


def _bernstein(terms: dict[Any, Any], i: int, degree: int) -> dict[Any, Any]:
    """Rewrite in u = parameter i, so that exponent j stands for u^j (1 − u)^(degree − j)."""
    result: dict[Any, Any] = defaultdict(int)
    for monomial, coefficient in terms.items():
        for j in range(monomial[i], degree + 1):
            key = (*monomial[:i], j, *monomial[i + 1 :])
            result[key] += coefficient * comb(degree - monomial[i], j - monomial[i])
    return {monomial: coefficient for monomial, coefficient in result.items() if coefficient}

"""Margins as sympy expressions. This is for reading: nothing is decided here."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import sympy

from exactgeo.proving.choices import Choices
from exactgeo.proving.names import Names, by_label
from proofs_check.symbolic.domain import Domain
from proofs_check.symbolic.expressions import Form
from proofs_check.symbolic.quotients import Quotient
from proofs_check.symbolic.runs import SymbolicIcp, SymbolicLloyd

Terms = tuple[dict[Any, Any], dict[Any, Any]]  # of a numerator and a denominator


class Formulas:
    """It keeps only what pickles, and does its work when a margin is asked for."""

    def __init__(
        self,
        domain: Domain,
        names: Names,
        meanings: Mapping[Form, Form],
        given: SymbolicIcp | SymbolicLloyd,
        choices: Choices,
    ) -> None:
        self.coordinates, self.names, self.meanings = domain.coordinates(), names, meanings
        self.given, self.choices = given, choices

    @cached_property
    def _in_full(self) -> dict[Form, Form]:
        """Each rounded value in terms of the parameters alone."""
        full: dict[Form, Form] = {}
        for symbol, meaning in self.meanings.items():
            full[symbol] = meaning.xreplace(full)
        return full

    @property
    def legend(self) -> dict[Form, Form]:
        """What each name stands for."""
        rounded = {sympy.Symbol(symbol.name): value for symbol, value in self.meanings.items()}
        return self.names.known | rounded

    @staticmethod
    def stored(value: Quotient) -> Terms:
        return dict(value.numer), dict(value.denom)

    def _quotient(self, terms: Terms) -> Form:
        top, bottom = (
            sympy.Add(
                *(int(c) * sympy.Mul(*map(pow, self.coordinates, p)) for p, c in part.items())
            )
            for part in terms
        )
        return top / bottom

    def margin(self, terms: Terms) -> Form:
        return sympy.factor(self._quotient(terms)).xreplace(self._in_full)

    def short(self, terms: Terms, t: Any, point: Any, chosen: Any, rival: Any) -> Form:
        options = [self._quotient(terms)]
        if self.names.known and rival is not None and isinstance(self.given, SymbolicIcp):
            options.insert(0, by_label(self._in_names(self.given, t, point, chosen, rival)))
        return self._readable(min(map(sympy.factor, options), key=sympy.count_ops))

    def _readable(self, form: Form) -> Form:
        plain = {symbol: sympy.Symbol(symbol.name) for symbol in self.meanings}
        return by_label(form).xreplace(plain)

    def translation(self, t: Any) -> Form:
        given = self.given
        assert isinstance(given, SymbolicIcp)
        axes = range(len(given.start))
        return self._readable(sympy.Tuple(*(self._state(given, t, axis) for axis in axes)))

    def _state(self, given: SymbolicIcp, t: int, axis: int) -> Form:
        if not t:
            return given.start[axis]
        pairs = zip(given.source, self.choices[t - 1], strict=True)
        pull = sympy.Add(*(given.target[j][axis] - a[axis] for a, j in pairs))
        return self.names.combination(pull / given.k)

    def _in_names(self, given: SymbolicIcp, t: int, point: int, chosen: int, rival: int) -> Form:
        """The margin of a match once more, from coordinates that still carry their names."""
        margin = sympy.S.Zero
        for axis, a in enumerate(given.source[point]):
            near, far = given.target[chosen][axis], given.target[rival][axis]
            if near != far:
                margin += (near - far) * (2 * (a + self._state(given, t, axis)) - near - far)
        return margin

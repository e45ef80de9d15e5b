"""Names such as ℓ, b_j and γ, which keep formulas short."""

from collections.abc import Sequence

import sympy

from proofs_check.symbolic.domain import Domain, Variable, unnamed
from proofs_check.symbolic.expressions import Form, Named
from proofs_check.symbolic.margins import cleared


def by_label(form: Form) -> Form:
    """The form with each name as a plain symbol."""
    return form.replace(Named, lambda label, _: label)


class Names:
    def __init__(self, variables: Sequence[Variable]) -> None:
        self.variables = variables
        self.known: dict[Form, Form] = {}  # each label and its meaning

    def free_label(self, label: str) -> str:
        taken = {symbol.name for symbol in (*self.known, *(v.symbol for v in self.variables))}
        while label in taken:
            label += "'"
        return label

    def add(self, label: str, form: Form) -> Form:
        meaning = unnamed(form)
        same = (symbol for symbol, known in self.known.items() if known == meaning)
        symbol = next(same, sympy.Symbol(self.free_label(label)))
        self.known[symbol] = meaning
        return Named(symbol, meaning)

    def combination(self, form: Form) -> Form:
        """The form as a rational combination of 1, the variables and the names, if it is one."""
        symbols = [variable.symbol for variable in self.variables]
        basis = [sympy.S.One, *symbols, *(Named(*pair) for pair in self.known.items())]
        domain = Domain(map(Variable, symbols))
        columns = cleared(tuple(domain.quotient(each) for each in (*basis, form))).numerators
        monomials = {monomial for column in columns for monomial in column}
        matrix = sympy.Matrix([[int(column.get(m, 0)) for column in columns] for m in monomials])
        reduced, pivots = matrix.rref()
        if len(basis) in pivots:
            return form
        return sympy.Add(*(reduced[row, -1] * basis[column] for row, column in enumerate(pivots)))

"""Calling a builder on symbols, and keeping all that its result depends on.

Each variable has a sample value. A comparison is answered at the sample and recorded, to be proved
for the whole range. A rounded value becomes a further variable, which ranges over all that the
rounding could give.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, NoReturn

import sympy
from gmpy2 import mpq

from exactgeo.algorithms.icp import icp_problem
from exactgeo.constructions.families.icp_chain import smaller_root
from exactgeo.constructions.layout import Layout
from exactgeo.core.points import Point
from exactgeo.core.rounding import above_diameters, above_norm
from exactgeo.proving import heights
from exactgeo.proving.choices import Choices, choices_of
from exactgeo.proving.names import Names
from exactgeo.proving.values import Term, form_of, require_time
from proofs_check.symbolic.domain import Variable, unnamed
from proofs_check.symbolic.expressions import Form, evaluate
from proofs_check.symbolic.signs import SIGNS, Relation, Span, negated


class AboveDiameters(sympy.Function):  # type: ignore[misc]
    """The builder's `above_diameters` of groups of points, worked out once all are numbers.

    Written out with `Max` and `floor`, it would set sympy asking for the sign of each coordinate.
    """

    @classmethod
    def eval(cls, *groups: Form) -> Form:
        if all(x.is_Rational for group in groups for point in group for x in point):
            return form_of(above_diameters([list(map(Point, group)) for group in groups]))
        return None


class Assumption(NamedTuple):
    """`form relation 0`, which the builder relied on."""

    name: str
    form: Form
    relation: Relation


class Trace:
    """The context of the values that one call of a builder gets."""

    def __init__(self, spans: Mapping[str, Span], sample: Mapping[str, mpq]) -> None:
        self.variables: list[Variable] = []
        self.assumptions: dict[Assumption, None] = {}
        self.wholes: list[Form] = []  # with numbers, these must be integers
        self.inner_runs: list[tuple[Layout, Choices]] = []  # whose summaries were read
        self.meanings: dict[Form, Form] = {}  # of the variables that stand for rounded values
        self.zeros: dict[Form, Form] = {}  # an identity for each height of a Reset Chain
        self.names = Names(self.variables)
        self._at_sample: dict[Form, Any] = {}
        self.arguments = {}
        for name, (low, high, low_open, high_open) in spans.items():
            first, last = (None if end is None else form_of(end) for end in (low, high))
            variable = Variable(sympy.Symbol(name), first, last, low_open, high_open)
            self.arguments[name] = self._declare(variable, sample[name])

    def __deepcopy__(self, _: object) -> Trace:
        """What is done with a copy of a parameter must be recorded here too."""
        return self

    def __reduce__(self) -> NoReturn:
        Term.refuse("a parameter cannot be pickled, or sent to another process")

    def _declare(self, variable: Variable, value: Any) -> Term:
        self.variables.append(variable)
        self._at_sample[variable.symbol] = mpq(value)
        return Term(variable.symbol, self)

    def sample(self, value: Any) -> Any:
        if isinstance(value, Term) and value.context is not self:
            Term.refuse("the function kept a parameter from an earlier call; it must build afresh")
        return evaluate(form_of(value), self._at_sample, mpq(1))

    def sample_point(self, point: Point) -> Point:
        return Point.of(map(self.sample, point))

    def decide(self, form: Form, relation: Relation) -> bool:
        value = self.sample(form)
        holds = (value > 0) - (value < 0) in SIGNS[relation]
        if not form.is_Rational:
            kept = (form, relation) if holds else negated(form, relation)
            self.assumptions[Assumption("comparison in the builder", *kept)] = None
        return holds

    def divide_by(self, form: Form) -> None:
        if not self.sample(form) and self.decide(form, "="):
            raise ZeroDivisionError(f"the divisor {form} is 0")
        self.assumptions[Assumption("divisor", form, "!=")] = None

    def whole(self, value: Term) -> None:
        self.wholes.append(value.form)

    def named(self, value: Term, label: str) -> Term:
        return Term(self.names.add(label, value.form), self)

    def tidy(self, value: Any) -> Any:
        """The same value, in terms of the names so far if it is a combination of them."""
        return Term(self.names.combination(value.form), self) + 0 if type(value) is Term else value

    def choices(self, layout: Layout) -> Choices:
        """The choices of an inner run at the sample. They will have to hold throughout."""
        problem = layout.problem
        sets = (map(self.sample_point, points) for points in (problem.source, problem.target))
        source, target = map(list, sets)
        made = choices_of(icp_problem(source, target, self.sample(problem.k), ties=problem.ties))
        self.inner_runs.append((layout, made))
        return made

    def _standing_for(self, meaning: Form, variable: Variable, value: Any) -> Term:
        """The variable for a rounded value. One that is rounded twice gets only one."""
        for symbol, known in self.meanings.items():
            if known == meaning:
                return Term(symbol, self)
        self.meanings[variable.symbol] = meaning
        return self._declare(variable, value)

    def _above(self, label: str, low: Form, meaning: Form, value: int) -> Term:
        variable = Variable(sympy.Dummy(label), low, None, low_open=True)
        return self._standing_for(meaning, variable, value)

    def above_norm(self, vector: Point) -> Term:
        """A norm is at least each coordinate and its negative. The sample says which is best."""
        low = max((x * sign for x in vector for sign in (1, -1)), key=self.sample)
        root = sympy.sqrt(unnamed(form_of(vector.squared_norm())), evaluate=False)
        meaning = sympy.floor(root, evaluate=False) + 1  # to evaluate long forms takes seconds
        value = above_norm(self.sample_point(vector))
        return self._above(self.names.free_label("rho"), form_of(low), meaning, value)

    def above_diameters(self, groups: Sequence[Sequence[Point]]) -> Term:
        def in_full(point: Point) -> tuple[Form, ...]:
            require_time()
            return tuple(unnamed(form_of(x)) for x in point)

        forms = (tuple(map(in_full, group)) for group in groups)
        label = "D" + "'" * ("D" in self.arguments)
        value = above_diameters([list(map(self.sample_point, group)) for group in groups])
        return self._above(label, sympy.S.Zero, AboveDiameters(*forms), value)

    def round_down(self, value: Term) -> Any:
        """The value less a variable for what is dropped."""
        form = unnamed(value.form)
        label = self.names.free_label(f"lost_{self._count('lost_')}")
        dropped = Variable(sympy.Dummy(label), sympy.S.Zero, sympy.S.One, high_open=True)
        return value - self._standing_for(form - sympy.floor(form), dropped, self.sample(value) % 1)

    def smaller_root(self, k: Any, u: Any, c: Any, gap: Any, height: Any) -> Any:
        """A height of a Reset Chain, as H·η with the residual γ·ε. See `heights`."""
        for premise in heights.premises(k, u, c, gap, height):
            self.assumptions[Assumption(heights.PREMISE, form_of(premise), ">=")] = None
        number = len(self.zeros) + 1

        def ratio(label: str, top: Form, value: Any, unit: Any, low: mpq, high: mpq) -> Term:
            symbol = sympy.Dummy(self.names.free_label(f"{label}_{number}"))
            variable = Variable(symbol, form_of(low), form_of(high))
            self.divide_by(form_of(unit))
            meaning = unnamed(top / form_of(unit))
            return self._standing_for(meaning, variable, value / self.sample(unit))

        root = heights.RoundedRoot(*(unnamed(form_of(x)) for x in (k, u, c, gap)))
        at_sample = smaller_root(*map(self.sample, (k, u, c, gap)))
        eta = ratio("eta", root, at_sample, height, heights.LOW, heights.HIGH)
        e, most = heights.quadratic(k, u, c, height * eta), heights.RESIDUAL
        epsilon = ratio("epsilon", e.form, self.sample(e), gap, -most, most)
        self.zeros[eta.form] = form_of(2 * k * (e - gap * epsilon))  # margins have the factor 2k
        if len(self.zeros) > 3 * heights.MOST_LINKS or self._count("lost_") > 3:
            Term.refuse(
                f"with symbols there may be one Reset Chain, with q ≤ {heights.MOST_LINKS}; the "
                "row “Chain theorem” of verify covers all sizes"
            )
        return height * eta

    def _count(self, prefix: str) -> int:
        return sum(symbol.name.startswith(prefix) for symbol in self.meanings)

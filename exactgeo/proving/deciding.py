"""`prove` and `solve` at work. The checker decides; exact runs confirm each refutation."""

from collections.abc import Iterator, Mapping
from itertools import chain, filterfalse, islice, product
from typing import Any

import sympy
from gmpy2 import mpq

from exactgeo.core.errors import InputError, LimitError
from exactgeo.core.numbers import exact
from exactgeo.core.words import counted
from exactgeo.proving import ranges
from exactgeo.proving.heights import PREMISE
from exactgeo.proving.instances import Builder, ExactRun, SymbolicRun, traced, traced_early
from exactgeo.proving.limits import shallow_formulas
from exactgeo.proving.ranges import Values, in_words
from exactgeo.proving.results import Binding, Proof, Solution, SymbolicObligation
from exactgeo.proving.values import form_of
from proofs_check.symbolic.domain import Domain, unnamed
from proofs_check.symbolic.expressions import Unproved
from proofs_check.symbolic.extent import Extent, largest_extent
from proofs_check.symbolic.runs import Requirement, merged
from proofs_check.symbolic.signs import Span

MOST_UNDECIDED = 8  # after so many margins, the search for a counterexample ends
MOST_TRIES = 24  # exact runs for each of them


def _longest_run(make: Builder, spans: Mapping[str, Span], samples: list[Values]) -> ExactRun:
    """Where runs differ, the longest is the one that the construction is meant for."""
    runs, errors = [], []
    for sample in samples:
        try:
            runs.append(ExactRun(make, sample))
        except LimitError:
            raise
        except (InputError, ZeroDivisionError, TypeError) as error:
            errors.append(error)
    if not runs:
        if isinstance(errors[0], TypeError):
            traced(make, spans, samples[0])  # a misused parameter gets the clearer message there
        raise InputError(f"at {in_words(samples[0])}: {errors[0]}") from errors[0]
    return max(runs, key=lambda run: run.iterations)


def _runs(
    make: Builder, spans: Mapping[str, Span], samples: list[Values]
) -> tuple[ExactRun, SymbolicRun]:
    early = traced_early(make, spans, samples[0])
    run = _longest_run(make, spans, samples)
    return run, SymbolicRun(run, spans, early if run.values == samples[0] else None)


def _interval(low: Any, high: Any, low_open: bool, high_open: bool) -> Any:
    first, last = -sympy.oo if low is None else low, sympy.oo if high is None else high
    return sympy.Interval(first, last, low_open, high_open)


def _is_broken_trigger(requirement: Requirement) -> bool:
    return requirement.name.endswith("trigger as declared") and bool(requirement.value)


class _Decider:
    """One call of `prove`."""

    def __init__(self, make: Builder, spans: Mapping[str, Span]) -> None:
        self.spans = spans
        self.run, self.symbolic = _runs(make, spans, list(ranges.samples(spans)))

    def decide(self) -> Proof:
        symbolic = self.symbolic
        requirements = symbolic.requirements(symbolic.at_sample)
        if not symbolic.domain.has_signs_of(symbolic.at_sample):
            # An order that spared comparisons may change in the ranges. These few can only refute.
            if (found := self._decide(requirements)).status == "refuted":
                return found
            requirements = symbolic.requirements(symbolic.domain)
        return self._decide(requirements)

    def _decide(self, requirements: list[Requirement]) -> Proof:
        self.requirements = requirements
        self.holds: list[bool | None] = [None] * len(requirements)
        domain, undecided = self.symbolic.domain, []
        for i, each in enumerate(self.requirements):
            if domain.holds(each.value, each.relation):
                self.holds[i] = True
            elif _is_broken_trigger(each):
                return self._refuted(i, self.run.values, "a declared trigger is broken")
            else:
                for values in islice(self._suspects(each), MOST_TRIES):
                    if how := self.run.difference(values):
                        return self._refuted(i, values, how)
                undecided.append(i)
                if len(undecided) == MOST_UNDECIDED:
                    break
        # With numbers a builder may refuse more than it does with symbols, as `summary` can.
        tried = chain(ranges.corners(self.spans), ranges.samples(self.spans))
        for values in filter(self._can_be_given, tried):
            if how := self.run.difference(values):
                return self._refuted(None, values, how)
        if undecided:
            margin = self._obligation(undecided[0])
            words = f"{margin.title}: {margin.formula} {margin.relation} 0"
            return self._proof("undecided", f"could neither prove nor refute {words}", undecided[0])
        self.symbolic.require_same_nearby(self.run, self.spans)
        count = counted(self.run.iterations, "iteration")
        return self._proof("proved", f"the run makes the same choices and takes {count}")

    def _suspects(self, requirement: Requirement) -> Iterator[Values]:
        """Rational values at or next to those at which the requirement is false."""
        found = self.symbolic.domain.violations(requirement.value, requirement.relation)
        for at in islice(found, 4 * MOST_TRIES):
            point = [at[sympy.Symbol(name)] for name in self.spans]
            if all(x.is_Rational for x in point):
                nearby = map(ranges.with_integers, self.spans.values(), map(exact, point))
                for each in islice(product(*(xs[::-1] for xs in nearby)), 9):
                    if self._can_be_given(values := dict(zip(self.spans, each, strict=True))):
                        yield values

    def _can_be_given(self, values: Values) -> bool:
        """A k that is no integer refutes nothing."""
        at = {sympy.Symbol(name): form_of(value) for name, value in values.items()}
        return all(unnamed(form).xreplace(at).is_Integer for form in self.symbolic.trace.wholes)

    def _obligation(self, i: int) -> SymbolicObligation:
        return SymbolicObligation(self.requirements[i], self.holds[i], self.symbolic.formulas)

    def _refuted(self, i: int | None, values: Values, how: str) -> Proof:
        if i is not None:
            self.holds[i] = False
        message = f"at {in_words(values)} {how}"
        if values != self.run.values:
            message += f"; at {in_words(self.run.values)} it takes {self.run.iterations:,}"
        return self._proof("refuted", message, i, values)

    def _proof(self, status: Any, message: str, i: int | None = None, at: Any = None) -> Proof:
        obligations = list(map(self._obligation, range(len(self.holds))))
        variables = self.symbolic.domain.variables[: len(self.spans)]
        return Proof(
            status=status,
            message=message,
            iterations=self.run.iterations,
            ranges={variable.symbol.name: _interval(*variable[1:]) for variable in variables},
            sample=self.run.values,
            obligations=obligations,
            names=self.symbolic.formulas.legend,
            failure=None if i is None else obligations[i],
            counterexample=at,
        )


@shallow_formulas()
def prove_ranges(make: Builder, given: Mapping[str, Any]) -> Proof:
    if not given:
        raise InputError("give a range for each parameter, as in prove(make, H=(9, None))")
    ranges.require_parameters(make, given)
    spans = {name: ranges.span_of(value, name) for name, value in given.items()}
    return _Decider(make, spans).decide()


def _has_rounded_value(requirement: Requirement) -> bool:
    if requirement.name == PREMISE:  # it is only sufficient, so it must not end an interval
        return True
    return any(any(powers[1:]) for powers in (*requirement.value.numer, *requirement.value.denom))


@shallow_formulas()
def solve_around(make: Builder, given: Mapping[str, Any]) -> Solution:
    if len(given) != 1:
        raise InputError(
            "solve takes one parameter and its value, as in solve(make, H=36); fix the others in a "
            "lambda, or use prove"
        )
    ranges.require_parameters(make, given)
    ((name, value),) = given.items()
    sample: dict[str, mpq] = {name: ranges.exact_setting(value, name)}
    run, symbolic = _runs(make, {name: Span()}, [sample])

    def obligation(each: Requirement) -> SymbolicObligation:
        return SymbolicObligation(each, True, symbolic.formulas)

    def extent_of(requirements: list[Requirement]) -> Extent:
        try:
            return largest_extent(filterfalse(_has_rounded_value, requirements), sample[name])
        except Unproved as failure:
            raise InputError(f"at {in_words(sample)}: {failure}") from None

    # What is enough at the value bounds the interval. It is enough in the interval too, unless an
    # order that spared comparisons may change there.
    requirements = symbolic.requirements(symbolic.at_sample)
    for each in filter(_is_broken_trigger, requirements):
        raise InputError(f"at {in_words(sample)} this is broken: {obligation(each).title}")
    extent = extent_of(requirements)
    if not (around := symbolic.domain.narrowed(extent.hull())).has_signs_of(symbolic.at_sample):
        requirements = merged(symbolic.requirements(around) + requirements)
        extent = extent_of(requirements)
    symbolic.require_same_nearby(run, {name: extent.hull()})
    # The others do not shorten the interval if they hold in it for all that rounding could give.
    within: Domain = symbolic.domain.narrowed(extent.hull())
    for each in filter(_has_rounded_value, requirements):
        if not within.holds(each.value, each.relation):
            height, advice = "a default height", "give each Reset Widget a height"
            if symbolic.trace.zeros:
                height, advice = "a height of the Reset Chain", "use prove"
            raise InputError(
                f"{obligation(each).title} depends on {height}, which is rounded from "
                f"{name} and has no exact interval; {advice}"
            )
    low, high = [None if end is None else end.at.to_sympy() for end in extent]
    low_open, high_open = (end is None or end.is_open for end in extent)
    interval = _interval(low, high, low_open, high_open)
    binding = Binding(*(end and obligation(end.binding) for end in extent))
    obligations = list(map(obligation, requirements))
    return Solution(name, interval, run.iterations, binding, obligations, symbolic.formulas.legend)

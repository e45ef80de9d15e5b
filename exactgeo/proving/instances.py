"""A builder's construction at numbers, and the same on symbols with all that it requires."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator, Mapping
from itertools import chain
from typing import Any

from exactgeo.algorithms.icp import IcpProblem
from exactgeo.algorithms.kmeans import KMeansProblem
from exactgeo.constructions.construction import Construction
from exactgeo.constructions.design import Design
from exactgeo.constructions.layout import Layout
from exactgeo.core.errors import InputError, LimitError
from exactgeo.core.points import PointSet
from exactgeo.core.symbols import Symbolic
from exactgeo.core.words import counted
from exactgeo.proving.choices import choices_of, first_choices
from exactgeo.proving.formulas import Formulas
from exactgeo.proving.heights import Identities
from exactgeo.proving.limits import (
    EARLY_SECONDS,
    require_low_degree,
    require_short,
    shallow_formulas,
    too_many_comparisons,
)
from exactgeo.proving.ranges import Values, is_in
from exactgeo.proving.tracing import Trace
from exactgeo.proving.values import form_of, lasting_refusals
from proofs_check.symbolic.domain import Domain
from proofs_check.symbolic.runs import (
    Promise,
    RegionRows,
    Requirement,
    SymbolicIcp,
    SymbolicLloyd,
    TooManyComparisons,
    merged,
)
from proofs_check.symbolic.signs import Span

Builder = Callable[..., Construction]
Traced = tuple[Trace, Design]


def _built(make: Builder, arguments: Mapping[str, Any]) -> Construction:
    built = make(**arguments)
    if not isinstance(built, Construction):
        raise InputError(f"the function must return a Construction, not {type(built).__name__}")
    return built


class ExactRun:
    """The construction at some numbers, and its choices."""

    def __init__(self, make: Builder, values: Values) -> None:
        built = _built(make, values)
        self.make, self.values, self.design = make, values, built.proposed
        if built.family:  # its count is known, so a long run is refused at once
            require_short(self.design.iterations or 0)
        self.choices = choices_of(self.design.problem)

    @property
    def iterations(self) -> int:
        return len(self.choices) - 1

    def difference(self, values: Values) -> str | None:
        """How the exact run at other values differs from this one, if it does."""
        try:
            problem = _built(self.make, values).problem
        except LimitError:
            raise
        except (InputError, ZeroDivisionError) as error:
            return f"it cannot be built: {error}"
        other = first_choices(problem, len(self.choices) + 1)
        if len(other) != len(self.choices):
            count = counted(min(len(other) - 1, self.iterations), "iteration")
            return f"the run takes {'over ' * (len(other) > len(self.choices))}{count}"
        for t, (ours, theirs) in enumerate(zip(self.choices, other, strict=True)):
            if ours != theirs:
                return f"the run makes other choices in pass {t}"
        return None


def _forms(points: PointSet) -> list[list[Any]]:
    return [list(map(form_of, point)) for point in points]


def _icp(design: Design, problem: IcpProblem, proof: Mapping[str, Any]) -> SymbolicIcp:
    """`proof` has the regions and the declared triggers, as a certificate does."""
    if isinstance(design, Layout) and isinstance(design.unit, Symbolic):
        regions = [
            RegionRows(r["name"], r["role"], r["source"], r["target"]) for r in proof["regions"]
        ]
        unit = form_of(design.unit)
    else:  # with no variable for D, each point is compared with all targets
        whole = range(len(problem.source)), range(len(problem.target))
        regions, unit = [RegionRows("all", "free", *whole)], None
    promises = [
        Promise(t["point"], t["target"], int(t["iteration"]), t["until"] and int(t["until"]))
        for t in proof.get("triggers", ())
    ]
    sets = _forms(problem.source), _forms(problem.target)
    start = list(map(form_of, problem.start))
    return SymbolicIcp(*sets, form_of(problem.k), start, problem.ties, regions, unit, promises)


def _lloyd(design: Design, problem: KMeansProblem, trace: Trace) -> SymbolicLloyd:
    weights = list(map(form_of, problem.all_weights()))
    # A point that is absent at the sample makes no choice, so it has to be absent throughout.
    weights = [form_of(0) if not trace.sample(w) and trace.decide(w, "=") else w for w in weights]
    regions = list(map(design.region_of, range(len(weights))))
    return SymbolicLloyd(
        _forms(problem.points), weights, _forms(problem.centers), problem.ties, regions
    )


@shallow_formulas()
def traced(
    make: Builder, spans: Mapping[str, Span], sample: Values, seconds: float = math.inf
) -> Traced:
    trace = Trace(spans, sample)
    try:
        with lasting_refusals(seconds):
            design = _built(make, trace.arguments).proposed
    except (TypeError, AttributeError) as error:
        raise InputError(
            f"the function fails on symbols ({error}): use only + − × ÷, whole powers and "
            "comparisons on a parameter, as in 1 / k for Fraction(1, k)"
        ) from error
    forms = (form_of(x) for x in chain.from_iterable(_rows(design)) if isinstance(x, Symbolic))
    require_low_degree(forms, list(map(form_of, trace.arguments.values())))
    return trace, design


def traced_early(make: Builder, spans: Mapping[str, Span], sample: Values) -> Traced | None:
    """Before any exact run, since with a high degree the numbers are long and those are slow.

    It gives up on a large construction, whose size is refused sooner with numbers.
    """
    try:
        return traced(make, spans, sample, EARLY_SECONDS)
    except LimitError:
        raise
    except Exception:  # if it matters, it is raised again, with numbers or at a better sample
        return None


def _rows(design: Design) -> Iterator[Iterable[Any]]:
    """All the numbers that state its problem."""
    for v in design.problem.stated().values():
        yield from v if isinstance(v, PointSet) else [v if hasattr(v, "__iter__") else [v]]


def _require_same(trace: Trace, symbolic: Design, exact: Design) -> None:
    """At the sample the two must be one instance, or the proof would be about another."""

    def cells(design: Design) -> list[Any]:
        return [list(map(trace.sample, row)) for row in _rows(design)]

    if symbolic.problem.ties != exact.problem.ties or cells(symbolic) != cells(exact):
        raise InputError(
            "the function builds one construction from symbols and another from numbers; it must "
            "not be random, ask for the type of a parameter, or make a float, as 1 / widget.k does"
        )


class SymbolicRun:
    """What the checker requires for the construction to make the choices of an exact run."""

    def __init__(
        self, run: ExactRun, spans: Mapping[str, Span], early: Traced | None = None
    ) -> None:
        """`early` is the trace at the values of this run, if it has been made."""
        self.trace, design = early or traced(run.make, spans, run.values)
        _require_same(self.trace, design, run.design)
        problem = design.problem
        given: SymbolicIcp | SymbolicLloyd
        if isinstance(problem, IcpProblem):
            given = _icp(design, problem, run.design.proof())
        else:
            assert isinstance(problem, KMeansProblem)
            given = _lloyd(design, problem, self.trace)
        self.given, self.choices = given, run.choices
        self.domain = Domain(self.trace.variables)
        self.at_sample = self.domain.narrowed(*(Span(x, x) for x in map(run.values.get, spans)))
        self.formulas = Formulas(
            self.domain, self.trace.names, self.trace.meanings, given, run.choices
        )

    def requirements(self, domain: Domain) -> list[Requirement]:
        """Those that are enough in this domain, which is ours or a part of it."""
        try:
            own = merged(self.given.requirements(domain, self.choices))
            more = merged(self._assumed(domain))
        except TooManyComparisons as refusal:
            raise too_many_comparisons(*refusal.args) from None
        known = {(each.value, each.relation) for each in own}
        needed = own + [r for r in more if (r.value, r.relation) not in known]
        identities = Identities(domain, self.trace.zeros)
        return [r._replace(value=identities.applied(r.value)) for r in needed]

    def _assumed(self, domain: Domain) -> Iterator[Requirement]:
        """What the builder relied on: inner runs, comparisons and divisors."""
        for layout, choices in self.trace.inner_runs:
            inner = _icp(layout, layout.problem, layout.proof())
            for each in inner.requirements(domain, choices):
                yield Requirement(f"inner run: {each.name}", *each[1:5])
        for name, form, relation in self.trace.assumptions:
            yield Requirement(name, domain.quotient(form), relation)

    def require_same_nearby(self, run: ExactRun, spans: Mapping[str, Span]) -> None:
        """With numbers `widget.k` is an int, so `1 / widget.k` is rounded, but not at k = 32."""
        values = {
            name: next((y for y in (x + 1, x - 1) if is_in(spans[name], y)), x)
            for name, x in run.values.items()
        }
        if self.trace.wholes and values != run.values:
            try:
                exact = _built(run.make, values).proposed
            except (InputError, ZeroDivisionError):
                return
            _require_same(*traced(run.make, spans, values), exact)

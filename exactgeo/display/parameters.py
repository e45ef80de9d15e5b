"""Blocks for `prove` and `solve`: what holds for all values, as typeset mathematics."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from exactgeo.core.words import counted
from exactgeo.display.blocks import Block, Formula, Note, Table, Title
from exactgeo.proving.results import Proof, Solution, SymbolicObligation

_RELATIONS = {">": (">", ">"), ">=": (r"\ge", "≥"), "=": ("=", "="), "!=": (r"\ne", "≠")}


def _formula(expression: Any) -> Formula:
    import sympy

    return Formula(sympy.latex(expression), str(expression))


def _joined(left: Formula, latex: str, plain: str, right: Formula) -> Formula:
    return Formula(f"{left.latex} {latex} {right.latex}", f"{left.plain} {plain} {right.plain}")


def _inequality(each: SymbolicObligation) -> Formula:
    if (reached := each.translation) is not None:
        state = Formula(f"x_{{{each.iteration}}}", f"x_{each.iteration}")
        return _joined(state, "=", "=", _formula(reached))
    return _joined(_formula(each.formula), *_RELATIONS[each.relation], Formula("0", "0"))


def _end(value: Any) -> Formula:
    if value.is_Integer or value.is_infinite:
        return _formula(value)
    return _joined(_formula(value), r"\approx", "≈", _formula(value.evalf(10)))


def _range(name: str, interval: Any) -> Formula:
    import sympy

    ends = f"{interval.inf}, {interval.sup}".replace("oo", "∞")
    left, right = "[("[interval.inf not in interval], "])"[interval.sup not in interval]
    shown = Formula(sympy.latex(interval), f"{left}{ends}{right}")
    return _joined(_formula(sympy.Symbol(name)), r"\in", "in", shown)


def symbolic_obligations(listed: Sequence[SymbolicObligation]) -> Table:
    def cells(each: SymbolicObligation) -> tuple[Any, ...]:
        mark = {True: "", False: "FAILS: ", None: "not decided: "}[each.holds]
        return mark + each.name, each.region, each.iteration, _inequality(each)

    ordered = sorted(listed, key=lambda each: each.holds is not False)
    return Table(("obligation", "region", "first in pass", "requires"), ordered, cells)


def _examples(listed: Sequence[SymbolicObligation]) -> list[SymbolicObligation]:
    """The first of each kind whose margin has a parameter in it, or else the first."""
    examples: dict[str, SymbolicObligation] = {}
    for each in listed:
        if each.varies > examples.setdefault(each.name, each).varies:
            examples[each.name] = each
    return list(examples.values())


def _legend(names: Mapping[Any, Any], shown: Iterable[SymbolicObligation]) -> Iterator[Block]:
    """What the names in these formulas stand for."""
    from exactgeo.proving.tracing import AboveDiameters

    used = {symbol for each in shown for symbol in each.formula.free_symbols}
    cells: list[Any] = []
    for label, meaning in names.items():
        if label in used and meaning.has(AboveDiameters):  # written out, it would fill the page
            cells += [", ", _formula(label), " is an integer above each region's diameter"]
        elif label in used:
            cells += [", ", _joined(_formula(label), "=", "=", _formula(meaning))]
    if cells:
        yield Note("Here ", *cells[1:], ".")


def proof(found: Proof) -> Iterator[Block]:
    def cells(each: SymbolicObligation) -> tuple[Any, ...]:
        return each.name, counts[each.name], each.region, each.iteration, _inequality(each)

    yield Title(found.status, {"proved": True, "refuted": False}.get(found.status))
    ranges = [cell for pair in found.ranges.items() for cell in (", ", _range(*pair))]
    yield Note("For ", *ranges[1:], f": {found.message}.")
    shown = [found.failure] if found.failure else _examples(found.obligations) if found else []
    counts = Counter(each.name for each in found.obligations)
    if found:
        yield Table(("obligation", "margins", "for example in", "pass", "requires"), shown, cells)
    elif shown:
        yield symbolic_obligations(shown)
    yield from _legend(found.names, shown)


def solution(found: Solution) -> Iterator[Block]:
    yield Title(f"The same choices, and so {counted(found.iterations, 'iteration')}")
    yield Note(_range(found.parameter, found.interval))
    ends = zip((found.interval.inf, found.interval.sup), found.binding, strict=True)
    rows = [(_end(at), each.title, _inequality(each)) for at, each in ends if each]
    if rows:
        yield Table(("end", "what fails past it", "requires"), rows)
    yield from _legend(found.names, filter(None, found.binding))

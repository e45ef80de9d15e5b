"""The hooks through which notebooks reach `exactgeo.display`, the last stage."""

import sys
from functools import partial
from importlib import import_module
from typing import Any

_CHECKERS = (
    ("proofs_check.verdict", "Verdict"),
    ("proofs_check.kernel.ledger", "Obligation"),
    ("proofs_check.lemmas.prover", "Lemma"),
)


class Shown:
    """Shows itself in a notebook. The display code is loaded only when a notebook asks."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        return str(import_module("exactgeo.display").html(self))


def _bundle(shown: Any) -> dict[str, str]:
    view = import_module("exactgeo.display").show(shown)
    forms = {"text/plain": repr(view), "text/html": view._repr_html_(), "text/latex": view.latex}
    return {kind: form for kind, form in forms.items() if form}


def _is_table(items: list[Any]) -> bool:
    ours = items and type(items[0]).__module__.startswith(("exactgeo.", "proofs_check."))
    return bool(ours and import_module("exactgeo.display.views").has_table(items))


def _list_bundle(earlier: Any, items: list[Any]) -> Any:
    if _is_table(items):
        return _bundle(items)
    if earlier:
        return earlier(items)
    own = getattr(items, "_repr_mimebundle_", None)
    return own(include=None, exclude=None) if own else None


def _list_text(earlier: Any, items: list[Any], printer: Any, cycle: bool) -> None:
    if _is_table(items):
        printer.text(_bundle(items)["text/plain"])
    else:
        earlier(items, printer, cycle)


def register(shell: Any) -> None:
    """Have IPython show the checker's objects, which carry no display code, and lists of ours.

    Any other list is shown as it would be without us.
    """
    bundles = shell.display_formatter.mimebundle_formatter
    plain = shell.display_formatter.formatters["text/plain"]
    for module, name in _CHECKERS:
        bundles.for_type_by_name(module, name, _bundle)
    bundles.for_type(list, partial(_list_bundle, bundles.for_type(list)))
    plain.for_type(list, partial(_list_text, plain.for_type(list)))


if "IPython" in sys.modules and (_shell := sys.modules["IPython"].get_ipython()):
    register(_shell)

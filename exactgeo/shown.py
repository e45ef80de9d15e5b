"""The hook through which notebooks reach `exactgeo.display`, the last stage."""

from importlib import import_module


class Shown:
    """Shows itself in a notebook. The display code is loaded only when a notebook asks."""

    __slots__ = ()

    def _repr_html_(self) -> str:
        return str(import_module("exactgeo.display").html(self))

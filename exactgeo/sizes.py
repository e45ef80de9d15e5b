"""How large an input may be before it is refused."""

from dataclasses import dataclass

from exactgeo.errors import LimitError


@dataclass(slots=True)
class Limits:
    """Raise one with its command-line option, or by assigning to `exactgeo.limits`."""

    max_bytes: int = 500_000_000  # a file that is read, or a construction written as text
    max_digits: int = 100_000  # one number, with its exponent written out

    def require(self, limit: str, amount: int, what: str) -> None:
        allowed = getattr(self, limit)
        if amount > allowed:
            raise LimitError(
                f"{what} is past the limit of {allowed:,} {limit.removeprefix('max_')}; "
                f"raise it with --{limit.replace('_', '-')} (in Python, exactgeo.limits.{limit})"
            )


limits = Limits()

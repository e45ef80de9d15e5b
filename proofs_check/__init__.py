"""The independent checker of exactgeo certificates. It imports nothing from `exactgeo`."""

from proofs_check.kernel.ledger import Limits, Obligation
from proofs_check.verdict import Verdict, check, check_bytes

__all__ = ["Limits", "Obligation", "Verdict", "check", "check_bytes"]

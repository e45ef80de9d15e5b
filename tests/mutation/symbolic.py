"""Mutation testing of `proofs_check/symbolic`: `python tests/mutation/symbolic.py [NAME...]`.

It works as `run.py` does, with the tests in `tests/symbolic`. A survivor must be listed in
`harmless.toml`, with the reason why it proves nothing false.
"""

import sys

import pytest
from in_place import InPlace
from run import KERNEL, OPTIONS, TESTS, Tally, listed_in, passes, prepared

ARGUMENTS = [*OPTIONS, "--capture=no", str(TESTS / "symbolic")]


def main(names):
    todo = prepared(KERNEL.with_name("symbolic"), names)
    tally = Tally(listed_in("harmless.toml"))

    def judge(mutant, test):
        tally.record(mutant, passes(mutant[0], mutant[3], test))

    for on_import in (mutant for mutant, function in todo if not function):
        judge(on_import, lambda: not pytest.main(ARGUMENTS))
    # Many of the others loop for ever, so a test that takes much longer than it did has failed.
    in_functions = [(mutant, function) for mutant, function in todo if function]
    plugin = InPlace(in_functions, judge, patience=lambda seconds: 0.4 + 2 * seconds)
    if pytest.main(ARGUMENTS, plugins=[plugin]):
        sys.exit("the tests fail with no mutation")
    return tally.any_left([mutant for mutant, _ in todo])


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

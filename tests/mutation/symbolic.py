"""Mutation testing of `proofs_check/symbolic`: `python tests/mutation/symbolic.py [NAME...]`.

It works as `run.py` does, on the bodies of functions, with the tests in `tests/symbolic`. Many
survivors only change which true facts are found, or how soon, so it lists them for a reader.
"""

import os
import sys

import in_place
import pytest
from run import KERNEL, OPTIONS, TESTS, Tally, enclosing_function, mutants, passes


def main(names):
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    todo = [
        (mutant, function)
        for path in sorted(KERNEL.with_name("symbolic").glob("*.py"))
        for mutant in mutants(path)
        if mutant[2].startswith(tuple(names or [""]))
        and (function := enclosing_function(path, mutant[1]))
    ]
    tally = Tally(set())
    in_place.SECONDS = 4  # many of these mutants loop for ever, and the tests are short
    plugin = in_place.InPlace(
        todo, lambda mutant, test: tally.record(mutant, passes(mutant[0], mutant[3], test))
    )
    if pytest.main([*OPTIONS, "--capture=no", str(TESTS / "symbolic")], plugins=[plugin]):
        sys.exit("the tests fail with no mutation")
    tally.any_left([mutant for mutant, _ in todo])


if __name__ == "__main__":
    main(sys.argv[1:])

"""Mutation testing of the builders: `python tests/mutation/builders.py [--jobs N] [NAME...]`.

Each mutant of the code that makes a family's points must fail one of that family's rows of
`verify`, or be listed in `valid.toml` with the reason why it still builds a valid construction.
"""

import argparse
import importlib
import os
import sys

from run import TESTS, listed_in, mutants, passes, report

PACKAGE = TESTS.parent / "exactgeo"
ROWS = {  # the quickest first
    "core/rounding.py": ["Remark 3.1", "Chain theorem"],
    "constructions/layout.py": ["Remark 3.1", "Theorem 3.4"],
    "constructions/widgets.py": [
        "Lemma 3.2",
        "Lemma 3.3",
        "Remark 3.3",
        "Theorem 3.5",
        "Chain theorem",
    ],
    "constructions/families/icp_paper.py": ["Remark 3.3", "Theorem 3.4", "Theorem 3.5"],
    "constructions/families/icp_chain.py": ["Chain theorem"],
    "constructions/families/icp_nlogn.py": ["n log n theorem"],
    "constructions/families/kmeans_line.py": ["Line theorem"],
    "constructions/families/kmeans_plane.py": ["Plane theorem"],
    "constructions/families/doubling_round.py": ["Slide 45"],
    "constructions/families/kmeans_doubling.py": ["Slide 46"],
}
# These make no coordinate: they name, price, draw or step through a construction.
LEFT_OUT = {
    "FAMILY", "size", "best_within", "suggest", "__repr__", "_distinct_names", "point_names",
    "point_name", "candidate_name", "state", "states", "stage", "stages", "_stage_names", "_day",
    "_clock", "_climb", "_descend", "_nearest", "times", "phase", "why", "covers", "precedence",
    "_next", "next_trigger", "next_reset", "trigger_points", "gallery", "proof",
}  # fmt: skip
# No row can tell the odds of a random start from others. tests/formal holds them to Lean's.
LEFT_OUT |= {"ODDS", "_draws", "_random_start"}


def survives(mutant):
    path, _, _, source = mutant

    def rows_pass():
        verify = importlib.import_module("exactgeo").verify
        return all(map(verify, ROWS[path.relative_to(PACKAGE).as_posix()]))

    return passes(path, source, rows_pass)


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("names", nargs="*", default=[""])
    parser.add_argument("--jobs", type=int)
    given = parser.parse_args()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    for library in ("gmpy2", "numpy", "scipy.spatial", "sympy", "proofs_check.lemmas.prover"):
        importlib.import_module(library)
    paths = [PACKAGE / name for name in ROWS]
    if not all(survives((path, 0, "", path.read_text(encoding="utf-8"))) for path in paths):
        sys.exit("the rows fail with no mutation")
    todo = [
        mutant
        for path in paths
        for mutant in mutants(path)
        if mutant[2].startswith(tuple(given.names))
        and mutant[2].partition(".")[2].partition(":")[0] not in LEFT_OUT
    ]
    return report(todo, survives, listed_in("valid.toml"), given.jobs)


if __name__ == "__main__":
    sys.exit(main())

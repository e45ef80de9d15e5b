"""Each requirement has a near miss: raw coordinates and choices that only it refuses."""

from dataclasses import replace

import pytest
import sympy
from gmpy2 import mpq

from proofs_check.symbolic.domain import Domain, Variable
from proofs_check.symbolic.expressions import Unproved
from proofs_check.symbolic.extent import largest_extent
from proofs_check.symbolic.runs import (
    Promise,
    RegionRows,
    Requirement,
    SymbolicIcp,
    SymbolicLloyd,
    merged,
)

S = sympy.S
t, D = sympy.symbols("t D")


def rows(*values):
    return [[S(x) for x in (row if isinstance(row, tuple) else [row])] for row in values]


def domain_of(low=0, high=1):
    return Domain([Variable(t, S(low), S(high)), Variable(D, S(0), None, True)])


def failures(given, choices, low=0, high=1):
    domain = domain_of(low, high)
    found = merged(given.requirements(domain, choices))
    return {each.name for each in found if not domain.holds(each.value, each.relation)}


# A pull of 2 moves the point t over the bisector at 2, which adds 2 more.
SWITCH, BALLAST = (
    RegionRows("switch", "chain", [0], [0, 1]),
    RegionRows("ballast", "free", [1], [2]),
)
ICP = SymbolicIcp(
    rows(t, 6 * D - 4 - t), rows(0, 4, 6 * D), S(2), [S(0)], "last", [SWITCH, BALLAST], D,
    [Promise(0, 1, 1, None)],
)  # fmt: skip
MATCHES = [[0, 2], [1, 2], [1, 2]]


def test_the_example_meets_every_requirement():
    assert failures(ICP, MATCHES) == set()


@pytest.mark.parametrize(
    ("change", "choices", "ends", "name"),
    [
        ({"ties": "first"}, MATCHES, (0, 1), "trigger fires"),
        ({}, MATCHES, ("-1/1000", 1), "trigger fires"),
        ({}, MATCHES, (0, 2), "trigger waits"),
        ({"k": 2 - t / 1000}, MATCHES, (0, 1), "k ≥ |A|"),
        (
            {"source": rows(t, 5 * D - 4 - t), "target": rows(0, 4, 5 * D)},
            MATCHES,
            (0, 1),
            "region separation",
        ),
        ({"regions": [BALLAST, SWITCH]}, MATCHES, (0, 1), "region separation"),
        ({"start": [t / 1000]}, MATCHES, (0, 1), "start at zero"),
        ({}, MATCHES[:2], (0, 1), "fixed point"),
        ({}, [*MATCHES, [1, 2]], (0, 1), "moves"),
        ({"promises": [Promise(0, 1, 0, None)]}, MATCHES, (0, 1), "trigger as declared"),
        ({"promises": [Promise(0, 1, 2, None)]}, MATCHES, (0, 1), "trigger as declared"),
        ({"promises": [Promise(0, 0, 0, 1)]}, MATCHES, (0, 1), "trigger as declared"),
        ({"promises": [Promise(0, 1, 1, 3)]}, MATCHES, (0, 1), "trigger as declared"),
        ({"promises": []}, [[0, 2], [0, 2]], (0, 1), "trigger waits"),
        (
            {"promises": [], "regions": [SWITCH._replace(role="free"), BALLAST]},
            [[0, 2], [0, 2]],
            (0, 1),
            "nearest target",
        ),
    ],
)
def test_a_near_miss_for_icp(change, choices, ends, name):
    assert failures(replace(ICP, **change), choices, *ends) == {name}


def places(given, choices, *names):
    found = given.requirements(domain_of(), choices)
    return [(each.name, each.region, each.iteration) for each in found if each.name in names]


def test_a_trigger_must_be_kept_to_the_last_pass():
    falling = [*MATCHES, [0, 2]]
    assert "trigger as declared" in failures(ICP, falling)
    assert places(ICP, falling, "trigger as declared", "fixed point") == [
        ("trigger as declared", "switch", 3),
        ("fixed point", None, 3),
    ]


def test_a_point_with_a_trigger_waits_fires_and_stays():
    free = replace(ICP, regions=[SWITCH._replace(role="free"), BALLAST])
    names = "trigger waits", "trigger waits", "trigger fires", "trigger stays"
    found = places(free, [[0, 2], *MATCHES], *names)
    assert found == [(name, "switch", when) for when, name in enumerate(names)]


def test_equal_margins_are_merged_but_identities_are_all_kept():
    zero = domain_of().zero
    listed = [Requirement("", zero, r, None, when) for r in (">=", "=") for when in (0, 1)]
    assert merged(listed) == [listed[0], *listed[2:]]


def test_a_trigger_that_falls_back_does_not_stay():
    falling = replace(ICP, source=rows(3 + t, 6 * D + 9), promises=[])
    assert failures(falling, [[1, 2], [1, 2]]) == {"trigger stays"}


@pytest.mark.parametrize(
    ("change", "choices"),
    [
        ({}, []),
        ({}, [[0]]),
        ({}, [[0, 2], [1, 2, 2]]),
        ({"source": [*ICP.source, [S(0)]]}, [[0, 2, 0]] * 2),
        ({"source": []}, [[]]),
        ({}, [[2, 2]]),
        ({}, [[-3, 2]]),
        ({"unit": None}, MATCHES),
        ({"regions": [SWITCH]}, MATCHES),
        ({"regions": [SWITCH._replace(target=[0]), BALLAST]}, [[0, 2], [0, 2]]),
        ({"regions": [SWITCH, BALLAST._replace(source=[0, 1])]}, MATCHES),
        ({"promises": [Promise(2, 1, 1, None)]}, MATCHES),
        ({"start": [S(0), S(0)]}, MATCHES),
        ({"k": sympy.sqrt(t + 4)}, MATCHES),
        ({"k": sympy.Symbol("stranger")}, MATCHES),
    ],
)
def test_hints_of_the_wrong_shape_are_refused(change, choices):
    with pytest.raises(Unproved):
        failures(replace(ICP, **change), choices)


def test_every_axis_counts_in_a_region_away_from_the_origin():
    def plane(point, *targets):
        whole = [RegionRows("all", "free", [0], range(len(targets)))]
        return SymbolicIcp(rows(point), rows(*targets), S(1), [S(0)] * 2, "first", whole)

    stays = [[0], [0]]
    assert failures(plane((6, 9 + t), (7, 9), (7, 11)), stays) == set()
    assert failures(plane((6, 9 + t), (7, 9), (7, 11)), stays, 0, "1001/1000") == {"nearest target"}
    assert failures(plane((6, 10 + t), (7, 9), (8, 10)), stays, 0, "1001/1000") == {
        "nearest target"
    }
    assert failures(plane((t, 0), (7, 9), (7, 9)), stays) == set()
    assert failures(plane((t, 0), (7, 9), (7, 9)), [[1], [1]]) == {"nearest target"}


def test_a_run_is_fixed_only_once():
    whole = [RegionRows("all", "free", [0], [0])]
    given = SymbolicIcp(rows(0), rows(1), S(1), [S(0)], "first", whole, None, [Promise(0, 0, 0, 9)])
    assert failures(given, [[0], [0]]) == {"trigger as declared"}
    assert failures(replace(given, promises=[]), [[0], [0], [0]]) == {"moves"}


def test_a_reset_translation_is_listed_only_where_the_base_is_zero_for_all_values():
    def resets(x):
        whole = [RegionRows("all", "free", [0], [0, 1])]
        given = SymbolicIcp(rows((0, 0)), rows((1, 0), (x, 1)), S(1), [S(0)] * 2, "first", whole)
        found = given.requirements(Domain([Variable(t)]), [[0], [1], [1]])
        return [(r.iteration, bool(r.value)) for r in found if r.name == "reset translation"]

    assert (resets(0), resets(t)) == ([(2, False)], [])


@pytest.mark.parametrize(("y", "listed"), [(0, [True]), (1, [])])
def test_a_reset_translation_needs_every_lower_coordinate_to_be_zero(y, listed):
    whole = [RegionRows("all", "free", [0], [0, 1])]
    given = SymbolicIcp(
        rows((0, 0, 0)), rows((1, 0, 0), (0, y, 1)), S(1), [S(0)] * 3, "first", whole
    )
    found = given.requirements(domain_of(), [[0], [1], [1]])
    assert [not each.value for each in found if each.name == "reset translation"] == listed


LLOYD = SymbolicLloyd(rows(0, 4 + t, 10), [S(1), 1 + t, S(1)], rows(0, 8, 99), "last", ["all"] * 3)
LABELS = [[0, 1, 1], [0, 1, 1]]


@pytest.mark.parametrize(
    ("change", "choices", "names"),
    [
        ({}, LABELS, set()),
        ({"weights": [S(0), S(1), S(1)]}, [[None, 1, 1]] * 2, set()),
        ({"ties": "first"}, LABELS, {"nearest centre"}),
        ({"centers": rows(0, 8, 12 - t)}, LABELS, {"nearest centre"}),
        ({"weights": [t, S(1), S(1)]}, LABELS, {"positive weight"}),
        ({"weights": [S(1), S(1), S(9)]}, LABELS, {"nearest centre"}),
        ({}, LABELS[:1], {"fixed point"}),
        ({}, LABELS * 2, {"moves"}),
    ],
)
def test_a_near_miss_for_lloyd(change, choices, names):
    assert failures(replace(LLOYD, **change), choices) == names


@pytest.mark.parametrize("label", [3, -1, None])
def test_a_label_needs_a_centre(label):
    with pytest.raises(Unproved):
        failures(LLOYD, [[0, 1, label]] * 2)


def test_one_point_is_enough():
    assert failures(SymbolicLloyd(rows(t), [S(1)], rows(2), "first", ["all"]), [[0], [0]]) == set()


def test_each_point_needs_a_label():
    with pytest.raises(Unproved):
        failures(LLOYD, [[0, 1, 1], [0, 1]])


def test_there_must_be_points():
    with pytest.raises(Unproved):
        failures(replace(LLOYD, points=[], weights=[]), [[]])


def extent(*conditions):
    domain = Domain([Variable(t), Variable(D), Variable(sympy.Symbol("unused"))])
    listed = [Requirement("", domain.quotient(S(f)), relation) for f, relation in conditions]
    return [end and (end.at.to_sympy(), end.is_open) for end in largest_extent(listed, mpq(0))]


@pytest.mark.parametrize(
    ("conditions", "ends"),
    [
        ([(2 - t**2, ">")], [(-sympy.sqrt(2), True), (sympy.sqrt(2), True)]),
        ([((t - 1) ** 2 * (3 - t), ">=")], [None, (3, False)]),
        ([((t - 1) ** 2 * (3 - t), ">")], [None, (1, True)]),
        ([(1 / (t + 1) ** 2, ">=")], [(-1, True), None]),
        ([((t - 2) / (t - 1), ">")], [None, (1, True)]),
        ([(t - 1, "!=")], [None, (1, True)]),
        ([((t + 1) * (t + 2) * (t + 3), ">")], [(-1, True), None]),
        ([(t, ">="), (t, "=")], [(0, False), (0, False)]),
        ([(1 + t, ">="), (1 + t, ">")], [(-1, True), None]),
        ([(1 - t, ">="), (1 - t, ">")], [None, (1, True)]),
        ([(t, ">=")], [(0, False), None]),
        ([(t**2, "=")], [(0, False), (0, False)]),
        ([(0, "="), (t**2 + 1, ">")], [None, None]),
        ([(1 - t**2, ">="), (1 - t**4, ">")], [(-1, True), (1, True)]),
        ([(1 - t**4, ">"), (1 - t**2, ">=")], [(-1, True), (1, True)]),
    ],
)
def test_the_largest_interval(conditions, ends):
    assert extent(*conditions) == ends


@pytest.mark.parametrize(
    "condition", [(t, ">"), (1 / t, ">="), (1 + D, ">"), (1 + t + D, ">"), (1, "=")]
)
def test_no_interval_is_given_around_a_failure(condition):
    with pytest.raises(Unproved):
        extent(condition)


def test_the_hull_of_an_interval_has_its_ends():
    domain = Domain([Variable(t)])
    listed = [
        Requirement("", domain.quotient(f), r) for f, r in ((1 / (t + 1), ">"), (2 - t, ">="))
    ]
    assert largest_extent(listed, mpq(0)).hull() == (-1, 2, True, False)

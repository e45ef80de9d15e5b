"""The sweep on the line, and its obligations."""

import pytest
from certificate_tools import (
    assert_breaks_only,
    assert_malformed,
    assert_sound,
    changed,
    check,
    document,
    named,
    true_claim,
)
from gmpy2 import mpq
from hypothesis import given
from hypothesis import strategies as st

import exactgeo as eg

TRIGGER = ("proof", "triggers", 0)


def paper():
    """k = 8, and the translations are 0, 1, 9/8, 73/64, 105/32, …, 365/64."""
    return document("icp-paper", n=2)


def test_margins_of_the_first_walk():
    verdict = assert_sound(paper())
    found = [(o.name, o.iteration, o.margin) for o in verdict.obligations]
    start = found.index(("line rises", 0, 1))
    assert found[start + 1 : start + 7] == [
        ("shifter waits", 0, mpq(1, 2)),
        ("shifter step", 1, mpq(1, 2)),
        ("shifter waits", 1, mpq(1, 16)),
        ("shifter step", 2, mpq(1, 16)),
        ("trigger not before", 2, mpq(1, 64)),
        ("trigger fires", 3, 0),
    ]
    assert [(o.iteration, o.margin) for o in named(verdict, "trigger stays")] == [
        (9, mpq(292, 64)),
        (9, mpq(146, 64)),
    ]
    assert [o.margin for o in named(verdict, "trigger reached")] == [6, 3]
    assert [(o.iteration, o.margin) for o in named(verdict, "line gap")] == [(9, mpq(1, 64))]
    assert len(named(verdict, "shifter spacing")) == 1
    assert len(named(verdict, "line rises")) == 1


@pytest.mark.parametrize(
    ("iteration", "name", "at"),
    [
        ("0", "trigger fires", 0),
        ("2", "trigger fires", 2),
        ("4", "trigger not before", 3),
        ("10", "trigger reached", 10),
    ],
)
def test_a_trigger_must_fire_when_declared(iteration, name, at):
    failure = assert_breaks_only(changed(paper(), (*TRIGGER, "iteration"), iteration), name)
    assert (failure.region, failure.iteration) == ("Redirector 0", at)


def test_under_the_other_tie_rule_the_first_redirector_does_not_fire():
    doc = changed(paper(), ("problem", "ties"), "last")
    failure = check(doc).failure
    assert (failure.name, failure.iteration, failure.margin) == ("trigger fires", 3, 0)
    doc["proof"]["triggers"] = []
    assert check(doc).failure.name == "iteration count"
    doc["claim"] = true_claim(doc)
    assert (assert_sound(doc).iterations, check(doc).any_tie) == (3, True)


def own(*widgets, **options):
    return eg.Construction(widgets, **options).certificate.document()


def test_a_shifter_needs_its_spacing():
    uneven = eg.Region("uneven", [0], [0, 1, "9/8", mpq(73, 64) + mpq(1, 1000)], role="shifter")
    failure = assert_breaks_only(own(uneven, eg.Ballast(1, 8)), "shifter spacing")
    assert failure.margin == mpq(8, 1000)


def test_a_walker_may_neither_stall_nor_skip():
    stalls = own(eg.LinearShifter(2, 8), eg.Ballast("9/10", 8))
    assert assert_breaks_only(stalls, "shifter step").margin == mpq(41, 40) - mpq(17, 16)
    skips = own(eg.LinearShifter(2, 8), eg.Ballast("11/10", 8))
    assert check(skips).failure.name == "shifter waits"


def test_targets_must_be_listed_in_rising_order():
    doc = own(eg.Region("r", [0], [0, 2, 3]), eg.Ballast(2, 2))
    assert assert_sound(doc)
    assert (
        check(changed(doc, ("proof", "regions", 0, "target"), [0, 2, 1])).failure.name
        == "target order"
    )
    doubled = changed(doc, ("problem", "target", 2), doc["problem"]["target"][1])
    assert check(doubled).failure.name == "target order"


def test_a_run_that_falls_is_not_swept():
    doc = own(eg.Region("r", [0], [-9, -2, 0]), eg.Ballast(-3, 2))
    doc["proof"] |= {"kind": "lift", "lifts": []}
    assert check(doc).failure.name == "line rises"


def test_only_a_trigger_to_the_last_target_fits_the_sweep():
    assert_malformed(changed(paper(), (*TRIGGER, "target"), 4), "takes the last target")


def test_a_trigger_is_not_said_to_outlast_a_reset():
    doc = document("icp-paper", n=2, d=2)
    assert_malformed(changed(doc, (*TRIGGER, "until"), None), "re-arms")
    assert_breaks_only(changed(doc, (*TRIGGER, "until"), "11"), "trigger reached")


def test_a_link_that_is_on_at_the_start_is_no_step():
    doc = own(eg.Region("late", ["3/4"], [0, 1, "9/8"], role="shifter"), eg.Ballast("1/8", 8))
    assert not named(assert_sound(doc), "shifter step")


def test_a_trigger_above_the_line_does_not_fit_the_sweep():
    doc = document("icp-paper", n=1, d=2)
    doc["proof"]["triggers"] = [{"point": 5, "target": 6, "iteration": "4", "until": None}]
    assert_malformed(doc, "region on the line")


small = st.integers(-6, 12)
regions = st.tuples(
    st.lists(small, min_size=1, max_size=3), st.lists(small, min_size=1, max_size=5, unique=True)
)


@given(
    st.lists(regions, min_size=1, max_size=2), st.integers(1, 6), st.sampled_from(["first", "last"])
)
def test_the_sweep_agrees_with_brute_force_on_any_rising_line(shapes, push, ties):
    parts = [eg.Region("r", source, target) for source, target in shapes]
    k = sum(len(part.source) for part in parts) + 1
    doc = own(parts, eg.Ballast(push, k, parts), ties=ties)
    assert doc["proof"]["kind"] == "lift"
    assert assert_sound(doc)


def test_odd_thresholds_and_k_of_one_stay_exact():
    verdict = assert_sound(own(eg.Region("r", [0], [0, 1]), eg.Ballast(1, 3)))
    (fires,) = named(verdict, "trigger fires")
    assert (fires.margin, fires.inequality) == (mpq(1, 2), "point 0, link 0: x − threshold > 0")
    assert assert_sound(own(eg.Region("r", [0], [1, 3]))).iterations == 1


def test_an_obligation_names_its_point_and_whether_a_tie_would_do():
    verdict = check(paper())
    assert named(verdict, "trigger fires")[0].inequality == "point 3, link 0: x − threshold ≥ 0"
    assert named(verdict, "line rises")[0].inequality == "x_1 > 0"
    assert verdict.checked == len(verdict.obligations)


def test_a_trigger_may_end_a_walk():
    shifter = eg.Region("s", [0], [0, 1, "9/8"], [eg.Trigger(0, 2, 2)], role="shifter")
    doc = own(shifter, eg.Ballast(1, 8))
    assert doc["proof"]["kind"] == "lift" and assert_sound(doc)
    assert_malformed(changed(doc, (*TRIGGER, "target"), 1), "takes the last target")

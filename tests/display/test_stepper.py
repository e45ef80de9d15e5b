import pytest

import exactgeo as eg
from exactgeo.display.coverage import Coverage

SMALL = {
    "icp-paper": {"n": 2, "m": 2, "d": 3},
    "icp-chain": {"p": 3, "q": 2, "d": 3},
    "icp-nlogn": {"n": 5},
    "kmeans-doubling": {"rounds": 3},
    "kmeans-plane": {"gadgets": 3},
    "kmeans-line": {"n": 4},
}


@pytest.mark.parametrize("family", eg.FAMILIES)
def test_every_family_can_be_stepped_through(family):
    construction = eg.build(family, **SMALL[family])
    stepper = eg.stepper(construction)
    stepper.back()
    stepper.forward()
    assert stepper.t == 1 and stepper.picture().axes
    stepper.next_trigger()
    assert stepper.t == (construction.next_trigger(1) or 1)
    stepper.go(construction.iterations)
    for move in (stepper.forward, stepper.next_trigger, stepper.next_reset):
        move()
    assert stepper.t == construction.iterations and "fixed point" in str(stepper)


def test_a_users_run():
    stepper = eg.stepper(eg.kmeans([0, 1, 2, 10], [0, 1]), 1)
    assert "is now nearer" in str(stepper) and "checked by replay" in str(stepper)
    with pytest.raises(eg.InputError, match="needs a construction"):
        eg.stepper([1, 2])


def test_go_takes_numbers_as_people_type_them():
    stepper = eg.stepper(eg.build("kmeans-plane", gadgets=140))
    for typed, t in {"10^40": 10**40, "10**3": 1000, " 1e40": 10**40, "1,000,000": 10**6}.items():
        stepper.go(typed)
        assert stepper.t == t
    for typed in ("-1", "1,5", "1e50", "soon", ""):
        with pytest.raises(eg.InputError):
            stepper.go(typed)
    assert stepper.t == 10**6


def test_a_rejected_proof_covers_nothing():
    own = eg.Construction([eg.Redirector(2, 1, 3, fires_at=2), eg.Ballast(1, 3)])
    stepper = eg.stepper(own)
    stepper.next_trigger()
    assert stepper.t == 1 and "not accepted" in str(stepper) and "cover" not in str(stepper)
    assert not Coverage(own).covers(1)


@pytest.mark.parametrize("family", ["icp-paper", "icp-chain"])
def test_each_step_forward_is_covered_with_its_true_margin(family):
    """A link's gain in squared distance is 2·(its length)·margin on the line, and 2k·g above."""
    construction = eg.build(family, **SMALL[family])
    coverage, design, target = Coverage(construction), construction.design, construction.target
    for moment in construction.trace():
        covered = {}
        for each, how in coverage.covers(moment.iteration):
            assert (how == "checked at this pass") <= (each.iteration == moment.iteration)
            if each.name in ("shifter step", "trigger fires"):
                covered[each.region] = each.margin
        made = {}
        for move in moment.moves:
            if move.why.startswith(("steps", "link")):
                on_line = design.owners[0][move.point].level == 1
                length = (target[move.after] - target[move.before])[0]
                made[move.region] = move.margin / 2 / (length if on_line else construction.k)
        assert covered == made, moment


def test_the_plane_is_covered_with_each_gadgets_true_least_margin():
    construction = eg.build("kmeans-plane", gadgets=3)
    coverage = Coverage(construction)
    for moment in construction.trace(1):
        least = set()
        for part in construction.design.parts[1:]:
            points = (construction.points[i] for i in part.source)
            ranked = [sorted(map(point.squared_distance, moment.centers)) for point in points]
            least.add(min(row[1] - row[0] for row in ranked) / 256 ** (part.level - 1))
        covers = coverage.covers(moment.iteration)
        assert {each.margin for each, _ in covers if each.name == "near centres"} == least


def test_each_reset_of_the_doubling_is_covered_by_its_round():
    construction = eg.build("kmeans-doubling", rounds=3)
    coverage = Coverage(construction)
    for moment in construction.trace():
        covers = coverage.covers(moment.iteration)
        rounds = {f"{each.region}: reset" for each, _ in covers if each.name == "reset points"}
        assert covers and rounds == ({moment.stage} if moment.stage.endswith("reset") else set())

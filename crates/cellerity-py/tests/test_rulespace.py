"""One pattern under many rules."""

import pickle

import pytest

from cellerity import RuleSpace, load, rule_space


def test_each_row_has_the_population_of_a_plain_run(tmp_path):
    space = rule_space(
        ["r-pentomino", load("glider")], min="B3/S2", max="B368/S237", generations=50
    )
    rows = list(space)
    assert len(rows) == sum(space.counts.values()) == 2 * 2**4
    for row in rows:
        start = load(["r-pentomino", "glider"][row.pattern], row.rule)
        assert start.advance(50).population == row.population
    assert list(pickle.loads(pickle.dumps(space))) == rows
    space.save_csv(tmp_path / "all.csv")
    assert len((tmp_path / "all.csv").read_text().splitlines()) == 1 + len(rows)


def test_a_ship_flies_in_all_of_its_own_range():
    space = rule_space("glider", range_of="glider", sample=50, only="ship")
    assert [(row.period, row.dx, row.alone) for row in space] == [(4, 1, True)] * 50


def test_it_goes_on_from_its_checkpoint(tmp_path):
    settings = {"soups": 2, "max": "B3678/S2345", "seed": "a", "generations": 30}
    rule_space(sample=20, checkpoint=tmp_path / "space.json", **settings)
    reports = []
    more = rule_space(
        sample=60, checkpoint=tmp_path / "space.json", progress=lambda *both: reports.append(both)
    )
    assert list(more) == list(rule_space(sample=60, **settings))
    assert (reports[-1], RuleSpace.load(tmp_path / "space.json").counts) == (
        (120, 120),
        more.counts,
    )
    with pytest.raises(ValueError, match="cannot go on from .* its last generation is 30"):
        rule_space(generations=31, checkpoint=tmp_path / "space.json")


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({}, "no pattern"),
        ({"patterns": "glider", "family": "isotropic"}, "too many"),
        ({"patterns": "glider", "only": ["flies"]}, "flies"),
        ({"patterns": "glider", "match": 5}, "needs range_of"),
    ],
)
def test_a_bad_plan_is_refused(settings, cause):
    with pytest.raises(ValueError, match=cause):
        rule_space(**settings)

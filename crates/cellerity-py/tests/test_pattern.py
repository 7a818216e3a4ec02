import operator
from random import Random

import numpy as np
import pandas as pd
import pytest
from plain import soup

from cellerity import Box, Pattern, Rule, Universe, evolve, load

GLIDER = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]


def random_cells(random, start=0):
    span = range(start - 12, start + 12)
    return {(random.choice(span), random.choice(span)) for _ in range(random.choice([0, 3, 300]))}


@pytest.mark.parametrize("start", [0, 2**63, -(10**40)])
def test_it_behaves_as_a_set_of_cells(start):
    random = Random(1)
    for _ in range(30):
        one, other = random_cells(random, start), random_cells(random, start)
        ours, theirs = Pattern.from_cells(one), Pattern.from_cells(other)
        assert ours.cells() == sorted(one, key=lambda cell: cell[::-1])
        assert (len(ours), bool(ours)) == (len(one), bool(one))
        assert all((cell in ours) == (cell in one) == ours[cell] for cell in other)
        for combine in (operator.or_, operator.and_, operator.sub, operator.xor):
            result, expected = combine(ours, theirs), combine(one, other)
            assert set(result) == expected and hash(result) == hash(Pattern.from_cells(expected))
            for compare in (operator.eq, operator.le, operator.lt, operator.ge, operator.gt):
                assert compare(result, ours) == compare(expected, one)
        assert set(ours[start - 3 : start + 5, start:]) == {
            (x, y) for x, y in one if start - 3 <= x < start + 5 and y >= start
        }
        assert set(ours[:, start]) == {(x, y) for x, y in one if y == start}


def test_equality_takes_in_the_rule_and_the_phase_but_not_the_generation():
    blinker = load("blinker")
    assert len(set(blinker.generations(10))) == 2
    assert blinker != blinker.replace(rule="HighLife") and blinker != "blinker"
    flashing = blinker.replace(rule="B03/S23")
    assert flashing == flashing.replace(generation=2) != flashing.replace(generation=1)


def test_numbers_are_of_any_size():
    gun = load("gosper-gun").advance(10**30)
    assert gun.generation == 10**30 and gun.population // 10**27 == 166
    assert gun[:40, :9].population < 100 and len(next(iter(gun))) == 2
    far = load("glider").advance(4 * 10**5000)
    assert far.bounding_box == (10**5000, 10**5000, 3, 3) and "about 2**16609" in repr(far)
    for too_much in (gun.to_array, gun.cells):
        with pytest.raises(MemoryError):
            too_much()


def test_arrays_go_both_ways():
    cells = soup((20, 31), 3)
    pattern = Pattern.from_array(cells, "/2/3")
    assert np.array_equal(pattern, cells) and pattern[30, 2] == cells[2, 30]
    assert np.array_equal(pattern.to_array((-1, -1, 33, 22), int), np.pad(cells, 1))
    assert Pattern.from_cells(pattern.cells(states=True), "/2/3") == pattern
    assert Pattern().to_array().shape == (0, 0)

    on_a_torus = Pattern.from_array(cells, "RPS:T31,20")
    assert on_a_torus.rule.board == Box(-15, -10, 31, 20)
    assert np.array_equal(on_a_torus.advance(9), evolve(cells, 9, "RPS", "wrap"))
    assert load("block", ":T8,6").to_array().shape == (6, 8)


def test_cells_come_in_many_forms():
    forms = [iter(GLIDER), np.array(GLIDER), pd.DataFrame(GLIDER), dict.fromkeys(GLIDER, 1)]
    for cells in [*forms, load("glider"), [*GLIDER, (9, 9, 0)]]:
        assert Pattern.from_cells(cells) == load("glider")


def test_turns_and_mirrors():
    cell = Pattern.from_cells([(1, 2)])
    turned = [cell.rotate(degrees).cells()[0] for degrees in (0, 90, 180, -90)]
    assert turned == [(1, 2), (-2, 1), (-1, -2), (2, -1)]
    ways = ["left-right", "top-bottom", "diagonal", "antidiagonal"]
    assert [cell.mirror(way).cells()[0] for way in ways] == [(-1, 2), (1, -2), (2, 1), (-2, -1)]
    assert cell.move_to(5, 6).cells() == cell.translate(4, 4).cells() == [(5, 6)]


@pytest.mark.parametrize("width", [4, 5])
@pytest.mark.parametrize("height", [4, 5])
def test_a_board_turns_about_its_centre(width, height):
    board = Pattern.soup(width, height, rule="RPS")
    cells = board.to_array()
    assert np.array_equal(board.mirror(), np.fliplr(cells))
    assert np.array_equal(board.mirror("top-bottom"), np.flipud(cells))
    assert np.array_equal(board.rotate(180), np.rot90(cells, 2))
    if width == height:
        assert np.array_equal(board.rotate(), np.rot90(cells, -1))
        assert np.array_equal(board.mirror("diagonal"), cells.T)
        assert np.array_equal(board.mirror("antidiagonal"), np.rot90(cells, 2).T)
    part = board[-1:1, -1:1]
    assert part.rotate().rotate(-90) == part


def test_a_run_can_be_followed():
    start = load("r-pentomino").replace(generation=7)
    phases = list(start.generations(100, step=30))
    assert phases == [start.advance(n) for n in (0, 30, 60, 90)]
    table = pd.DataFrame(start.populations(100, step=30))
    assert table.values.tolist() == [[each.generation, each.population] for each in phases]
    assert list(table.dtypes) == [np.int64] * 2
    assert next(each for each in load("diehard").generations() if not each).generation == 130

    vast = load("gosper-gun").populations(10**30, step=10**30)
    assert vast["population"].tolist() == [36, load("gosper-gun").advance(10**30).population]

    colours = Pattern.soup(20, rule="RPS")
    last = colours.populations(3)[-1]
    counts = np.bincount(colours.advance(3).to_array().ravel())
    assert last.tolist() == (3, 400 - counts[0], *counts)


def test_a_name_lasts_until_the_cells_are_another_thing():
    glider = load("glider")
    assert glider.advance(4).rotate().translate(1, 1).name == "Glider"
    assert (glider | glider).name is None and glider[:, :].author is None
    noted = glider.replace(name=None, comments="one\ntwo")
    assert (noted.name, noted.author, noted.comments) == (None, glider.author, ("one", "two"))


def test_rules():
    rule = Rule("Brian's Brain")
    assert (rule.states, rule.is_cyclic, rule.board) == (3, False, None)
    assert {rule, Rule("/2/3"), Rule(rule)} == {eval(repr(rule))}
    assert rule.on_board(3, 4) == Rule("/2/3:P3,4") and "Generations" in rule.describe()
    assert all(Rule(name) == Rule(text) for name, text in Rule.names().items())
    assert load("glider", "HighLife").replace(rule=":T9").rule == Rule("B36/S23:T9,9")


@pytest.mark.parametrize(
    ("use", "error", "cause"),
    [
        (lambda it: it[4], TypeError, "advance"),
        (lambda it: it[::2, :], ValueError, "step"),
        (lambda it: it[0.5, 0], ValueError, "whole"),
        (lambda it: it in it, TypeError, "<="),
        (lambda it: it | {(0, 0)}, TypeError, "unsupported"),
        (lambda it: it.to_array() | it, TypeError, "unsupported"),
        (lambda it: Pattern.from_cells(Universe(it)), TypeError, "its `pattern`"),
        (lambda it: it.rotate(1), ValueError, "multiple of 90"),
        (lambda it: it.mirror("x"), ValueError, "left-right"),
        (lambda it: it.advance(engine="fast"), ValueError, "not an engine"),
        (lambda it: it.generations(5, step=0), ValueError, "step"),
        (lambda it: it.to_array((1, 2)), TypeError, "width"),
        (lambda it: it.replace(rule=":T9").translate(9, 0), ValueError, "does not fit"),
        (lambda it: it | Pattern.from_cells([(9, 9, 2)], "/2/3"), ValueError, "state 2"),
        (lambda it: setattr(it, "rule", "HighLife"), AttributeError, "rule|attribute"),
        (lambda it: Pattern([[0, 1, 0]]), TypeError, "from_array"),
        (lambda it: Pattern.from_cells([(0, 0), (1,)]), ValueError, "cell 1"),
        (lambda it: Pattern.from_cells([(0, 0, 256)]), ValueError, "cell 0's state"),
        (lambda it: Pattern.from_array([[0, 2]]), ValueError, r"\[0, 1\]"),
        (lambda it: Pattern.soup(10**9), MemoryError, "memory"),
        (lambda it: Pattern.soup(9, density=2), ValueError, "density"),
    ],
)
def test_misuse_is_explained(use, error, cause):
    with pytest.raises(error, match=cause):
        use(load("glider"))

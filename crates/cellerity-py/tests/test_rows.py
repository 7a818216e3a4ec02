"""Rows under rules of one dimension."""

import pickle

import numpy as np
import pytest

from cellerity import Line, Pattern, Rule, evolve, evolve_rows, history, history_rows

ROWS = np.random.default_rng(1).integers(0, 2, (3, 70))


def plain(row, generations, number, mode="wrap"):
    rows = [row]
    for _ in range(generations):
        cells = np.pad(rows[-1], 1, mode)
        rows.append(number >> (4 * cells[:-2] + 2 * cells[1:-1] + cells[2:]) & 1)
    return np.array(rows)


@pytest.mark.parametrize(("boundary", "mode"), [("wrap", "wrap"), ("dead", "constant")])
def test_every_elementary_rule_on_many_rows(boundary, mode):
    frames = history_rows(ROWS, 9, [f"W{n}" for n in range(256)], boundary)
    expected = [[plain(row, 9, number, mode) for row in ROWS] for number in range(256)]
    assert np.array_equal(frames, np.moveaxis(expected, 2, 0))
    assert np.array_equal(evolve_rows(ROWS, 9, "W45", boundary), frames[9, 45])


@pytest.mark.parametrize("dtype", [bool, "u1", "i2", "i4", "i8", ">i4", float, object])
def test_a_row_keeps_its_type(dtype):
    row, expected = ROWS[0].astype(dtype)[::-1], plain(ROWS[0][::-1], 100, 30)
    frames = history(row, 100, "W30", "wrap")
    assert frames.dtype == row.dtype and np.array_equal(frames, expected)
    assert np.array_equal(history(row, 100, "W30", "wrap", step=30), expected[::30])
    assert evolve(row, 100, "W30", "wrap", out=row) is row and np.array_equal(row, expected[-1])


@pytest.mark.parametrize("boundary", ["wrap", "dead", "infinite"])
def test_more_rows_than_frames_run_as_each_does_alone(boundary):
    rows, rules = np.random.default_rng(2).integers(0, 2, (9, 13)), ["W30R", "WT777R/K3"]
    for previous in None, rows[::-1]:
        frames = history_rows(rows, 7, rules, boundary, step=2, previous=previous)
        for at, row in enumerate(rows):
            earlier = None if previous is None else previous[at]
            alone = history_rows(row, 7, rules, boundary, step=2, previous=earlier)
            assert np.array_equal(frames[:, :, at], alone)


@pytest.mark.parametrize("rule", ["W45", "W30R"])
def test_a_diagram_is_made_again_from_its_array(rule):
    cells = Pattern.from_array([[1]], rule).advance(3).to_array()
    assert cells.max() == 2 and np.array_equal(Pattern.from_array(cells, rule).to_array(), cells)


def test_a_line_keeps_the_width_that_it_is_given():
    assert Line("0001000").to_array().tolist() == [0, 0, 0, 1, 0, 0, 0]
    assert Line("1", width=11).rule == Rule("W30:T11,0")


def test_a_row_can_be_a_window_on_the_infinite_line():
    expected = plain(np.pad(ROWS[0], 30), 20, 73)[:, 30:-30]
    assert np.array_equal(history(ROWS[0], 20, "W73", "infinite"), expected)


@pytest.mark.parametrize("number", [30, 45, 137])
def test_a_board_draws_downwards_from_its_top_row(number):
    board, expected = np.pad(ROWS[:1], [(0, 5), (0, 0)]), plain(ROWS[0], 5, number)
    frames = history(board, 5, f"W{number}", "wrap")
    assert np.array_equal(frames[5], expected)
    assert np.array_equal(frames[2], np.pad(expected[:3], [(0, 3), (0, 0)]))


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: history([[0, 1, 0]], 3, "W30", "wrap"), ValueError, r"only one row.*array\[0\]"),
        (lambda: evolve(ROWS, 3, "W30"), ValueError, "below its top row.*evolve_rows"),
        (lambda: evolve([0, 1, 0]), ValueError, "two dimensions"),
        (lambda: evolve([0, 2, 0], 1, "W45"), ValueError, r"cell at \[1\] is 2"),
        (lambda: evolve([0, 1, 0], 1, 30), TypeError, 'is "W30"'),
        (lambda: evolve([0, 1, 0], 1, ["W30"]), TypeError, "take many"),
        (lambda: evolve([0, 1], 1, "W30:T3,0"), ValueError, "unlike the board"),
        (lambda: evolve([0, 1], 1, "W30:T2,0", "dead"), ValueError, "contradicts"),
        (lambda: evolve([0, 1], 1, "W30", previous=[0, 1]), ValueError, "second-order"),
        (lambda: evolve([0, 1], 1, "W30R", previous=[0]), ValueError, "previous has the shape"),
        (lambda: evolve([False], 1, "WT777/K3"), ValueError, "cannot hold"),
        (lambda: history([0, 1], 10**18, "W30"), MemoryError, "too large"),
        (lambda: Line([1], "W30", "infinite", width=9), ValueError, "with a width"),
        (lambda: Line([[1]]), ValueError, "one axis"),
        (lambda: Line([1]).history(10**18), MemoryError, "give a window"),
    ],
)
def test_what_cannot_be_meant_is_refused(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_a_line_goes_on_from_call_to_call():
    line, expected = Line(ROWS[0], "W110", "wrap"), plain(ROWS[0], 30, 110)
    assert np.array_equal(line.history(10, step=4), expected[:10:4])
    assert np.array_equal(line.column(10, x=-35), expected[10:21, 0])
    assert np.array_equal(line.history(10, (30, 10)), np.roll(expected, 5, 1)[20:, :10])
    assert np.array_equal(line, expected[30]) and line.population == expected[30].sum()
    assert line.rule == Rule("W110:T70,0") and line.generation == 30


@pytest.mark.parametrize("where", [{"boundary": "wrap", "width": 9}, {"background": "011"}])
def test_a_pickled_line_goes_on_alike(where):
    line = Line("101", "W30R", previous="110", **where)
    line.advance(25)
    copy = pickle.loads(pickle.dumps(line))
    assert copy.generation == 25 and np.array_equal(copy.history(9), line.history(9))


def test_progress_can_stop_a_line_at_a_known_generation():
    def stop(done, total):
        raise KeyboardInterrupt

    line = Line("1", "W30")
    with pytest.raises(KeyboardInterrupt):
        line.advance(10**12, progress=stop)
    assert line.bounding_box.width == 2 * line.generation + 1 > 1

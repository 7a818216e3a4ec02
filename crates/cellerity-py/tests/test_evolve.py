import inspect
from functools import partial

import numpy as np
import pytest
from plain import generations_step, rps_step, soup

from cellerity import Pattern, Rule, RuleError, evolve, history, load

RULES = {
    "B3/S23": generations_step,
    "HighLife": partial(generations_step, birth=(3, 6)),
    "B03/S23": partial(generations_step, birth=(0, 3)),
    "B014/S158": partial(generations_step, birth=(0, 1, 4), survival=(1, 5, 8)),
    "345/2/4": partial(generations_step, birth=(2,), survival=(3, 4, 5), states=4),
    "RPS": rps_step,
}
SHAPES = [(1, 1), (1, 70), (2, 2), (33, 65), (1, 9, 4), (3, 40, 130), (600, 7, 20), (520, 3, 70)]
TYPES = "bool int8 uint8 int16 uint16 int32 uint32 int64 uint64 >i4 >u2 float16 float64 object"
BLINKER = [[0, 0, 0], [1, 1, 1], [0, 0, 0]]


@pytest.mark.parametrize("boundary", ["dead", "wrap"])
@pytest.mark.parametrize("rule", RULES)
def test_every_generation_is_that_of_plain_numpy(rule, boundary):
    for shape in SHAPES:
        frames = [soup(shape, Rule(rule).states)]
        for _ in range(5):
            frames.append(RULES[rule](frames[-1], boundary == "wrap"))
        for generations in (0, 1, 4, 5):
            assert np.array_equal(
                evolve(frames[0], generations, rule, boundary), frames[generations]
            )
        assert np.array_equal(history(frames[0], 5, rule, boundary), frames)
        assert np.array_equal(history(frames[0], 5, rule, boundary, step=2), frames[::2])


def layouts(cells):
    yield cells.copy()
    yield np.asfortranarray(cells)
    yield np.flip(np.flip(cells).copy())
    yield np.repeat(cells, 2, axis=-1)[..., ::2]
    if cells.dtype != object:
        yield np.ndarray(cells.shape, cells.dtype, bytearray(b"\0" + cells.tobytes()), offset=1)


@pytest.mark.parametrize("dtype", TYPES.split())
@pytest.mark.parametrize("shape", [(9, 70), (3, 5, 8), (2, 201, 170)])
def test_any_type_and_order_works_and_is_kept(dtype, shape):
    start = soup(shape)
    expected = generations_step(start, False)
    for cells in layouts(start.astype(dtype)):
        result = evolve(cells)
        assert result.dtype == cells.dtype and np.array_equal(result, expected)
        assert np.array_equal(cells, start)
        assert evolve(cells, out=cells) is cells and np.array_equal(cells, expected)


def test_lists_read_only_arrays_and_empty_ones():
    assert evolve(BLINKER).tolist() == [[0, 1, 0]] * 3
    assert evolve([[True]]).dtype == bool
    assert evolve(np.broadcast_to(np.uint8(1), (2, 2))).tolist() == [[1, 1], [1, 1]]
    for shape in [(0, 0), (0, 3), (3, 0), (0, 4, 4), (2, 0, 4)]:
        assert evolve(np.zeros(shape, int), 3, boundary="wrap").shape == shape


def test_out_may_overlap_the_array_and_have_another_type():
    cells = soup((20, 20)).astype(np.uint8)
    expected = evolve(cells[:-1])
    assert np.array_equal(evolve(cells[:-1], out=cells[1:]), expected)
    assert evolve(BLINKER, out=np.empty((3, 3), bool)).tolist() == [[False, True, False]] * 3


def test_a_settled_board_takes_any_number_of_generations():
    assert evolve(BLINKER, 1e18).tolist() == BLINKER
    assert evolve([BLINKER] * 2, 10**50 + 1).tolist() == [evolve(BLINKER).tolist()] * 2


def test_a_rule_can_bring_its_own_board():
    cells = soup((4, 6))
    wrapped = generations_step(cells, True)
    assert np.array_equal(evolve(cells, rule="B3/S23:T6,4"), wrapped)
    assert np.array_equal(evolve(cells, rule=Rule("Life:T6,4"), boundary="wrap"), wrapped)
    klein = Pattern.from_array(cells, "Life:K6*,4")
    assert np.array_equal(evolve(cells, 3, "Life:K6*,4"), klein.advance(3).to_array())
    assert inspect.signature(evolve).parameters["boundary"].default == "dead"


@pytest.mark.parametrize(
    ("dtype", "value"),
    [("uint8", 2), ("int8", -1), ("int64", 256), ("int64", -256), ("uint64", 2**63), (">i2", 256)]
    + [("float32", 0.5), ("float64", float("nan")), ("object", 10**30), ("object", None)],
)
def test_a_bad_state_is_named_with_its_cell(dtype, value):
    cells = np.zeros((2, 4, 6), dtype)
    cells[1, 3, 5] = value
    with pytest.raises(ValueError, match=rf"\[1, 3, 5\] \(x = 5, y = 3\) is {value}, but B3/S23"):
        evolve(cells, 0)


@pytest.mark.parametrize(
    ("arguments", "error", "cause"),
    [
        ({"array": [0, 1]}, ValueError, r"shape \(2,\)"),
        ({"array": [[0, 1], [1]]}, ValueError, r"array\[1\] has length 1"),
        ({"array": [["0", "1"]]}, TypeError, "integers or bools"),
        ({"array": np.ma.masked_equal(BLINKER, 1)}, ValueError, "masked"),
        ({"array": load("glider")}, TypeError, "advance"),
        ({"array": np.ones((2, 2), bool), "rule": "RPS"}, ValueError, "bool cannot hold"),
        ({"array": np.full((2, 2), -56, np.int8), "rule": "/2/256"}, ValueError, "is -56"),
        ({"generations": -1}, ValueError, "0 or more"),
        ({"generations": 1.5}, ValueError, "whole"),
        ({"generations": 1e23}, ValueError, "exactly"),
        ({"generations": "B3/S23"}, TypeError, "integer, not str"),
        ({"generations": 1 << 10**6}, OverflowError, "100,000 digits"),
        ({"rule": "B9/S"}, RuleError, "character 2"),
        ({"rule": 30}, TypeError, "not int"),
        ({"rule": "Life:T4,3"}, ValueError, "3 wide and 3 high"),
        ({"rule": "Life:T3,3", "boundary": "dead"}, ValueError, "contradicts"),
        ({"rule": "R2,C0,S7-13,B2-11", "boundary": "wrap"}, ValueError, "at least 4 by 4"),
        ({"boundary": "open"}, ValueError, '"dead" or "wrap"'),
        ({"out": BLINKER}, TypeError, "NumPy array"),
        ({"out": np.zeros((3, 4))}, ValueError, "shape"),
        ({"out": np.broadcast_to(0, (3, 3))}, ValueError, "read-only"),
        ({"threads": 0}, ValueError, "threads"),
        ({"progress": True}, TypeError, "function"),
    ],
)
def test_bad_arguments_are_explained(arguments, error, cause):
    with pytest.raises(error, match=cause):
        evolve(**{"array": BLINKER, **arguments})


def test_an_endless_history_is_refused():
    with pytest.raises(MemoryError, match="frames"):
        history(BLINKER, 10**30)


@pytest.mark.parametrize("rule", ["BBM", "Critters", "Life|Seeds"])
@pytest.mark.parametrize("boundary", ["dead", "wrap"])
def test_history_keeps_the_phase_from_frame_to_frame(rule, boundary):
    board = np.random.default_rng(1).integers(0, 2, (8, 10))
    for step in (1, 3):
        frames = history(board, 9, rule, boundary, step=step)
        for index, frame in enumerate(frames):
            assert (frame == evolve(board, index * step, rule, boundary)).all()


def test_a_ball_crosses_the_array():
    frames = history(np.eye(4, 1, dtype=int) * np.eye(1, 4, dtype=int), 4, "BBM", "wrap")
    assert [np.argwhere(frame).tolist() for frame in frames] == [[[t % 4] * 2] for t in range(5)]


@pytest.mark.parametrize(("ours", "other"), [("wrap", "periodic"), ("dead", "closed")])
def test_a_boundary_has_two_names(ours, other):
    for cells, rule in [(np.eye(4, dtype=int), "B2/S"), ([1, 0, 0, 0], "W30")]:
        assert np.array_equal(evolve(cells, 1, rule, other), evolve(cells, 1, rule, ours))
    assert Rule("Life").on_board(4, 4, other) == Rule("Life").on_board(4, 4, ours)

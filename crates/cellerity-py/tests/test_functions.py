"""Rules from Python functions. The manual's worked examples are run with its other examples."""

import pickle

import numpy as np
import pytest

from cellerity import FormatWarning, Pattern, Rule, RuleError, Universe, evolve

BOARD = np.random.default_rng(1).integers(0, 3, (9, 12))


def plain(board, function, mode):
    windows = np.lib.stride_tricks.sliding_window_view(np.pad(board, 1, mode), (3, 3))
    return np.array([[function(cells) for cells in row] for row in windows])


def lopsided(cells):
    return (cells[0, 1] + 2 * cells[1, 2] * cells[2, 0] + 1) % 3


@pytest.mark.parametrize(("boundary", "mode"), [("wrap", "wrap"), ("dead", "constant")])
def test_an_array_holds_the_true_cells_where_state_0_is_not_still(boundary, mode):
    expected = plain(plain(BOARD, lopsided, mode), lopsided, mode)
    assert np.array_equal(evolve(BOARD, 2, Rule.from_function(lopsided, 3), boundary), expected)


def test_the_function_is_called_only_while_the_rule_is_made():
    seen = []

    def spoiler(cells):
        seen.append(cells.tobytes())
        state, cells[:] = cells[0, 0], 0
        return state

    rule = pickle.loads(pickle.dumps(Rule.from_function(spoiler, 3)))
    assert np.array_equal(evolve(BOARD, 1, rule, "wrap"), np.roll(BOARD, 1, (0, 1)))
    assert len(seen) == len(set(seen)) == 3**9


@pytest.mark.parametrize(
    ("kind", "rule"), [("von Neumann", "B34/S234V"), ("hexagonal", "B456/S3456H")]
)
def test_the_places_that_are_no_neighbours_are_masked(kind, rule):
    assert Rule.from_function(lambda cells: cells.mean() > 0.5, 2, kind) == Rule(rule)


def test_weights_lie_as_the_cells_do():
    weights = np.array([[0, 1, 0], [0, 5, -2], [3, 0, 0]])
    rule = Rule.from_function(lambda state, total: total % 3, 3, weights=weights)
    expected = plain(BOARD, lambda cells: (cells * weights).sum() % 3, "wrap")
    assert np.array_equal(evolve(BOARD, 1, rule, "wrap"), expected)


@pytest.mark.parametrize("answer", [True, np.True_, 1.0, np.int8(1), np.array(1), np.array([1])])
def test_any_kind_of_number_is_a_state(answer):
    assert Rule.from_function(lambda cells: answer, 2, "line") == Rule("W255")


@pytest.mark.parametrize("answer", [2, -1, 0.5, None, "1", [1], np.nan, np.ones(2), np.ma.masked])
def test_what_is_no_state_is_shown_with_its_neighbourhood(answer):
    with pytest.raises(RuleError, match=r"from 0 to 1, but returned .*\n\[1 0 1\]"):
        Rule.from_function(lambda cells: answer if list(cells) == [1, 0, 1] else 0, 2, "line")


def test_an_exception_is_shown_with_its_case():
    with pytest.raises(RuleError, match=r"KeyError.* state 0 and the counts \[7, 1\]") as caught:
        Rule.from_function(lambda state, counts: {0: 0}[counts[1]], by="counts")
    assert isinstance(caught.value.__cause__, KeyError)


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"states": 7}, ValueError, 'too many.*by="counts" or by="sum"'),
        ({"range": 2}, ValueError, r"2\^25 arrangements"),
        ({"range": 0}, ValueError, r"1 to 50\b"),
        ({"range": 0, "neighbourhood": "line"}, ValueError, "1 to 500"),
        ({"neighbourhood": "round"}, ValueError, "moore, von_neumann, hexagonal, line"),
        ({"by": "luck"}, ValueError, "by must be"),
        ({"by": "counts"}, TypeError, r"is called with \(state, counts\)"),
        ({"function": lambda n, c, t: 0}, TypeError, "CellPyLib"),
        ({"function": max, "weights": np.ones((5, 5))}, ValueError, r"needs \(3, 3\)"),
        ({"function": max, "weights": np.full((3, 3), 0.5)}, ValueError, "whole numbers"),
    ],
)
def test_what_cannot_be_listed_is_refused_before_any_call(arguments, error, message):
    with pytest.raises(error, match=message):
        Rule.from_function(**{"function": lambda cells: pytest.fail("called")} | arguments)


def test_a_rule_is_saved_by_itself_and_with_its_patterns():
    rule = Rule.from_function(lambda cells: cells.max(), 3, "von_neumann")
    rule.save("Highest.rule")
    assert np.array_equal(evolve(BOARD, 2, "Highest.rule"), evolve(BOARD, 2, rule))
    start = Pattern.from_array(BOARD, rule)
    start.save("start.rle")
    assert Universe("start.rle").pattern == start
    with pytest.warns(FormatWarning, match="only Cellerity"):
        Rule.from_function(lopsided, 3).save("Lopsided.rule")
    assert np.array_equal(evolve(BOARD, 1, "Lopsided.rule"), plain(BOARD, lopsided, "constant"))

import copy

import numpy as np
import pytest

from cellerity import Pattern, Universe, load


@pytest.mark.parametrize("engine", ["auto", "dense", "tiles", "hashlife", "reference"])
def test_it_advances_in_place_and_can_be_edited(engine):
    universe = Universe("r-pentomino", engine=engine, threads=2, memory=1e8)
    before = universe.pattern
    universe.advance(30)
    assert universe.pattern == before.advance(30) != before
    assert engine in ("auto", universe.engine)
    assert np.array_equal(universe, universe.pattern) and universe[:0, :] == universe.pattern[:0, :]

    gone, *kept = universe.pattern.cells()
    universe[gone], universe[40, 40] = 0, 1
    universe.pattern |= load("blinker").translate(-40, 0)
    edited = Pattern.from_cells([*kept, (40, 40), (-40, 0), (-39, 0), (-38, 0)])
    assert universe.pattern == edited and universe[40, 40] == 1
    universe.advance()
    assert (universe.generation, universe.pattern) == (31, edited.advance())


def test_a_copy_is_its_own():
    universe = Universe.soup(30, 20, seed=5, rule="RPS")
    other = copy.copy(universe)
    assert other == universe and str(other.rule) == "R1/T1/C3/NN:T30,20"
    other.advance()
    assert other != universe and universe.pattern == Pattern.soup(30, 20, seed=5, rule="RPS")


def test_a_refused_edit_changes_nothing():
    universe = Universe("glider", ":T10")
    for key, state in [((0, 0), 2), ((5, 0), 1), ((5, 0), 0)]:
        with pytest.raises(ValueError):
            universe[key] = state
    with pytest.raises(ValueError, match="does not fit"):
        universe.pattern = load("gosper-gun")
    assert universe == Universe("glider", ":T10") and Universe().population == 0


def test_cells_cannot_be_put_on_the_other_background():
    universe = Universe("glider", "B03/S23")
    with pytest.raises(ValueError, match="both be even"):
        universe.pattern = universe.pattern.advance(1)
    universe.pattern = later = universe.pattern.advance(2)
    assert universe.pattern == later


def test_at_the_memory_cap_the_cells_are_whole():
    universe = Universe("r-pentomino", "B1/S", engine="tiles", memory=2**20)
    with pytest.raises(MemoryError):
        universe.advance(10**6)
    assert universe.generation > 0
    assert universe.pattern == load("r-pentomino", "B1/S").advance(universe.generation)

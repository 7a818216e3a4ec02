"""Arrays in, arrays out."""

import itertools
from functools import partial

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _native
from ._arguments import DEAD, Progress, Whole, brief, count, options, wraps
from ._arrays import Array
from ._cells import Cells
from ._progress import Report, in_steps, reporting
from ._rows import RowBoundary, check_diagram, evolve_rows, history_rows
from ._rule import RuleLike, reused_rule


def evolve(
    array: ArrayLike,
    generations: Whole = 1,
    rule: RuleLike = "B3/S23",
    boundary: RowBoundary = DEAD,
    *,
    out: Array | None = None,
    previous: ArrayLike | None = None,
    threads: Whole | None = None,
    progress: Progress | None = None,
) -> Array:
    """Advances a board, a batch of boards side by side, or a row.

    Args:
        array: The cells' states, as an array or nested lists of any integer or bool type, or of
            floats that are whole. It has the axes (y, x), or (board, y, x) for a batch.
            Under a rule of one dimension, an array of one axis is a row, and a board gets the
            rows that follow its top one.
        generations: How many steps to take. A board that has settled takes any number at once,
            except under `B0` with dead edges.
        rule: See `Rule`. If it has a board, that must be of the array's size, and says how the
            edges meet.
        boundary: `"dead"` for nothing beyond the edges, or `"wrap"` for a torus or a ring.
            A row also takes `"infinite"`, and is then a window on a line that starts as state 0.
        out: An array of the same shape for the result. It can be `array` itself. If the call
            fails or is stopped, it is left as it was or holds the whole result.
        previous: The row before, for a second-order rule. The default is all state 0.
        threads: The most threads to use. The default is one for each core.
        progress: Is called as `progress(done, total)`, in generations.

    Returns:
        `out`, or a new array of the same shape and type as `array`.

    Raises:
        ValueError: A cell is in a state that the rule lacks. The message names it.

    >>> evolve([[0, 1, 2]], rule="RPS", boundary="wrap")
    array([[1, 2, 0]])
    >>> evolve([0, 0, 1, 0, 0], 2, "W30", "wrap")
    array([1, 1, 0, 0, 1])
    """
    cells, steps = _cells(array, previous), count("generations", generations)
    if out is None:
        out = np.empty(cells.shape, cells.dtype)
    elif not isinstance(out, np.ndarray):
        raise TypeError(f"out must be a NumPy array, not {type(out).__name__}")
    elif out.shape != cells.shape:
        raise ValueError(f"out has the shape {out.shape}, and the array has {cells.shape}")
    elif not out.flags.writeable:
        raise ValueError("out is read-only")
    if cells.ndim == 1:
        _arrays.check_room(out.dtype, reused_rule(rule))
        out[...] = evolve_rows(
            cells, steps, rule, boundary, previous=previous, threads=threads, progress=progress
        )
        return out
    native, how = _rule_for(cells, rule, boundary), options(threads=threads)
    grids = _arrays.to_grids(cells, native)
    _arrays.check_room(out.dtype, native)
    reporting(progress, steps, partial(grids.advance, native, how, 0, steps))
    _arrays.fill(out, grids)
    return out


def history(
    array: ArrayLike,
    generations: Whole,
    rule: RuleLike = "B3/S23",
    boundary: RowBoundary = DEAD,
    *,
    step: Whole = 1,
    previous: ArrayLike | None = None,
    threads: Whole | None = None,
    progress: Progress | None = None,
) -> Array:
    """As `evolve`, but returns every generation, along a new first axis.

    The frames are generation 0, which is `array`, and each multiple of `step` up to
    `generations`. So `history(a, n)[t]` is `evolve(a, t)`.

    >>> history([[1, 1, 1], [1, 0, 0], [0, 0, 0]], 2).sum(axis=(1, 2))
    array([4, 3, 4])
    """
    cells, stride = _cells(array, previous), count("step", step, 1)
    if cells.ndim == 1:
        reused_rule(rule)  # A list of rules is for history_rows.
        return history_rows(
            cells,
            generations,
            rule,
            boundary,
            step=step,
            previous=previous,
            threads=threads,
            progress=progress,
        )
    steps = count("generations", generations) // stride
    native, how = _rule_for(cells, rule, boundary), options(threads=threads)
    grids = _arrays.to_grids(cells, native)
    _arrays.check_room(cells.dtype, native)
    frames = _arrays.empty((steps + 1, *cells.shape), cells.dtype, f"{brief(steps + 1)} frames")
    firsts = itertools.count(0, stride)

    def advance(generations: int, report: Report | None) -> None:
        grids.advance(native, how, next(firsts), generations, report)

    for taken in in_steps(advance, steps, stride, progress):
        _arrays.fill(frames[taken], grids)
    return frames


def _cells(array: ArrayLike, previous: ArrayLike | None) -> Array:
    # It would convert, but lose its rule and the room round it.
    if isinstance(array, Cells):
        raise TypeError(f"a {type(array).__name__} has advance(n); to_array() makes it a board")
    cells = _arrays.as_array(array)
    if cells.ndim not in (1, 2, 3):
        raise ValueError(
            f"the array has the shape {cells.shape}; a row has 1 axis, a board has 2 axes, and a "
            "batch of boards 3"
        )
    if previous is not None and cells.ndim > 1:
        raise ValueError("previous goes with a row; for many rows, use evolve_rows or history_rows")
    return cells


def _rule_for(cells: Array, rule: RuleLike, boundary: RowBoundary) -> _native.Rule:
    native, (height, width) = reused_rule(rule), cells.shape[-2:]
    if native.is_one_dimensional():
        check_diagram(cells, native)
    is_a_torus = wraps(boundary)
    if native.is_unbounded():
        return _on_torus(native, width, height) if is_a_torus and cells.size else native
    board = native.board()
    if board is None or board[2:] != (width, height):
        raise ValueError(
            f"the array is {width} wide and {height} high, unlike the board of {native}"
        )
    if boundary is not DEAD and native != native.on_board(width, height, is_a_torus):
        raise ValueError(f"boundary={boundary!r} contradicts the board of {native}")
    return native


def _on_torus(rule: _native.Rule, width: int, height: int) -> _native.Rule:
    wrapped = rule.on_board(width, height, True)
    board = wrapped.board()
    if board and board[2:] != (width, height):
        raise ValueError(
            f"the array is {width} wide and {height} high, but the range of {rule} needs a torus "
            f"of at least {board[2]} by {board[3]}"
        )
    return wrapped

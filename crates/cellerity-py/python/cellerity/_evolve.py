"""Arrays in, arrays out."""

import itertools
from functools import lru_cache, partial
from typing import cast

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _native
from ._arguments import Boundary, Progress, Whole, brief, count, options, wraps
from ._arrays import Array
from ._cells import Cells
from ._progress import Report, in_steps, reporting
from ._rule import RuleLike, native_rule


class _Default(str):
    """A default that can be told from the same text given by the caller."""


_DEAD = cast(Boundary, _Default("dead"))


def evolve(
    array: ArrayLike,
    generations: Whole = 1,
    rule: RuleLike = "B3/S23",
    boundary: Boundary = _DEAD,
    *,
    out: Array | None = None,
    threads: Whole | None = None,
    progress: Progress | None = None,
) -> Array:
    """Advances a board, or a batch of boards side by side.

    Args:
        array: The cells' states, as an array or nested lists of any integer or bool type, or of
            floats that are whole. It has the axes (y, x), or (board, y, x) for a batch.
        generations: How many steps to take. A board that has settled takes any number at once,
            except under `B0` with dead edges.
        rule: See `Rule`. If it has a board, that must be of the array's size, and says how the
            edges meet.
        boundary: `"dead"` for nothing beyond the edges, or `"wrap"` for a torus.
        out: An array of the same shape for the result. It can be `array` itself. If the call
            fails or is stopped, it is left as it was or holds the whole result.
        threads: The most threads to use. The default is one for each core.
        progress: Is called as `progress(done, total)`, in generations.

    Returns:
        `out`, or a new array of the same shape and type as `array`.

    Raises:
        ValueError: A cell is in a state that the rule lacks. The message names it.

    >>> evolve([[0, 1, 2]], rule="RPS", boundary="wrap")
    array([[1, 2, 0]])
    """
    cells, steps = _boards(array), count("generations", generations)
    native, how = _rule_for(cells, rule, boundary), options(threads=threads)
    if out is None:
        out = np.empty(cells.shape, cells.dtype)
    elif not isinstance(out, np.ndarray):
        raise TypeError(f"out must be a NumPy array, not {type(out).__name__}")
    elif out.shape != cells.shape:
        raise ValueError(f"out has the shape {out.shape}, and the array has {cells.shape}")
    elif not out.flags.writeable:
        raise ValueError("out is read-only")
    grids = _arrays.to_grids(cells, native)
    _arrays.check_room(out.dtype, native)
    reporting(progress, steps, partial(grids.advance, native, how, 0, steps))
    _arrays.fill(out, grids)
    return out


def history(
    array: ArrayLike,
    generations: Whole,
    rule: RuleLike = "B3/S23",
    boundary: Boundary = _DEAD,
    *,
    step: Whole = 1,
    threads: Whole | None = None,
    progress: Progress | None = None,
) -> Array:
    """As `evolve`, but returns every generation, along a new first axis.

    The frames are generation 0, which is `array`, and each multiple of `step` up to
    `generations`. So `history(a, n)[t]` is `evolve(a, t)`.

    >>> history([[1, 1, 1], [1, 0, 0], [0, 0, 0]], 2).sum(axis=(1, 2))
    array([4, 3, 4])
    """
    cells, stride = _boards(array), count("step", step, 1)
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


def _boards(array: ArrayLike) -> Array:
    # It would convert, but lose its rule and the room round it.
    if isinstance(array, Cells):
        raise TypeError(f"a {type(array).__name__} has advance(n); to_array() makes it a board")
    cells = _arrays.as_array(array)
    if cells.ndim not in (2, 3):
        hint = "; a rule such as W30 fills a board from its top row down" * (cells.ndim == 1)
        raise ValueError(
            f"the array has the shape {cells.shape}; a board has 2 axes, and a batch of boards 3"
            + hint
        )
    return cells


def _rule_for(cells: Array, rule: RuleLike, boundary: Boundary) -> _native.Rule:
    native, (height, width) = _reused_rule(rule), cells.shape[-2:]
    is_a_torus = wraps(boundary)
    if native.is_unbounded():
        return _on_torus(native, width, height) if is_a_torus and cells.size else native
    board = native.board()
    if board is None or board[2:] != (width, height):
        raise ValueError(
            f"the array is {width} wide and {height} high, unlike the board of {native}"
        )
    if boundary is not _DEAD and native != native.on_board(width, height, is_a_torus):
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


def _reused_rule(rule: RuleLike) -> _native.Rule:
    known = _from_notation(rule) if isinstance(rule, str) else None
    return known or _first_equal(native_rule(rule))


@lru_cache(maxsize=16)
def _from_notation(text: str) -> _native.Rule | None:
    """Parsing takes as long as a small board's step. None for a rule file, which may change."""
    native = _first_equal(native_rule(text))
    has_a_file = native.source() != str(native)
    return None if has_a_file else native


@lru_cache(maxsize=16)
def _first_equal(rule: _native.Rule) -> _native.Rule:
    """A rule keeps the code that it has been compiled to, which a loop of calls should reuse."""
    return rule

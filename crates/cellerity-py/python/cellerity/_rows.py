"""Rows under rules of one dimension: arrays in, arrays out."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Literal, TypeAlias, cast

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _native
from ._arguments import DEAD, Boundary, Progress, Whole, brief, count, options, wraps
from ._arrays import Array
from ._progress import reporting
from ._rule import RuleLike, reused_rule

RowBoundary: TypeAlias = Boundary | Literal["infinite"]


def evolve_rows(
    rows: ArrayLike,
    generations: Whole,
    rules: RuleLike | Iterable[RuleLike],
    boundary: RowBoundary = DEAD,
    *,
    previous: ArrayLike | None = None,
    threads: Whole | None = None,
    progress: Progress | None = None,
) -> Array:
    """Advances many rows under a rule of one dimension, or under each of many.

    Args:
        rows: One row, or an array of them whose last axis is x.
        rules: One rule, or a list of them. The rest is as for `evolve`.

    Returns:
        An array like `rows`. For a list of rules, it has a new first axis for them.

    >>> evolve_rows([[0, 1, 0, 0], [1, 1, 0, 0]], 1, ["W30", "W90"], "wrap").tolist()
    [[[1, 1, 1, 0], [1, 0, 1, 1]], [[1, 0, 1, 0], [1, 1, 1, 1]]]
    """
    times = count("generations", generations), 1, 0
    last: Array = _run(rows, previous, rules, boundary, times, threads, progress)[0]
    return last


def history_rows(
    rows: ArrayLike,
    generations: Whole,
    rules: RuleLike | Iterable[RuleLike],
    boundary: RowBoundary = DEAD,
    *,
    step: Whole = 1,
    previous: ArrayLike | None = None,
    threads: Whole | None = None,
    progress: Progress | None = None,
) -> Array:
    """As `evolve_rows`, but returns every generation, along a new first axis, as `history` does.

    >>> history_rows([0, 0, 1, 0, 0], 20, [f"W{n}" for n in range(256)], "wrap").shape
    (21, 256, 5)
    """
    stride = count("step", step, 1)
    times = 0, stride, count("generations", generations) // stride
    return _run(rows, previous, rules, boundary, times, threads, progress)


def _run(
    rows: ArrayLike,
    previous: ArrayLike | None,
    rules: RuleLike | Iterable[RuleLike],
    boundary: RowBoundary,
    times: tuple[int, int, int],
    threads: Whole | None,
    progress: Progress | None,
) -> Array:
    """`times` are the first generation, the step, and the number of steps."""
    cells, (first, stride, steps) = _arrays.as_array(rows), times
    if not cells.ndim:
        raise ValueError("a row is an array or a list of states, and not one number")
    is_a_list, listed = False, [rules]
    if isinstance(rules, Iterable) and not isinstance(rules, str | bytes):
        is_a_list, listed = True, list(rules)
    width, how = cells.shape[-1], options(threads=threads)
    natives = [on_row(cast(RuleLike, rule), width, boundary) for rule in listed]
    shape = (steps + 1, *[len(natives)] * is_a_list, *cells.shape)
    if not (natives and cells.size):
        return _arrays.empty(shape, cells.dtype, f"{brief(steps + 1)} frames")
    fewest = min(natives, key=_native.Rule.colours)
    _arrays.check_room(cells.dtype, max(natives, key=_native.Rule.colours))
    earlier = None
    if previous is not None:
        earlier = _arrays.to_states(_arrays.as_array(previous), fewest)
        if earlier.shape != cells.shape:
            raise ValueError(f"previous has the shape {earlier.shape}, unlike {cells.shape}")
        earlier = earlier.reshape(-1, width)
    start = _arrays.to_states(cells, fewest).reshape(-1, width), earlier

    def fill(frames: Array) -> None:
        work = partial(_native.run_rows, start, natives, how, (first, stride), frames)
        reporting(progress, first + steps * stride, work)

    return filled(shape, cells.dtype, fill)


def filled(shape: tuple[int, ...], dtype: np.dtype[Any], fill: Callable[[Array], None]) -> Array:
    """A new array. `fill` gets it as unsigned integers, with the axes (frame, run, x)."""
    what = f"{brief(shape[0])} rows of {brief(shape[-1])} cells"
    is_direct = dtype.kind in "biu" and dtype.isnative
    frames = _arrays.empty(shape, dtype if is_direct else np.uint8, what)
    fill(frames.view(f"u{frames.itemsize}").reshape(shape[0], -1, shape[-1]))
    return frames if is_direct else frames.astype(dtype)


def on_row(rule: RuleLike, width: int, boundary: RowBoundary) -> _native.Rule:
    """The rule on the board of a row of this width."""
    native = reused_rule(rule)
    try:
        is_a_ring = None if boundary == "infinite" else wraps(boundary)
    except ValueError:
        message = f'a boundary must be "dead", "wrap" or "infinite", not {boundary!r}'
        raise ValueError(message) from None
    if not native.is_one_dimensional():
        raise ValueError(
            f"{native} is a rule of two dimensions, and a row has the shape ({width},); it needs "
            'a rule such as "W30", or one from a function with neighbourhood="line"'
        )
    own, _ = native.sides()
    wanted = None if is_a_ring is None else native.on_row(max(width, 1), is_a_ring)
    if own is None:
        return wanted or native
    if own != width:
        raise ValueError(f"the row is {width} wide, unlike the board of {native}")
    if boundary is not DEAD and (wanted is None or native.wraps() != wanted.wraps()):
        raise ValueError(f"boundary={boundary!r} contradicts the board of {native}")
    return native


def check_diagram(cells: Array, rule: _native.Rule) -> None:
    """Refuses a board that was surely meant as rows, under a rule that draws downwards."""
    if cells.shape[-2] == 1:
        problem, way = "has only one row", "give the row itself, as array[0], or use history_rows"
    elif cells[..., 1:, :].any():
        problem, way = (
            "has live cells below its top row",
            "for many rows at once, use evolve_rows or history_rows",
        )
    else:
        return
    raise ValueError(
        f"{rule} draws downwards from a board's top row, and this one {problem}; {way}"
    )

"""A row that is kept running."""

from __future__ import annotations

from functools import partial
from typing import Any, cast

import numpy as np
from numpy.typing import ArrayLike

from . import _arrays, _native, _rows
from ._analysis import Identity, as_identity
from ._arguments import DEAD, Engine, Progress, Whole, brief, count, integer, options
from ._arrays import Array
from ._geometry import Box, optional_box
from ._progress import reporting
from ._rows import RowBoundary
from ._rule import Rule, RuleLike, reused_rule, wrap_rule
from ._universe import Universe, wrap_universe
from ._value import check_version

_WIDEST = 2**40


class Line:
    """A row of cells under a rule of one dimension, which advances in place.

    It holds only the present row, so a run of any length takes little memory. Cell 0 is the
    middle of `row`, or else the one right of its middle.

    Args:
        row: The states, or text of their digits such as `"0110"`.
        rule: Such as `W30`, `WT777/K3` or `W90R`.
        boundary: `"wrap"` for a ring, `"dead"` for state 0 beyond the ends, or `"infinite"`. The
            default is the rule's board, or else a ring if there is a width, or else the
            infinite line.
        width: The cells of a finite row, of which `row` is the middle.
        background: What fills the rest of the line, again and again. It evolves too.
        previous: The row before, for a second-order rule. The default is all state 0.
        engine: As for a `Universe`, and so are `threads` and `memory`.

    >>> Line([1], "W30").column(19).tolist()
    [1, 1, 0, 1, 1, 1, 0, 0, 1, 1, 0, 0, 0, 1, 0, 1, 1, 0, 0, 1]
    >>> line = Line([1], "W90")
    >>> line.advance(10**18)
    >>> line.population == 2 ** (10**18).bit_count()
    True
    """

    __slots__ = ("__weakref__", "_inner", "_rule", "_settings", "_start")
    _inner: _native.Line
    _rule: _native.Rule
    _settings: tuple[Engine, Whole | None, Whole | None]
    _start: tuple[bytes, bytes | None, bytes]

    def __init__(
        self,
        row: ArrayLike | str = (1,),
        rule: RuleLike = "W30",
        boundary: RowBoundary | None = None,
        *,
        width: Whole | None = None,
        background: ArrayLike | str = 0,
        previous: ArrayLike | str | None = None,
        engine: Engine = "auto",
        threads: Whole | None = None,
        memory: Whole | None = None,
    ) -> None:
        native = reused_rule(rule)
        cells, (board, _) = _as_bytes("row", row, native), native.sides()
        if width is not None and not board:
            if boundary == "infinite":
                raise ValueError('a row with a width has boundary="wrap" or boundary="dead"')
            boundary = boundary or "wrap"
        side = board or len(cells) if width is None else count("width", width, 1, _WIDEST)
        self._rule = _rows.on_row(rule, side, boundary or (DEAD if board else "infinite"))
        earlier = None if previous is None else _as_bytes("previous", previous, native)
        self._start = cells, earlier, _as_bytes("background", background, native)
        self._settings = engine, threads, memory
        self._inner = _native.Line(self._start, 0, self._rule, options(*self._settings))

    @property
    def rule(self) -> Rule:
        """The rule, with its board."""
        return wrap_rule(self._rule)

    @property
    def generation(self) -> int:
        """The generation that the cells are in."""
        return self._inner.generation()

    @property
    def engine(self) -> Engine:
        """The engine in use, which `auto` can change as it runs."""
        return cast(Engine, self._inner.engine())

    @property
    def population(self) -> int:
        """How many cells are not in state 0, or on the infinite line, unlike the background."""
        return self._inner.population()

    @property
    def bounding_box(self) -> Box | None:
        """Where those cells are in the space-time diagram, whose y is the generation."""
        return optional_box(self._inner.bounding_box())

    def advance(self, generations: Whole = 1, *, progress: Progress | None = None) -> None:
        """Takes exactly this many steps, as `Universe.advance` does."""
        steps = count("generations", generations)
        reporting(progress, steps, partial(self._inner.advance, steps))

    def to_array(self, window: tuple[Whole, Whole] | None = None) -> Array:
        """The states, as a new array. `numpy.asarray` gives it too.

        Args:
            window: `(x, width)`. The default is a finite row, or else the bounding box and
                the columns of the first row.
        """
        return self._inner.cells(*self._window(window, 0), False)

    def previous(self, window: tuple[Whole, Whole] | None = None) -> Array:
        """As `to_array`, but the generation before, which a second-order rule keeps.

        To run such a rule backwards, start from this row, with the present one as `previous`.
        """
        return self._inner.cells(*self._window(window, 0), True)

    def history(
        self,
        generations: Whole,
        window: tuple[Whole, Whole] | None = None,
        *,
        step: Whole = 1,
        progress: Progress | None = None,
    ) -> Array:
        """Advances, and returns the present row and that after each `step`, as a space-time diagram.

        Args:
            window: `(x, width)` keeps only those columns. The default is a finite row, or else
                all that the cells can reach.

        >>> Line("1", "W90").history(2)
        array([[0, 0, 1, 0, 0],
               [0, 1, 0, 1, 0],
               [1, 0, 0, 0, 1]], dtype=uint8)
        """
        total, stride = count("generations", generations), count("step", step, 1)
        (left, width), steps = self._window(window, total), total // stride

        def fill(frames: Array) -> None:
            reporting(progress, steps * stride, partial(self._inner.fill, frames, left, stride))

        frames = _rows.filled((steps + 1, width), np.dtype(np.uint8), fill)
        self._inner.advance(total % stride, None)
        return frames

    def column(
        self, generations: Whole, x: Whole = 0, *, progress: Progress | None = None
    ) -> Array:
        """Advances, and returns the state of one cell: now, and after each step."""
        return self.history(generations, (x, 1), progress=progress)[:, 0]

    def identify(
        self, *, max_generations: Whole | None = None, progress: Progress | None = None
    ) -> Identity:
        """Runs a copy of a finite row, and finds its exact `transient` and `period`.

        Args:
            max_generations: If it is not known by then, its kind is `"unknown"`. The default is
                from 10**5 for the widest rows up to 10**8.

        >>> Line([1], "W30", "wrap", width=11).identify().period
        154
        """
        usual = self._inner.usual_identify_limit()
        limit = count("max_generations", usual if max_generations is None else max_generations)
        work = partial(self._inner.identify, min(limit, 2**53))
        return as_identity(reporting(progress, limit, work))

    def diagram(self) -> Universe:
        """A `Universe` that starts from this row and adds one below in each generation.

        It can be drawn, animated and saved. On the infinite line the background must stay 0.
        """
        return wrap_universe(self._inner.diagram(), self._settings)

    def _window(self, window: tuple[Whole, Whole] | None, generations: int) -> tuple[int, int]:
        if window is not None:
            if not hasattr(window, "__len__") or len(window) != 2:
                raise TypeError("a window is (x, width)")
            return integer("x", window[0]), count("width", window[1], 1, _WIDEST)
        left, _, width, _ = self._inner.light_cone(generations)
        if width > _WIDEST:
            raise MemoryError(f"the row would be {brief(width)} cells wide; give a window")
        return left, width

    def __array__(self, dtype: np.dtype[Any] | None = None, copy: bool | None = None) -> Array:
        if copy is False:
            raise ValueError("the cells are not kept as an array, so they have to be copied")
        return np.asarray(self.to_array(), dtype)

    def __repr__(self) -> str:
        cells = f"{brief(self.population)} cell{'s' * (self.population != 1)}"
        return f"<Line: {cells}, {self._rule}, generation {brief(self.generation)}>"

    def __getstate__(self) -> tuple[Any, ...]:
        """An infinite line can be vast, so it is kept as its start, and run again."""
        start, first, generation = self._start, 0, self.generation
        if self._rule.sides()[0]:
            earlier = self.previous().tobytes() if self._rule.is_second_order() else None
            start, first = (self.to_array().tobytes(), earlier, b"\0"), generation
        engine, *caps = self._settings
        settings = engine, *(None if cap is None else int(cap) for cap in caps)
        return 1, self.rule, start, first, generation, settings

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        check_version(self, state[0])
        _, rule, self._start, first, generation, self._settings = state
        self._rule = rule._inner
        self._inner = _native.Line(self._start, first, self._rule, options(*self._settings))
        self.advance(generation - first)


def _as_bytes(what: str, row: ArrayLike | str, rule: _native.Rule) -> bytes:
    if isinstance(row, str):
        return _native.Line.parse(row)
    cells = np.atleast_1d(_arrays.as_array(row))
    if cells.ndim > 1:
        raise ValueError(f"{what} has the shape {cells.shape}, and must have one axis")
    return _arrays.to_states(cells, rule).tobytes()

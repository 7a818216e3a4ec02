"""What a pattern and a universe can both be asked."""

import os
from collections.abc import Sequence
from typing import TYPE_CHECKING

from numpy.typing import DTypeLike

from . import _analysis, _arrays, _native, _picture
from ._analysis import Census, Identity
from ._arguments import Path, Progress, Whole, brief, count, limits, number
from ._arrays import Array
from ._errors import warn_of
from ._geometry import NOWHERE, Box, as_box, in_words, optional_box
from ._picture import Format, Picture, Size, Theme
from ._rule import Rule, wrap_rule

if TYPE_CHECKING:
    from ._pattern import Pattern
    from .notebook import Viewer


class Cells:
    """Cells under a rule, at a generation."""

    __slots__ = ()
    _inner: _native.Pattern | _native.Universe

    # Or `array | pattern` would take the pattern as an array, and forget where it is.
    __array_priority__ = 100

    def _running(self) -> _native.Universe:
        """The cells in an engine, which the caller must not advance."""
        raise NotImplementedError

    def _as_pattern(self) -> "Pattern":
        raise NotImplementedError

    @property
    def rule(self) -> Rule:
        """The rule, with its board."""
        return wrap_rule(self._inner.rule())

    @property
    def generation(self) -> int:
        """The generation that the cells are in."""
        return self._inner.generation()

    @property
    def population(self) -> int:
        """How many cells are not in state 0."""
        return self._inner.population()

    @property
    def bounding_box(self) -> Box | None:
        """The smallest rectangle round the cells that are not in state 0, if there are any."""
        return optional_box(self._inner.bounding_box())

    def to_array(self, area: Sequence[Whole] | None = None, dtype: DTypeLike = "uint8") -> Array:
        """The states as a new array, with the axes (y, x). `numpy.asarray` gives it too.

        Args:
            area: `(x, y, width, height)`. The default is the rule's board if it has one, and else
                the bounding box.
            dtype: The type of the array.
        """
        box = self.rule.board or self.bounding_box or NOWHERE if area is None else as_box(area)
        return _arrays.window(self._inner, box, dtype)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> Array:
        if copy is False:
            raise ValueError("the cells are not kept as an array, so they have to be copied")
        return self.to_array(dtype="uint8" if dtype is None else dtype)

    def save(self, path: Path, format: str | None = None) -> None:
        """Writes a file that Golly opens. The old file is replaced whole or not at all.

        What the format cannot hold is reported as a `FormatWarning`.

        Args:
            path: It ends in `.rle`, `.mc`, `.cells`, `.txt`, `.lif` or `.apg`, with or without
                `.gz`. Only `.mc` can hold a vast pattern.
            format: A format in the place of the extension's; see `Pattern.to_text`.
        """
        warn_of(self._inner.save(os.fsdecode(path), format))

    def render(
        self,
        path: Path | None = None,
        *,
        format: Format | None = None,
        size: Size | None = None,
        zoom: float | None = None,
        window: Sequence[Whole] | None = None,
        theme: Theme = "light",
        grid: bool | None = None,
    ) -> Picture:
        """Draws the cells. Where a pixel holds many, it is shaded by their density.

        Args:
            path: A file to write, which is replaced whole or not at all.
            format: The default is the path's extension, or else `"png"`.
            size: `(width, height)` in pixels, or one number for a square. The default is what the
                cells need, up to 1024 a side.
            zoom: Pixels to a cell's side, such as 8 or 1/4. The default is what fits.
            window: `(x, y, width, height)`. The default is all the cells, or a small board.
            theme: `"light"` or `"dark"`.
            grid: Whether there are lines between cells. The default is from 6 pixels a cell up.

        >>> bytes(load("glider").render(zoom=4))[1:4]
        b'PNG'
        """
        look = _picture.look(size, zoom, window, theme, grid)
        return _picture.draw(self._inner, look, None, path, format)

    def animate(
        self,
        generations: Whole | None = None,
        path: Path | None = None,
        *,
        step: Whole | None = None,
        fps: float = 15,
        follow: bool = False,
        size: Size | None = None,
        zoom: float | None = None,
        window: Sequence[Whole] | None = None,
        theme: Theme = "light",
        grid: bool | None = None,
        progress: Progress | None = None,
    ) -> Picture:
        """Runs a copy of the cells, and makes a GIF of that. The rest is as for `render`.

        Args:
            generations: How many to draw. By default a still life, oscillator or spaceship is
                drawn for whole periods, so that the GIF loops, and a spaceship is followed.
                Anything else is drawn for 100.
            path: A file to write a frame at a time, so that a long run takes no more memory.
            step: The generations to a frame. The default gives at most 500 steps.
            fps: Frames a second, from 0.1 to 50.
            follow: Whether to move along with the cells, which keeps a spaceship in place.
            progress: Is called as `progress(done, 1000)`.

        >>> load("lwss").animate().format
        'gif'
        """
        look = _picture.look(size, zoom, window, theme, grid)
        run = _picture.run(generations, step, number("fps", fps), follow)
        return _picture.draw(self._inner, look, run, path, "gif", progress)

    def plot(
        self,
        generations: Whole = 1000,
        path: Path | None = None,
        *,
        step: Whole | None = None,
        format: Format | None = None,
        size: Size | None = None,
        theme: Theme = "light",
        progress: Progress | None = None,
    ) -> Picture:
        """Runs a copy of the cells, and plots their population, or each colour's of a cyclic rule.

        The arguments are as for `animate`, but by default there are up to 2000 steps, in a PNG of
        800 x 450 pixels.
        """
        look = _picture.look(size, None, None, theme, None)
        run = _picture.run(count("generations", generations), step, None, False)
        return _picture.draw(self._inner, look, run, path, format, progress)

    def view(
        self, *, play: bool = False, height: Whole = 520, theme: Theme | None = None
    ) -> "Viewer":
        """A live viewer of a copy of the cells, for a notebook. Its `pattern` reads them back.

        It needs anywidget: `pip install 'cellerity[notebook]'`.

        Args:
            play: Whether it plays at once.
            height: In pixels.
            theme: `"light"` or `"dark"`. The default is the system's.
        """
        from .notebook import Viewer

        return Viewer(self._as_pattern(), play=play, height=height, theme=theme)

    def _repr_png_(self) -> bytes:
        return bytes(self.render())

    def identify(
        self,
        *,
        max_generations: Whole = 100_000,
        max_population: Whole | None = None,
        progress: Progress | None = None,
    ) -> Identity:
        """Runs a copy of the cells, and says what they are.

        Args:
            max_generations: If it is not known by then, its kind is `"unknown"`.
            max_population: The same if it has more cells. The default is 100,000, or four times
                those at the start.
            progress: Is called as `progress(done, total)`, with `max_generations` as the total.

        >>> load("glider").identify().speed
        '(1,1)c/4'
        """
        return _analysis.identify(
            self._running(), limits(max_generations, max_population), progress
        )

    def census(
        self,
        *,
        max_generations: Whole = 100_000,
        max_population: Whole | None = None,
        progress: Progress | None = None,
    ) -> Census:
        """Runs a copy of the cells until they settle, and counts the objects as Catagolue does.

        On a torus they are those of the board's cycle. The arguments are those of `identify`.

        Raises:
            LimitError: The cells have reached one of the limits.

        >>> load("r-pentomino").census().objects["xq4_153"]
        6
        """
        return _analysis.census(self._running(), limits(max_generations, max_population), progress)

    def _summary(self) -> str:
        box, population = self.bounding_box, self.population
        cells = f"{brief(population)} cell{'s' * (population != 1)}"
        where = f" in {in_words(box)}" if box else ""
        return f"{cells}{where}, {self.rule}, generation {brief(self.generation)}"

"""Pictures of cells."""

import os
from base64 import b64encode
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Literal, TypeAlias

from . import _native
from ._arguments import Path, Progress, Whole, count, number, text
from ._geometry import as_box
from ._progress import Report, reporting
from ._value import Value

Format: TypeAlias = Literal["png", "svg", "gif"]
Theme: TypeAlias = Literal["light", "dark"]
Size: TypeAlias = Whole | tuple[Whole, Whole]
Look: TypeAlias = tuple[
    tuple[int, int] | None, float | None, tuple[int, int, int, int] | None, str, bool | None
]
Run: TypeAlias = tuple[int | None, int | None, float | None, bool]

_FORMATS = ("png", "svg", "gif")


class Picture(Value):
    """A PNG, an SVG or a GIF, from `render`, `animate` or `plot`.

    A notebook shows it, and `bytes(picture)` is its file. One that was drawn to a path is not held
    in memory, and is read from there when it is needed.
    """

    __slots__ = ("_format", "_source")
    _format: str
    _source: bytes | str

    def __init__(self) -> None:
        raise TypeError("a picture comes from a pattern's render, animate or plot")

    @property
    def format(self) -> str:
        """`"png"`, `"svg"` or `"gif"`."""
        return self._format

    def save(self, path: Path) -> None:
        """Writes the file. The old one is replaced whole or not at all."""
        name = os.fsdecode(path)
        _check_name(name, self._format)
        _native.save_bytes(name, bytes(self))

    def __bytes__(self) -> bytes:
        if isinstance(self._source, bytes):
            return self._source
        with open(self._source, "rb") as file:
            return file.read()

    def __reduce__(self) -> str:
        raise TypeError("a picture cannot be pickled; bytes(picture) can")

    def __repr__(self) -> str:
        source = self._source
        where = f"of {len(source)} bytes" if isinstance(source, bytes) else f"in {source!r}"
        return f"<Picture: {self._format} {where}>"

    def _repr_mimebundle_(self, include: object = None, exclude: object = None) -> dict[str, str]:
        if self._format == "svg":
            return {"image/svg+xml": bytes(self).decode()}
        encoded = b64encode(bytes(self)).decode()
        if self._format == "png":
            return {"image/png": encoded}
        # Not every notebook shows image/gif.
        return {"text/html": f'<img alt="An animation" src="data:image/gif;base64,{encoded}">'}


def look(
    size: Size | None,
    zoom: float | None,
    window: Sequence[Whole] | None,
    theme: Theme,
    grid: bool | None,
) -> Look:
    sides = None
    if size is not None:
        pair = tuple(size) if isinstance(size, Iterable) else (size, size)
        if len(pair) != 2:
            raise TypeError("size is (width, height), or one number for a square")
        sides = count("width", pair[0], 1, 16384), count("height", pair[1], 1, 16384)
    return (
        sides,
        None if zoom is None else number("zoom", zoom),
        None if window is None else as_box(window),
        text("theme", theme),
        None if grid is None else bool(grid),
    )


def run(generations: Whole | None, step: Whole | None, fps: float | None, follow: bool) -> Run:
    """With no `fps` it is plotted, and with no `generations` it loops."""
    steps = None if step is None else count("step", step, 1)
    length = None if generations is None else count("generations", generations)
    return length, steps, fps, bool(follow)


def draw(
    cells: _native.Pattern | _native.Universe,
    look: Look,
    run: Run | None,
    path: Path | None,
    format: Format | None,
    progress: Progress | None = None,
) -> Picture:
    return draw_with(cells.draw, look, run, path, format, progress)


def draw_with(
    paint: Callable[[_native.Drawing, Report | None], bytes],
    look: Look,
    run: Run | None,
    path: Path | None,
    format: Format | None,
    progress: Progress | None = None,
) -> Picture:
    name = None if path is None else os.fsdecode(path)
    picture = Picture.__new__(Picture)
    picture._format = _format_for(name, format)
    drawing = _native.Drawing(look, run, picture._format, name)
    data = reporting(progress, 1000, partial(paint, drawing))
    picture._source = data if name is None else os.path.abspath(name)
    return picture


def _format_for(name: str | None, format: str | None) -> str:
    if format is not None:
        _check_name(name or "", text("format", format).lower())
        return format.lower()
    if name is not None and _extension(name) not in _FORMATS:
        raise ValueError(f"{name!r} must end in .png, .svg or .gif")
    return "png" if name is None else _extension(name)


def _check_name(name: str, format: str) -> None:
    if _extension(name) not in ("", format):
        raise ValueError(f"the picture's format is {format}, so its name cannot be {name!r}")


def _extension(name: str) -> str:
    return os.path.splitext(name)[1][1:].lower()

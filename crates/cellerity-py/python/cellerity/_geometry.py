"""Rectangles, cells and slices of the plane."""

from collections.abc import Sequence
from typing import NamedTuple, TypeAlias

from ._arguments import Whole, brief, count, integer


class Box(NamedTuple):
    """A rectangle of cells. x grows to the right and y grows down."""

    x: int
    y: int
    width: int
    height: int


NOWHERE = Box(0, 0, 0, 0)

Key: TypeAlias = tuple[Whole | slice, Whole | slice]


def optional_box(area: tuple[int, int, int, int] | None) -> Box | None:
    return None if area is None else Box(*area)


def as_box(area: Sequence[Whole]) -> Box:
    try:
        x, y, width, height = area
    except (TypeError, ValueError):
        raise TypeError("an area is (x, y, width, height)") from None
    return Box(integer("x", x), integer("y", y), count("width", width), count("height", height))


def in_words(box: Box) -> str:
    x, y, width, height = map(brief, box)
    return f"{width} x {height} at ({x}, {y})"


def check_key(key: Key) -> None:
    if not (isinstance(key, tuple) and len(key) == 2):
        raise TypeError(
            "cells are indexed as [x, y] or [left:right, top:bottom]; "
            "for a later generation, call advance(n)"
        )


def sliced(key: Key, whole: Box) -> Box:
    """An end that is left out is that of `whole`."""
    x, width = _span("x", key[0], whole.x, whole.width)
    y, height = _span("y", key[1], whole.y, whole.height)
    return Box(x, y, width, height)


def _span(axis: str, index: Whole | slice, first: int, length: int) -> tuple[int, int]:
    if not isinstance(index, slice):
        return integer(axis, index), 1
    if index.step not in (None, 1):
        raise ValueError("a slice of cells cannot have a step; mirror() turns them round")
    start = first if index.start is None else integer(axis, index.start)
    stop = first + length if index.stop is None else integer(axis, index.stop)
    return start, max(stop - start, 0)

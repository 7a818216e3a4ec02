"""Between arrays of any type and order, and the native grids."""

from functools import cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from . import _native
from ._geometry import Box, in_words

Array: TypeAlias = NDArray[Any]

_SLAB_CELLS = 1 << 16


def as_array(cells: ArrayLike) -> Array:
    if type(cells) is np.ndarray:
        return cells
    if isinstance(cells, np.ndarray) and np.ma.is_masked(cells):
        raise ValueError("the array has masked cells; give them a state with filled()")
    try:
        return np.asarray(cells)
    except ValueError:
        _check_lengths(cells)
        raise


def _check_lengths(cells: object) -> None:
    level: list[tuple[str, Any]] = [("array", cells)]
    while any(hasattr(item, "__len__") and not isinstance(item, str) for _, item in level):
        sizes = [len(item) if hasattr(item, "__len__") else None for _, item in level]
        for (name, _), size in zip(level, sizes, strict=True):
            if size != sizes[0]:
                this, first = (
                    "is one cell" if n is None else f"has length {n}" for n in (size, sizes[0])
                )
                raise ValueError(f"the rows differ: {name} {this}, and {level[0][0]} {first}")
        level = [(f"{name}[{at}]", part) for name, item in level for at, part in enumerate(item)]


def to_grids(array: Array, rule: _native.Rule, states: int | None = None) -> _native.Grids:
    """The array is one board or a batch."""
    return _native.Grids(_as_batch(to_states(array, rule, states)))


def to_states(array: Array, rule: _native.Rule, states: int | None = None) -> Array:
    """As `uint8` in C order. Each cell must be in one of the rule's states, or of so many."""
    if array.dtype.kind not in "biufO":
        raise TypeError(f"cells must be integers or bools, not {array.dtype}")
    if array.dtype.kind == "b":
        array = array.view(np.uint8)
    states = states or rule.colours()
    if array.size and not _is_in_range(array, states):
        _check_each_cell(array, rule, states)
    return _as_bytes(array)


def _as_bytes(array: Array) -> Array:
    """In C order. It goes in slabs, which suits the cache and lets Ctrl-C in between."""
    if array.size <= _SLAB_CELLS or array.dtype == np.uint8 and array.flags.c_contiguous:
        return np.ascontiguousarray(array, np.uint8)
    states = np.empty(array.shape, np.uint8)
    axis = max(range(array.ndim), key=lambda axis: abs(array.strides[axis]))
    source, target = array.swapaxes(0, axis), states.swapaxes(0, axis)
    thickness = max(32, _SLAB_CELLS * len(source) // array.size)
    for start in range(0, len(source), thickness):
        target[start : start + thickness] = source[start : start + thickness]
    return states


def _is_in_range(array: Array, states: int) -> bool:
    """The quick check, for integers alone."""
    if array.dtype.kind not in "iu":
        return False
    # Read as unsigned, a negative number is too high, so one pass finds both.
    unsigned, limit = _unsigned(array.dtype)
    return int(np.maximum.reduce(array.view(unsigned), None)) < min(states, limit)


@cache
def _unsigned(dtype: np.dtype[Any]) -> tuple[np.dtype[Any], int]:
    """The unsigned type of the same size, and the least state that `dtype` cannot hold."""
    return np.dtype(dtype.str.replace("i", "u")), _highest(dtype) + 1


def _check_each_cell(array: Array, rule: _native.Rule, states: int) -> None:
    if array.dtype.kind == "O":
        is_a_state = np.vectorize(lambda cell: cell in range(states), otypes=[bool])(array)
    else:
        is_a_state = (array >= 0) & (array <= min(states - 1, _highest(array.dtype)))
        if array.dtype.kind == "f":
            is_a_state &= np.floor(array) == array
    if not is_a_state.all():
        index = tuple(map(int, np.unravel_index(is_a_state.argmin(), array.shape)))
        known = "0 and 1" if states == 2 else f"0 to {states - 1}"
        place = f" (x = {index[-1]}, y = {index[-2]})" if array.ndim > 1 else ""
        raise ValueError(
            f"the cell at {list(index)}{place} is "
            f"{array.item(index)!r}, but {rule} has only the states {known}"
        )


def _highest(dtype: np.dtype[Any]) -> int:
    return 1 if dtype.kind == "b" else 127 if dtype == np.int8 else 255


def check_room(dtype: np.dtype[Any], rule: _native.Rule) -> None:
    """Fails unless an array of this type can hold every state."""
    if dtype.kind not in "biufO":
        raise TypeError(f"cells must be integers or bools, not {dtype}")
    states = rule.colours()
    if states - 1 > _highest(dtype):
        raise ValueError(f"{rule} has {states} states, which {dtype} cannot hold; use uint8")


def fill(array: Array, grids: _native.Grids) -> None:
    """The array has the grids' shape, and room for their states."""
    if array.itemsize == 1 and array.flags.c_contiguous:
        grids.copy_to(_as_batch(array.view(np.uint8, np.ndarray)))
    else:
        states = np.empty(array.shape, np.uint8)
        grids.copy_to(_as_batch(states))
        array[...] = states


def empty(shape: tuple[int, ...], dtype: DTypeLike, what: str) -> Array:
    dtype = np.dtype(dtype)
    try:
        return np.empty(shape, dtype)
    except (MemoryError, ValueError):
        raise MemoryError(f"an array of {what} is too large for the memory") from None


def window(cells: _native.Pattern | _native.Universe, area: Box, dtype: DTypeLike | None) -> Array:
    array = empty((area.height, area.width), np.uint8 if dtype is None else dtype, in_words(area))
    check_room(array.dtype, cells.rule())
    if array.size:
        fill(array, cells.grid(area))
    return array


def _as_batch(array: Array) -> Array:
    return array if array.ndim == 3 else array[np.newaxis]

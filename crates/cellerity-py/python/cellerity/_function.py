"""A rule from a Python function, which is asked about every case."""

from collections.abc import Callable
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from . import _native
from ._arguments import Whole, count, text
from ._arrays import Array
from ._errors import RuleError

Neighbourhood: TypeAlias = Literal["moore", "von_neumann", "hexagonal", "line"]
By: TypeAlias = Literal["cells", "counts", "sum"]
Function: TypeAlias = Callable[..., Any]

_ARGUMENTS = {"cells": "(cells)", "counts": "(state, counts)", "sum": "(state, total)"}


def tabulate(
    function: Function,
    states: int,
    neighbourhood: str,
    given_range: Whole,
    by: By | None,
    weights: ArrayLike | None,
) -> _native.Rule:
    if not callable(function):
        raise TypeError(f"expected a function, not {type(function).__name__}")
    kind = text("neighbourhood", neighbourhood).lower().replace(" ", "_").replace("-", "_")
    reach = count("range", given_range, 1, 500 if kind == "line" else 50)
    way = by or ("cells" if weights is None else "sum")
    if way not in _ARGUMENTS:
        raise ValueError(f'by must be "cells", "counts" or "sum", not {by!r}')
    if weights is not None and way != "sum":
        raise ValueError(f'weights go with by="sum", and not with by={by!r}')
    _check_signature(function, way)
    shape = (2 * reach + 1,) * (1 if kind == "line" else 2)
    listed = [] if weights is None else _whole_numbers(weights, shape)
    ask = _asker(function, states, way, _outside(kind, reach) if way == "cells" else None)
    return _native.Rule.from_function(ask, (states, kind, reach), way, listed)


def _check_signature(function: Function, way: str) -> None:
    import inspect

    try:
        signature = inspect.signature(function)
    except ValueError:
        return
    try:
        signature.bind(*_ARGUMENTS[way].split())
    except TypeError:
        hints = {
            2: '; with by="counts" or by="sum" it gets two arguments',
            3: "; for CellPyLib's f(n, c, t), give lambda n: f(n, None, None)",
        }
        hint = hints.get(len(signature.parameters), "") if way == "cells" else ""
        raise TypeError(
            f"the function takes {signature}, but is called with {_ARGUMENTS[way]}{hint}"
        ) from None


def _whole_numbers(weights: ArrayLike, shape: tuple[int, ...]) -> list[int]:
    array = np.asarray(weights)
    if array.shape != shape:
        raise ValueError(f"weights has the shape {array.shape}, and at this range needs {shape}")
    if array.dtype.kind not in "biuf" or not (abs(array) < 2**24).all() or (array % 1).any():
        raise ValueError("weights must be whole numbers below 2**24; scale fractions up")
    return [int(weight) for weight in array.flat]


def _outside(kind: str, reach: int) -> Array | None:
    """The places of the square that are no neighbours, if there are any."""
    y, x = np.ogrid[-reach : reach + 1, -reach : reach + 1]
    distances = {"von_neumann": abs(x) + abs(y), "hexagonal": abs(x - y)}
    return distances[kind] > reach if kind in distances else None


def _asker(function: Function, states: int, way: str, outside: Array | None) -> Function:
    # Any kind of number finds its state here.
    known = {state: state for state in range(states)}

    def ask(*case: Any) -> int:
        *own, last = case
        # The function may write to what it is given, and a message has to show the case.
        given = last if way == "sum" else last.copy()
        if outside is not None:
            given = np.ma.MaskedArray(given, outside.copy())
        try:
            answer = function(*own, given)
        except Exception as error:
            raise RuleError(f"the function raised {error!r} for {in_words(*case)}") from error
        is_an_array = type(answer) is np.ndarray and answer.size == 1
        try:
            return known[answer.item() if is_an_array else answer]
        except (KeyError, TypeError):
            raise RuleError(
                f"the function must return a state from 0 to {states - 1}, but returned "
                f"{answer!r:.200} for {in_words(*case)}"
            ) from None

    def in_words(*case: Any) -> str:
        if way == "cells":
            cells = case[0] if outside is None else np.ma.MaskedArray(case[0], outside)
            return f"the neighbourhood\n{cells}"
        return f"state {case[0]} and the {way} {np.asarray(case[1]).tolist()}"

    return ask

"""The arguments that say where cells come from."""

import os
from collections.abc import Iterable, Iterator, Mapping
from typing import Any, TypeAlias

import numpy as np

from . import _native
from ._arguments import WORD, Path, Whole, count, integer
from ._rule import RuleLike, native_rule

CellList: TypeAlias = Iterable[Iterable[Whole]] | Mapping[tuple[int, int], int]


def name(source: Path) -> str:
    text = os.fsdecode(source)
    if ("\n" in text or text.endswith("!")) and not os.path.exists(text):
        raise ValueError("this is a pattern's text, not its name; use Pattern.parse")
    return text


def rule_folders(source: Path | None, rules_dir: Path | None) -> list[str]:
    """In the order of the search. The working folder stands in for a pattern that is no file."""
    given = [] if rules_dir is None else [os.fsdecode(rules_dir)]
    if given and not os.path.isdir(given[0]):
        raise NotADirectoryError(f"rules_dir: there is no folder {given[0]!r}")
    own = None if source is None else _native.pattern_folder(os.fsdecode(source))
    return [*given, ""] if own is None else [own, *given]


def with_states(cells: CellList) -> Iterator[tuple[int, int, int]]:
    """Each cell as (x, y, state)."""
    rows: Iterable[Any] = cells
    if isinstance(cells, Mapping):
        rows = ((*place, state) for place, state in cells.items())
    elif hasattr(cells, "__array__"):
        rows = np.asarray(cells).tolist()
    for index, cell in enumerate(rows):
        try:
            x, y, state = cell if len(cell) == 3 else (*cell, 1)
        except (TypeError, ValueError):
            raise ValueError(f"cell {index} is not (x, y) or (x, y, state): {cell!r:.60}") from None
        if not (type(x) is type(y) is type(state) is int and 0 <= state <= 255):
            x, y = integer(f"cell {index}'s x", x), integer(f"cell {index}'s y", y)
            state = count(f"cell {index}'s state", state, most=255)
        yield x, y, state


def soup(
    width: Whole,
    height: Whole | None,
    seed: Whole,
    density: float | None,
    rule: RuleLike,
    options: _native.Options,
) -> _native.Universe:
    across = count("width", width, most=WORD)
    size = across, across if height is None else count("height", height, most=WORD)
    return _native.Universe.soup(
        size, count("seed", seed, most=WORD), density, native_rule(rule), options
    )

"""Finding patterns to order."""

from __future__ import annotations

import os
import pathlib
from collections.abc import Iterator
from functools import cached_property
from typing import Any, Literal, TypeAlias

from . import _native, _progress, _sources
from ._analysis import Identity, as_identity
from ._arguments import Path, Progress, Whole, count, number, options, text
from ._checkpoint import Checkpoint
from ._objects import ObjectLike, as_object
from ._pattern import Pattern, wrap_pattern
from ._rule import RuleLike, native_rule, wrap_rule
from ._value import check_version

Kind: TypeAlias = Literal["ship", "oscillator", "still", "parent", "fill"]

# For each kind: the arguments that it needs, those of which it needs one, and those it may have.
_ARGUMENTS: dict[str | None, tuple[list[str], list[str], list[str]]] = {
    "ship": (["speed"], ["width", "box"], []),
    "oscillator": (["period", "box"], [], []),
    "still": ([], ["cells", "box"], []),
    "parent": (["source"], [], ["generations", "margin"]),
    "fill": (["source"], [], []),
    None: ([], [], []),
}


class Finds:
    """What `find` has come to. Iterating gives its `patterns`."""

    _inner: _native.Finder

    @staticmethod
    def load(path: Path) -> Finds:
        """Reads a checkpoint, which the command line may have written."""
        return _wrap(_native.Finder.load(os.fsdecode(path)))

    @property
    def outcome(self) -> str:
        """`found`, `none` if the search was exhaustive, or `stopped` if it has not ended."""
        return self._inner.outcome()

    @property
    def description(self) -> str:
        """What was searched for, and what that has shown."""
        return self._inner.description()

    @cached_property
    def patterns(self) -> tuple[Pattern, ...]:
        """The finds, from the fewest cells up. An engine has run each of them."""
        return tuple(map(wrap_pattern, self._inner.patterns()))

    @cached_property
    def identities(self) -> tuple[Identity, ...]:
        """What `identify` says of each."""
        return tuple(map(as_identity, self._inner.identities()))

    @property
    def garden_of_eden(self) -> bool:
        """Whether it is proved that the pattern whose parent was wanted has none of any size."""
        return self._inner.is_garden_of_eden()

    @property
    def partial(self) -> Pattern | None:
        """The longest front of a pattern that a search by rows has come to. It is no find."""
        partial = self._inner.partial()
        return None if partial is None else wrap_pattern(partial)

    @property
    def steps(self) -> int:
        """How many choices the search has tried."""
        return self._inner.steps()

    def __iter__(self) -> Iterator[Pattern]:
        return iter(self.patterns)

    def __len__(self) -> int:
        return len(self.patterns)

    def __getitem__(self, index: int) -> Pattern:
        return self.patterns[index]

    def __repr__(self) -> str:
        return f"<Finds: {self.outcome}, {len(self)} pattern{'' if len(self) == 1 else 's'}>"

    def __getstate__(self) -> tuple[Any, ...]:
        return 1, self._inner.json()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        check_version(self, state[0])
        self._inner = _native.Finder.parse(state[1])


def find(
    kind: Kind | None = None,
    source: ObjectLike | None = None,
    *,
    speed: str | None = None,
    width: Whole | None = None,
    box: Whole | tuple[Whole, Whole] | None = None,
    period: Whole | None = None,
    cells: Whole | None = None,
    generations: Whole | None = None,
    margin: Whole | None = None,
    rule: RuleLike | None = None,
    symmetry: str | None = None,
    all: bool = False,
    fewest: bool = False,
    max_population: Whole | None = None,
    limit: Whole | None = None,
    max_time: float | None = None,
    threads: Whole | None = None,
    memory: Whole | None = None,
    checkpoint: Path | None = None,
    progress: Progress | None = None,
) -> Finds:
    """Finds a spaceship, an oscillator, a strict still life, a parent, or what fits a template.

    An exception that ends the search, such as that of Ctrl-C, has the `Finds` so far as `finds`.

    Args:
        kind: `ship`, `oscillator`, `still`, `parent` or `fill`. A checkpoint can stand for it.
        source: For `parent`, a pattern or a name that `load` takes. For `fill`, the lines of a
            template, or the path of its file.
        speed: A ship's, such as `2c/5`, `c/4d` or `(2,1)c/6`. It is not reduced.
        width: For an orthogonal ship of any length. With a symmetry, it is that of one half.
        box: The width and the height that hold every phase, or the side of a square.
        period: An oscillator's least period.
        cells: Those of a still life.
        generations: How far back a parent is. The default is 1.
        margin: How far it may reach outside the pattern's bounding box. The default is 3.
        rule: The default is that of the source, or Life.
        symmetry: `none`, `odd`, `even` or `gutter`, or in a box also `C2`, `C4`, `D2|`, `D2-`,
            `D2\\\\`, `D2/`, `D4+`, `D4X` or `D8`.
        all: Lists every find, without repeats under symmetry and phase.
        fewest: Seeks the find with the fewest cells.
        max_population: The most cells of a find, in its smallest phase.
        limit: With `all`, stops once there are at least so many finds.
        max_time: Stops after so many seconds.
        threads: The most threads to use. The default is one for each core.
        memory: The most bytes to use.
        checkpoint: A file that gets the search every few seconds. The same call goes on from it,
            with its settings for those that are not given.
        progress: Is called with the steps taken, and the branches of the search that are open.

    >>> find("ship", speed="2c/4", width=5).identities[0].name
    'LWSS'
    >>> find("oscillator", period=3, box=6).outcome
    'none'
    """
    given = {"source": source, "speed": speed, "width": width, "box": box, "period": period}
    _check_arguments(kind, given | {"cells": cells, "generations": generations, "margin": margin})
    if all and fewest:
        raise ValueError("give all or fewest, not both")
    if limit is not None and kind is not None and not all:
        raise ValueError("limit needs all=True")
    if max_time is not None and not number("max_time", max_time) > 0:
        raise ValueError(f"max_time must be above 0, not {max_time}")
    _progress.check(progress)
    native = None if rule is None else native_rule(rule)
    size = None if box is None else _size(box)
    goal: dict[str, object] | None = None
    if kind == "ship" and speed is not None:
        goal = {"speed": text("speed", speed), "width": _small("width", width), "size": size}
    elif kind == "oscillator":
        goal = {"period": _small("period", period), "size": size}
    elif kind == "still":
        goal = {"cells": _small("cells", cells), "size": size}
    elif kind == "parent" and source is not None:
        goal = {
            "child": as_object(source, None if native is None else wrap_rule(native)),
            "generations": _small("generations", 1 if generations is None else generations),
            "margin": _small("margin", margin),
        }
    elif source is not None:
        goal = _template(source)
    settings = {
        "goal": goal,
        "rule": native,
        "symmetry": None if symmetry is None else text("symmetry", symmetry),
        "wanted": "all" if all else "fewest" if fewest else None,
        "max_population": _small("max_population", max_population),
    }
    limits = None if limit is None else count("limit", limit, 1, 2**32 - 1), max_time
    machine = options(threads=threads, memory=memory)
    report = None if progress is None else lambda news: progress(*news)
    with Checkpoint(checkpoint) as file:
        saved = file.read(_native.Finder.load)
        finder = _native.Finder(settings, saved)
        if saved:
            with file.resuming():
                finder = finder.resumed(saved)
        with file.keeping(lambda: finder):
            finder, failure = finder.run(machine, limits, file.native, report)
            if failure:
                vars(failure)["finds"] = _wrap(finder)
                raise failure
    return _wrap(finder)


def _wrap(native: _native.Finder) -> Finds:
    finds = Finds()
    finds._inner = native
    return finds


def _check_arguments(kind: str | None, arguments: dict[str, Any]) -> None:
    if kind not in _ARGUMENTS:
        raise ValueError(f"kind must be ship, oscillator, still, parent or fill, not {kind!r:.60}")
    needed, choices, optional = _ARGUMENTS[kind]
    given = [name for name, value in arguments.items() if value is not None]
    for name in given:
        if name not in needed + choices + optional:
            raise TypeError(f"find({kind!r}) takes no {name}")
    for names in [[name] for name in needed] + [choices] * bool(choices):
        if not set(names) & set(given):
            raise TypeError(f"find({kind!r}) needs {' or '.join(names)}")
    if {"width", "box"} <= set(given):
        raise TypeError("give width or box, not both")


def _small(what: str, value: Whole | None) -> int | None:
    return None if value is None else count(what, value, most=2**32 - 1)


def _size(box: Whole | tuple[Whole, Whole]) -> list[int | None]:
    sides = box if isinstance(box, tuple | list) else (box, box)
    if len(sides) != 2:
        raise ValueError("box must be (width, height)")
    return [_small("box", side) for side in sides]


def _template(source: ObjectLike) -> dict[str, object]:
    if isinstance(source, Pattern):
        raise TypeError("a template is text or a path, since a Pattern has no unknown cells")
    if isinstance(source, str) and "\n" in source:
        return {"template": source.encode(), "folders": _sources.rule_folders(None, None)}
    with pathlib.Path(source).open("rb") as file:
        # The library refuses a larger one.
        return {"template": file.read(2**23), "folders": _sources.rule_folders(source, None)}

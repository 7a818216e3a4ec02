"""Cells that are kept running."""

from __future__ import annotations

import os
from functools import partial
from typing import Any, cast, overload

from . import _native, _sources
from ._arguments import Engine, Path, Progress, Whole, count, integer, options
from ._cells import Cells
from ._errors import warn_of
from ._geometry import Key, check_key
from ._pattern import Pattern, wrap_pattern
from ._progress import reporting
from ._rule import RuleLike, override
from ._value import check_version


class Universe(Cells):
    """Cells in an engine, which advance in place.

    Unlike `Pattern.advance`, it keeps what the engine has learned from one call to the next, never
    holds a large board twice, and is left at a known generation if a run is stopped. While it
    advances, any other use of it is a `RuntimeError`, from a progress function too.

    Indexing is as for a `Pattern`, and `universe[x, y] = state` changes a cell. Universes are
    equal if their patterns and generations are.

    Args:
        source: A pattern, or a path or name as for `load`. The default is no cells.
        rule: A rule in the place of the source's.
        rules_dir: As for `load`.
        engine: `auto` chooses as the run goes. None of the last three changes a result.
        threads: The most threads to use. The default is one for each core.
        memory: The most bytes that the cells may take. The default is what is available.

    >>> universe = Universe("acorn")
    >>> universe.advance(5206)
    >>> universe.generation, universe.population
    (5206, 633)
    """

    __slots__ = ("__weakref__", "_inner", "_settings", "_snapshot")
    _inner: _native.Universe
    _settings: tuple[Engine, Whole | None, Whole | None]
    _snapshot: Pattern | None

    def __init__(
        self,
        source: Pattern | Path | None = None,
        rule: RuleLike | None = None,
        *,
        rules_dir: Path | None = None,
        engine: Engine = "auto",
        threads: Whole | None = None,
        memory: Whole | None = None,
    ) -> None:
        self._settings, self._snapshot = (engine, threads, memory), None
        how = options(*self._settings)
        if source is None or isinstance(source, Pattern):
            pattern = Pattern() if source is None else source
            pattern = pattern if rule is None else pattern.replace(rule=rule)
            self._inner = _native.Universe(pattern._inner, how)
        elif isinstance(source, str | os.PathLike):
            name, folders = _sources.name(source), _sources.rule_folders(source, rules_dir)
            self._inner, doubts = _native.Universe.load(name, override(rule), folders, how)
            warn_of(doubts)
        else:
            raise TypeError(
                f"a universe is made from a Pattern or a path, not {type(source).__name__}; "
                "see Pattern.from_array and Pattern.from_cells"
            )

    @staticmethod
    def soup(
        width: Whole,
        height: Whole | None = None,
        *,
        seed: Whole = 0,
        density: float | None = None,
        rule: RuleLike = "B3/S23",
        engine: Engine = "auto",
        threads: Whole | None = None,
        memory: Whole | None = None,
    ) -> Universe:
        """The cells of `Pattern.soup`, made straight in the engine at one bit each."""
        settings = engine, threads, memory
        return wrap_universe(
            _sources.soup(width, height, seed, density, rule, options(*settings)), settings
        )

    def advance(self, generations: Whole = 1, *, progress: Progress | None = None) -> None:
        """Takes exactly this many steps.

        After Ctrl-C, a `MemoryError` or an exception from `progress`, the cells are whole, at the
        `generation` that they have reached.

        Args:
            generations: Any whole number from 0 up.
            progress: Is called as `progress(done, total)`, in generations.
        """
        steps = count("generations", generations)
        self._snapshot = None
        reporting(progress, steps, partial(self._inner.advance, steps))

    def run_backwards(self, generations: Whole = 1, *, progress: Progress | None = None) -> None:
        """Undoes exactly this many steps of a reversible Margolus rule.

        The generation counts down. Before 0 it is 0 where it would be even, and otherwise 1.

        >>> universe = Universe.soup(20, rule="Critters")
        >>> start = universe.pattern
        >>> universe.advance(501)
        >>> universe.run_backwards(501)
        >>> universe.pattern == start, universe.generation
        (True, 0)
        """
        steps = count("generations", generations)
        self._snapshot = None
        reporting(progress, steps, partial(self._inner.run_backwards, steps))

    @property
    def engine(self) -> Engine:
        """The engine in use, which `auto` can change as it runs."""
        return cast(Engine, self._inner.engine())

    @property
    def pattern(self) -> Pattern:
        """A copy of the cells. Assigning to it changes the cells, but not the rule or generation.

        >>> universe = Universe("glider")
        >>> universe.pattern |= load("block").translate(10, 0)
        >>> universe.population
        9
        """
        snapshot = self._snapshot
        if snapshot is None or snapshot.generation != self.generation:
            self._snapshot = snapshot = wrap_pattern(self._inner.pattern())
        return snapshot

    @pattern.setter
    def pattern(self, pattern: Pattern) -> None:
        if not isinstance(pattern, Pattern):
            raise TypeError(f"expected a Pattern, not {type(pattern).__name__}")
        rule = self._inner.rule()
        is_out_of_step = (pattern.generation - self.generation) % 2
        if is_out_of_step and rule.has_phases() and pattern._inner.rule() == rule:
            raise ValueError(
                f"odd and even generations differ under {rule}, so the pattern's generation "
                "and the universe's must both be even or both be odd"
            )
        self._snapshot = None
        self._inner.set_pattern(pattern._inner)

    def _as_pattern(self) -> Pattern:
        return self.pattern

    def _running(self) -> _native.Universe:
        return self._inner

    @overload
    def __getitem__(self, key: tuple[Whole, Whole]) -> int: ...
    @overload
    def __getitem__(self, key: tuple[slice, Whole | slice] | tuple[Whole, slice]) -> Pattern: ...
    def __getitem__(self, key: Any) -> int | Pattern:
        check_key(key)
        x, y = key
        if not isinstance(x, slice) and not isinstance(y, slice):
            return self._inner.cell(integer("x", x), integer("y", y))
        part: Pattern = self.pattern[key]
        return part

    def __setitem__(self, key: Key, state: Whole) -> None:
        check_key(key)
        x, y = key
        if isinstance(x, slice) or isinstance(y, slice):
            raise TypeError("only one cell can be set; for more, assign to universe.pattern")
        cell = integer("x", x), integer("y", y), count("state", state, most=self.rule.states - 1)
        self._snapshot = None
        self._inner.set_cell(*cell)

    # Or these would take it for a sequence.
    __iter__ = None
    __contains__ = None

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Universe):
            return NotImplemented
        return self.generation == other.generation and self.pattern == other.pattern

    def __repr__(self) -> str:
        return f"<Universe: {self._summary()}>"

    def __getstate__(self) -> tuple[Any, ...]:
        engine, *caps = self._settings
        return 1, self.pattern, engine, *(None if cap is None else int(cap) for cap in caps)

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        check_version(self, state[0])
        _, pattern, engine, threads, memory = state
        Universe.__init__(self, pattern, engine=engine, threads=threads, memory=memory)


def wrap_universe(
    native: _native.Universe, settings: tuple[Engine, Whole | None, Whole | None]
) -> Universe:
    universe = Universe.__new__(Universe)
    universe._inner, universe._settings, universe._snapshot = native, settings, None
    return universe

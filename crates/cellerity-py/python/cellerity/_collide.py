"""Every way in which some objects can meet."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from os import PathLike
from typing import overload

from . import _native, _progress
from ._arguments import Progress, Whole, count, limits, options
from ._objects import ObjectLike, as_object
from ._pattern import Pattern, wrap_pattern
from ._rule import RuleLike


@dataclass(frozen=True)
class Collision:
    """One of some `Collisions`.

    Attributes:
        pattern: The objects, shortly before they meet.
        objects: Each apgcode that it leaves with its count, the commonest first.
        names: The names of those that have one, by apgcode.
        cut_off: `too_long`, `too_large` or `too_wide` if it reached a limit. It then has no objects.
    """

    pattern: Pattern
    objects: dict[str, int]
    names: dict[str, str]
    cut_off: str | None


class Collisions(Sequence[Collision]):
    """What `collide` keeps, as a sequence. Each `Collision` is made when it is asked for."""

    __slots__ = ("_inner", "_numbers")
    _inner: _native.Collisions
    _numbers: Sequence[int]

    @property
    def tried(self) -> int:
        """How many were run, whether they were kept or not."""
        return self._inner.total()

    @overload
    def __getitem__(self, index: int) -> Collision: ...
    @overload
    def __getitem__(self, index: slice) -> list[Collision]: ...
    def __getitem__(self, index: int | slice) -> Collision | list[Collision]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        cells, rows, cut_off = self._inner.get(self._numbers[index])
        objects = {code: number for code, _, number in rows}
        names = {code: name for code, name, _ in rows if name}
        return Collision(wrap_pattern(cells), objects, names, cut_off)

    def __len__(self) -> int:
        return len(self._numbers)

    def __repr__(self) -> str:
        return f"<Collisions: {len(self)} of {self.tried}>"


def collide(
    first: ObjectLike,
    second: ObjectLike,
    third: ObjectLike | None = None,
    *,
    rule: RuleLike | None = None,
    within: Whole = 20,
    makes: ObjectLike | Iterable[ObjectLike] = (),
    clean: bool = False,
    max_generations: Whole = 100_000,
    max_population: Whole = 100_000,
    threads: Whole | None = None,
    progress: Progress | None = None,
) -> Collisions:
    """Tries every different way in which two or three objects can meet, and takes each census.

    Args:
        first: A still life, an oscillator or a spaceship, as a pattern or a name that `load` takes.
        second: Another, or the same.
        third: A third, such as `"glider"`.
        rule: One with two states and a range of 1. The default is Life, unless an object has another.
        within: The last of three arrives at most so many generations after the others have met.
        makes: Keeps only those that leave this object, or all of these.
        clean: Keeps only those that leave nothing else.
        max_generations: A collision that has not settled by then is cut off.
        max_population: So is one with more cells than this.
        threads: The most threads to use. The default is one for each core.
        progress: Is called as `progress(done, total)`, in collisions.

    >>> collide("glider", "glider")
    <Collisions: 71 of 71>
    >>> collide("glider", "glider", makes="eater", clean=True)[0].names
    {'xs7_178c': 'eater 1'}
    """
    given = None if rule is None else Pattern(rule=rule).rule
    one = wrap_pattern(as_object(first, given))
    # A name or an apgcode can be of the first one's rule without saying so.
    usual = given or (None if one.rule == Pattern().rule else one.rule)

    def native_object(each: ObjectLike) -> _native.Pattern:
        cells = wrap_pattern(as_object(each, usual))
        return (cells.replace(rule=given) if given else cells)._inner

    last = None if third is None else (native_object(third), count("within", within, most=1000))
    most = limits(max_generations, max_population)
    native = _native.Collisions(native_object(one), native_object(second), last, most)
    objects = [makes] if isinstance(makes, Pattern | str | PathLike) else makes
    wanted = [row for each in objects for row in native.objects_of(native_object(each))]

    def report(counts: tuple[int, int]) -> None:
        if progress and counts[1]:
            progress(*counts)

    _progress.check(progress)
    kept = Collisions()
    kept._inner = native = native.run(options(threads=threads), report)
    report((native.total(), native.total()))
    kept._numbers = native.making(wanted, bool(clean)) if wanted or clean else range(native.total())
    return kept

"""The objects that a pattern has now."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeAlias

from . import _native
from ._arguments import Path, Whole, brief, count, integer
from ._cells import Cells
from ._rule import Rule

if TYPE_CHECKING:
    from ._pattern import Pattern

ObjectLike: TypeAlias = "Pattern | Path"
"""A pattern, a name that `load` takes, or RLE."""


def as_object(given: ObjectLike, rule: Rule | None) -> _native.Pattern:
    """A name is read under `rule`, without its board."""
    from ._pattern import Pattern, load

    if isinstance(given, Pattern):
        return given._inner
    plane = None if rule is None else Pattern(rule=rule).replace(rule=":T0,0").rule
    if isinstance(given, str) and given.rstrip().endswith("!") and not os.path.exists(given):
        return (Pattern() if given == "!" else Pattern.parse(given, plane))._inner
    return load(given, plane)._inner


def wrap(native: _native.Pattern) -> Pattern:
    from ._pattern import wrap_pattern

    return wrap_pattern(native)


@dataclass(frozen=True)
class Match:
    """One place at which an object stands.

    Attributes:
        x: The left of its box.
        y: The top.
        phase: How many generations older it is than the object that was given.
        rotation: The degrees by which it is turned from that, for `rotate`, unless it is mirrored.
        mirror: The way in which it is, for `mirror`. Both are None for some turns of hexagons.
        displacement: How far it moves right and down in a period, if it comes back.
        pattern: Its cells, where they are.
    """

    x: int
    y: int
    phase: int
    rotation: int | None
    mirror: str | None
    displacement: tuple[int, int] | None
    pattern: Pattern


class Matches:
    """What `Pattern.match` finds. They can be far more than could be listed.

    Iterating gives each `Match` as it is asked for, in no promised order.
    """

    __slots__ = ("_inner",)
    _inner: _native.Matches

    @property
    def count(self) -> int:
        """How many there are. `len` gives it too, up to 2**63."""
        return self._inner.count()

    def __iter__(self) -> Iterator[Match]:
        for cells, phase, way, displacement in self._inner.rows():
            rotation, mirror = (int(way), None) if way and way.isdigit() else (None, way)
            x, y, _, _ = cells.bounding_box()
            yield Match(x, y, phase, rotation, mirror, displacement, wrap(cells))

    def __len__(self) -> int:
        return self.count

    def __bool__(self) -> bool:
        return self.count > 0

    def __repr__(self) -> str:
        return f"<Matches: {brief(self.count)}>"


@dataclass(frozen=True)
class Piece:
    """An object, or an active clump, whose apgcode, period and displacement are None.

    Attributes:
        x: The left of its box.
        y: The top.
        name: What it is called, if it is one of Life's common objects.
        apgcode: Catagolue's code for it.
        period: The generations until it comes back.
        displacement: How far it moves right and down in that time.
        pattern: Its cells, where they are.
    """

    x: int
    y: int
    name: str | None
    apgcode: str | None
    period: int | None
    displacement: tuple[int, int] | None
    pattern: Pattern


class Split:
    """What `Pattern.split` finds. The pieces can be far more than could be listed.

    Iterating gives each `Piece` as it is asked for, in no promised order.
    """

    __slots__ = ("_inner",)
    _inner: _native.Split

    @property
    def count(self) -> int:
        """How many pieces there are. `len` gives it too, up to 2**63."""
        return sum(self.objects.values()) + self.active

    @property
    def objects(self) -> dict[str, int]:
        """Each apgcode with its count, the commonest first."""
        return {code: number for code, _, number in self._inner.objects()}

    @property
    def names(self) -> dict[str, str]:
        """The names of those that have one, by apgcode."""
        return {code: name for code, name, _ in self._inner.objects() if name}

    @property
    def active(self) -> int:
        """How many pieces do not repeat."""
        return self._inner.active()

    @property
    def rest(self) -> Pattern:
        """The cells of any clump that is too large to list, or that goes round a torus."""
        return wrap(self._inner.rest())

    def __iter__(self) -> Iterator[Piece]:
        names = self.names
        for cells, code, period, displacement in self._inner.rows():
            x, y, _, _ = cells.bounding_box()
            yield Piece(x, y, names.get(code), code, period, displacement, wrap(cells))

    def __len__(self) -> int:
        return self.count

    def __bool__(self) -> bool:
        return self.count > 0

    def __repr__(self) -> str:
        return f"<Split: {brief(self.count)} pieces, {brief(self.active)} of them active>"


def _clearance(cells: Whole | None) -> int | None:
    return None if cells is None else count("clearance", cells, most=64)


class WithObjects(Cells):
    """What a pattern can be asked about its objects. The time follows its different squares."""

    __slots__ = ()
    _inner: _native.Pattern

    def match(self, object: ObjectLike, *, clearance: Whole | None = None) -> Matches:
        """Finds where an object stands clear of other cells, in any phase and orientation.

        Args:
            object: A pattern, a name that `load` takes, or RLE. It is run under this pattern's rule.
            clearance: No other cell may be within so many of its own. The default is 1, or the
                rule's range.

        >>> load("gosper-gun").advance(30 * 10**12).match("glider").count
        1000000000000
        """
        found = Matches()
        target = as_object(object, self.rule)
        found._inner = _native.Matches(self._inner, target, _clearance(clearance))
        return found

    def substitute(
        self,
        old: ObjectLike,
        new: ObjectLike,
        *,
        offset: tuple[Whole, Whole] = (0, 0),
        clearance: Whole | None = None,
    ) -> Pattern:
        """Puts `new` in the place of each `match` of `old`, in the same phase and orientation.

        Args:
            offset: How far the top left corner of `new` is right of and below that of `old`.

        >>> load("gosper-gun").advance(300).substitute("glider", "lwss").match("lwss").count
        10
        """
        right, down = (max(-(2**20), min(integer("offset", by), 2**20)) for by in offset)
        objects = as_object(old, self.rule), as_object(new, self.rule)
        return wrap(_native.substitute(self._inner, *objects, (right, down), _clearance(clearance)))

    def split(self) -> Split:
        """Takes the cells apart into objects, as they are now.

        An object comes back within 256 generations when it is alone. Other cells are in active
        clumps.

        >>> [piece.name for piece in load("xs8_rr").split()]
        ['block', 'block']
        """
        pieces = Split()
        pieces._inner = _native.Split(self._inner)
        return pieces

    def canonical(self) -> Pattern:
        """The one form of all patterns that differ from this only in place, orientation or phase.

        >>> glider = load("glider")
        >>> glider.canonical() == glider.advance(7).rotate(90).canonical()
        True
        """
        return wrap(_native.canonical(self._inner))

    def rewind(self, generations: Whole, *, check: bool = True) -> Pattern:
        """Takes each glider, other spaceship and oscillator back by so many generations.

        Args:
            check: Whether the result is run, and refused unless it leads to this pattern. Without
                that, cells that are in no object stay as they are.

        >>> load("glider").rewind(40).bounding_box
        Box(x=-10, y=-10, width=3, height=3)
        """
        return wrap(_native.rewind(self._inner, count("generations", generations), bool(check)))

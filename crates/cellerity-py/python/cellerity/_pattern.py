"""Cells as a value."""

from __future__ import annotations

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import partial
from types import EllipsisType
from typing import IO, Any, Literal, TypeAlias, get_args, overload

from numpy.typing import ArrayLike

from . import _arrays, _native, _series, _sources
from ._arguments import Engine, Path, Progress, Whole, brief, count, integer, options, text
from ._arrays import Array
from ._cells import Cells
from ._errors import warn_of
from ._geometry import NOWHERE, Key, check_key, sliced
from ._objects import WithObjects
from ._progress import reporting
from ._rule import RuleLike, native_rule, override
from ._sources import CellList
from ._value import Value, check_version

_Mirror: TypeAlias = Literal["left-right", "top-bottom", "diagonal", "antidiagonal"]

# Some 12 GB of tuples.
_LONGEST_LIST = 10**8


class Pattern(WithObjects, Value):
    """Cells at their places in the plane, with a rule and a generation. It never changes.

    Get one from `load`, `parse`, `from_array`, `from_cells` or `soup`; `Pattern()` is empty. Equal
    squares are stored once, so it can have 10**12 cells and more.

    It is a set of live cells: `len`, `in`, iteration, `|`, `&`, `-`, `^`, `<=` and `>=` work. A
    result has the rule and generation of the left operand, and a cell of both has its state there.
    `<=` and `>=` compare states too, but not rules. Patterns are equal if they have the same rule,
    and the same states at the same places.

    `pattern[x, y]` is the state of a cell, and `pattern[left:right, top:bottom]` a part. These are
    coordinates, so x comes first and a negative number does not count from the end.

    >>> glider = Pattern.parse("bo$2bo$3o!")
    >>> glider.advance(4) == glider.translate(1, 1)
    True
    >>> print(glider | glider.rotate(180).translate(7, 2))
    .o...ooo
    ..o..o..
    ooo...o.
    """

    __slots__ = ("_inner",)
    _inner: _native.Pattern

    def __init__(self, *refused: None, rule: RuleLike = "B3/S23") -> None:
        # Rows of states and a list of cells can look alike, so neither is guessed.
        if refused:
            raise TypeError("use Pattern.from_array, Pattern.from_cells, Pattern.parse or load")
        self._inner = _native.Pattern.from_cells((), native_rule(rule))

    @staticmethod
    def parse(
        text: str | bytes, rule: RuleLike | None = None, *, rules_dir: Path | None = None
    ) -> Pattern:
        """Reads RLE, an apgcode or any other format from text. The rest is as for `load`."""
        native, doubts = _parse(text, rule, rules_dir)
        warn_of(doubts)
        return wrap_pattern(native)

    @staticmethod
    def from_array(array: ArrayLike, rule: RuleLike = "B3/S23") -> Pattern:
        """The cells of an array or of nested lists, with the axes (y, x).

        The array's top left is at (0, 0). On a bounded board it is centred, as the board is.
        """
        cells, native = _arrays.as_array(array), native_rule(rule)
        if cells.ndim != 2:
            raise ValueError(f"the array has the shape {cells.shape}, and a pattern has 2 axes")
        # A diagram can have a state of its own.
        grids = _arrays.to_grids(cells, native, native.states())
        return wrap_pattern(_native.Pattern.from_grid(grids, native))

    @staticmethod
    def from_cells(cells: CellList, rule: RuleLike = "B3/S23") -> Pattern:
        """The cells given as (x, y) or (x, y, state), or as a dict from (x, y) to the state.

        >>> Pattern.from_cells([(0, 0), (1, 0), (2, 0)]).advance().cells()
        [(1, -1), (1, 0), (1, 1)]
        """
        # As an array, it would be rows of states.
        if isinstance(cells, Cells) and not isinstance(cells, Pattern):
            raise TypeError("a Universe is not a list of cells; its `pattern` has them")
        listed = cells._inner.cells(True) if isinstance(cells, Pattern) else None
        return wrap_pattern(
            _native.Pattern.from_cells(listed or _sources.with_states(cells), native_rule(rule))
        )

    @staticmethod
    def soup(
        width: Whole,
        height: Whole | None = None,
        *,
        seed: Whole = 0,
        density: float | None = None,
        rule: RuleLike = "B3/S23",
    ) -> Pattern:
        """Random cells, centred on (0, 0). A seed gives the same soup as on the command line.

        Args:
            width: Its columns.
            height: Its rows. The default is as many.
            seed: From 0 to 2**64 - 1.
            density: The chance that a cell is not in state 0. By default all states are as likely.
            rule: A cyclic rule without a board gets a torus of the soup's size.
        """
        return wrap_pattern(_sources.soup(width, height, seed, density, rule, options()).pattern())

    @staticmethod
    def names() -> list[str]:
        """What `load` knows by name: famous small patterns, and the objects that a census names."""
        return _native.pattern_names()

    @property
    def name(self) -> str | None:
        """The name that its file gave it."""
        return self._inner.notes()[0]

    @property
    def author(self) -> str | None:
        """Who found or built it, as its file says."""
        return self._inner.notes()[1]

    @property
    def comments(self) -> tuple[str, ...]:
        """The lines of comment in its file."""
        return tuple(self._inner.notes()[2])

    def advance(
        self,
        generations: Whole = 1,
        *,
        engine: Engine = "auto",
        threads: Whole | None = None,
        memory: Whole | None = None,
        progress: Progress | None = None,
    ) -> Pattern:
        """The pattern so many generations later. The keywords are as for a `Universe`.

        >>> load("gosper-gun").advance(10**18).population
        166666666666666713
        """
        steps = count("generations", generations)
        universe = _native.Universe(self._inner, options(engine, threads, memory))
        reporting(progress, steps, partial(universe.advance, steps))
        return wrap_pattern(universe.pattern())

    def generations(
        self,
        generations: Whole | None = None,
        *,
        step: Whole = 1,
        engine: Engine = "auto",
        threads: Whole | None = None,
        memory: Whole | None = None,
    ) -> Iterator[Pattern]:
        """This pattern, and then every `step`th of the next `generations`, or of all for ever.

        >>> [phase.population for phase in load("beacon").generations(3)]
        [6, 8, 6, 8]
        """
        universe = _native.Universe(self._inner, options(engine, threads, memory))
        return map(wrap_pattern, _series.patterns(universe, generations, step))

    def populations(
        self,
        generations: Whole,
        *,
        step: Whole = 1,
        engine: Engine = "auto",
        threads: Whole | None = None,
        memory: Whole | None = None,
        progress: Progress | None = None,
    ) -> Array:
        """The population now, and at every `step`th of the next `generations`.

        Returns:
            A structured array, which `pandas.DataFrame` takes. Its fields are `generation` and
            `population`, and for a cyclic rule `state_0`, `state_1` and so on. A field is int64,
            or of Python's ints if it outgrows that.

        >>> load("r-pentomino").populations(4)["population"]
        array([5, 6, 7, 9, 8])
        """
        universe = _native.Universe(self._inner, options(engine, threads, memory))
        return _series.populations(universe, generations, step, progress)

    def translate(self, right: Whole, down: Whole) -> Pattern:
        """The same cells, moved. This copies nothing."""
        return wrap_pattern(self._inner.translated(integer("right", right), integer("down", down)))

    def move_to(self, x: Whole = 0, y: Whole = 0) -> Pattern:
        """The same cells, with the top left of their bounding box at (x, y)."""
        box = self.bounding_box or NOWHERE
        return self.translate(integer("x", x) - box.x, integer("y", y) - box.y)

    def rotate(self, degrees: Whole = 90) -> Pattern:
        """The same cells, turned clockwise by a multiple of 90 degrees.

        They turn about the centre of a bounded board, and otherwise about the cell (0, 0).
        """
        angle = integer("degrees", degrees) % 360
        if angle % 90:
            raise ValueError(f"degrees must be a multiple of 90, not {degrees}")
        return wrap_pattern(self._inner.transformed(str(angle)))

    def mirror(self, way: _Mirror = "left-right") -> Pattern:
        """The same cells, mirrored about the point that they `rotate` about.

        Args:
            way: `left-right`, `top-bottom`, `diagonal` or `antidiagonal`, which put (x, y) at
                (-x, y), (x, -y), (y, x) and (-y, -x).
        """
        if way not in get_args(_Mirror):
            raise ValueError(f"way must be one of {', '.join(get_args(_Mirror))}, not {way!r}")
        return wrap_pattern(self._inner.transformed(way))

    def replace(
        self,
        *,
        rule: RuleLike | EllipsisType = ...,
        generation: Whole | EllipsisType = ...,
        name: str | None | EllipsisType = ...,
        author: str | None | EllipsisType = ...,
        comments: str | Iterable[str] | EllipsisType = ...,
    ) -> Pattern:
        """The same cells, with whatever is given in the place of what they had.

        A rule that names no board keeps the old one's. As in `load`, marks that the new rule
        lacks are left out, and under a Margolus or triangular rule the cells move by one if a
        new board would change what they do.

        >>> load("glider").replace(rule="HighLife", name="Mine")
        <Pattern 'Mine': 5 cells in 3 x 3 at (0, 0), B36/S23, generation 0>
        """
        native = self._inner
        old_name, old_author, old_comments = native.notes()
        lines = comments.splitlines() if isinstance(comments, str) else comments
        notes = (
            old_name if name is ... else name,
            old_author if author is ... else author,
            old_comments if lines is ... else list(lines),
        )
        return wrap_pattern(
            native.replaced(
                native.rule() if rule is ... else native_rule(rule, instead_of=native.rule()),
                self.generation if generation is ... else count("generation", generation),
                notes,
            )
        )

    @overload
    def cells(self, *, states: Literal[False] = False) -> list[tuple[int, int]]: ...
    @overload
    def cells(self, *, states: Literal[True]) -> list[tuple[int, int, int]]: ...
    @overload
    def cells(self, *, states: bool) -> list[tuple[int, int]] | list[tuple[int, int, int]]: ...
    def cells(self, *, states: bool = False) -> list[Any]:
        """The cells not in state 0, in reading order: each as (x, y), or as (x, y, state)."""
        if self.population > _LONGEST_LIST:
            raise MemoryError(
                f"{brief(self.population)} cells are too many for a list; slice the pattern, or "
                "iterate over it"
            )
        # Those of each row come in order. Unlike a sort, this hears Ctrl-C.
        rows = defaultdict(list)
        for cell in self._inner.cells(bool(states)):
            rows[cell[1]].append(cell)
        return [cell for y in sorted(rows) for cell in rows[y]]

    def to_text(self, format: str = "rle") -> str:
        """What `save` would write, and `parse` reads.

        Args:
            format: `rle`, `macrocell`, `plaintext`, `picture`, `life106` or `apgcode`.
        """
        written, losses = self._inner.text(text("format", format))
        warn_of(losses)
        return written

    def _as_pattern(self) -> Pattern:
        return self

    def _running(self) -> _native.Universe:
        return _native.Universe(self._inner, options())

    @overload
    def __getitem__(self, key: tuple[Whole, Whole]) -> int: ...
    @overload
    def __getitem__(self, key: tuple[slice, Whole | slice] | tuple[Whole, slice]) -> Pattern: ...
    def __getitem__(self, key: Key) -> int | Pattern:
        check_key(key)
        x, y = key
        if isinstance(x, slice) or isinstance(y, slice):
            return wrap_pattern(self._inner.cropped(sliced(key, self.bounding_box or NOWHERE)))
        return self._inner.get(integer("x", x), integer("y", y))

    def __contains__(self, cell: object) -> bool:
        if not (isinstance(cell, tuple) and len(cell) == 2):
            raise TypeError("only a cell, as (x, y), can be in a pattern; for a part, use <=")
        return self._inner.get(integer("x", cell[0]), integer("y", cell[1])) != 0

    def __iter__(self) -> Iterator[tuple[int, int]]:
        """The live cells as (x, y), as they are asked for and in no promised order."""
        return self._inner.cells(False)

    # Or `reversed` would take this for a sequence.
    __reversed__ = None

    def __len__(self) -> int:
        return self.population

    def __bool__(self) -> bool:
        return self.population != 0

    def _combined(self, operator: str, other: Pattern) -> Pattern:
        if not isinstance(other, Pattern):
            return NotImplemented
        return wrap_pattern(self._inner.combined(operator, other._inner))

    def __or__(self, other: Pattern) -> Pattern:
        return self._combined("|", other)

    def __and__(self, other: Pattern) -> Pattern:
        return self._combined("&", other)

    def __sub__(self, other: Pattern) -> Pattern:
        return self._combined("-", other)

    def __xor__(self, other: Pattern) -> Pattern:
        return self._combined("^", other)

    def __le__(self, other: Pattern) -> bool:
        if not isinstance(other, Pattern):
            return NotImplemented
        return self._inner.is_subset(other._inner)

    def __lt__(self, other: Pattern) -> bool:
        if not isinstance(other, Pattern):
            return NotImplemented
        return self.population < other.population and self <= other

    def _course(self) -> tuple[_native.Rule, bool]:
        """All but the cells that decides what becomes of them."""
        return self._inner.rule(), self._inner.is_in_odd_phase()

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Pattern):
            return NotImplemented
        return self._course() == other._course() and self._inner.has_same_cells(other._inner)

    def __hash__(self) -> int:
        return hash((self._course(), self._inner.hash_of_cells()))

    def __repr__(self) -> str:
        name = "" if self.name is None else f" {self.name[:60]!r}"
        return f"<Pattern{name}: {self._summary()}>"

    def __str__(self) -> str:
        """A picture of the bounding box, or `repr` if that is too large to look at."""
        box = self.bounding_box
        if box is None or box.width > 120 or box.height > 120:
            return repr(self)
        letters = ".o" if self.rule.states == 2 else ".123456789"
        rows = self.to_array(box).tolist()
        return "\n".join("".join(letters[n : n + 1] or "+" for n in row) for row in rows)

    def __getstate__(self) -> tuple[Any, ...]:
        bare = self._inner.replaced(self._inner.rule(), 0, (None, None, []))
        return 1, self.rule, bare.text("macrocell")[0], self.generation, self._inner.notes()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        check_version(self, state[0])
        _, rule, macrocell, generation, notes = state
        bare, _ = _parse(macrocell, rule, None)
        self._inner = bare.replaced(rule._inner, generation, notes)


def load(
    source: Path | IO[str] | IO[bytes],
    rule: RuleLike | None = None,
    *,
    rules_dir: Path | None = None,
) -> Pattern:
    """Reads a pattern in RLE, macrocell, plaintext, Life 1.0x or MCell, or a matrix of 0 and 1.

    It may be gzipped, or in a zip archive with its rule file.

    What is doubtful in it is reported as a `FormatWarning`.

    Args:
        source: A path or an open file. If there is no such file, it can be one of
            `Pattern.names()`, an apgcode, or a soup of a `Search` such as `soup:C1:k_test7`.
            One of several patterns in an archive is named as in `bundle.zip/guns/p30.rle`.
        rule: A rule in the place of the file's, which keeps the file's board unless it names one. It
            can also be only a board, such as `":T100,80"`, or `":T0,0"` for the infinite plane.
        rules_dir: Where to find rule files, after the pattern's own folder.

    Raises:
        FormatError: It is malformed. The message names the file, the line and the cause.

    >>> load("glider")
    <Pattern 'Glider': 5 cells in 3 x 3 at (0, 0), B3/S23, generation 0>
    """
    if isinstance(source, str | os.PathLike):
        folders = _sources.rule_folders(source, rules_dir)
        native, doubts = _native.load(_sources.name(source), override(rule), folders)
    elif hasattr(source, "read"):
        name = getattr(source, "name", None)
        name = name if isinstance(name, str) else None
        native, doubts = _parse(source.read(), rule, rules_dir, name)
    else:
        raise TypeError(f"load takes a path, a name or an open file, not {type(source).__name__}")
    warn_of(doubts)
    return wrap_pattern(native)


def _parse(
    text: str | bytes, rule: RuleLike | None, rules_dir: Path | None, name: str | None = None
) -> tuple[_native.Pattern, list[str]]:
    if not isinstance(text, str | bytes | bytearray):
        raise TypeError(f"a pattern is parsed from str or bytes, not {type(text).__name__}")
    data = text.encode() if isinstance(text, str) else bytes(text)
    return _native.parse(data, name, override(rule), _sources.rule_folders(None, rules_dir))


def wrap_pattern(native: _native.Pattern) -> Pattern:
    pattern = Pattern.__new__(Pattern)
    pattern._inner = native
    return pattern

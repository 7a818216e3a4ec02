"""How cells change."""

from __future__ import annotations

import os
from functools import lru_cache
from numbers import Integral
from typing import TypeAlias

from numpy.typing import ArrayLike

from . import _function, _native
from ._arguments import WORD, Boundary, Path, Whole, count, wraps
from ._errors import warn_of
from ._function import By, Function, Neighbourhood
from ._geometry import Box, optional_box
from ._value import Value, check_version


class Rule(Value):
    """How cells change, and the board on which they do it.

    Whatever takes a `Rule` also takes its text. Rules are equal however they were spelled.

    Args:
        rule: A notation such as `B36/S23`, `345/2/4` or `R1/T3/C3/NM`, one of `Rule.names()`, or
            the name, the path or the whole text of one of Golly's rule files. A suffix such as
            `:T100,80` (a torus) or `:P100,80` (dead edges) gives it a board.

    Raises:
        RuleError: It is malformed or unknown.

    >>> Rule("HighLife")
    Rule('B36/S23')
    >>> Rule("23/36") == Rule("b36s23")
    True
    """

    __slots__ = ("_inner",)
    _inner: _native.Rule

    def __init__(self, rule: RuleLike = "B3/S23") -> None:
        self._inner = native_rule(rule)

    @staticmethod
    def from_function(
        function: Function,
        states: Whole = 2,
        neighbourhood: Neighbourhood = "moore",
        range: Whole = 1,
        *,
        by: By | None = None,
        weights: ArrayLike | None = None,
    ) -> Rule:
        """The rule in which a function gives each cell's next state.

        The function is called once for each case while the rule is made, and never again, so it
        must depend on nothing but its arguments. The rule is then compiled like any other. It
        prints in a known notation if it has one.

        Args:
            function: By default it gets the neighbourhood as an array of integers: a square with
                the axes (y, x), or for `"line"` one row. The places of the square that are no
                neighbours are masked.
            states: How many a cell can be in, from 2 to 256.
            neighbourhood: `"moore"`, `"von_neumann"`, `"hexagonal"` (without the north-east and
                the south-west), or `"line"` for one dimension.
            range: How far it reaches: up to 50, or 500 on a line.
            by: `"counts"` says that only counts matter. The function then gets the cell's state,
                and an array of how many neighbours are in each state. With `"sum"` it gets the
                cell's state, and the sum of the neighbours' states.
            weights: For a sum, a whole number for each place of the square or row, the cell's own
                included. They imply `by="sum"`.

        Raises:
            RuleError: The function has raised, or returned no state. The message shows the case.
            ValueError: There are over 2**24 cases. Counts or a sum have far fewer.

        >>> Rule.from_function(lambda cells: cells[0] ^ (cells[1] | cells[2]), 2, "line")
        Rule('W30')
        >>> Rule.from_function(lambda state, counts: counts[1] in (3, 3 - state), by="counts")
        Rule('B3/S23')
        """
        colours = count("states", states, 2, 256)
        return wrap_rule(_function.tabulate(function, colours, neighbourhood, range, by, weights))

    @staticmethod
    def names() -> dict[str, str]:
        """The built-in names, each with its rule."""
        return dict(_native.Rule.names())

    @property
    def states(self) -> int:
        """How many states a cell can be in, counting state 0."""
        return self._inner.colours()

    @property
    def is_one_dimensional(self) -> bool:
        """Whether it runs a row, as `W30` does. On a board it draws its diagram downwards."""
        return self._inner.is_one_dimensional()

    @property
    def is_cyclic(self) -> bool:
        """Whether state 0 is a colour like any other, as in Rock-Paper-Scissors."""
        return self._inner.is_cyclic()

    @property
    def is_reversible(self) -> bool:
        """Whether `Universe.run_backwards` takes it, as it does Critters on a torus."""
        return self._inner.is_reversible()

    @property
    def board(self) -> Box | None:
        """The cells of the board, which is centred on (0, 0); None if a side is infinite."""
        return optional_box(self._inner.board())

    def on_board(self, width: Whole, height: Whole, boundary: Boundary = "dead") -> Rule:
        """The same rule on a bounded board. With `boundary="wrap"` it is a torus.

        >>> Rule("Life").on_board(30, 20, "wrap")
        Rule('B3/S23:T30,20')
        """
        size = count("width", width, most=WORD), count("height", height, most=WORD)
        return wrap_rule(self._inner.on_board(*size, wraps(boundary)))

    def second_order(self) -> Rule:
        """The reversible form of a rule of one dimension, which subtracts the previous row.

        >>> Rule("W90").second_order()
        Rule('W90R')
        """
        return wrap_rule(self._inner.second_order())

    def save(self, path: Path) -> None:
        """Writes a `.rule` file, in which the rule has the file's name and no board.

        Golly opens it if the range is 1 and state 0 stays 0. Otherwise only Cellerity does, and
        there is a `FormatWarning`. A pattern names the file if it is made under `Rule(path)`.

        Every rule from a function can be saved. A notation that no file can hold is refused.
        """
        name = os.fsdecode(path)
        stem, extension = os.path.splitext(os.path.basename(name))
        if extension != ".rule":
            raise ValueError(f"{name!r} must end in .rule")
        text, doubts = self._inner.to_rule_file(stem)
        _native.save_bytes(name, text.encode())
        warn_of(doubts)

    def describe(self) -> str:
        """What the rule does, in words that may change."""
        return self._inner.describe()

    def __str__(self) -> str:
        return str(self._inner)

    def __repr__(self) -> str:
        return f"Rule({str(self)!r})"

    def __eq__(self, other: object) -> bool:
        return self._inner == other._inner if isinstance(other, Rule) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._inner)

    def __getstate__(self) -> tuple[int, str]:
        return 1, self._inner.source()

    def __setstate__(self, state: tuple[int, str]) -> None:
        check_version(self, state[0])
        self._inner = _native.Rule.from_source(state[1])


RuleLike: TypeAlias = Rule | Path


def wrap_rule(native: _native.Rule) -> Rule:
    rule = Rule.__new__(Rule)
    rule._inner = native
    return rule


def native_rule(rule: RuleLike, instead_of: _native.Rule | None = None) -> _native.Rule:
    given = _native_or_text(rule)
    if isinstance(given, str):
        return _native.Rule.load(given, instead_of)
    return given if instead_of is None else given.in_place_of(instead_of)


def override(rule: RuleLike | None) -> _native.Rule | str | None:
    """For a reader, which has folders of its own to search, and takes a topology alone."""
    return None if rule is None else _native_or_text(rule)


def _native_or_text(rule: RuleLike) -> _native.Rule | str:
    if isinstance(rule, Rule):
        return rule._inner
    if not isinstance(rule, str | os.PathLike):
        raise TypeError(
            f'a rule is a Rule or text such as "B3/S23", not {type(rule).__name__}{_hint(rule)}'
        )
    text = os.fsdecode(rule)
    return _native.Rule.from_rule_file(text) if "@RULE" in text else text


def _hint(rule: object) -> str:
    if callable(rule):
        return "; Rule.from_function makes one of a function"
    if isinstance(rule, Integral):
        return f'; Wolfram\'s rule {rule} is "W{rule}"'
    return "; evolve_rows and history_rows take many" * isinstance(rule, list | tuple)


def reused_rule(rule: RuleLike) -> _native.Rule:
    known = _from_notation(rule) if isinstance(rule, str) else None
    return known or _first_equal(native_rule(rule))


@lru_cache(maxsize=16)
def _from_notation(text: str) -> _native.Rule | None:
    """Parsing takes as long as a small board's step. None for a rule file, which may change."""
    native = _first_equal(native_rule(text))
    has_a_file = native.source() != str(native)
    return None if has_a_file else native


@lru_cache(maxsize=16)
def _first_equal(rule: _native.Rule) -> _native.Rule:
    """A rule keeps the code that it has been compiled to, which a loop of calls should reuse."""
    return rule

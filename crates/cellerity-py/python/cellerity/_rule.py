"""How cells change."""

from __future__ import annotations

import os
from typing import TypeAlias

from . import _native
from ._arguments import WORD, Boundary, Path, Whole, count, wraps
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
    def names() -> dict[str, str]:
        """The built-in names, each with its rule."""
        return dict(_native.Rule.names())

    @property
    def states(self) -> int:
        """How many states a cell can be in, counting state 0."""
        return self._inner.states()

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
        raise TypeError(f'a rule is a Rule or text such as "B3/S23", not {type(rule).__name__}')
    text = os.fsdecode(rule)
    return _native.Rule.from_rule_file(text) if "@RULE" in text else text

"""Checking the arguments that many calls share."""

import operator
import os
from collections.abc import Callable
from numbers import Real
from typing import Literal, SupportsIndex, TypeAlias, cast

from . import _native

Whole: TypeAlias = SupportsIndex | float
"""An integer, or a float such as 1e18 that is exactly one."""

Path: TypeAlias = str | os.PathLike[str]
Engine: TypeAlias = Literal["auto", "dense", "tiles", "hashlife", "streamlife", "gpu", "reference"]
Boundary: TypeAlias = Literal["dead", "wrap", "closed", "periodic"]

Progress: TypeAlias = Callable[[int, int], object]
"""Is given how much is done, and how much there is in all."""


class _Default(str):
    """A default that can be told from the same text given by the caller."""


DEAD = cast(Boundary, _Default("dead"))

WORD = 2**64 - 1


def integer(what: str, value: Whole) -> int:
    if not isinstance(value, float):
        try:
            return operator.index(value)
        except TypeError:
            raise TypeError(f"{what} must be an integer, not {type(value).__name__}") from None
    if not value.is_integer():
        raise ValueError(f"{what} must be a whole number, not {value}")
    if abs(value) > 2**53:
        from decimal import Decimal

        if Decimal(str(value)) != int(value):
            raise ValueError(f"{what} is {value}, which a float cannot hold exactly; give an int")
    return int(value)


def count(what: str, value: Whole, least: int = 0, most: int | None = None) -> int:
    number = integer(what, value)
    if number < least or most is not None and number > most:
        allowed = f"{least} or more" if most is None else f"from {least} to {most}"
        raise ValueError(f"{what} must be {allowed}, not {brief(number)}")
    return number


def number(what: str, value: object) -> float:
    if not isinstance(value, Real):
        raise TypeError(f"{what} must be a number, not {type(value).__name__}")
    return float(value)


def text(what: str, value: str) -> str:
    if not isinstance(value, str):
        raise TypeError(f"{what} must be a str, not {type(value).__name__}")
    return value


def brief(number: int) -> str:
    """Python refuses to print thousands of digits, and nobody would read a hundred."""
    if number.bit_length() < 200:
        return str(number)
    return f"about {'-' * (number < 0)}2**{number.bit_length() - 1}"


def wraps(boundary: str) -> bool:
    return _native.boundary_wraps(str(boundary))


def options(
    engine: Engine = "auto", threads: Whole | None = None, memory: Whole | None = None
) -> _native.Options:
    return _native.Options(
        text("engine", engine),
        None if threads is None else count("threads", threads, 1, 2**16),
        None if memory is None else count("memory", memory, 1, WORD),
    )


def limits(max_generations: Whole, max_population: Whole | None) -> tuple[int, int | None]:
    return (
        count("max_generations", max_generations, 0, 2**53),
        None if max_population is None else count("max_population", max_population, 0, 2**53),
    )

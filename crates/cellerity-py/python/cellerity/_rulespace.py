"""Some patterns under every rule of a range."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

from . import _native, _progress
from ._arguments import Path, Progress, Whole, count, options, text
from ._checkpoint import Checkpoint
from ._objects import ObjectLike, as_object
from ._pattern import Pattern
from ._rule import RuleLike, native_rule
from ._value import check_version


@dataclass(frozen=True)
class RuleResult:
    """A row of a `RuleSpace`: one pattern under one rule. A field is None where it does not apply.

    Attributes:
        rule: The rule.
        pattern: The index of the pattern, or the number of the soup.
        outcome: `dies`, `settles`, `oscillator`, `ship`, `explodes` or `unknown`.
        generation: The first that holds only what is left for good, or else the last that was run.
        period: Of all that is left, or else of its spaceship of longest period.
        dx: How far that spaceship moves right in a period.
        dy: How far it moves down.
        alone: Whether it is all that is left.
        population: The live cells at the last generation, unless they passed the limit before it.
    """

    rule: str
    pattern: int
    outcome: str
    generation: int
    period: int | None
    dx: int | None
    dy: int | None
    alone: bool | None
    population: int | None


class RuleSpace:
    """What `rule_space` finds.

    Iterating gives each `RuleResult` in the order of the rules, so `pandas.DataFrame(space)` is its
    table.
    """

    __slots__ = ("_inner",)
    _inner: _native.RuleSpace

    @staticmethod
    def load(path: Path) -> RuleSpace:
        """Reads a checkpoint, which the command line may have written."""
        space = RuleSpace()
        space._inner = _native.RuleSpace.load(os.fsdecode(path))
        return space

    @property
    def counts(self) -> dict[str, int]:
        """How many runs have had each outcome, whether their rows are kept or not."""
        return dict(self._inner.counts())

    def save_csv(self, path: Path) -> None:
        """Writes the rows as the command line does. The file is replaced whole or not at all."""
        self._inner.save_csv(os.fsdecode(path))

    def __iter__(self) -> Iterator[RuleResult]:
        return (RuleResult(*row) for row in self._inner.rows())

    def __repr__(self) -> str:
        counts = ", ".join(f"{name} {number}" for name, number in self.counts.items() if number)
        return f"<RuleSpace of {sum(self.counts.values())} runs: {counts}>"

    def __getstate__(self) -> tuple[Any, ...]:
        return 1, self._inner.json()

    def __setstate__(self, state: tuple[Any, ...]) -> None:
        check_version(self, state[0])
        self._inner = _native.RuleSpace.parse(state[1])


def rule_space(
    patterns: ObjectLike | Iterable[ObjectLike] | None = None,
    *,
    soups: Whole | None = None,
    symmetry: str = "C1",
    min: RuleLike | None = None,
    max: RuleLike | None = None,
    range_of: ObjectLike | None = None,
    match: Whole | None = None,
    family: Literal["life-like", "isotropic"] | None = None,
    sample: Whole | None = None,
    seed: str | None = None,
    generations: Whole | None = None,
    max_population: Whole | None = None,
    only: str | Iterable[str] | None = None,
    threads: Whole | None = None,
    checkpoint: Path | None = None,
    progress: Progress | None = None,
) -> RuleSpace:
    """Runs some patterns under every rule of a range, and says what becomes of each.

    The default range is the 2**17 Life-like rules without B0.

    Args:
        patterns: A pattern or a name that `load` takes, or several. Only their cells count.
        soups: In their place, so many of apgsearch's soups of the seed, up to 1000.
        symmetry: The shape of those.
        min: The smallest rule, whose transitions every rule has.
        max: The largest.
        range_of: In their place, the rules in which this pattern does the same as in its own.
        match: It need only do so for this many generations. Without this, it has to repeat.
        family: Which rules of the range to take. The default is `life-like` between two Life-like
            rules, and otherwise `isotropic`.
        sample: Runs only so many different rules, drawn at random.
        seed: Any text, which decides the sample and the soups.
        generations: The last generation. The default is 200.
        max_population: A pattern with more cells is taken to explode. The default is 10**6.
        only: The outcomes whose rows are kept. The others are only counted.
        threads: The most threads to use. The default is one for each core.
        checkpoint: A file that gets the results every few seconds. The same call goes on from it,
            with its settings for those that are not given.
        progress: Is called as `progress(done, total)`, in runs.

    >>> rule_space("glider", min="B3/S2", max="B36/S23")
    <RuleSpace of 4 runs: dies 2, ship 2>
    """
    if patterns is not None and soups is not None:
        raise ValueError("give patterns or soups, not both")
    if family not in (None, "life-like", "isotropic"):
        raise ValueError(f'family must be "life-like" or "isotropic", not {family!r}')
    low, high = (None if rule is None else native_rule(rule) for rule in (min, max))
    if range_of is not None:
        if low or high:
            raise ValueError("give range_of, or min and max, not both")
        low, high = _native.rule_range(as_object(range_of, None), _limit("match", match))
    elif match is not None:
        raise ValueError("match needs range_of")
    given = [patterns] if isinstance(patterns, Pattern | str | os.PathLike) else patterns
    with Checkpoint(checkpoint) as file:
        saved = file.read(_native.RuleSpace.load)
        if family is None and range_of is not None and not saved:
            family = "isotropic"
        settings = {
            "patterns": None if given is None else [as_object(each, None) for each in given],
            "soups": None if soups is None else (count("soups", soups, 1, 1000), symmetry),
            "min": low,
            "max": high,
            "is_life_like": None if family is None else family == "life-like",
            "sample": _limit("sample", sample),
            "seed": None if seed is None else text("seed", seed),
            "generations": _limit("generations", generations),
            "max_population": _limit("max_population", max_population),
            "only": [only] if isinstance(only, str) else only and list(only),
        }
        space = RuleSpace()
        space._inner = _native.RuleSpace(settings, saved)
        if saved:
            with file.resuming():
                space._inner = space._inner.resumed(saved)

        def work(report: _progress.Report | None) -> None:
            space._inner, failure = space._inner.run(options(threads=threads), file.native, report)
            if failure:
                raise failure

        with file.keeping(lambda: space._inner):
            _progress.reporting(progress, space._inner.total(), work)
    return space


def _limit(what: str, value: Whole | None) -> int | None:
    return None if value is None else count(what, value, most=2**53)

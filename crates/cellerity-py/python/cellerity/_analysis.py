"""What a pattern is, and what it leaves."""

from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from functools import partial
from typing import Any

from . import _native
from ._arguments import Progress
from ._progress import reporting


@dataclass(frozen=True, repr=False, kw_only=True)
class Identity:
    """What `identify` finds. A field is None where it does not apply.

    `pandas.DataFrame` takes a list of these, and makes a row of each.

    Attributes:
        kind: `still_life`, `oscillator`, `spaceship`, `gun` (puffers too), `methuselah`, `dies`,
            `quadratic`, `replicator`, `sawtooth` or `unknown`.
        name: What it is called, if it is one of Life's common objects.
        apgcode: Catagolue's code for it.
        rule: The rule that it was run in.
        period: Of what comes back, of a gun, or of the cycle that a bounded board ends in.
        displacement: How far it moves right and down in that time.
        speed: Such as `(1,1)c/4`.
        min_population: The fewest live cells in a period.
        max_population: The most.
        heat: How many cells change in a generation, on average.
        min_rule: The smallest isotropic rule in which it does the same.
        max_rule: The largest.
        growth: The cells that a gun adds in a generation, on average.
        lifespan: The generations until it has settled or died.
        final_population: The live cells then.
        peak_population: The most that it had until then.
        peak_generation: The first generation that had them.
        cut_off: Why it is unknown: `too_long`, `too_large` or `too_wide`.
        generations_tried: How far it was run.
        transient: The generations before a finite row is in its cycle.
        description: What it is in a few words, such as `becomes a glider`.
        proved: Whether its kind is proved. Growth is only judged.
        velocity: Its speed in lowest terms, with its direction, such as `2c/5 orthogonal`.
        mod: The generations until it comes back in any orientation.
        volatility: The rotor's share of the rotor and the stator together.
        rotor: How many cells of an oscillator change.
        stator: How many are alive and never change.
        emits: The apgcodes and counts of what a gun or a puffer adds in a period.
        leaves: The same for what a methuselah settles into.
        final_kind: The kind of what it settles into, if all of that stays in place or moves as one.
        final_period: The period of that.
        final_apgcode: Its code.
        final_name: Its name.
    """

    kind: str
    name: str | None
    apgcode: str | None
    rule: str
    period: int | None
    displacement: tuple[int, int] | None
    speed: str | None
    min_population: int | None
    max_population: int | None
    heat: float | None
    min_rule: str | None
    max_rule: str | None
    growth: float | None
    lifespan: int | None
    final_population: int | None
    peak_population: int | None
    peak_generation: int | None
    cut_off: str | None
    generations_tried: int
    transient: int | None = None
    # The first release pickled none of these, and its answers still equal today's.
    description: str | None = field(default=None, compare=False)
    proved: bool | None = field(default=None, compare=False)
    velocity: str | None = field(default=None, compare=False)
    mod: int | None = field(default=None, compare=False)
    volatility: float | None = field(default=None, compare=False)
    rotor: int | None = field(default=None, compare=False)
    stator: int | None = field(default=None, compare=False)
    emits: dict[str, int] | None = field(default=None, compare=False)
    leaves: dict[str, int] | None = field(default=None, compare=False)
    final_kind: str | None = field(default=None, compare=False)
    final_period: int | None = field(default=None, compare=False)
    final_apgcode: str | None = field(default=None, compare=False)
    final_name: str | None = field(default=None, compare=False)

    def __repr__(self) -> str:
        values = ((each.name, getattr(self, each.name)) for each in fields(self))
        return f"Identity({', '.join(f'{k}={v!r}' for k, v in values if v is not None)})"


@dataclass(frozen=True)
class ObjectCount:
    """A row of a `Census`. Only the common objects of Life have a name."""

    apgcode: str
    name: str | None
    count: int


@dataclass(frozen=True, kw_only=True)
class Census:
    """The objects that a pattern settles into.

    Iterating gives an `ObjectCount` for each, so `pandas.DataFrame(census)` is its table. `in`
    takes an apgcode too.

    Attributes:
        objects: Each apgcode with its count, the commonest first.
        names: The names of those that have one, by apgcode.
        lifespan: The generations that it takes to settle; None if it grows for ever.
        final_population: The live cells then.
    """

    objects: dict[str, int]
    names: dict[str, str]
    lifespan: int | None
    final_population: int | None

    def __iter__(self) -> Iterator[ObjectCount]:
        return (ObjectCount(code, self.names.get(code), n) for code, n in self.objects.items())

    def __contains__(self, item: object) -> bool:
        return item in self.objects or any(item == row for row in self)


def identify(
    universe: _native.Universe, limits: tuple[int, int | None], progress: Progress | None
) -> Identity:
    return as_identity(reporting(progress, limits[0], partial(universe.identify, limits)))


def as_identity(facts: dict[str, Any]) -> Identity:
    return Identity(**facts | {key: dict(facts[key]) or None for key in ("emits", "leaves")})


def census(
    universe: _native.Universe, limits: tuple[int, int | None], progress: Progress | None
) -> Census:
    rows, lifespan, population = reporting(progress, limits[0], partial(universe.census, limits))
    return Census(
        objects={code: number for code, _, number in rows},
        names={code: name for code, name, _ in rows if name},
        lifespan=lifespan,
        final_population=population,
    )

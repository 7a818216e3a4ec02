"""What can happen on a lattice, and the arguments that a run and a sweep share."""

import os
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from dataclasses import KW_ONLY, dataclass, fields
from typing import Any, Literal, TypeAlias, TypeGuard

import numpy as np
from numpy.typing import ArrayLike

from .. import _native
from .._arguments import Boundary, Path, Whole, count, number, text, wraps
from .._arrays import Array
from .._rule import RuleLike, native_rule

Rates: TypeAlias = float | Iterable[float]
"""One number for all species, or one for each."""

Time: TypeAlias = float | str
"""Units of time, or `"N"` or `"10N"` for a lattice of N sites."""

# The library has the true limits. This one only keeps a number within a machine word.
LARGE = 2**31


@dataclass(frozen=True, eq=False)
class Model:
    """The species and their rates. The default is the model of the 2007 paper.

    A step picks a site, a neighbour and a reaction in proportion to the rates. The picked site is
    the one that preys or breeds. On N sites, a unit of time is N (selection + reproduction +
    exchange) steps, where each rate is the highest that any species has.

    A model can instead be any states and reactions, in continuous time. A pair's rate is then for its
    first site, and is shared evenly among that site's neighbours. Printing it shows how it was understood.

    What is not given comes from the checkpoint or the saved lattice that a run starts from, if any.

    Attributes:
        predation: `"may-leonard"`, the default, in which a prey's site is left empty, or
            `"lotka-volterra"`, in which it is taken over. The name of a built-in model, such as
            `"sirs"`, or the path of a model file, is read into `text`.
        selection: The rate at which an individual attacks a neighbour: one number, or one for each
            species. The default is 1.
        reproduction: The rate at which it breeds into an empty site. The default is 1, or under
            Lotka-Volterra 0.
        species: So many in a ring, each of which beats the next. The default is 3.
        beats: What each species beats, counted from 0: `[[1, 2], [2], []]`, or `"1+2,2,-"` as in
            a cyclic rule.
        rule: A cyclic rule such as `"RPSLS"`, for its table, its neighbours and its edges. The
            default is that of the pattern that a run starts from.
        neighbours: 4, which is the default, or 8, or 2 for a ring.
        boundary: `"wrap"`, which is the default, or `"dead"`.
        densities: Each species' share of the sites in a random start. By default all are alike,
            and under May-Leonard as many sites are empty.
        single: The name of a state for the middle site. The densities are then 0 by default.
        text: The text of a model file.
        states: The names of the states of your own model, with the background first.
        reactions: Lines such as `"A 0 -> A A : birth"`, among `states` or beside a model's own.
        parameters: Values by name.
        walls: An array with the axes (y, x) that is true at each wall, or a file as for `--walls`.
        maps: For any parameters, an array of the factor at each site, or a file as for `--map`.

    >>> print(ecology.Model(states=["0", "A"], reactions=["A->0 : k"], parameters={"k": 2}))
    states 0 A
    k = 2
    A -> 0 : k
    """

    predation: Path | None = None
    _: KW_ONLY
    selection: Rates | None = None
    reproduction: Rates | None = None
    species: Whole | None = None
    beats: str | Sequence[Iterable[int]] | None = None
    rule: RuleLike | None = None
    neighbours: Literal[2, 4, 8] | None = None
    boundary: Boundary | None = None
    densities: Rates | None = None
    single: str | None = None
    text: str | None = None
    states: Sequence[str] | None = None
    reactions: Sequence[str] | None = None
    parameters: Mapping[str, Rates] | None = None
    walls: ArrayLike | Path | None = None
    maps: Mapping[str, ArrayLike | Path] | None = None

    def __post_init__(self) -> None:
        if sum(each is not None for each in (self.predation, self.text, self.states)) > 1:
            raise ValueError("give only one of a model's name, its text and its states")
        # As copies that can be hashed, so that neither the caller nor a file can change them.
        for name, value in _settled(self).items():
            object.__setattr__(self, name, value)
        if self.text is not None or self.states is not None:
            _to_native(self, None, None)
            return
        own = ("single", "reactions", "parameters", "maps")
        if self.predation is None and any(getattr(self, name) is not None for name in own):
            # A checkpoint or a saved lattice can still bring the model that these are for.
            return
        # A pattern can still bring the table, and so the number of species.
        listed = (self.selection, self.reproduction, self.densities)
        most = max(len(each) if isinstance(each, tuple) else 0 for each in listed)
        _to_native(self, None, None, usual_species=min(most, 255) if most > 1 else 3)

    def _key(self) -> tuple[object, ...]:
        """Version 1 pickles spell out two defaults, and equal the call that made them."""
        usual = {"predation": "may-leonard", "selection": 1.0}
        given = {field.name: getattr(self, field.name) for field in fields(self)}
        given["boundary"] = None if self.boundary is None else wraps(self.boundary)
        return tuple(
            usual.get(name) if value is None else _hashable(value) for name, value in given.items()
        )

    def __eq__(self, other: object) -> bool:
        return self._key() == other._key() if isinstance(other, Model) else NotImplemented

    def __hash__(self) -> int:
        return hash(self._key())

    def __str__(self) -> str:
        has_own = self.text is not None or self.states is not None
        return str(_to_native(self, None, None).text()).rstrip() if has_own else repr(self)


def _settled(model: Model) -> dict[str, object]:
    """The values that take the place of those that were given."""
    settled: dict[str, object] = {}
    if (given_name := model.predation) is not None:
        name = text(
            "predation",
            os.fsdecode(given_name) if isinstance(given_name, os.PathLike) else given_name,
        )
        settled["text"] = _native.Model.text_of(name)
        settled["predation"] = name if settled["text"] is None else None
    for name in ("selection", "reproduction", "densities"):
        if is_several(value := getattr(model, name)):
            settled[name] = tuple(rates(name, value))
    if model.beats is not None and not isinstance(model.beats, str):
        settled["beats"] = _as_table(model.beats)
    for name in ("states", "reactions"):
        if (lines := getattr(model, name)) is not None:
            if not is_several(lines):
                raise TypeError(f"{name} must be a list of strings, not {type(lines).__name__}")
            settled[name] = tuple(map(str, lines))
    if model.parameters is not None:
        given = named("parameters", model.parameters)
        settled["parameters"] = {
            name: tuple(rates(name, value)) if is_several(value) else number(name, value)
            for name, value in given
        }
    if model.walls is not None:
        walls = _by_site("walls", model.walls, _native.Model.read_walls)
        if not np.isin(walls, (0, 1)).all():
            raise ValueError("walls must be true or 1 at a wall, and else false or 0")
        settled["walls"] = _read_only(walls, bool)
    if model.maps is not None:
        settled["maps"] = {
            name: _read_only(_by_site(f"the map of {name}", factors, _native.Model.read_map), float)
            for name, factors in named("maps", model.maps)
        }
    return settled


def _by_site(what: str, value: Any, read: Callable[[str], tuple[Array, int]]) -> Array:
    if isinstance(value, str | os.PathLike):
        sites, width = read(os.fsdecode(value))
        return sites.reshape(-1, width)
    array: Array = np.atleast_2d(value)
    if array.ndim != 2 or array.dtype.kind not in "biuf" or np.ma.is_masked(array):
        raise TypeError(
            f"{what} must be a path, or an array of numbers with 1 or 2 axes and no mask"
        )
    return array


def _read_only(array: Array, dtype: type) -> Array:
    copy: Array = np.array(array, dtype)
    copy.flags.writeable = False
    return copy


def _hashable(value: object) -> object:
    if isinstance(value, dict):
        return frozenset((name, _hashable(each)) for name, each in value.items())
    return (value.shape, value.tobytes()) if isinstance(value, np.ndarray) else value


def native_model(
    model: Model | None, usual: _native.Model | None = None, usual_rule: _native.Rule | None = None
) -> _native.Model:
    if model is not None and not isinstance(model, Model):
        raise TypeError(f"model must be an ecology.Model, not {type(model).__name__}")
    return _to_native(model or Model(), usual, usual_rule)


def _to_native(
    model: Model,
    usual: _native.Model | None,
    usual_rule: _native.Rule | None,
    usual_species: int | None = None,
) -> _native.Model:
    if model.rule is not None and model.beats is not None:
        raise ValueError("give a rule or beats, not both")
    species = None if model.species is None else count("species", model.species, most=LARGE)
    table = model.beats
    if table is not None and not isinstance(table, str):
        table = ",".join("+".join(map(str, prey)) or "-" for prey in table)
    rule = usual_rule if model.rule is None else native_rule(model.rule)
    flags = {"selection": model.selection, "reproduction": model.reproduction}
    parameters = {name: value for name, value in flags.items() if value is not None}
    if twice := parameters.keys() & (model.parameters or {}).keys():
        raise ValueError(f"{min(twice)} is given twice")
    check_movement(model, None)
    # They are arrays by now.
    walls: Any = model.walls
    maps: Any = model.maps or {}
    native = _native.Model(
        usual,
        (
            None if model.predation is None else str(model.predation),
            None if model.text is None else text("text", model.text),
            list(model.states or ()),
            list(model.reactions or ()),
        ),
        rule,
        (None if rule is not None else usual_species if species is None else species, table),
        [
            (name, rates(name, value))
            for name, value in {**parameters, **(model.parameters or {})}.items()
        ],
        (
            None if model.neighbours is None else count("neighbours", model.neighbours, most=LARGE),
            None if model.boundary is None else wraps(model.boundary),
            walls,
            list(maps.items()),
        ),
        (
            None if model.densities is None else rates("densities", model.densities),
            None if model.single is None else text("single", model.single),
        ),
    )
    if species not in (None, native.species()):
        raise ValueError(f"the table has {native.species()} species, and species says {species}")
    return native


def _as_table(beats: object) -> tuple[tuple[int, ...], ...]:
    rows = list(beats) if is_several(beats) else [beats]
    table = tuple(tuple(count("a prey", prey) for prey in row) for row in rows if is_several(row))
    if len(table) != len(rows):
        raise TypeError("beats must have a list of prey for each species, as in [[1], [2], [0]]")
    return table


def is_several(value: object) -> TypeGuard[Iterable[Any]]:
    """Whether it has items in an order that means something."""
    is_a_list = isinstance(value, Iterable) and not isinstance(value, str | bytes | Mapping | Set)
    return is_a_list and getattr(value, "ndim", 1) > 0


def check_movement(model: Model | None, given: object) -> None:
    """Fails if the movement has two values, of which one would be passed over."""
    names = (model and model.parameters or {}).keys() & {"mobility", "exchange"}
    is_cyclic = model is not None and model.text is None and model.states is None
    if (names and given is not None) or (len(names) == 2 and is_cyclic):
        raise ValueError("the mobility or the exchange rate is given twice")


def named(what: str, values: object) -> list[tuple[str, Any]]:
    if not isinstance(values, Mapping):
        raise TypeError(
            f"{what} must be a dict by the names of parameters, not {type(values).__name__}"
        )
    return [(text("a parameter's name", name), value) for name, value in values.items()]


def rates(what: str, value: Rates) -> list[float]:
    return [number(what, each) for each in (value if is_several(value) else [value])]


def side(value: Whole) -> int:
    return count("size", value, 1, 10**9)


def time_text(what: str, time: Time) -> str:
    return time if isinstance(time, str) else repr(number(what, time))

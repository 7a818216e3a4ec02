"""A run, looked at again and again."""

import itertools
from collections.abc import Iterator

import numpy as np

from . import _arrays, _native
from ._arguments import Progress, Whole, brief, count
from ._arrays import Array
from ._progress import in_steps


def patterns(
    universe: _native.Universe, generations: Whole | None, step: Whole
) -> Iterator[_native.Pattern]:
    stride = count("step", step, 1)
    steps = None if generations is None else count("generations", generations) // stride

    def each() -> Iterator[_native.Pattern]:
        yield universe.pattern()
        for _ in itertools.count() if steps is None else range(steps):
            universe.advance(stride, None)
            yield universe.pattern()

    return each()


def populations(
    universe: _native.Universe, generations: Whole, step: Whole, progress: Progress | None
) -> Array:
    stride, start, rule = count("step", step, 1), universe.generation(), universe.rule()
    steps = count("generations", generations) // stride
    colours = rule.states() if rule.is_cyclic() else 0
    names = ["generation", "population", *(f"state_{state}" for state in range(colours))]
    rows = _arrays.empty((steps + 1, len(names)), object, f"{brief(steps + 1)} rows")
    for taken in in_steps(universe.advance, steps, stride, progress):
        counts = universe.state_counts() or [] if colours else []
        population = sum(counts[1:]) if colours else universe.population()
        rows[taken] = start + taken * stride, population, *counts
    types = [np.int64 if column.max() < 2**63 else object for column in rows.T]
    table = np.empty(len(rows), list(zip(names, types, strict=True)))
    for name, column in zip(names, rows.T, strict=True):
        table[name] = column
    return table

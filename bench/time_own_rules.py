"""Times rows, and rules from functions. It prints what `time_python.py` does."""

import itertools
import sys
from collections.abc import Callable
from functools import partial
from time import perf_counter
from timeit import timeit
from typing import Any

import cellpylib  # type: ignore[import-not-found]
import numpy as np
from time_python import Array, compare

import cellerity
from cellerity import Rule

SIDE = 10_000


def life(cells: Array) -> Any:
    count = cells.sum() - cells[1, 1]
    return count == 3 or count == 2 and cells[1, 1] == 1


def brain(cells: Array) -> Any:
    return (cells == 1).sum() == 2 if cells[1, 1] == 0 else (cells[1, 1] + 1) % 3


def wires(cells: Array) -> Any:
    return [0, 2, 3, 1 if (cells == 1).sum() in (1, 2) else 3][cells[1, 1]]


def best_times(*sides: Callable[[], object], rounds: int) -> list[float]:
    times = [[timeit(side, number=1) for side in sides] for _ in range(rounds)]
    return [min(side) for side in zip(*times, strict=True)]


def histories() -> None:
    row = np.random.default_rng(1).integers(0, 2, SIDE)

    def in_type(dtype: str) -> Callable[[], Array]:
        return partial(cellerity.history, row.astype(dtype), SIDE, "W30", "wrap", threads=1)

    for dtype in ("uint8", "int64"):
        ours = in_type(dtype)
        if not np.array_equal(ours(), in_type("int32")()):
            sys.exit(f"the history in {dtype} differs")
        times = best_times(ours, partial(np.full, (SIDE + 1, SIDE), 1, dtype), rounds=20)
        print(f"`history` of 10^4 x 10^4 `{dtype}`", "`np.full`", *times, 0.667, sep="\t")

    def rule(cells: Array, *_: int) -> Any:
        return cellpylib.nks_rule(cells, 30)

    ours = in_type("int32")
    theirs = partial(cellpylib.evolve, row.astype("int32")[None], SIDE + 1, rule, memoize=True)
    compare("the same in `int32`", ours, "CellPyLib, `memoize=True`", theirs, 1000, rounds=1)


def functions() -> None:
    """With its states renumbered, a rule has no known notation, and so a circuit of its own."""
    for name, function, order in [
        ("Life", life, [0, 1]),
        ("Brian's Brain", brain, [0, 1, 2]),
        ("Brian's Brain", brain, [0, 2, 1]),
        ("WireWorld", wires, [0, 1, 2, 3]),
        ("WireWorld", wires, [0, 3, 2, 1]),
    ]:
        # Each of these orders undoes itself.
        states = np.array(order, np.uint8)
        rule = Rule.from_function(partial(renumbered, function, states), len(order))
        board = np.random.default_rng(1).integers(0, len(order), (1024, 1024), np.uint8)
        # In a short run no board settles, so every generation is stepped.
        run = partial(cellerity.evolve, boundary="wrap", generations=1000, threads=1)
        sides = partial(run, states[board], rule=rule), partial(run, board, rule=Rule(name))
        if not np.array_equal(states[sides[0]()], sides[1]()):
            sys.exit(f"{name} differs")
        work = f"{name} as a function" + ", with its states renumbered" * (order != sorted(order))
        print(work, "the built-in rule", *best_times(*sides, rounds=30), 0.5, sep="\t")


def renumbered(function: Callable[[Array], Any], states: Array, cells: Array) -> Any:
    return states[int(function(states[cells]))]


def making() -> None:
    """Its first step is timed too, since that compiles the rule."""
    table, powers = np.random.default_rng(1).integers(0, 3, 3**9), 3 ** np.arange(9)
    cases = [np.reshape(cells, (3, 3)) for cells in itertools.product(range(3), repeat=9)]

    def at_random(cells: Array) -> Any:
        return table[cells.ravel() @ powers]

    for name, function in [("Brian's Brain", brain), ("a random table", at_random)]:
        ours, calls = float("inf"), float("inf")
        for _ in range(5):
            start = perf_counter()
            answers = [function(cells) for cells in cases]
            between = perf_counter()
            rule = Rule.from_function(function, 3)
            # A rule that has been used is kept compiled, but a universe starts afresh.
            cellerity.Universe.soup(64, rule=rule.on_board(64, 64), engine="dense").advance(1)
            calls, ours = min(calls, between - start), min(ours, perf_counter() - between)
        if not np.array_equal(cellerity.evolve(np.array(cases), 1, rule)[:, 1, 1], answers):
            sys.exit(f"{name} differs")
        peer = "twice its calls, plus 0.2 s"
        print(f"making a rule of 3 states: {name}", peer, ours, 2 * calls + 0.2, 1, sep="\t")


if __name__ == "__main__":
    histories()
    functions()
    making()

"""Times the Python package beside what a notebook would use in its place.

Each line is a row, with tabs between the work, the peer, our seconds, its seconds and the target.
The two sides take turns, each side's best time counts, and their answers must agree.
"""

import signal
import subprocess
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from time import perf_counter, sleep
from typing import Any

import cellpylib  # type: ignore[import-not-found]
import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import convolve  # type: ignore[import-untyped]

import cellerity

Array = NDArray[Any]


def with_scipy(board: Array, generations: int) -> Array:
    neighbours = np.array([[1, 1, 1], [1, 0, 1], [1, 1, 1]], board.dtype)
    for _ in range(generations):
        count = convolve(board, neighbours, mode="constant")
        board = ((count == 3) | ((count == 2) & (board == 1))).astype(board.dtype)
    return board


def with_numpy(boards: Array, generations: int) -> Array:
    """Sums rows and then columns, which is twice as fast as adding eight shifted copies."""
    padded = np.pad(boards, [(0, 0), (1, 1), (1, 1)])
    cells = padded[:, 1:-1, 1:-1]
    for _ in range(generations):
        columns = padded[:, :-2] + padded[:, 1:-1] + padded[:, 2:]
        block = columns[:, :, :-2] + columns[:, :, 1:-1] + columns[:, :, 2:]
        cells[...] = (block == 3) | ((block == 4) & (cells == 1))
    return cells


def with_roll(board: Array) -> Array:
    """One step on a torus, in four rolls. The usual eight take over twice as long."""
    columns = board + np.roll(board, 1, 0) + np.roll(board, -1, 0)
    block = columns + np.roll(columns, 1, 1) + np.roll(columns, -1, 1)
    result: Array = ((block == 3) | ((block == 4) & (board == 1))).astype(board.dtype)
    return result


def with_cellpylib(board: Array, generations: int, memoize: bool | str) -> Array:
    rule = cellpylib.game_of_life_rule
    frames: Array = cellpylib.evolve2d(board[None], generations + 1, rule, memoize=memoize)
    return frames


def compare(
    work: str,
    ours: Callable[[], Array],
    peer: str,
    theirs: Callable[[], Array],
    target: float | str = "",
    rounds: int = 5,
) -> None:
    best = [float("inf")] * 2
    for _ in range(rounds):
        answers = []
        for side, run in enumerate([ours, theirs]):
            start = perf_counter()
            answers.append(run())
            best[side] = min(best[side], perf_counter() - start)
        if not np.array_equal(answers[0], answers[1]):
            sys.exit(f"{work}: {peer} differs")
    print(work, peer, *best, target, sep="\t", flush=True)


def import_seconds() -> list[float]:
    """What NumPy takes, and what Cellerity then adds. A name is used, which loads all of it."""
    program = (
        "from time import perf_counter as now; start = now(); import numpy; between = now();"
        "from cellerity import evolve; print(between - start, now() - between)"
    )
    runs = [subprocess.check_output([sys.executable, "-c", program]).split() for _ in range(10)]
    return [min(float(run[side]) for run in runs) for side in (0, 1)]


def longest_wait_for_ctrl_c() -> float:
    """A timer's signal stands in for the key, early and late in calls on very many cells."""
    soup = cellerity.Pattern.soup(16_384)
    cells, for_ever = soup.to_array(), 10**12
    calls: list[Callable[[], object]] = [
        lambda: cellerity.evolve(cells, for_ever),
        lambda: cellerity.evolve(cells.reshape(-1, 32, 32), 16_000),
        lambda: cellerity.Universe.soup(16_384).advance(for_ever),
        lambda: soup.advance(for_ever, engine="hashlife"),
        lambda: soup.identify(),
        lambda: cellerity.search(for_ever, "a"),
    ]
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    waits = []
    for call in calls:
        for delay in (0.05, 0.5, 2):
            with suppress(KeyboardInterrupt):
                due = perf_counter() + delay
                signal.setitimer(signal.ITIMER_REAL, delay)
                call()
                sleep(delay)
            waits.append(perf_counter() - due)
    return max(waits)


def main() -> None:
    random = np.random.default_rng(1)
    board, batch, small = (
        random.integers(0, 2, shape, np.uint8)
        for shape in [(1024, 1024), (10_000, 32, 32), (128, 128)]
    )
    wide = board.astype(np.int64)

    def evolve(array: Array, generations: int) -> Callable[[], Array]:
        return lambda: cellerity.evolve(array, generations, threads=1)

    scipy = "`scipy.ndimage.convolve`"
    work = "`evolve`, 1024² `uint8`, 100 generations"
    compare(work, evolve(board, 100), scipy, lambda: with_scipy(board, 100), 400)
    compare("the same, one generation", evolve(board, 1), scipy, lambda: with_scipy(board, 1), 10)
    compare("one generation of `int64`", evolve(wide, 1), scipy, lambda: with_scipy(wide, 1))
    work = "10,000 boards of 32², 100 generations"
    compare(work, evolve(batch, 100), "NumPy", lambda: with_numpy(batch, 100), 100)

    for side in (3, 8):
        tiny = random.integers(0, 2, (side, side))
        step = partial(cellerity.evolve, tiny, boundary="wrap")
        work = f"one generation of a {side} x {side} torus"
        compare(work, step, "`np.roll`", partial(with_roll, tiny), 2, rounds=20_000)

    def history() -> Array:
        return cellerity.history(small, 50, boundary="wrap", threads=1)

    for memoize in (True, "recursive"):
        peer = f"CellPyLib, `memoize={memoize!r}`"
        work = "`history`, 128² torus, 50 generations"
        compare(work, history, peer, partial(with_cellpylib, small, 50, memoize))

    theirs, ours = import_seconds()
    print("`import cellerity`, after NumPy", "`import numpy`", ours, theirs, "", sep="\t")
    print("the longest wait after Ctrl-C", "one second", longest_wait_for_ctrl_c(), 1, 1, sep="\t")


if __name__ == "__main__":
    main()

"""Between the user's progress function and the native calls."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Lock
from time import monotonic
from typing import TypeAlias, TypeVar

from ._arguments import Progress

Report: TypeAlias = Callable[[int], object]
T = TypeVar("T")

# As in the native calls.
SECONDS_BETWEEN_REPORTS = 0.1


def check(progress: Progress | None) -> None:
    if progress is not None and not callable(progress):
        raise TypeError("progress must be a function, which is called as progress(done, total)")


def reporting(progress: Progress | None, total: int, work: Callable[[Report | None], T]) -> T:
    """Does the work, and makes sure that the last report is of all of it."""
    if progress is None:
        return work(None)
    check(progress)
    result = work(lambda done: progress(min(done, total), total))
    progress(total, total)
    return result


@contextmanager
def alone(running: Lock, what: str) -> Iterator[None]:
    """Refuses a second run, such as one that a progress function or another thread starts."""
    if not running.acquire(blocking=False):
        raise RuntimeError(f"the {what} is busy with a run that has not ended")
    try:
        yield
    finally:
        running.release()


def in_steps(
    advance: Callable[[int, Report | None], None], steps: int, step: int, progress: Progress | None
) -> Iterator[int]:
    """Yields the number of steps taken: 0, and again after each."""
    check(progress)
    done, total, last_report = 0, steps * step, monotonic()
    yield 0
    report = None if progress is None else lambda part: progress(done + part, total)
    for taken in range(1, steps + 1):
        advance(step, report)
        done += step
        yield taken
        if report and done < total and monotonic() - last_report >= SECONDS_BETWEEN_REPORTS:
            report(0)
            last_report = monotonic()
    if report:
        report(0)

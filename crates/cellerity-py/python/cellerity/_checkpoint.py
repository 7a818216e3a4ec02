"""The file that keeps a long call's work as it goes."""

import os
import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeAlias, TypeVar

from . import _native, _progress
from ._arguments import Path, Progress

Job: TypeAlias = _native.Search | _native.Finder | _native.RuleSpace | _native.Sweep | _native.Run
T = TypeVar("T")

# How a scheduler or a closing terminal ends a job.
_ENDINGS = ("SIGTERM", "SIGHUP", "SIGUSR1", "SIGUSR2", "SIGXCPU")


@contextmanager
def _unwinding() -> Iterator[None]:
    """A signal that would end the program at once first ends the block, as an exception does."""
    received: list[int] = []

    def unwind(number: int, _: object) -> None:
        received.append(number)
        if len(received) == 1:
            raise SystemExit(128 + number)

    is_main = threading.current_thread() is threading.main_thread()
    numbers = [each for each in signal.Signals if is_main and each.name in _ENDINGS]
    fatal = [number for number in numbers if signal.getsignal(number) == signal.SIG_DFL]
    for number in fatal:
        signal.signal(number, unwind)
    try:
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)
        if received:
            signal.raise_signal(received[0])


class Checkpoint:
    """With no path, it does nothing. No other job can have the file until the `with` block ends."""

    def __init__(self, path: Path | None) -> None:
        self._path = "" if path is None else os.fsdecode(path)
        self.native = None if path is None else _native.Checkpoint(self._path)

    def __enter__(self) -> "Checkpoint":
        return self

    def __exit__(self, *_: object) -> None:
        if self.native:
            self.native.close()

    def read(self, load: Callable[[str], T]) -> T | None:
        """What an earlier call has left, if anything."""
        return load(self._path) if self.native and self.native.has_save() else None

    @contextmanager
    def resuming(self) -> Iterator[None]:
        """For what can find that the call does not go with the file."""
        try:
            yield
        except ValueError as cause:
            if not (self.native and self.native.has_save()):
                raise
            raise ValueError(f"cannot go on from {self._path!r}: {cause}") from None

    @contextmanager
    def keeping(self, job: Callable[[], Job]) -> Iterator[None]:
        """Saves the job at the start of the block, and however that ends."""
        if not self.native:
            yield
            return
        with _unwinding():
            self.native.save_if_due(job())
            try:
                yield
            finally:
                self.native.finish(job())

    def saving(self, job: Callable[[], Job], progress: Progress | None) -> Progress | None:
        """A progress function that also saves the job when that is due."""
        _progress.check(progress)
        native = self.native
        if not native:
            return progress

        def save_and_report(done: int, total: int) -> None:
            native.save_if_due(job())
            if progress:
                progress(done, total)

        return save_and_report

"""The file that keeps a sweep's results as they come."""

import os
import warnings
from collections.abc import Callable
from time import monotonic

_SECONDS_BETWEEN_SAVES = 5


class Checkpoint:
    def __init__(self, path: str, save: Callable[[str], None]) -> None:
        self.path, self._save = path, save
        self._stamp, self._due = self._read_stamp(), monotonic() + _SECONDS_BETWEEN_SAVES

    def _read_stamp(self) -> tuple[int, int] | None:
        try:
            facts = os.stat(self.path)
        except OSError:
            return None
        return facts.st_size, facts.st_mtime_ns

    def save(self) -> None:
        if self._read_stamp() not in (None, self._stamp):
            raise RuntimeError(f"another program has changed {self.path!r} meanwhile")
        try:
            self._save(self.path)
        finally:
            # Ctrl-C can come just after the file is replaced.
            self._stamp = self._read_stamp()

    def save_if_due(self) -> None:
        """A disk that is full for a while is no reason to end a long sweep."""
        if (start := monotonic()) < self._due:
            return
        try:
            self.save()
        except OSError as error:
            warnings.warn(f"the checkpoint was not saved: {error}", RuntimeWarning, stacklevel=1)
        self._due = monotonic() + max(_SECONDS_BETWEEN_SAVES, 20 * (monotonic() - start))

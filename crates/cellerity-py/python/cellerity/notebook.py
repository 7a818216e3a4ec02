"""The viewer in a notebook. It needs anywidget, which the extra `notebook` installs."""

import gzip
from collections.abc import Callable
from functools import cache
from typing import Any

from . import _native
from ._arguments import Whole, count
from ._errors import LimitError
from ._pattern import Pattern
from ._picture import Theme

try:
    import anywidget
    import traitlets
except ModuleNotFoundError as missing:
    raise ModuleNotFoundError(
        "the notebook's viewer needs a package: pip install anywidget",
        name=missing.name,
    ) from None

__all__ = ["Viewer"]


class Viewer(anywidget.AnyWidget):
    """A pattern that is played and edited in a notebook, by an engine in the browser.

    `Pattern.view` makes one.
    """

    height = traitlets.Int(min=100, help="In pixels.").tag(sync=True)
    _given = traitlets.Dict().tag(sync=True)
    _shown = traitlets.Dict().tag(sync=True)

    def __init__(
        self,
        pattern: Pattern,
        *,
        play: bool = False,
        height: Whole = 520,
        theme: Theme | None = None,
    ) -> None:
        if theme not in (None, "light", "dark"):
            raise ValueError(f"theme is 'light' or 'dark', not {theme!r}")
        self._esm = _module()
        given = {"version": 0, "cells": _packed(pattern), "play": bool(play), "theme": theme}
        self._pattern = pattern
        super().__init__(height=count("height", height, 100, 16384), _given=given)

    @property
    def pattern(self) -> Pattern:
        """The cells on show, with their rule and generation. Assigning to it shows others.

        A kernel hears from the page only between cells, so this is what the page had when the
        present cell began. While it plays, the page reports about twice a second.
        """
        shown: dict[str, Any] = self._shown
        if shown.get("version") != self._given["version"]:
            return self._pattern
        if "error" in shown:
            raise LimitError(f"the viewer cannot send its cells: {shown['error']}")
        return Pattern.parse(bytes(shown["cells"]))

    @pattern.setter
    def pattern(self, pattern: Pattern) -> None:
        changes = {"version": self._given["version"] + 1, "cells": _packed(pattern)}
        self._pattern, self._given = pattern, self._given | changes

    def on_change(self, listener: Callable[[Pattern], object]) -> None:
        """Has `listener` called with the cells whenever the page reports them.

        It is not called for cells that are too many to be sent.
        """

        def hear(_: object) -> None:
            if "error" not in self._shown:
                listener(self.pattern)

        self.observe(hear, "_shown")

    def __repr__(self) -> str:
        try:
            return f"<Viewer of {self.pattern!r}>"
        except LimitError:
            return "<Viewer>"


def _packed(pattern: Pattern) -> bytes:
    if not isinstance(pattern, Pattern):
        raise TypeError(f"expected a Pattern, not {type(pattern).__name__}")
    return gzip.compress(pattern.to_text("macrocell").encode(), 6, mtime=0)


@cache
def _module() -> str:
    return _native.widget_module()

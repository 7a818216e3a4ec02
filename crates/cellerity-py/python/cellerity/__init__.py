"""A fast, exact cellular-automaton engine.

`evolve` and `history` step NumPy arrays as bounded boards.

>>> import cellerity
>>> cellerity.evolve([[0, 0, 0], [1, 1, 1], [0, 0, 0]])
array([[0, 1, 0],
       [0, 1, 0],
       [0, 1, 0]])

A `Pattern` is cells as a value, on the infinite plane unless its `Rule` has a board. `load` reads
one, and a `Universe` keeps one running in an engine. `search` counts what random soups leave,
and `find` looks for a spaceship, an oscillator, a still life or a parent to order.
A `Line` is a row under a rule of one dimension, and `Rule.from_function` makes a rule of your own.
`ecology` has the stochastic Rock-Paper-Scissors lattice.

>>> cellerity.load("acorn").advance(5206).population
633
"""

import os as _os

# Where there is no desktop, Mesa's layer for ordering GPUs prints an error about that.
if _os.name == "posix" and "XDG_RUNTIME_DIR" not in _os.environ:
    _os.environ.setdefault("NODEVICE_SELECT", "1")

# The names are imported when the first is used, so that the `cellerity` command, which has to
# import this package, does not wait for NumPy.
TYPE_CHECKING = False

if TYPE_CHECKING:
    from ._public import *  # noqa: F403
    from ._public import __all__ as __all__
    from ._public import __version__ as __version__
else:

    def __getattr__(name: str) -> object:
        if not name.startswith("_") or name in ("__all__", "__version__"):
            from . import _public

            exported = [*_public.__all__, "__all__", "__version__"]
            globals().update({each: getattr(_public, each) for each in exported})
            if name in exported:
                return globals()[name]
        raise AttributeError(f"module 'cellerity' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*__getattr__("__all__"), "__version__"]


del TYPE_CHECKING

"""All that is public."""

from . import ecology
from ._analysis import Census, Identity, ObjectCount
from ._collide import Collision, Collisions, collide
from ._errors import FormatError, FormatWarning, LimitError, RuleError
from ._evolve import evolve, history
from ._find import Finds, find
from ._geometry import Box
from ._line import Line
from ._native import VERSION
from ._objects import Match, Matches, Piece, Split
from ._pattern import Pattern, load
from ._picture import Picture
from ._rows import evolve_rows, history_rows
from ._rule import Rule
from ._rulespace import RuleResult, RuleSpace, rule_space
from ._search import Find, Search, search
from ._universe import Universe

__version__: str = VERSION

__all__ = [
    "Box",
    "Census",
    "Collision",
    "Collisions",
    "Find",
    "Finds",
    "FormatError",
    "FormatWarning",
    "Identity",
    "LimitError",
    "Line",
    "Match",
    "Matches",
    "ObjectCount",
    "Pattern",
    "Picture",
    "Piece",
    "Rule",
    "RuleError",
    "RuleResult",
    "RuleSpace",
    "Search",
    "Split",
    "Universe",
    "collide",
    "ecology",
    "evolve",
    "evolve_rows",
    "find",
    "history",
    "history_rows",
    "load",
    "rule_space",
    "search",
]

# A pickle names the module of what it holds, and the private ones may change.
for _name in set(__all__) - {"ecology"}:
    globals()[_name].__module__ = "cellerity"

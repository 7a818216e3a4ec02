"""What the classes have in common."""

from typing import TypeVar

T = TypeVar("T")


class Value:
    """Something that never changes, and so is its own copy."""

    __slots__ = ("__weakref__",)

    def __copy__(self: T) -> T:
        return self

    def __deepcopy__(self: T, memo: object) -> T:
        return self


def check_version(unpickled: object, version: int) -> None:
    """Each pickled state starts with the version of its layout."""
    if version != 1:
        raise ValueError(f"this {type(unpickled).__name__} was pickled by a later Cellerity")

"""Naming several things in a message, without naming them all."""

from collections.abc import Iterable


def first_few(names: Iterable[str], most: int = 5, between: str = ", ") -> str:
    """The first few names, each once: `a.jpg, b.jpg, c.jpg and 58 more`."""
    unique = list(dict.fromkeys(names))
    listed = between.join(unique[:most])
    return f"{listed} and {len(unique) - most} more" if len(unique) > most else listed

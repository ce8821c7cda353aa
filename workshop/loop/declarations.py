"""How a tool describes itself, inside `Annotated`. A bare function works without any of this.

def shelf_of(gnd: Annotated[str, Takes("gnd")]) -> Annotated[str, Returns("shelfmark")]: ...
"""

from collections.abc import Callable
from typing import Any


class Takes:
    """This argument is an identifier of one of these kinds. It must come from the person or from a tool."""

    def __init__(self, kind: str, *others: str) -> None:
        self.kinds = (kind, *others)


class Narrows:
    """This argument of a search takes a year or an occupation, to find one namesake among many."""


class WholeRecords:
    """Says that a tool gives whole records, and not just the labels of hits.

    It stands on the result, or on a search's `bool` argument that asks for them. Only the desk sets such
    an argument. The model is not told of it.
    """


class Check:
    """A function that checks an argument before the gate. It returns the value, or raises ToolError."""

    def __init__(self, function: Callable[[Any], Any]) -> None:
        self.function = function


class Returns:
    """The kinds of value in the tool's records.

    `Returns("gnd")` reads the field `gnd`; `Returns(wikidata="id")` reads Wikidata ids from the field `id`.
    `Returns()` says that the tool knows nothing that the others do not.
    """

    def __init__(self, *kinds: str, **fields: str) -> None:
        self.fields = {kind: kind for kind in kinds} | fields


class Finds:
    """The search finds records of this one type, such as `Work`."""

    def __init__(self, type: str) -> None:
        self.type = type


class Writes:
    """The tool changes something, so the autonomy dial decides whether it may run."""


class Omits:
    """Fields of the tool's records that the model need not read. The transcript keeps them."""

    def __init__(self, *fields: str) -> None:
        self.fields = fields

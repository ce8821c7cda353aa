"""What every reader gives, and what it raises."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from workshop.errors import WorkshopError


class Contents(NamedTuple):
    title: str
    """The file's own title, or "" if it has none."""
    parts: dict[str, str]
    """Each text under the place by which it is cited: "page 3", "row 12", or "" for the whole file."""
    gaps: Sequence[str] = ()
    """What a viewer shows and could not be read: "a scan or picture on page 3"."""


class Unreadable(WorkshopError):
    """A file gives no text. The cause completes "The file is …"."""

    def __init__(self, cause: str, advice: str) -> None:
        super().__init__(f"{cause}. {advice}")
        self.cause = cause


def top_heading(text: str) -> str:
    """The heading with which a text begins, or ""."""
    found = re.match(r"#+ +(.+)|(.+)\n=+\n", text)
    return found[1] or found[2] if found else ""


def first_few(names: Sequence[str], count: int = 3) -> str:
    """A short list for a message: "a.jpg, b.jpg, c.jpg and 58 more"."""
    listed = ", ".join(names[:count])
    return f"{listed} and {len(names) - count} more" if len(names) > count else listed

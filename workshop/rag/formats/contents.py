"""What every reader gives, and what it raises."""

from collections.abc import Sequence
from typing import NamedTuple

from workshop.errors import WorkshopError


class Contents(NamedTuple):
    title: str
    """The file's own title, or "" if it has none."""
    text: str = ""
    pages: Sequence[str] = ()
    """In place of `text`, where the file is cited by page."""
    gaps: Sequence[str] = ()
    """What a viewer shows and could not be read: "a scan or picture on page 3"."""


class Unreadable(WorkshopError):
    """A file gives no text. The cause completes "The file is …", and sorts a folder's files."""

    def __init__(self, cause: str, cure: str) -> None:
        super().__init__(f"{cause}. {cure}")
        self.cause = cause

"""Text files."""

from workshop.files import decoded
from workshop.rag.formats.contents import Contents, Unreadable
from workshop.rag.formats.tidying import tidied


def read(data: bytes) -> Contents:
    return Contents("", tidied(only_text(decoded(data))))


def only_text(text: str) -> str:
    if "\0" in text:
        raise Unreadable("not text", "Save it again as UTF-8.")
    return text

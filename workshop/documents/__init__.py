"""The text that a reader sees in a file. Each kind of file has a module with a function `read(path)`."""

import os
import re
from collections.abc import Iterator, Sequence
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from workshop.documents.tidying import tidy_pages, tidy_text
from workshop.errors import WorkshopError

MODULES = {
    **dict.fromkeys([".docx", ".docm", ".dotx"], "word"),
    **dict.fromkeys([".odt", ".ott"], "opendocument"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "web"),
    **dict.fromkeys([".txt", ".text", ".md", ".markdown"], "plain"),
    **dict.fromkeys([".csv", ".tsv", ".xlsx", ".xlsm", ".xls", ".ods"], "lists"),
    **dict.fromkeys([".xml", ".ead"], "ead"),
    ".pdf": "pdf",
}
KINDS = ".docx, .odt, .pdf, .html, .md, .txt, .csv, .xlsx or EAD"
LARGEST_FILE = 200_000_000
SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx"}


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


def read_file(path: Path) -> Contents:
    """The file's tidied text. Raises Unreadable if there is none."""
    try:
        _check_file(path)
        title, parts, gaps = import_module(f"{__name__}.{MODULES[path.suffix.lower()]}").read(path)
    except OSError as error:
        raise Unreadable("missing or locked", f"It cannot be read: {error.strerror}.") from None
    except RecursionError:
        raise Unreadable("nested too deeply", "Print it to a PDF.") from None
    texts = tidy_pages(parts.values())
    if not any(texts):
        raise Unreadable("empty", "It holds no text. A picture of text needs text recognition (OCR) first.")
    return Contents(tidy_text(title), dict(zip(parts, texts, strict=True)), gaps)


def _check_file(path: Path) -> None:
    size = path.stat().st_size
    if not path.is_file():
        raise Unreadable("missing or locked", "It cannot be read as a file.")
    if path.suffix.lower() not in MODULES:
        raise Unreadable("of a kind that is not read", f"Save it as {KINDS}.")
    if size > LARGEST_FILE:
        raise Unreadable(f"larger than {LARGEST_FILE // 10**6} MB", "Split it.")
    if size == 0:
        raise Unreadable("empty", "It holds no text.")


def files_in(folder: Path) -> Iterator[Path]:
    """All files at any depth, without hidden ones and without those that a browser saves beside a page."""
    try:
        entries = {entry.name: entry for entry in os.scandir(folder)}
    except OSError:
        yield folder  # to be reported like a file that cannot be opened
        return
    for name, entry in sorted(entries.items()):
        if name.startswith((".", "~$")) or name.lower() in SYSTEM_FILES:
            continue
        page = re.sub(r"[_-](files|Dateien|fichiers|file)$", "", name)
        if not entry.is_dir(follow_symlinks=False):
            yield folder / name
        elif not {f"{page}.html", f"{page}.htm"} & entries.keys():
            yield from files_in(folder / name)

"""The text that a reader sees in a file. Each kind of file has a module with a function `read(path)`."""

from importlib import import_module
from pathlib import Path

from workshop.documents.contents import Contents, Unreadable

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


def read_file(path: Path) -> Contents:
    """Raises Unreadable for a file that gives no text."""
    try:
        _check_file(path)
        contents: Contents = import_module(f"{__name__}.{MODULES[path.suffix.lower()]}").read(path)
    except OSError as error:
        raise Unreadable("missing or locked", f"It cannot be read: {error.strerror}.") from None
    except RecursionError:
        raise Unreadable("nested too deeply", "Print it to a PDF.") from None
    if not any(contents.parts.values()):
        raise Unreadable("empty", "It holds no text. A picture of text needs text recognition (OCR) first.")
    return contents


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

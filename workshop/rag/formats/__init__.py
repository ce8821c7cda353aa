"""The text in each kind of file. A kind's module, and with it its library, is loaded when it is first met."""

from importlib import import_module

from workshop.rag.formats.contents import Contents, Unreadable

MODULES = {
    **dict.fromkeys([".docx", ".docm", ".dotx", ".odt", ".ott"], "office"),
    **dict.fromkeys([".html", ".htm", ".xhtml"], "web"),
    **dict.fromkeys([".md", ".markdown"], "markdown"),
    **dict.fromkeys([".txt", ".text"], "plain"),
    ".pdf": "pdf",
}
KINDS = ".docx, .odt, .pdf, .html, .md or .txt"


def check_kind(suffix: str) -> None:
    if suffix.lower() not in MODULES:
        raise Unreadable("of a kind that is not read", f"Save it as {KINDS}.")


def contents(data: bytes, suffix: str) -> Contents:
    if not data:
        raise Unreadable("empty", "It holds no text.")
    found: Contents = import_module(f"{__name__}.{MODULES[suffix.lower()]}").read(data)
    return found

"""Documents from a participant's own files, from the HLS, and for the lesson."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from workshop import settings
from workshop.display import show_notice
from workshop.errors import WorkshopError
from workshop.rag.documents import NO_LICENCE, Document
from workshop.rag.formats import READERS, pdf, tidied
from workshop.sources import hls

LARGEST_FILE = 200_000_000


def hls_article(hls_id: str, lang: str = "de") -> Document:
    """An article of the Historical Dictionary of Switzerland, in `de`, `fr` or `it`, with its credit."""
    article = hls.article(hls_id, lang)
    return Document(article["title"], article["text"], article["source"], article["licence"])


def finding_aid() -> Document:
    """The lesson's text. The archive and all in it are invented, so no model can know it."""
    path = settings.bundled("fixtures") / "lessons" / "rag" / "finding_aid.md"
    (document,) = read_documents(path, licence="as for this course")
    return replace(document, source="Invented for this course; not HLS text")


def read_documents(path: str | Path, licence: str = NO_LICENCE) -> list[Document]:
    """A .txt, .md, .html or .pdf file, or all those in a folder. Each page of a PDF is one document."""
    path = Path(path).expanduser()
    if not path.is_dir():
        return _read_file(path, path.name, licence)
    documents = []
    for file in _files_in(path):
        try:
            documents += _read_file(file, file.relative_to(path).as_posix(), licence)
        except WorkshopError as error:
            show_notice(f"Left out: {error}")
    if not documents:
        raise WorkshopError(f"{path} holds no .txt, .md, .html or .pdf file with text in it.")
    return documents


def _files_in(folder: Path) -> Iterator[Path]:
    """Without hidden files, and without the folder of pictures that a browser saves beside a page."""
    names = {path.name for path in folder.iterdir()}
    for path in (folder / name for name in sorted(names) if not name.startswith((".", "~$"))):
        page = re.sub(r"[_-](files|Dateien|fichiers|file)$", "", path.name)
        if path.is_file():
            yield path
        elif path.is_dir() and not path.is_symlink() and not {f"{page}.html", f"{page}.htm"} & names:
            yield from _files_in(path)


def _read_file(path: Path, name: str, licence: str) -> list[Document]:
    try:
        if path.stat().st_size > LARGEST_FILE:
            raise WorkshopError(f"{name} is larger than {LARGEST_FILE // 10**6} MB. Split it.")
        if not (reader := READERS.get(path.suffix.lower())):
            raise WorkshopError(f"{name} is not a .txt, .md, .html or .pdf file. Save it as one of these.")
        title, texts = reader(path.read_bytes(), name)
    except OSError as error:
        raise WorkshopError(f"{path} cannot be read: {error.strerror}.") from None
    title = " ".join(title.split())[:200] or path.stem
    texts = {source: tidied(text) for source, text in texts.items()}
    if not any(texts.values()):
        cure = " A scan needs text recognition (OCR) first." if reader is pdf else ""
        raise WorkshopError(f"{name} holds no text.{cure}")
    if blank := [source for source, text in texts.items() if not text]:
        show_notice(f"{len(blank)} of {len(texts)} pages hold no text and may be scans, first {blank[0]}.")
    return [Document(title, text, source, licence) for source, text in texts.items() if text]

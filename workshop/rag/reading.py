"""Documents from a participant's own files, from the HLS, and for the lesson."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from workshop import settings
from workshop.display import show_notice
from workshop.errors import WorkshopError
from workshop.rag.documents import NO_LICENCE, Document
from workshop.rag.formats import KINDS, check_kind, contents
from workshop.rag.formats.contents import Unreadable
from workshop.sources import hls

LARGEST_FILE = 200_000_000
FILES_NAMED = 3
SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx"}


class Documents(list[Document]):
    """A list of documents that also says, by file name, what is not in it."""

    def __init__(self) -> None:
        super().__init__()
        self.left_out: dict[str, str] = {}
        self.read_in_part: dict[str, str] = {}


def hls_article(hls_id: str, lang: str = "de") -> Document:
    """An article of the Historical Dictionary of Switzerland, in `de`, `fr` or `it`, with its credit."""
    article = hls.article(hls_id, lang)
    return Document(article["title"], article["text"], article["source"], article["licence"])


def finding_aid() -> Document:
    """The lesson's text. The archive and all in it are invented, so no model can know it."""
    path = settings.bundled("fixtures") / "lessons" / "rag" / "finding_aid.md"
    (document,) = read_documents(path, licence="as for this course")
    return replace(document, source="Invented for this course; not HLS text")


def read_documents(path: str | Path, licence: str = NO_LICENCE) -> Documents:
    """A .docx, .odt, .pdf, .html, .md or .txt file, or all those in a folder. A PDF gives one a page."""
    path, documents = Path(path).expanduser(), Documents()
    if path.is_dir():
        _add_folder(documents, path, licence)
    else:
        try:
            _add_file(documents, path, path.name, licence)
        except Unreadable as error:
            raise WorkshopError(f"{path} is {error}") from None
    if partly := [f"{name} ({gaps})" for name, gaps in documents.read_in_part.items()]:
        show_notice(f"Read in part: {_some(partly)}.")
    return documents


def _add_folder(documents: Documents, folder: Path, licence: str) -> None:
    files = list(_files_in(folder))
    for file in files:
        name = file.relative_to(folder).as_posix()
        try:
            _add_file(documents, file, name, licence)
        except Unreadable as error:
            documents.left_out[name] = error.cause
    summary = f"Left out {len(documents.left_out)} of {len(files)} files: {_by_cause(documents.left_out)}."
    if not documents:
        raise WorkshopError(
            f"{folder} holds no {KINDS} file with text in it. {summary * bool(files)}".strip()
        )
    if documents.left_out:
        show_notice(summary)


def _files_in(folder: Path) -> Iterator[Path]:
    """Without hidden files, and without the folder of pictures that a browser saves beside a page."""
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
            yield from _files_in(folder / name)


def _add_file(documents: Documents, path: Path, name: str, licence: str) -> None:
    found = contents(_bytes(path), path.suffix)
    texts = {name: found.text} | {f"{name}, page {page}": text for page, text in enumerate(found.pages, 1)}
    if not any(texts.values()):
        raise Unreadable("empty", "It holds no text. A picture of text needs text recognition (OCR) first.")
    title = " ".join(found.title.split())[:200] or path.stem
    documents += [Document(title, text, source, licence) for source, text in texts.items() if text]
    if found.gaps:
        documents.read_in_part[name] = "; ".join(found.gaps)


def _bytes(path: Path) -> bytes:
    try:
        size = path.stat().st_size
        if not path.is_file():
            raise Unreadable("missing or locked", "It cannot be read as a file.")
        check_kind(path.suffix)
        if size > LARGEST_FILE:
            raise Unreadable(f"larger than {LARGEST_FILE // 10**6} MB", "Split it.")
        return path.read_bytes()
    except OSError as error:
        raise Unreadable("missing or locked", f"It cannot be read: {error.strerror}.") from None


def _by_cause(causes: dict[str, str]) -> str:
    names = defaultdict(list)
    for name, cause in causes.items():
        names[cause].append(name)
    return "; ".join(f"{len(files)} {cause} ({_some(_rare_first(files))})" for cause, files in names.items())


def _rare_first(names: list[str]) -> list[str]:
    """So that one .doc is not lost among sixty .jpg."""
    kinds = Counter(Path(name).suffix.lower() for name in names)
    return sorted(names, key=lambda name: kinds[Path(name).suffix.lower()])


def _some(names: list[str]) -> str:
    more = f" and {len(names) - FILES_NAMED} more" if len(names) > FILES_NAMED else ""
    return ", ".join(names[:FILES_NAMED]) + more

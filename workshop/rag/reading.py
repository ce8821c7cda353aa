"""Documents from a participant's own files, from the HLS, and for the lesson."""

from dataclasses import replace
from pathlib import Path

from workshop import settings
from workshop.display import show_notice
from workshop.documents import read_file
from workshop.documents.contents import Contents, Unreadable, first_few
from workshop.documents.folders import by_cause, read_folder
from workshop.errors import WorkshopError
from workshop.rag.passages import NO_LICENCE, Document
from workshop.sources import hls

LONGEST_TITLE = 200


class Documents(list[Document]):
    """A list of documents that also says, by file name, what is not in it."""

    def __init__(self, files: dict[str, Contents], left_out: dict[str, str], licence: str) -> None:
        super().__init__()
        self.left_out = left_out
        self.read_in_part = {name: "; ".join(file.gaps) for name, file in files.items() if file.gaps}
        for name, file in files.items():
            title = " ".join(file.title.split())[:LONGEST_TITLE] or Path(name).stem
            for place, text in file.parts.items():
                if text:
                    self.append(Document(title, text, f"{name}, {place}" if place else name, licence))


def read_documents(path: str | Path, licence: str = NO_LICENCE) -> Documents:
    """A file, or all those in a folder. Each page of a PDF, row of a list or unit of EAD is one document."""
    path = Path(path).expanduser()
    try:
        files, left_out = read_folder(path) if path.is_dir() else ({path.name: read_file(path)}, {})
    except Unreadable as error:
        raise WorkshopError(f"{path} is {error}") from None
    documents = Documents(files, left_out, licence)
    if left_out:
        show_notice(f"Left out {len(left_out)} of {len(left_out) + len(files)} files: {by_cause(left_out)}.")
    if partly := [f"{name} ({gaps})" for name, gaps in documents.read_in_part.items()]:
        show_notice(f"Read in part: {first_few(partly)}.")
    return documents


def hls_article(hls_id: str, lang: str = "de") -> Document:
    """An article of the Historical Dictionary of Switzerland, in `de`, `fr` or `it`, with its credit."""
    article = hls.article(hls_id, lang)
    return Document(article["title"], article["text"], article["source"], article["licence"])


def finding_aid() -> Document:
    """The lesson's text. The archive and all in it are invented, so no model can know it."""
    path = settings.bundled("fixtures") / "lessons" / "rag" / "finding_aid.md"
    (document,) = read_documents(path, licence="as for this course")
    return replace(document, source="Invented for this course; not HLS text")

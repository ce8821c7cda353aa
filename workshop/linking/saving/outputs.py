"""Writing the outputs, so that none replaces anyone's work."""

import hashlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from workshop.display import show_notice
from workshop.errors import WorkshopError
from workshop.linking.options import option
from workshop.linking.saving.progress import FINGERPRINT_LENGTH, Progress
from workshop.tables import Column, Table, free_header, left_behind, with_columns, write_file

Decided = Sequence[Sequence[str]]
"""The keys of each decision that a person has made."""


def check_output(out: Path, progress: Progress, kept: Collection[str] = ()) -> None:
    """An output is replaced only if it is this job's own, and each decision in it has a key that is kept."""
    if not out.exists() or not out.stat().st_size:
        return
    with out.open("rb") as file:
        decided = progress.written.get(hashlib.file_digest(file, "sha256").hexdigest()[:FINGERPRINT_LENGTH])
    if decided is None:
        raise WorkshopError(
            f"{out} exists and may hold your work, so it was left alone. Rename it or choose another output. "
            f"If you have reviewed it, give it as the input, with {option('reviewed')}. The sheet of a "
            f"MARC, TEI or EAD file goes into {option('decisions')}."
        )
    if lost := sum(not any(key in kept for key in keys) for keys in decided):
        raise WorkshopError(
            f"{out} holds decisions for {lost} rows that have changed or gone, so it was left alone. "
            "Rename it and run again: the decisions for unchanged rows are kept."
        )


def write_output(out: Path, chunks: Iterable[bytes], progress: Progress, decided: Decided = ()) -> None:
    """The progress file notes the output's fingerprint, by which the next run knows it as its own."""

    def noting() -> Iterator[bytes]:
        digest = hashlib.sha256()
        for chunk in chunks:
            digest.update(chunk)
            yield chunk
        progress.add(written=digest.hexdigest()[:FINGERPRINT_LENGTH], decided=decided)

    write_file(out, noting())


def write_sheet(
    out: Path, table: Table, columns: list[Column], progress: Progress, decided: Decided = ()
) -> None:
    for name in (column.header for column in columns if column.place is None):
        if (free := free_header(table, name)) != name:
            show_notice(
                f"The table has a column {name} already. It stays as it is, and ours is called {free}."
            )
    if notice := left_behind(table, out):
        show_notice(notice)
    write_output(out, [with_columns(table, columns, out)], progress, decided)

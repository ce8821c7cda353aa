"""Reading all the files in a folder, and saying which were left out."""

import os
import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from pathlib import Path

from workshop.documents import KINDS, read_file
from workshop.documents.contents import Contents, Unreadable, first_few
from workshop.errors import WorkshopError

SYSTEM_FILES = {"thumbs.db", "desktop.ini", "__macosx"}


def read_folder(folder: Path) -> tuple[dict[str, Contents], dict[str, str]]:
    """By file name: the contents of those that were read, and the cause for those that were not."""
    read, left_out = {}, {}
    for file in _files_in(folder):
        name = file.relative_to(folder).as_posix()
        try:
            read[name] = read_file(file)
        except Unreadable as error:
            left_out[name] = error.cause
    if not read:
        reasons = f" Left out: {by_cause(left_out)}." if left_out else ""
        raise WorkshopError(f"{folder} holds no {KINDS} file with text in it.{reasons}")
    return read, left_out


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


def by_cause(left_out: dict[str, str]) -> str:
    """Rare kinds of file are named first, so that one .doc is not lost among sixty .jpg."""
    kinds = Counter(Path(name).suffix.lower() for name in left_out)
    files = defaultdict(list)
    for name in sorted(left_out, key=lambda name: kinds[Path(name).suffix.lower()]):
        files[left_out[name]].append(name)
    return "; ".join(f"{len(names)} {cause} ({first_few(names)})" for cause, names in files.items())

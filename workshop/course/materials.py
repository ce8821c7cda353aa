"""The files of a lesson: those that come with it, those that it writes, and the participant's own."""

import json
import os
from pathlib import Path
from typing import Any
from urllib.parse import quote

from workshop import settings
from workshop.course.failures import BACKSLASH, UPLOAD
from workshop.display import escaped, show
from workshop.display.table import show_table
from workshop.errors import WorkshopError
from workshop.listing import first_few

MOST_NAMED = 10
BUTTON = "display:inline-block;border:1px solid #888;border-radius:4px;padding:.4em .9em;font:inherit"
# JupyterLab's own upload, which copes with large files and asks before it replaces one.
UPLOAD_BUTTON = (
    f'<button style="{BUTTON};cursor:pointer" '
    "onclick=\"document.querySelector('#filebrowser .jp-id-upload *').click()\">Upload a file</button>"
)
NONE_NAMED = "No file is named yet. Upload one, put its name between the quotation marks, and run this again."


def lesson_file(name: str) -> Path:
    """The path of a file that comes with the lessons."""
    return settings.bundled("fixtures") / "lessons" / name


def lesson_data(name: str) -> Any:
    return json.loads(lesson_file(f"{name}.json").read_text("utf-8"))


def my_work(name: str) -> Path:
    """A path in the folder `my-work` beside the notebook, where files outlast a restart."""
    settings.work_folder().mkdir(exist_ok=True)
    return settings.work_folder() / name


def own_file(name: str | Path) -> Path | None:
    """The participant's file or folder of this name. Without a name, it offers the upload and gives None."""
    name = str(name).strip(" \"'")
    if not name:
        text = f"{NONE_NAMED} {_uploaded()}".strip()
        is_in_jupyter = "JPY_SESSION_NAME" in os.environ and not settings.headless()
        button = UPLOAD_BUTTON if is_in_jupyter else ""
        show(f"<p>{escaped(text)}</p>{button}", text)
        return None
    if any(sign < " " for sign in name):  # "C:\temp" holds a tab
        raise WorkshopError(BACKSLASH)
    found = _files_named(Path(name).expanduser())
    if len(found) > 1:
        names = first_few(path.name for path in found)
        raise WorkshopError(f"Several files fit {name!r}: {names}. Write the whole name of one.")
    if not found:
        raise WorkshopError(f"There is no file {name!r}. {UPLOAD} {_uploaded()}".strip())
    return found[0]


def _files_named(path: Path) -> list[Path]:
    """The files of this name wherever an upload may land. Capitals and the ending need not be typed."""
    for place in (path, settings.work_folder() / path, ".." / path):
        if place.exists():
            return [place]
        beside = sorted(place.parent.iterdir()) if place.parent.is_dir() else []
        if alike := [file for file in beside if path.name.lower() in (file.name.lower(), file.stem.lower())]:
            return alike
    return []


def _uploaded() -> str:
    """A sentence that names the participant's files beside the notebook, or "" if there are none."""
    own = [path for path in sorted(Path().glob("[!._]*.*")) if path.suffix not in (".ipynb", ".py", ".jsonl")]
    return f"Beside this notebook: {first_few((path.name for path in own), MOST_NAMED)}." if own else ""


def offer_download(path: str | Path) -> None:
    """Say where a file was saved, with a link if Jupyter can hand it out."""
    path = Path(path).resolve()
    bases = (Path.cwd(), settings.work_folder().resolve().parent)
    near = [path.relative_to(base).as_posix() for base in bases if path.is_relative_to(base)]
    if not near:
        show(escaped(f"Saved as {path}."), f"Saved as {path}.")
        return
    text = f"Saved beside this notebook as {near[0]}."
    link = f'<a href="./{quote(near[0])}" download style="{BUTTON}">Download {escaped(path.name)}</a>'
    show(f"<p>{escaped(text)}</p>{'' if settings.headless() else link}", text)


def show_sheet(path: str | Path, *columns: str, most: int = 30) -> None:
    """The first rows of a table of names, with all its columns or only these."""
    from workshop.linking.columns.finding import read_names_table
    from workshop.tables import cell_at

    table = read_names_table(Path(path), None)
    places = list(map(table.place, columns)) or range(len(table.header))
    header, *rows = ([cell_at(row, n) for n in places] for row in [table.header, *table.rows[:most]])
    show_table([], header, rows)

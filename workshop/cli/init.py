from pathlib import Path
from typing import Annotated

import typer


def command(folder: Annotated[Path, typer.Argument(help="Where to put them.")]) -> None:
    """Copy the lessons into a folder. A file that is already there is never replaced."""
    from workshop.course.lessons import lay_out

    written, kept = lay_out(folder)
    for path in kept:
        print(f"Kept your version of {path}. Rename it and run this again to get the original.")
    print(f"Wrote {len(written)} files to {folder}. Go there and run: workshop lab")

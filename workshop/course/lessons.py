"""The lessons as files: finding them, and copying them."""

import shutil
from collections.abc import Sequence
from pathlib import Path

from workshop import settings
from workshop.errors import WorkshopError

SOURCE, COPIES = settings.TIER_FOLDERS["8b"], settings.TIER_FOLDERS["4b"]


def course_folder() -> Path:
    """The folder with the participant's own lessons, or else the package's."""
    return settings.own_course() or settings.bundled(SOURCE).parent


def is_checkout() -> bool:
    """Whether the package runs from its source folder, and not from an installed wheel."""
    return settings.bundled("pyproject.toml").is_file()


def find_notebooks(names: Sequence[str]) -> list[Path]:
    """All lessons of the tier, or those named by path or by the start of their name, such as 05."""
    folder = course_folder() / settings.TIER_FOLDERS[settings.tier()]
    lessons, chosen = sorted(folder.glob("*.ipynb")), []
    for name in names:
        if Path(name).is_file():
            chosen.append(Path(name))
        elif fitting := [path for path in lessons if path.name.startswith(name)]:
            chosen += fitting
        else:
            known = ", ".join(path.stem for path in lessons)
            raise WorkshopError(f"There is no notebook {name}. {folder} has: {known}.")
    return list({path.resolve(): path for path in chosen or lessons}.values())


def lay_out(folder: Path) -> tuple[list[Path], list[Path]]:
    """Copy the lessons. Returns the files written, and those left alone because they differ."""
    written, kept = [], []
    for name in (SOURCE, COPIES):
        (folder / name).mkdir(parents=True, exist_ok=True)
        for source in [*settings.bundled(name).glob("*.ipynb"), *settings.bundled(name).glob("*.py")]:
            target = folder / name / source.name
            if not target.exists():
                shutil.copyfile(source, target)
                written.append(target)
            elif target.read_bytes() != source.read_bytes():
                kept.append(target)
    return written, kept


def for_small_tier(text: str) -> str:
    """The text of a lesson's 8 GB copy. Only the tier in its first cell differs."""
    return text.replace('start(tier=\\"8b\\"', 'start(tier=\\"4b\\"')

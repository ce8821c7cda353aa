"""Where the lessons are, and how the 8 GB copies follow from them."""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from workshop import settings
from workshop.errors import WorkshopError

SOURCE, COPIES = settings.TIER_FOLDERS["8b"], settings.TIER_FOLDERS["4b"]
EXECUTED = "executed"
SETS_TIER = re.compile(r"""\bstart\(\s*(?:tier\s*=\s*)?["'](8b|4b)["']""")


def course_folder() -> Path:
    """The participant's own lessons, or else the package's."""
    return settings.own_course() or settings.bundled(SOURCE).parent


def is_checkout() -> bool:
    return (settings.bundled(SOURCE).parent / "pyproject.toml").is_file()


def find_notebooks(tier: str, names: Sequence[str] = ()) -> list[Path]:
    """All lessons of a tier, or those named by path or by the start of their name, such as 05."""
    folder = course_folder() / settings.TIER_FOLDERS[tier]
    lessons, found = sorted(folder.glob("*.ipynb")), []
    for name in names:
        fitting = (
            [Path(name)] if Path(name).is_file() else [path for path in lessons if path.name.startswith(name)]
        )
        if not fitting:
            raise WorkshopError(
                f"There is no notebook {name}. {folder} has: {', '.join(p.stem for p in lessons)}."
            )
        found += fitting
    return list({path.resolve(): path for path in found or lessons}.values())


def tier_of(code: str) -> str:
    """The tier that a notebook's code runs on: the one that it sets, or else the one in the settings."""
    named = SETS_TIER.search(code)
    return named[1] if named else settings.tier()


def lay_out(folder: Path) -> tuple[list[Path], list[Path]]:
    """Copy the lessons. Returns the files written, and those left alone because they differ."""
    written, kept = [], []
    for name in (SOURCE, COPIES):
        (folder / name).mkdir(parents=True, exist_ok=True)
        for source in files_in(settings.bundled(name)):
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


def executed_copy(path: Path) -> Path | None:
    """Where the outputs of a checkout's lesson go, since the lesson itself must open without any."""
    is_lesson = is_checkout() and path.resolve().parent in map(settings.bundled, (SOURCE, COPIES))
    return settings.bundled(EXECUTED) / path.name if is_lesson else None


def files_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.iterdir() if path.suffix in (".ipynb", ".py"))

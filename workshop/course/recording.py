"""Building new fixtures aside, and putting them in place only when every lesson has passed."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from workshop import settings
from workshop.course.lessons import is_checkout
from workshop.errors import WorkshopError
from workshop.files import replacing
from workshop.models.replay import FOLDER


def target_folder() -> Path:
    """Beside the lessons if possible, so that whoever gets the lessons gets their recordings."""
    if course := settings.own_course():
        return course / "fixtures"
    return settings.bundled("fixtures") if is_checkout() else settings.data_folder() / "fixtures"


@contextmanager
def recording(target: Path, drop_unused: bool) -> Iterator[None]:
    """Record what the block runs. If it fails, `target` is untouched and the next attempt carries on."""
    with _alone(target):
        staging = _staging(target)
        settings.override(recording=str(staging))
        try:
            yield
        finally:
            settings.override(recording="")
        _put_in_place(staging, target, drop_unused)


@contextmanager
def _alone(target: Path) -> Iterator[None]:
    """Two runs at once would each take the other's recordings for unused."""
    from filelock import FileLock, Timeout

    target.mkdir(parents=True, exist_ok=True)
    lock = FileLock(target / ".recording.lock", timeout=0)
    try:
        lock.acquire()
    except Timeout:
        raise WorkshopError(
            f"Another `workshop record` is writing to {target}. Run this again when it has finished."
        ) from None
    try:
        yield
    finally:
        with suppress(OSError):  # on Windows, releasing it removes it
            Path(lock.lock_file).unlink()
        lock.release()


def _staging(target: Path) -> Path:
    """A folder for this target alone, because many people may share one cache."""
    folder = settings.cache_folder() / "recording" / hashlib.sha256(bytes(target.resolve())).hexdigest()[:8]
    folder.mkdir(parents=True, exist_ok=True)
    for left_over in folder.rglob("*.json"):  # one that is used again is written again
        os.utime(left_over, (0, 0))
    return folder


def _put_in_place(staging: Path, target: Path, drop_unused: bool) -> None:
    used = {path.relative_to(staging) for path in staging.rglob("*.json") if path.stat().st_mtime}
    for path in used:
        with replacing(target / path) as draft:
            shutil.copyfile(staging / path, draft)
    for path in used:  # the rest is what a failed attempt at other lessons can still use
        (staging / path).unlink()
    if drop_unused:
        for path in (target / FOLDER).glob("*.json"):
            if path.relative_to(target) not in used:
                path.unlink()
        shutil.rmtree(staging)

"""Building new fixtures aside, and putting them in place only when every lesson has passed."""

import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from workshop import settings
from workshop.course.lessons import course_folder, is_checkout
from workshop.errors import WorkshopError
from workshop.files import write_file
from workshop.models import replay


def target_folder() -> Path:
    """Where the fixtures go: beside the lessons if possible, so that they are handed out together."""
    folder = course_folder() if settings.own_course() or is_checkout() else settings.data_folder()
    return folder / "fixtures"


@contextmanager
def recording(target: Path, drop_unused: bool) -> Iterator[None]:
    """Record what the block runs. If it fails, `target` is untouched and the next attempt carries on."""
    target.mkdir(parents=True, exist_ok=True)
    lock = FileLock(target / ".recording.lock")  # two runs would each take the other's recordings for unused
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise WorkshopError(
            f"Another `workshop record` is writing to {target}. Wait for it to end."
        ) from None
    # Each target has a folder of its own, because many people may share one cache.
    drafts = settings.cache_folder() / "recording" / hashlib.sha256(bytes(target.resolve())).hexdigest()[:8]
    try:
        drafts.mkdir(parents=True, exist_ok=True)
        for left_over in drafts.rglob("*.json"):
            os.utime(left_over, (0, 0))  # marks it as unused, until this run writes it again
        settings.override(recording=str(drafts))
        yield
        _put_in_place(drafts, target, drop_unused)
    finally:
        settings.override(recording="")
        with suppress(OSError):  # on Windows, releasing the lock removes it
            Path(lock.lock_file).unlink()
        lock.release()


def _put_in_place(drafts: Path, target: Path, drop_unused: bool) -> None:
    """Move the drafts that this run has used to `target`. The others stay for a later attempt."""
    used = {path.relative_to(drafts) for path in drafts.rglob("*.json") if path.stat().st_mtime}
    for path in used:
        write_file(target / path, (drafts / path).read_bytes())
    for path in used:
        (drafts / path).unlink()
    if drop_unused:
        for path in (target / replay.FOLDER).glob("*.json"):
            if path.relative_to(target) not in used:
                path.unlink()
        shutil.rmtree(drafts)

"""Building new fixtures aside, and putting them in place only when every lesson has passed."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from workshop import settings
from workshop.course.lessons import is_checkout
from workshop.files import replacing
from workshop.models.replay import FOLDER


def target_folder() -> Path:
    return settings.bundled("fixtures") if is_checkout() else settings.data_folder() / "fixtures"


@contextmanager
def recording(target: Path, drop_unused: bool) -> Iterator[None]:
    """Record what the block runs. If it fails, `target` is untouched and the next attempt carries on."""
    staging = settings.cache_folder() / "recording"
    staging.mkdir(parents=True, exist_ok=True)
    for left_over in staging.rglob("*.json"):  # one that is used again is written again
        os.utime(left_over, (0, 0))
    settings.override(recording=str(staging))
    try:
        yield
    finally:
        settings.override(recording="")
    used = {path.relative_to(staging) for path in staging.rglob("*.json") if path.stat().st_mtime}
    for path in used:
        with replacing(target / path) as draft:
            shutil.copyfile(staging / path, draft)
    for path in (target / FOLDER).glob("*.json") if drop_unused else []:
        if path.relative_to(target) not in used:
            path.unlink()
    shutil.rmtree(staging)

"""Reading the files that people bring, and writing one so that nobody sees half of it."""

import json
import os
import re
import shutil
import uuid
from codecs import BOM_UTF16_BE, BOM_UTF16_LE, BOM_UTF32_BE
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from workshop.errors import WorkshopError

STRAY_BYTE = re.compile("[\udc80-\udcff]")
"""Python's stand-ins for bytes that are not UTF-8."""
UTF8_LETTER = re.compile(rb"\xef\xbb\xbf|[\xc2-\xc5][\x80-\xbf]|\xe2\x80|(?:[\xc4-\xef][\x80-\xbf]+){2}")
"""Bytes that are common in UTF-8, and make no sense in Windows-1252: `Ã¼` for `ü`."""


def decoded(data: bytes) -> str:
    """The text of a file: UTF-16 or UTF-32 if its first bytes say so, else UTF-8, else Windows-1252.

    In a UTF-8 file to which another program has added, only the stray bytes are read as Windows-1252.
    """
    with suppress(UnicodeDecodeError):
        return data.decode("utf-8-sig")
    if data.startswith((BOM_UTF16_LE, BOM_UTF16_BE, BOM_UTF32_BE)):
        return data.decode(json.detect_encoding(data), "replace")
    if not data.decode("utf-8", "ignore").isascii() and UTF8_LETTER.search(data):  # the first is quicker
        return STRAY_BYTE.sub(_windows_letter, data.decode("utf-8-sig", "surrogateescape"))
    return data.decode("windows-1252", "replace")


def _windows_letter(stray: re.Match[str]) -> str:
    return stray[0].encode("utf-8", "surrogateescape").decode("windows-1252", "replace")


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Gives a temporary path to write to. That file replaces `path` if the block ends without an error."""
    path.parent.mkdir(parents=True, exist_ok=True)
    draft = path.with_name(f".{uuid.uuid4().hex}.tmp")
    try:
        yield draft
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


def write_file(path: Path, content: bytes | Iterable[bytes]) -> None:
    """Write the file in one step. It keeps the permissions of the file that it replaces."""
    try:
        with replacing(path.resolve()) as draft:
            draft.touch(0o600 if path.exists() else 0o666)
            with draft.open("wb") as file:
                file.writelines([content] if isinstance(content, bytes) else content)
            if path.exists():
                with suppress(OSError, AttributeError):  # Windows has no groups
                    os.chown(draft, -1, path.stat().st_gid)
                with suppress(OSError):  # a USB stick has no permissions
                    shutil.copymode(path, draft)
    except OSError as error:
        raise WorkshopError(
            f"{path} cannot be written ({error.strerror}). If it is open, close it and run again."
        ) from None


def write_json(path: Path, value: object) -> None:
    with replacing(path) as draft:
        draft.write_text(json.dumps(value, ensure_ascii=False, indent=1) + "\n", "utf-8", newline="\n")

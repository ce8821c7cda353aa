"""Good manners toward public services: say who is asking, ask one at a time, and stay away when told to.

Turns and pauses are kept in the cache folder, so they hold for every process that shares it.
"""

import json
import re
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, urlsplit

from workshop import settings
from workshop.errors import LookupFailed, Rejected, Unreachable
from workshop.files import write_json

CALL_SECONDS = 68  # for one look-up with all its waiting. Wikidata gives a query 60.
QUEUE_SECONDS = 30
LONGEST_PAUSE = 3600
EVERY_HOST = "network"
PAUSE_FILE = ".pause-v1.json"  # the format's version is in the name, so another version is never read


class Pause(NamedTuple):
    until: float = 0
    reason: str = ""
    unreachable: bool = False


deadline = ContextVar("deadline", default=float("inf"))  # the `time.monotonic()` at which this turn ends
_pauses: dict[Path, Pause] = {}  # in case the cache folder cannot be written
_queues: dict[str, threading.Lock] = {}
_costly_searches: deque[float] = deque(maxlen=10)


def user_agent() -> str:
    contact = quote(settings.contact(), safe=" @:/.+-_~?=&,<>") or "no contact given"
    return f"workshop/0.3 (library authority data lessons; {contact})"


def host_of(url: str) -> str:
    """The host and port, without a password."""
    with suppress(ValueError):
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts.netloc.rpartition("@")[2]
    raise Rejected("A WORKSHOP_URL_… setting is not a web address. Write it like https://lobid.org/gnd.")


def _file(host: str, suffix: str) -> Path:
    return settings.cache_folder() / "hosts" / (re.sub(r"[^\w.-]", "_", host) + suffix)


def pause(host: str, seconds: float, failure: LookupFailed) -> None:
    """For so long, every look-up at this host fails at once in the same way."""
    path, until = _file(host, PAUSE_FILE), time.time() + min(seconds, LONGEST_PAUSE)
    _pauses[path] = Pause(until, str(failure), isinstance(failure, Unreachable))
    with suppress(OSError):
        write_json(path, _pauses[path]._asdict())


def _last_pause(host: str) -> Pause:
    path = _file(host, PAUSE_FILE)
    in_memory = _pauses.get(path, Pause())
    with suppress(OSError, ValueError, TypeError):
        return max(in_memory, Pause(**json.loads(path.read_bytes())))
    return in_memory


def failed_lately(host: str) -> bool:
    """Whether the host has had a pause in the last ten minutes."""
    return _last_pause(host).until > time.time() - 600


def respect_pauses(host: str) -> None:
    """Raises the failure for which this host, or the whole network, is being left alone."""
    for current in (_last_pause(host), _last_pause(EVERY_HOST)):
        if 0 < current.until - time.time() <= LONGEST_PAUSE:  # a longer one comes from a wrong clock
            raise (Unreachable if current.unreachable else LookupFailed)(current.reason)


def pace_costly_search() -> None:
    """Waits so that lobid gets no more than 30 costly searches a minute. The first ten need not wait."""
    if len(_costly_searches) == _costly_searches.maxlen:
        time.sleep(max(0, _costly_searches[0] + 20 - time.monotonic()))
    _costly_searches.append(time.monotonic())


@contextmanager
def turn(host: str) -> Iterator[None]:
    """Waits until no other thread, and then no other process, is asking this host."""
    respect_pauses(host)
    import requests  # noqa: F401 (loaded before our turn, so that nobody else waits for that)
    from filelock import FileLock, Timeout

    busy = LookupFailed(f"Other look-ups are keeping {host} busy. Try again in a minute.")
    started, queue = time.monotonic(), _queues.setdefault(host, threading.Lock())
    if not queue.acquire(timeout=QUEUE_SECONDS):
        raise busy
    with ExitStack() as held:
        held.callback(queue.release)
        held.callback(deadline.reset, deadline.set(started + CALL_SECONDS))
        try:
            left = max(0, started + QUEUE_SECONDS - time.monotonic())
            held.enter_context(FileLock(_file(host, ".lock")).acquire(left))
        except Timeout:
            raise busy from None
        except (OSError, NotImplementedError):
            pass  # a cache folder that cannot hold a lock must not stop the look-up
        yield

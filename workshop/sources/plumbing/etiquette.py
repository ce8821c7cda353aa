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


_pauses: dict[Path, Pause] = {}
_costly_searches: deque[float] = deque(maxlen=10)
_queues: dict[str, threading.Lock] = {}
_deadline: ContextVar[float | None] = ContextVar("deadline", default=None)


def user_agent() -> str:
    contact = quote(settings.contact(), safe=" @:/.+-_~?=&,<>") or "no contact given"
    return f"workshop/0.3 (library authority data lessons; {contact})"


def host_of(url: str) -> str:
    """The host and port, without a password."""
    try:
        parts = urlsplit(url)
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return parts.netloc.rpartition("@")[2]
    except ValueError:
        pass
    raise Rejected("A WORKSHOP_URL_… setting is not a web address. Write it like https://lobid.org/gnd.")


def _file(host: str, suffix: str) -> Path:
    return settings.cache_folder() / "hosts" / (re.sub(r"[^\w.-]", "_", host) + suffix)


def pause(host: str, seconds: float, failure: LookupFailed) -> None:
    """For so long, every look-up at this host fails at once in the same way."""
    path = _file(host, PAUSE_FILE)
    _pauses[path] = Pause(
        time.time() + min(seconds, LONGEST_PAUSE), str(failure), isinstance(failure, Unreachable)
    )
    with suppress(OSError):
        write_json(path, _pauses[path]._asdict())


def failed_lately(host: str) -> bool:
    return _last_pause(host).until > time.time() - 600


def _last_pause(host: str) -> Pause:
    path = _file(host, PAUSE_FILE)
    own = _pauses.get(path, Pause())
    try:
        return max(own, Pause(**json.loads(path.read_bytes())))
    except (OSError, ValueError, TypeError):
        return own


def _respect_pauses(host: str) -> None:
    for current in (_last_pause(host), _last_pause(EVERY_HOST)):
        if 0 < current.until - time.time() <= LONGEST_PAUSE:  # a longer one comes from a wrong clock
            raise (Unreachable if current.unreachable else LookupFailed)(current.reason)


def pace_costly_search() -> None:
    """lobid asks for no more than 30 costly searches a minute. The first ten need not wait."""
    if len(_costly_searches) == _costly_searches.maxlen:
        time.sleep(max(0, _costly_searches[0] + 20 - time.monotonic()))
    _costly_searches.append(time.monotonic())


@contextmanager
def turn(url: str) -> Iterator[float]:
    """Waits until nobody else is asking this host. Gives the `time.monotonic()` by which to be done."""
    if deadline := _deadline.get():  # a further request of the look-up whose turn it is
        yield deadline
        return
    host, deadline = host_of(url), time.monotonic() + CALL_SECONDS
    _respect_pauses(host)
    with ExitStack() as held:
        _queue_up(host, held)
        _respect_pauses(host)
        held.callback(_deadline.reset, _deadline.set(deadline))
        yield deadline


def _queue_up(host: str, held: ExitStack) -> None:
    """First among this process's threads, then among the processes."""
    import requests  # noqa: F401 (loaded before our turn, so that nobody else waits for that)
    from filelock import FileLock, Timeout

    busy = LookupFailed(f"Other look-ups are keeping {host} busy. Try again in a minute.")
    started, queue = time.monotonic(), _queues.setdefault(host, threading.Lock())
    if not queue.acquire(timeout=QUEUE_SECONDS):
        raise busy
    held.callback(queue.release)
    try:
        left = max(0, started + QUEUE_SECONDS - time.monotonic())
        held.enter_context(FileLock(_file(host, ".lock")).acquire(left))
    except Timeout:
        raise busy from None
    except (OSError, NotImplementedError):
        pass  # a cache folder that cannot hold a lock must not stop the look-up

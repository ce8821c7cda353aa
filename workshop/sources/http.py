"""The one HTTP client. Every request ends in time, with a reply of bounded size or with LookupFailed."""

import json
import socket
import threading
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, TypeVar
from urllib.parse import urlencode, urlsplit

from workshop import settings
from workshop.errors import LookupFailed
from workshop.sources import etiquette
from workshop.sources.failures import Unreachable

CONNECT_SECONDS = 4.0
QUICK_SECONDS = 4.0  # for a search to begin its reply
SLOW_SECONDS = 20.0  # the same, for a large request or a host that has been slow
PAUSE_SECONDS = 30.0  # before a host that failed is tried again
RETRY_SECONDS = 0.5
LONGEST_WAIT = 10.0  # a longer Retry-After is honoured by staying away, not by waiting
LONGEST_PAUSE = 3600.0
LONGEST_ADDRESS = 2000  # longer parameters travel as a form
LARGEST_REPLY = 20_000_000
Value = TypeVar("Value")


@dataclass(frozen=True)
class Response:
    url: str
    status: int
    text: str
    headers: Mapping[str, str] = field(default_factory=dict)

    @property
    def host(self) -> str:
        return etiquette.host_of(self.url)

    def json(self) -> Any:
        """The body of a good reply. Anything else is a failed look-up, and never "nothing found"."""
        if self.status == 403:
            raise LookupFailed(
                f"{self.host} refused us (HTTP 403). Set WORKSHOP_CONTACT to your e-mail address."
            )
        if self.status != 200:
            raise LookupFailed(f"{self.host} answered with an error (HTTP {self.status}).")
        try:
            return json.loads(self.text, strict=False)  # Wikidata's strings may hold control characters
        except (ValueError, RecursionError):
            raise LookupFailed(f"{self.host} sent {_in_place_of_data(self.text)}.") from None


class BrokenOff(LookupFailed):
    """The connection was lost on the way. That is worth one more try."""


def _in_place_of_data(text: str) -> str:
    start = text.strip()[:1]
    kinds = {"": "an empty reply", "<": "a web page in place of data (does the Wi-Fi want a login?)"}
    return kinds.get(start, "a reply that was cut off" if start in "{[" else "plain text in place of data")


def get(
    url: str,
    params: Mapping[str, str | int] | None = None,
    *,
    accept: str = "*/*",
    patience: float | None = None,
    is_final: Callable[[Response], bool] = lambda response: False,
) -> Response:
    """The reply, whatever its status. A passing fault gets a second try, unless `is_final` knows better."""
    if settings.offline() or settings.pinned():
        raise Unreachable("No service is contacted while working offline.")
    host = etiquette.host_of(url)
    with etiquette.turn(url) as deadline:
        for last_try in (False, True):
            try:
                response = _request(url, params or {}, accept, patience or _patience(host), deadline)
            except BrokenOff as failure:
                if last_try:
                    etiquette.pause(host, PAUSE_SECONDS, failure)
                    raise
                continue
            if response.status not in (429, 502, 503, 504) or is_final(response):
                break
            _wait_or_give_up(
                host, response, 0 if last_try else min(LONGEST_WAIT, deadline - time.monotonic())
            )
    return response


def _patience(host: str) -> float:
    """A dead network must be noticed quickly, but a slow one must not be taken for dead every time."""
    return SLOW_SECONDS if _failed_lately(host) else QUICK_SECONDS


def _failed_lately(host: str) -> bool:
    return etiquette.last_pause(host).until > time.time() - 600


def _wait_or_give_up(host: str, response: Response, longest: float) -> None:
    asked = _retry_after(response)
    wait = RETRY_SECONDS if asked is None else asked
    if wait < longest or 0 < wait == longest:
        time.sleep(wait)
        return
    failure = LookupFailed(f"{host} is busy (HTTP {response.status}). Try again later.")
    if asked is not None or response.status == 429:
        etiquette.pause(host, PAUSE_SECONDS if asked is None else min(asked, LONGEST_PAUSE), failure)
    raise failure


def _retry_after(response: Response) -> float | None:
    from urllib3 import Retry
    from urllib3.exceptions import InvalidHeader

    try:
        return Retry().parse_retry_after(response.headers["Retry-After"])
    except (KeyError, ValueError, OverflowError, InvalidHeader):
        return None


def _request(
    url: str, params: Mapping[str, str | int], accept: str, patience: float, deadline: float
) -> Response:
    import requests
    import urllib3

    host = etiquette.host_of(url)
    deadline = min(deadline, time.monotonic() + patience + SLOW_SECONDS)
    try:
        timeouts = (_connect_timeout(url), patience)
        return _by(deadline, lambda: _download(url, params, accept, timeouts, deadline))
    except (requests.RequestException, urllib3.exceptions.HTTPError, OSError, ValueError) as error:
        raise _explain(host, error) from error


def _connect_timeout(url: str) -> float:
    """Finding the host's addresses has no timeout of its own, and each address is then tried in turn."""
    import requests

    if requests.utils.select_proxy(url, requests.utils.get_environ_proxies(url)):
        return CONNECT_SECONDS
    deadline, name = time.monotonic() + CONNECT_SECONDS, urlsplit(url).hostname
    try:
        addresses = _by(deadline, lambda: socket.getaddrinfo(name, None, type=socket.SOCK_STREAM))
    except TimeoutError:
        raise requests.ConnectTimeout from None
    return max(0.1, (deadline - time.monotonic()) / len(addresses))


def _by(deadline: float, work: Callable[[], Value]) -> Value:
    """The work's result, or TimeoutError. A socket's own timeout starts afresh with every byte."""
    from concurrent.futures import Future

    outcome: Future[Value] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return outcome.result(deadline - time.monotonic())


def _download(
    url: str, params: Mapping[str, str | int], accept: str, timeouts: tuple[float, float], deadline: float
) -> Response:
    import requests

    headers = {"User-Agent": etiquette.user_agent(), "Accept": accept}
    method, query, form = (
        ("GET", params, None) if len(urlencode(params)) < LONGEST_ADDRESS else ("POST", None, params)
    )
    with requests.request(
        method, url, params=query, data=form, headers=headers, timeout=timeouts, stream=True
    ) as reply:
        body = bytearray()
        while piece := reply.raw.read1(65536, decode_content=True):
            body += piece
            if len(body) > LARGEST_REPLY:
                raise LookupFailed(f"{etiquette.host_of(url)} sent more than {LARGEST_REPLY // 10**6} MB.")
            if time.monotonic() > deadline:
                raise TimeoutError
        return Response(reply.url, reply.status_code, body.decode("utf-8-sig", "replace"), reply.headers)


def _explain(host: str, error: Exception) -> LookupFailed:
    """The failure in plain words. One that would cost the same wait again pauses the host."""
    from requests import exceptions
    from urllib3.exceptions import ProtocolError, ReadTimeoutError

    if any(isinstance(cause, ProtocolError) for cause in (error, *error.args)):
        return BrokenOff(f"The connection to {host} broke off.")
    failure: LookupFailed
    if isinstance(error, exceptions.ReadTimeout | ReadTimeoutError | TimeoutError):
        failure = LookupFailed(f"{host} did not answer in time.")
    elif isinstance(error, exceptions.SSLError):
        failure = Unreachable(f"No secure connection to {host} could be made (does the Wi-Fi want a login?).")
    elif isinstance(error, exceptions.ConnectionError | socket.gaierror):
        failure = Unreachable(f"{host} cannot be reached.")
    else:
        return LookupFailed(f"The request to {host} failed ({type(error).__name__}).")
    # Silence means a dead network. The same host's silence again means only that host, so others get a try.
    if isinstance(error, exceptions.ConnectTimeout) and not _failed_lately(host):
        etiquette.pause(etiquette.EVERY_HOST, PAUSE_SECONDS, Unreachable("The network does not answer."))
    etiquette.pause(host, PAUSE_SECONDS, failure)
    return failure

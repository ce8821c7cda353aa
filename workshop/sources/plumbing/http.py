"""The one HTTP client. A passing fault gets a second try; a host that fails or asks for it gets a pause."""

import json
import socket
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode, urlsplit

from workshop import settings
from workshop.errors import LookupFailed, Unreachable
from workshop.sources.plumbing import etiquette
from workshop.waiting import wait_for

CONNECT_SECONDS = 3.3  # an unanswered attempt to connect is repeated after 1 and 3 seconds
LONGEST_ADDRESS = 2000  # longer parameters travel as a form
LARGEST_REPLY = 20_000_000
QUICK_SECONDS = 4.0  # for a search to begin its reply, so that a dead network is soon noticed
SLOW_SECONDS = 20.0  # the same once a host has failed, so that a slow one is not always taken for dead
BODY_SECONDS = 20.0
PAUSE_SECONDS = 30.0
NOTICEABLE_SECONDS = 0.04  # a failure that comes sooner costs nothing to try again
RETRY_SECONDS = 0.5
LONGEST_WAIT = 10.0  # a longer Retry-After is honoured by staying away, not by waiting
BUSY = (429, 502, 503, 504)
# What came in place of JSON, by its first character.
NOT_JSON = {
    "": "an empty reply",
    "<": "a web page in place of data (does the Wi-Fi want a login?)",
    "{": "a reply that was cut off",
    "[": "a reply that was cut off",
}
Params = Mapping[str, str | int]


class CutOff(LookupFailed):
    """The connection was lost in the middle of a reply."""


class HungUp(Unreachable):
    """The connection was closed before any reply."""


@dataclass(frozen=True)
class Response:
    url: str
    status: int
    text: str
    headers: Mapping[str, str]

    @property
    def host(self) -> str:
        return etiquette.host_of(self.url)

    def check_status(self) -> None:
        """Raises LookupFailed unless the status is 200."""
        if self.status == 403:
            cure = "Is WORKSHOP_CONTACT set to your e-mail address?"
            raise LookupFailed(f"{self.host} refused us (HTTP 403). {cure}")
        if self.status != 200:
            raise LookupFailed(f"{self.host} answered with an error (HTTP {self.status}).")

    def json(self) -> Any:
        """The body of a good reply. Anything else is a failed look-up, and never "nothing found"."""
        self.check_status()
        try:
            return json.loads(self.text, strict=False)  # Wikidata's strings may hold control characters
        except (ValueError, RecursionError):
            sent = NOT_JSON.get(self.text.lstrip()[:1], "plain text in place of data")
            raise LookupFailed(f"{self.host} sent {sent}.") from None


def get(
    url: str,
    params: Params | None = None,
    *,
    accept: str = "application/json",
    patience: float | None = None,
    is_final: Callable[[Response], bool] = lambda response: False,
) -> Response:
    """The reply, whatever its status. The service has `patience` seconds to begin it.

    A busy service is asked once more, unless `is_final` says that its reply is meant.
    """
    if settings.offline() or settings.pinned():
        raise Unreachable("No service is contacted while working offline.")
    host = etiquette.host_of(url)
    etiquette.respect_pauses(host)
    patience = patience or (SLOW_SECONDS if etiquette.failed_lately(host) else QUICK_SECONDS)
    failure: LookupFailed
    for is_last_try in (False, True):
        try:
            response = _send(url, params or {}, accept, patience)
        except (CutOff, HungUp) as error:
            failure, wait = error, 0.0
            stay_away = PAUSE_SECONDS if isinstance(error, HungUp) else 0
        else:
            if response.status not in BUSY or is_final(response):
                return response
            failure = LookupFailed(f"{host} is busy (HTTP {response.status}). Try again later.")
            wait = _retry_after(response, RETRY_SECONDS)
            stay_away = _retry_after(response, PAUSE_SECONDS if response.status == 429 else 0)
        if is_last_try or wait > LONGEST_WAIT or time.monotonic() + wait >= etiquette.deadline.get():
            break
        time.sleep(wait)
    if stay_away:
        etiquette.pause(host, stay_away, failure)
    raise failure


def _retry_after(response: Response, otherwise: float) -> float:
    from urllib3 import Retry
    from urllib3.exceptions import InvalidHeader

    try:
        return Retry().parse_retry_after(response.headers["Retry-After"])
    except (KeyError, ValueError, OverflowError, InvalidHeader):
        return otherwise


def _send(url: str, params: Params, accept: str, patience: float) -> Response:
    """Try the request once. A host that made us wait and then failed gets a pause."""
    import requests
    from urllib3.exceptions import HTTPError

    host, started = etiquette.host_of(url), time.monotonic()
    deadline = min(etiquette.deadline.get(), started + patience + BODY_SECONDS)

    def download(timeout: tuple[float, float]) -> Response:
        headers = {"User-Agent": etiquette.user_agent(), "Accept": accept}
        if len(urlencode(params)) < LONGEST_ADDRESS:
            reply = requests.get(url, params, headers=headers, timeout=timeout, stream=True)
        else:
            reply = requests.post(url, params, headers=headers, timeout=timeout, stream=True)
        body = bytearray()
        with reply:
            while piece := reply.raw.read1(65536, decode_content=True):
                body += piece
                if len(body) > LARGEST_REPLY:
                    raise LookupFailed(f"{host} sent more than {LARGEST_REPLY // 10**6} MB.")
                if time.monotonic() > deadline:
                    raise TimeoutError
        return Response(reply.url, reply.status_code, body.decode("utf-8-sig", "replace"), reply.headers)

    try:
        timeout = (_connect_timeout(url), patience)
        return wait_for(lambda: download(timeout), deadline)  # a socket's timeout restarts with every byte
    except (HTTPError, OSError, ValueError) as error:  # the errors of requests are OSErrors
        failure = _in_plain_words(host, error)
        if time.monotonic() - started > NOTICEABLE_SECONDS and not isinstance(failure, CutOff | HungUp):
            silent = (
                isinstance(error, requests.ConnectTimeout) or getattr(error, "errno", 0) == socket.EAI_AGAIN
            )
            # Silence means a dead network. From the same host again, it means only that host.
            if silent and not etiquette.failed_lately(host):
                dead = Unreachable("The network does not answer.")
                etiquette.pause(etiquette.EVERY_HOST, PAUSE_SECONDS, dead)
            etiquette.pause(host, PAUSE_SECONDS, failure)
        raise failure from error


def _connect_timeout(url: str) -> float:
    """The seconds to try each of the host's addresses. The time to find those is taken off."""
    import requests

    if requests.utils.select_proxy(url, requests.utils.get_environ_proxies(url)):
        return CONNECT_SECONDS
    deadline, name = time.monotonic() + CONNECT_SECONDS, urlsplit(url).hostname
    try:
        addresses = wait_for(lambda: socket.getaddrinfo(name, None, type=socket.SOCK_STREAM), deadline)
    except TimeoutError:
        raise requests.ConnectTimeout from None
    return max(0.1, (deadline - time.monotonic()) / len(addresses))


def _in_plain_words(host: str, error: Exception) -> LookupFailed:
    from requests import exceptions
    from urllib3.exceptions import ProtocolError, ReadTimeoutError

    if isinstance(error, ProtocolError):
        return CutOff(f"{host} sent a reply that was cut off.")
    if any(isinstance(cause, ProtocolError) for cause in error.args):
        return HungUp(f"The connection to {host} was closed without a reply.")
    if isinstance(error, exceptions.ReadTimeout | ReadTimeoutError | TimeoutError):
        return LookupFailed(f"{host} did not answer in time.")
    if isinstance(error, exceptions.SSLError):
        return Unreachable(f"No secure connection to {host} could be made (does the Wi-Fi want a login?).")
    if isinstance(error, exceptions.ConnectionError | socket.gaierror):
        return Unreachable(f"{host} cannot be reached.")
    return LookupFailed(f"The request to {host} failed ({type(error).__name__}).")

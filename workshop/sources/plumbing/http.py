"""The one HTTP client. A passing fault gets a second try; a host that fails or asks for it gets a pause."""

import socket
import time
from collections.abc import Callable, Mapping

from workshop import settings
from workshop.errors import LookupFailed, Unreachable
from workshop.sources.plumbing import etiquette, transfer
from workshop.sources.plumbing.transfer import Request, Response

__all__ = ["Response", "get"]

QUICK_SECONDS = 4.0  # for a search to begin its reply, so that a dead network is soon noticed
SLOW_SECONDS = 20.0  # the same once a host has failed, so that a slow one is not always taken for dead
BODY_SECONDS = 20.0
PAUSE_SECONDS = 30.0
NOTICEABLE_SECONDS = 0.04  # a failure that comes sooner costs nothing to try again
RETRY_SECONDS = 0.5
LONGEST_WAIT = 10.0  # a longer Retry-After is honoured by staying away, not by waiting
BUSY = (429, 502, 503, 504)


class BrokenOff(LookupFailed):
    """The connection was lost in the middle of a reply."""


class HungUp(Unreachable):
    """The connection was closed before any reply."""


class Busy(LookupFailed):
    """The service asks us to come back later."""

    def __init__(self, host: str, response: Response) -> None:
        super().__init__(f"{host} is busy (HTTP {response.status}). Try again later.")
        self.wait = _retry_after(response, RETRY_SECONDS)
        self.stay_away = _retry_after(response, PAUSE_SECONDS if response.status == 429 else 0)


def get(
    url: str,
    params: Mapping[str, str | int] | None = None,
    *,
    accept: str = "*/*",
    patience: float | None = None,
    is_final: Callable[[Response], bool] = lambda response: False,
) -> Response:
    """The reply, whatever its status. A busy service is asked once more, unless `is_final` knows better."""
    if settings.offline() or settings.pinned():
        raise Unreachable("No service is contacted while working offline.")
    with etiquette.turn(url) as deadline:
        usual = SLOW_SECONDS if etiquette.failed_lately(etiquette.host_of(url)) else QUICK_SECONDS
        request = Request(url, params or {}, accept, patience or usual)
        try:
            return _tried_twice(lambda: _unless_busy(request, deadline, is_final), deadline)
        except (Busy, HungUp) as failure:
            if seconds := failure.stay_away if isinstance(failure, Busy) else PAUSE_SECONDS:
                etiquette.pause(request.host, seconds, failure)
            raise


def _tried_twice(ask: Callable[[], Response], deadline: float) -> Response:
    from tenacity import Retrying, retry_if_exception, stop_after_attempt, stop_before_delay

    return Retrying(
        retry=retry_if_exception(_is_passing),
        wait=lambda tried: getattr(tried.outcome and tried.outcome.exception(), "wait", 0),
        stop=stop_after_attempt(2) | stop_before_delay(deadline - time.monotonic()),
        sleep=time.sleep,
        reraise=True,
    )(ask)


def _is_passing(failure: BaseException) -> bool:
    return (
        failure.wait <= LONGEST_WAIT if isinstance(failure, Busy) else isinstance(failure, BrokenOff | HungUp)
    )


def _unless_busy(request: Request, deadline: float, is_final: Callable[[Response], bool]) -> Response:
    response = _send(request, deadline)
    if response.status in BUSY and not is_final(response):
        raise Busy(request.host, response)
    return response


def _retry_after(response: Response, otherwise: float) -> float:
    from urllib3 import Retry
    from urllib3.exceptions import InvalidHeader

    try:
        return Retry().parse_retry_after(response.headers["Retry-After"])
    except (KeyError, ValueError, OverflowError, InvalidHeader):
        return otherwise


def _send(request: Request, deadline: float) -> Response:
    import requests
    from urllib3.exceptions import HTTPError

    started = time.monotonic()
    try:
        return transfer.send(request, min(deadline, started + request.patience + BODY_SECONDS))
    except (HTTPError, OSError, ValueError) as error:  # the errors of requests are OSErrors
        failure = _in_plain_words(request.host, error)
        if time.monotonic() - started > NOTICEABLE_SECONDS and not isinstance(failure, BrokenOff | HungUp):
            silence = (
                isinstance(error, requests.ConnectTimeout) or getattr(error, "errno", 0) == socket.EAI_AGAIN
            )
            _remember(request.host, failure, silence)
        raise failure from error


def _remember(host: str, failure: LookupFailed, silence: bool) -> None:
    """Silence means a dead network. The same host's silence again means only that host: others get a try."""
    if silence and not etiquette.failed_lately(host):
        etiquette.pause(etiquette.EVERY_HOST, PAUSE_SECONDS, Unreachable("The network does not answer."))
    etiquette.pause(host, PAUSE_SECONDS, failure)


def _in_plain_words(host: str, error: Exception) -> LookupFailed:
    from requests import exceptions
    from urllib3.exceptions import ProtocolError, ReadTimeoutError

    if isinstance(error, ProtocolError):
        return BrokenOff(f"{host} sent a reply that was cut off.")
    if any(isinstance(cause, ProtocolError) for cause in error.args):
        return HungUp(f"The connection to {host} was closed without a reply.")
    if isinstance(error, exceptions.ReadTimeout | ReadTimeoutError | TimeoutError):
        return LookupFailed(f"{host} did not answer in time.")
    if isinstance(error, exceptions.SSLError):
        return Unreachable(f"No secure connection to {host} could be made (does the Wi-Fi want a login?).")
    if isinstance(error, exceptions.ConnectionError | socket.gaierror):
        return Unreachable(f"{host} cannot be reached.")
    return LookupFailed(f"The request to {host} failed ({type(error).__name__}).")

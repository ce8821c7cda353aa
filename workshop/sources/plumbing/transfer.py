"""One request over the network, bounded in time and in size. `http` decides what to do about the outcome."""

import json
import socket
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any
from urllib.parse import urlencode, urlsplit

from workshop.errors import LookupFailed
from workshop.sources.plumbing import etiquette
from workshop.waiting import waited

CONNECT_SECONDS = 3.3  # an unanswered attempt to connect is repeated after 1 and 3 seconds
LONGEST_ADDRESS = 2000  # longer parameters travel as a form
LARGEST_REPLY = 20_000_000


@dataclass(frozen=True)
class Request:
    url: str
    params: Mapping[str, str | int]
    accept: str
    patience: float  # the seconds that the service may take to begin its reply

    @property
    def host(self) -> str:
        return etiquette.host_of(self.url)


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
                f"{self.host} refused us (HTTP 403). Is WORKSHOP_CONTACT set to your e-mail address?"
            )
        if self.status != 200:
            raise LookupFailed(f"{self.host} answered with an error (HTTP {self.status}).")
        try:
            return json.loads(self.text, strict=False)  # Wikidata's strings may hold control characters
        except (ValueError, RecursionError):
            raise LookupFailed(f"{self.host} sent {_in_place_of_data(self.text)}.") from None


def _in_place_of_data(text: str) -> str:
    match text.lstrip()[:1]:
        case "":
            return "an empty reply"
        case "<":
            return "a web page in place of data (does the Wi-Fi want a login?)"
        case "{" | "[":
            return "a reply that was cut off"
        case _:
            return "plain text in place of data"


def send(request: Request, deadline: float) -> Response:
    connect_timeout = _connect_timeout(request.url)
    # A socket's own timeout would start afresh with every byte.
    return waited(lambda: _download(request, connect_timeout, deadline), deadline)


def _connect_timeout(url: str) -> float:
    """Finding the host's addresses has no timeout of its own, and each address is then tried in turn."""
    import requests

    if requests.utils.select_proxy(url, requests.utils.get_environ_proxies(url)):
        return CONNECT_SECONDS
    deadline, name = time.monotonic() + CONNECT_SECONDS, urlsplit(url).hostname
    try:
        addresses = waited(lambda: socket.getaddrinfo(name, None, type=socket.SOCK_STREAM), deadline)
    except TimeoutError:
        raise requests.ConnectTimeout from None
    return max(0.1, (deadline - time.monotonic()) / len(addresses))


def _download(request: Request, connect_timeout: float, deadline: float) -> Response:
    import requests

    short = len(urlencode(request.params)) < LONGEST_ADDRESS
    with requests.request(
        "GET" if short else "POST",
        request.url,
        params=request.params if short else None,
        data=None if short else request.params,
        headers={"User-Agent": etiquette.user_agent(), "Accept": request.accept},
        timeout=(connect_timeout, request.patience),
        stream=True,
    ) as reply:
        body = bytearray()
        while piece := reply.raw.read1(65536, decode_content=True):
            body += piece
            if len(body) > LARGEST_REPLY:
                raise LookupFailed(f"{request.host} sent more than {LARGEST_REPLY // 10**6} MB.")
            if time.monotonic() > deadline:
                raise TimeoutError
        return Response(reply.url, reply.status_code, body.decode("utf-8-sig", "replace"), reply.headers)

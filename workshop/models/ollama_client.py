"""The `ollama` package's client, set up for a participant's laptop. The package loads on first use."""

import ipaddress
import json
import os
import socket
import sys
from contextlib import suppress
from functools import cache, partial
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from workshop import settings
from workshop.waiting import waited

if TYPE_CHECKING:
    import ssl

    import httpx
    import ollama

CONNECT_SECONDS = 3
# A laptop may need minutes to load a model and read a long prompt before it sends anything.
REPLY_SECONDS = 600


def package() -> ModuleType:
    """The `ollama` package, even where a plain `import ollama` fails."""
    if "ollama" not in sys.modules:
        with suppress(Exception):  # it makes a client from the environment, and trips on a SOCKS proxy
            return import_module("ollama")
        _import_shielded()
    return import_module("ollama")


def _import_shielded() -> None:
    harmless = {"no_proxy": "*", "OLLAMA_HOST": settings.ollama_url()}
    before = {name: os.environ[name] for name in harmless if name in os.environ}
    os.environ.update(harmless)
    try:
        import_module("ollama")
    finally:
        for name in harmless:
            del os.environ[name]
        os.environ.update(before)


def connect(url: str, seconds: float = REPLY_SECONDS) -> "ollama.Client":
    """A client that waits so long for each piece of a reply, and no longer than until an interrupt."""
    import httpx

    client: ollama.Client = package().Client(
        url,
        timeout=httpx.Timeout(seconds, connect=CONNECT_SECONDS),
        trust_env=not _is_local(url),  # a proxy cannot reach this computer's own Ollama
        verify=_certificates(),
        event_hooks={"request": [_watch_connections]},
    )
    return client


def send(client: "ollama.Client", path: str, body: dict[str, Any] | None = None, stream: bool = False) -> Any:
    """The call behind each of the client's methods, with plain dicts both ways.

    Its `chat` has no `truncate` and drops parts of a tool's schema, and it has no method for the version.
    """
    method, content = ("GET", None) if body is None else ("POST", json.dumps(body))
    return client._request(dict, method, path, content=content, stream=stream)


@cache
def _certificates() -> "ssl.SSLContext":
    """Loading them for each client would take longer than all the rest of a request."""
    import httpx

    return httpx.create_ssl_context()


def _is_local(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_private
    except ValueError:
        return host == "localhost"


def _watch_connections(request: "httpx.Request") -> None:
    request.extensions["trace"] = _make_interruptible


def _make_interruptible(event: str, details: dict[str, Any]) -> None:
    if event.endswith((".connect_tcp.complete", ".start_tls.complete")):
        connection = details["return_value"]
        connection.read = partial(_read, connection, connection.read)


def _read(connection: Any, read: Any, *arguments: Any, **options: Any) -> Any:
    try:
        return waited(lambda: read(*arguments, **options))
    except KeyboardInterrupt:
        with suppress(OSError):  # hanging up stops the model, or the next question would queue behind it
            connection.get_extra_info("socket").shutdown(socket.SHUT_RDWR)
        raise

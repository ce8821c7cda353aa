"""The connection to Ollama: past any proxy, with clear errors, and so that Stop can end a wait."""

import ipaddress
import json
import os
import socket
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache
from importlib import import_module
from types import ModuleType
from typing import Any
from urllib.parse import urlsplit

from workshop import settings
from workshop.models.ollama_errors import explain
from workshop.waiting import wait_for

CONNECT_SECONDS = 3
REPLY_SECONDS = 600  # a laptop may need minutes to load a model and read a long prompt


@contextmanager
def connection(model: str = "", seconds: float = REPLY_SECONDS, downloading: bool = False) -> Iterator[Any]:
    """A connection to Ollama. Each failure inside the block becomes an error that names its cure."""
    package()
    try:
        with connect(settings.ollama_url(), seconds) as client:
            yield client
    except Exception as error:
        raise explain(error, model, downloading) from None


def send(client: Any, path: str, body: dict[str, Any] | None = None, stream: bool = False) -> Any:
    """Send and get plain dicts. The client's own `chat` has no `truncate`, and drops parts of a schema."""
    method, content = ("GET", None) if body is None else ("POST", json.dumps(body))
    return client._request(dict, method, path, content=content, stream=stream)


def connect(url: str, seconds: float = REPLY_SECONDS) -> Any:
    """An `ollama.Client` that waits so many seconds for each piece of a reply, and can be interrupted."""
    import httpx

    return package().Client(
        url,
        timeout=httpx.Timeout(seconds, connect=CONNECT_SECONDS),
        trust_env=not _is_local(url),  # a proxy cannot reach this computer's own Ollama
        verify=_certificates(),
        event_hooks={"request": [lambda request: request.extensions.update(trace=_make_interruptible)]},
    )


def package() -> ModuleType:
    """The `ollama` package. Its import reads the environment, and fails on some settings of a proxy."""
    with suppress(Exception):
        return import_module("ollama")
    harmless = {"no_proxy": "*", "OLLAMA_HOST": settings.ollama_url()}
    before = {name: os.environ[name] for name in harmless if name in os.environ}
    os.environ.update(harmless)
    try:
        return import_module("ollama")
    finally:
        for name in harmless:
            del os.environ[name]
        os.environ.update(before)


@cache
def _certificates() -> Any:
    """The trusted certificates. They are loaded once, as that takes longer than the rest of a request."""
    import httpx

    return httpx.create_ssl_context()


def _is_local(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_private
    except ValueError:
        return host == "localhost"


def _make_interruptible(event: str, details: dict[str, Any]) -> None:
    """httpx calls this at each step of a request. A new connection gets a `read` that Stop can end."""
    if not event.endswith((".connect_tcp.complete", ".start_tls.complete")):
        return
    stream = details["return_value"]
    blocking_read = stream.read

    def read(*arguments: Any, **options: Any) -> Any:
        try:
            return wait_for(lambda: blocking_read(*arguments, **options))
        except KeyboardInterrupt:
            with suppress(OSError):  # hanging up stops the model, or the next question would queue behind it
                stream.get_extra_info("socket").shutdown(socket.SHUT_RDWR)
            raise

    stream.read = read

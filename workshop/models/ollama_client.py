"""The connection to Ollama, through the `ollama` package. Each failure becomes an error with its cure."""

import ipaddress
import json
import os
import re
import socket
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cache, partial
from importlib import import_module
from types import ModuleType
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from workshop import settings
from workshop.errors import ModelError, NoToolSupport
from workshop.waiting import waited

if TYPE_CHECKING:
    import ssl

    import httpx
    import ollama

CONNECT_SECONDS = 3
# A laptop may need minutes to load a model and read a long prompt before it sends anything.
REPLY_SECONDS = 600
UPDATE = "Update Ollama from ollama.com/download."
LONGEST_REASON = 300


class StuckRepeating(ModelError):
    """Ollama gave up on a model that kept writing the same token."""


class ServerTrouble(ModelError):
    """A failure that may be over in a moment."""


# What Ollama says, and what to tell the person. The first that fits counts.
OF_DOWNLOADS = {
    r"file does not exist|manifest unknown|not found|invalid model name": (
        "No model is published as {model}. Check its spelling at ollama.com."
    ),
    r"newer version": "This Ollama is too old for {model}. " + UPDATE,
    r"no space left|not enough space": "The disk is full. Make room, and the download will carry on.",
    r"no such host|lookup |name resolution": (
        "Ollama cannot find its download server ({reason}). Connect to the internet, and log in to the Wi-Fi "
        "in a browser. Behind a proxy, Ollama itself needs HTTPS_PROXY."
    ),
    r"x509|certificate|invalid character": (
        "Something stands between Ollama and its download server ({reason}). Log in to the Wi-Fi in a "
        "browser, or use another network."
    ),
    r"": "The download broke off ({reason}). Check the network and try again: it will carry on from there.",
}
OF_REQUESTS = {
    # First, because this reason quotes the model's own words.
    r"error parsing|(failed|unable) to parse|invalid tool call|invalid character|unexpected end of JSON": (
        "{model} wrote a reply that Ollama cannot read ({reason}). Reword the question, or try another model."
    ),
    r"^model \S+ not found": "Ollama does not have the model {model}. Get it with: ollama pull {model}",
    r"invalid model name|model is required": "{model!r} is not a model's name. `ollama list` shows yours.",
    r"does not support": "{reason}. Choose another model: `ollama list` shows yours.",
    r"(exceed|longer).*context|context (length|size|window).*exceed": (
        "The text is too long for the context of {model}. Shorten it, or start afresh."
    ),
    r"architecture|newer version|not supported by your version": (
        "This Ollama is too old for {model} ({reason}). " + UPDATE
    ),
    r"memory|alloc|signal: killed": (
        "{model} does not fit in memory ({reason}). Close other programs to free memory, or take another."
    ),
    r"unable to load model": "Ollama cannot load {model}. " + UPDATE + " Then run: ollama pull {model}",
}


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


def refusal(reason: str, status: int, model: str, downloading: bool = False) -> ModelError:
    if reason.endswith("does not support tools"):
        return NoToolSupport(f"{model} does not support tools.")
    if "token repeat limit" in reason:
        return StuckRepeating(f"{model} got stuck repeating itself.")
    short = reason[:LONGEST_REASON].rstrip(".")
    for said, cure in (OF_DOWNLOADS if downloading else OF_REQUESTS).items():
        if re.search(said, reason, re.IGNORECASE):
            return ModelError(cure.format(model=model, reason=short))
    return (ServerTrouble if status >= 500 else ModelError)(
        f"Ollama at {settings.ollama_url()} failed: {short}. Try again. If it fails again, restart Ollama."
    )


@contextmanager
def explained(model: str = "", downloading: bool = False) -> Iterator[None]:
    import httpx

    url, ollama = settings.ollama_url(), package()
    try:
        yield
    except ollama.ResponseError as error:
        reason = str(error.error).strip()
        if not reason or reason.startswith("<"):  # Ollama sends no web pages
            reason = f"status {error.status_code}, perhaps from a proxy"
        raise refusal(reason, error.status_code, model, downloading) from None
    except (httpx.ProxyError, ImportError):  # a SOCKS proxy needs a further package
        raise ModelError(f"A proxy is in the way of Ollama at {url}. Add its host to NO_PROXY.") from None
    except (httpx.ReadTimeout, httpx.WriteTimeout):
        raise ModelError(
            f"Ollama at {url} did not reply in time. Restart it, or try a smaller model."
        ) from None
    except (httpx.RemoteProtocolError, httpx.ReadError, httpx.WriteError):
        raise ModelError(f"Ollama at {url} broke off in mid-reply. Restart it and try again.") from None
    except (ValueError, KeyError, TypeError, AttributeError):
        raise ModelError(f"What answers at {url} is not Ollama. Check OLLAMA_HOST and your proxy.") from None
    except (httpx.HTTPError, httpx.InvalidURL, ConnectionError):
        raise ModelError(
            f"Ollama does not answer at {url}. Start the Ollama app or run `ollama serve`. "
            "If it runs elsewhere, set OLLAMA_HOST."
        ) from None

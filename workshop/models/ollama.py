"""Ollama's HTTP interface. Every failure becomes a ModelError that names the cure."""

import ipaddress
import json
import time
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from typing import TYPE_CHECKING, Any, Literal
from urllib.parse import urlsplit

from workshop import settings
from workshop.errors import ModelError, NoToolSupport
from workshop.models.interface import OnText, Reply, Request
from workshop.models.prompted import prompted_chat
from workshop.models.repetition import without_repetition
from workshop.transcript import error_in, proposal

if TYPE_CHECKING:
    import requests

CONNECT_SECONDS = 3
# A laptop may need minutes to load a model and read a long prompt before it sends anything.
REPLY_SECONDS = 600
KEEP_ALIVE = "30m"
BUSY_PAUSE_SECONDS = 1.0


class Ollama:
    origin: Literal["live", "replayed", "scripted"] = "live"

    def __init__(self, name: str) -> None:
        self.name = name
        self.takes_tools = True

    def chat(self, request: Request, on_text: OnText | None = None) -> Reply:
        if request.tools and not self.takes_tools:
            return prompted_chat(request, lambda prompted: self._chat(prompted, on_text))
        try:
            return self._chat(request, on_text)
        except NoToolSupport:
            if not request.tools:
                raise
            self.takes_tools = False
            return self.chat(request, on_text)

    def _chat(self, request: Request, on_text: OnText | None) -> Reply:
        body = {
            "model": self.name,
            "messages": list(request.messages),
            **({"tools": list(request.tools)} if request.tools else {}),
            **({"format": request.format} if request.format else {}),
            "think": False,
            "truncate": False,  # otherwise Ollama drops the oldest messages without saying so
            "keep_alive": KEEP_ALIVE,
            "options": {
                "temperature": 0,
                "num_ctx": settings.context_tokens(),
                "num_predict": request.max_tokens,
            },
        }
        reply = Reply(cut_off=True)  # until a last line says otherwise
        with suppress(_StuckRepeating), closing(stream("/api/chat", body)) as lines:
            for line in lines:
                _add_line(reply, line, on_text)
                if not line.get("done") and without_repetition(reply.content) != reply.content:
                    break  # closing the connection stops the model
        return reply


class _StuckRepeating(ModelError):
    """Ollama gave up on a model that kept writing the same token."""


def _add_line(reply: Reply, line: dict[str, Any], on_text: OnText | None) -> None:
    message = line.get("message") or {}
    if text := message.get("content"):
        reply.content += text
        if on_text:
            on_text(text)
    for call in message.get("tool_calls") or []:
        function = call.get("function") or {}
        reply.tool_calls.append(proposal(str(function.get("name") or ""), function.get("arguments")))
    if line.get("done"):
        reply.cut_off = line.get("done_reason") == "length"
        reply.tokens_read = line.get("prompt_eval_count", 0)
        reply.tokens_written = line.get("eval_count", 0)


def installed_models() -> list[str]:
    """The names of the models that Ollama has pulled, such as `all-minilm:latest`."""
    with _explained(), _send("/api/tags", None, CONNECT_SECONDS) as response:
        return [model["name"] for model in response.json()["models"] or []]


def has_model(name: str) -> bool:
    """Whether Ollama is running and has this model."""
    try:
        return bool({name.lower(), f"{name.lower()}:latest"} & {n.lower() for n in installed_models()})
    except ModelError:
        return False


def embed(model: str, texts: list[str]) -> list[list[float]]:
    """One vector for each text. A text that is too long for the model is an error, never cut."""
    body = {"model": model, "input": texts, "truncate": False, "keep_alive": KEEP_ALIVE}
    with _explained(), _send("/api/embed", body, REPLY_SECONDS) as response:
        vectors: list[list[float]] = response.json()["embeddings"]
    return vectors


def stream(path: str, body: dict[str, Any]) -> Generator[dict[str, Any], None, None]:
    """The JSON lines of a streamed reply."""
    deadline = time.monotonic() + REPLY_SECONDS if path == "/api/chat" else float("inf")
    with _explained(), _send(path, body, REPLY_SECONDS) as response:
        line = None
        for text in filter(None, response.iter_lines()):
            line = dict(json.loads(text))
            if line.get("error"):  # once a stream has begun, errors come with status 200
                raise _refusal(str(line["error"]), body)
            if time.monotonic() > deadline:
                raise ModelError(f"The reply took over {REPLY_SECONDS} seconds. Try a smaller model.")
            yield line
        if line is None:
            raise ModelError(f"Ollama at {settings.ollama_url()} broke off before it replied. Restart it.")


def _send(path: str, body: dict[str, Any] | None, seconds: float, retry: bool = True) -> "requests.Response":
    import requests

    url = settings.ollama_url()
    with requests.Session() as session:
        session.trust_env = not _is_local(url)  # a proxy cannot reach this computer's own Ollama
        method = "GET" if body is None else "POST"
        response = session.request(
            method, url + path, json=body, stream=True, timeout=(CONNECT_SECONDS, seconds)
        )
    if response.ok:
        return response
    with response:
        reason = error_in(response.text) or f"status {response.status_code}, perhaps from a proxy"
    error = _refusal(reason, body or {})
    if retry and response.status_code in (500, 502, 503, 504) and not isinstance(error, _StuckRepeating):
        time.sleep(BUSY_PAUSE_SECONDS)
        return _send(path, body, seconds, retry=False)
    raise error


def _is_local(url: str) -> bool:
    host = urlsplit(url).hostname or ""
    try:
        return ipaddress.ip_address(host).is_private
    except ValueError:
        return host == "localhost"


def _refusal(reason: str, body: dict[str, Any]) -> ModelError:
    model = body.get("model")
    if "does not support tools" in reason:
        return NoToolSupport(f"{model} does not support tools.")
    if "repeat limit" in reason:
        return _StuckRepeating(f"{model} got stuck repeating itself.")
    if "not found" in reason and "model" in reason:
        return ModelError(f"Ollama does not have the model {model}. Get it with: ollama pull {model}")
    if "context" in reason and ("exceed" in reason or "longer" in reason):
        return ModelError(f"The text is too long for the context of {model}. Shorten it, or start afresh.")
    return ModelError(
        f"Ollama at {settings.ollama_url()} failed: {reason[:300].rstrip('.')}. "
        "Try again. If it fails again, restart Ollama, or close other programs to free memory."
    )


@contextmanager
def _explained() -> Iterator[None]:
    import requests

    url = settings.ollama_url()
    try:
        yield
    except requests.exceptions.ProxyError:
        raise ModelError(f"A proxy is in the way of Ollama at {url}. Add its host to NO_PROXY.") from None
    except requests.ReadTimeout:
        raise ModelError(
            f"Ollama at {url} did not reply in time. Restart it, or try a smaller model."
        ) from None
    except requests.exceptions.ChunkedEncodingError:
        raise ModelError(f"Ollama at {url} broke off in mid-reply. Restart it and try again.") from None
    except (ValueError, KeyError, TypeError, AttributeError):
        raise ModelError(f"What answers at {url} is not Ollama. Check OLLAMA_HOST and your proxy.") from None
    except requests.RequestException:
        raise ModelError(
            f"Ollama does not answer at {url}. Start the Ollama app or run `ollama serve`. "
            "If it runs elsewhere, set OLLAMA_HOST."
        ) from None

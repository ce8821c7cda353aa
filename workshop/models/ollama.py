"""Ollama: chatting with a model, embedding texts, and which models are installed."""

import time
from collections.abc import Callable, Generator, Iterable
from contextlib import closing, suppress
from itertools import islice
from typing import Any, Literal, TypeVar

from workshop import settings
from workshop.errors import ModelError, NoToolSupport
from workshop.models.interface import OnText, Origin, Reply, Request, without_repetition
from workshop.models.ollama_client import (
    CONNECT_SECONDS,
    REPLY_SECONDS,
    ServerTrouble,
    StuckRepeating,
    connect,
    explained,
    send,
)
from workshop.models.prompted import prompted_chat
from workshop.transcript import parsed, proposal

KEEP_ALIVE = "30m"
BUSY_PAUSE_SECONDS = 1.0
THINKING_TOKENS = 2048
MOST_SUGGESTED = 3
DETAILS_SECONDS = 10
Think = bool | Literal["low"]
Value = TypeVar("Value")

# The models that turned out to think whatever they are told, by Ollama's address and their name.
_thinkers: dict[tuple[str, str], Think] = {}
_context_limits: dict[tuple[str, str], int | None] = {}


class _ThinksAnyway(Exception):
    """The model was told not to think, and does."""


class Ollama:
    origin: Origin = "live"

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
        """Without thinking, which is much faster, until the model shows that it cannot do without."""
        key = (settings.ollama_url(), self.name)
        if key not in _thinkers:
            with suppress(_ThinksAnyway):
                reply = self._ask(request, on_text, think=False)
                if not (_needs_thinking(reply) and "thinking" in details(self.name).get("capabilities", [])):
                    return reply
            _thinkers[key] = "low"
        try:
            return self._ask(request, on_text, _thinkers[key])
        except ModelError as error:
            if "think value" not in str(error):  # older Ollamas take a level from few models
                raise
        _thinkers[key] = True
        return self._ask(request, on_text, think=True)

    def _ask(self, request: Request, on_text: OnText | None, think: Think) -> Reply:
        body, reply = self._body(request, think), Reply(cut_off=True)  # until a last line says otherwise

        def read() -> None:
            with closing(_lines(body)) as lines:
                _read_into(reply, lines, on_text, request.max_tokens if think else None, bool(request.format))

        with suppress(StuckRepeating):
            _tried_twice(read)
        return reply

    def _body(self, request: Request, think: Think) -> dict[str, Any]:
        room = THINKING_TOKENS if think else 0  # thoughts count toward both limits
        return {
            "model": self.name,
            "messages": list(request.messages),
            **({"tools": list(request.tools)} if request.tools else {}),
            **({"format": request.format} if request.format else {}),
            "think": think,
            "truncate": False,  # otherwise Ollama drops the oldest messages without saying so
            "keep_alive": KEEP_ALIVE,
            "options": {
                "temperature": 0,
                "num_ctx": settings.context_tokens() + room,
                "num_predict": request.max_tokens + room,
            },
        }


def _lines(body: dict[str, Any]) -> Generator[dict[str, Any], None, None]:
    with explained(body["model"]), connect(settings.ollama_url()) as client:
        yield from send(client, "/api/chat", body, stream=True)


def _needs_thinking(reply: Reply) -> bool:
    """Whether it looks like the reply of a model that was kept from thinking, or that thought aloud."""
    is_empty = not reply.content.strip() and not reply.tool_calls
    return is_empty or reply.cut_off or "</think>" in reply.content


def _read_into(
    reply: Reply,
    lines: Iterable[dict[str, Any]],
    on_text: OnText | None,
    after_thinking: int | None,
    is_json: bool,
) -> None:
    """`after_thinking` is the most tokens of text, for a model that may think: Ollama counts both as one."""
    deadline, pieces, line = time.monotonic() + REPLY_SECONDS, 0, None
    for line in lines:
        message = line.get("message") or {}
        if message.get("thinking") and after_thinking is None:
            raise _ThinksAnyway
        if time.monotonic() > deadline:
            raise ModelError(f"The reply took over {REPLY_SECONDS} seconds. Try a smaller model.")
        pieces += bool(message.get("content"))
        if after_thinking and pieces > after_thinking:
            break
        if is_json and message.get("content", "").isspace() and parsed(reply.content) != reply.content:
            reply.cut_off = False
            break  # a schema lets a model pad its reply with white space
        _add_line(reply, line, on_text)
        if not line.get("done") and without_repetition(reply.content) != reply.content:
            break  # closing the connection stops the model
    if line is None:
        raise ModelError(f"Ollama at {settings.ollama_url()} broke off before it replied. Restart it.")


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


def embed(model: str, texts: list[str]) -> list[list[float]]:
    """One vector for each text. A text that is too long for the model is an error, never cut."""
    body = {"model": model, "input": texts, "truncate": False, "keep_alive": KEEP_ALIVE}

    def ask() -> list[list[float]]:
        with explained(model), connect(settings.ollama_url()) as client:
            return list(send(client, "/api/embed", body)["embeddings"])

    return _tried_twice(ask)


def _tried_twice(ask: Callable[[], Value]) -> Value:
    with suppress(ServerTrouble):
        return ask()
    time.sleep(BUSY_PAUSE_SECONDS)
    return ask()


def _digests() -> dict[str, str]:
    with explained(), connect(settings.ollama_url(), CONNECT_SECONDS) as client:
        models = send(client, "/api/tags")["models"] or []
        return {model.get("model") or model["name"]: model.get("digest", "") for model in models}


def installed_models() -> list[str]:
    """The names of the models that Ollama has pulled, such as `all-minilm:latest`."""
    return list(_digests())


def digest(name: str) -> str:
    """What tells this build of a model from others of its name. Empty if Ollama does not have it."""
    with suppress(ModelError):
        return next((digest for other, digest in _digests().items() if is_among(name, [other])), "")
    return ""


def installed_or_none() -> list[str]:
    """The installed models, and no error if Ollama is not running."""
    try:
        return installed_models()
    except ModelError:
        return []


def has_model(name: str) -> bool:
    """Whether Ollama is running and has this model."""
    return is_among(name, installed_or_none())


def is_among(name: str, installed: list[str]) -> bool:
    return bool({name.lower(), f"{name.lower()}:latest"} & {other.lower() for other in installed})


def other_models(installed: list[str]) -> str:
    """A sentence on the chat models that could stand in for a missing one, or "" if there are none."""
    names = list(islice(filter(_chats_here, installed), MOST_SUGGESTED))
    if not names:
        return ""
    return (
        f'You have {", ".join(names)}. To use one, write model="{names[0]}" in a lesson\'s first cell, '
        f"or add --model {names[0]} to a command."
    )


def _chats_here(name: str) -> bool:
    """Not an embedding model, and not one that Ollama passes on to its cloud."""
    shown = details(name)
    return "completion" in shown.get("capabilities", []) and not shown.get("remote_host")


def details(name: str) -> dict[str, Any]:
    """What Ollama says of a model, if anything."""
    with suppress(ModelError), explained(name), connect(settings.ollama_url(), DETAILS_SECONDS) as client:
        return dict(send(client, "/api/show", {"model": name}))
    return {}


def context_limit(name: str) -> int | None:
    """The most tokens that the model was made for. Ollama allows no more, whatever it is asked for."""
    key = (settings.ollama_url(), name)
    if key not in _context_limits:
        facts = details(name).get("model_info") or {}
        _context_limits[key] = facts.get(f"{facts.get('general.architecture')}.context_length")
    return _context_limits[key]


def version() -> str:
    """Such as `0.24.0`."""
    with explained(), connect(settings.ollama_url(), CONNECT_SECONDS) as client:
        return str(send(client, "/api/version")["version"])


def pull(name: str, on_progress: Callable[[int, int], None]) -> None:
    """Download a model. `on_progress` gets the bytes so far and the bytes in all."""
    with explained(name, downloading=True), connect(settings.ollama_url()) as client:
        for step in client.pull(name, stream=True):
            if step.total:
                on_progress(step.completed or 0, step.total)

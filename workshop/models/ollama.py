"""Ollama, through the `ollama` package: chatting, embedding, and the models that it has."""

import time
from collections.abc import Callable, Generator, Iterable
from contextlib import closing, suppress
from functools import cache
from itertools import islice
from typing import Any, Literal, TypeVar

from workshop import settings
from workshop.errors import ModelError, NoToolSupport
from workshop.models.interface import OnText, Origin, Reply, Request
from workshop.models.ollama_connection import CONNECT_SECONDS, REPLY_SECONDS, connection, send
from workshop.models.ollama_errors import ServerTrouble, StuckRepeating
from workshop.models.prompted import prompted_chat
from workshop.transcript import parsed, proposal

DETAILS_SECONDS = 10
BUSY_PAUSE_SECONDS = 1.0
KEEP_ALIVE = "30m"
THINKING_TOKENS = 2048
MOST_SUGGESTED = 3
# A model is stuck when it has written the same piece of text so often, and for so many characters.
REPEATS, SHORTEST_RUN, LONGEST_PIECE = 5, 60, 200

Think = bool | Literal["low"]
Result = TypeVar("Result")

# The models that turned out to think whatever they are told, by Ollama's address and their name.
_thinkers: dict[tuple[str, str], Think] = {}


class _ThinksAnyway(Exception):
    """The model was told not to think, and does."""


class Ollama:
    origin: Origin = "live"

    def __init__(self, name: str) -> None:
        self.name = name
        self.takes_tools = True

    def chat(self, request: Request, on_text: OnText | None = None) -> Reply:
        """The model's reply. One that does not support tools is told of them in its prompt."""
        if self.takes_tools or not request.tools:
            with suppress(NoToolSupport):
                return self._chat(request, on_text)
            self.takes_tools = False
        return prompted_chat(request, lambda prompted: self._chat(prompted, on_text))

    def _chat(self, request: Request, on_text: OnText | None) -> Reply:
        """Ask without thinking, which is much faster, until the model shows that it cannot do without."""

        def ask(think: Think) -> Reply:
            return _try_twice(lambda: self._read_reply(request, think, on_text))

        key = (settings.ollama_url(), self.name)
        if key not in _thinkers:
            with suppress(_ThinksAnyway):
                reply = ask(think=False)
                is_empty = not reply.content.strip() and not reply.tool_calls
                went_badly = is_empty or reply.cut_off or "</think>" in reply.content
                if not (went_badly and "thinking" in details(self.name).get("capabilities", [])):
                    return reply
            _thinkers[key] = "low"
        try:
            return ask(_thinkers[key])
        except ModelError as error:
            if "think value" not in str(error):  # older Ollamas take a level from few models
                raise
        _thinkers[key] = True
        return ask(think=True)

    def _read_reply(self, request: Request, think: Think, on_text: OnText | None) -> Reply:
        """Collect the reply line by line. Leaving early closes the connection, which stops the model."""
        reply, pieces, line = Reply(cut_off=True), 0, None  # cut off, until a last line says otherwise
        deadline = time.monotonic() + REPLY_SECONDS
        with suppress(StuckRepeating), closing(self._reply_lines(request, think)) as lines:
            for line in lines:
                message = line.get("message") or {}
                if message.get("thinking") and not think:
                    raise _ThinksAnyway
                if time.monotonic() > deadline:
                    raise ModelError(f"The reply took over {REPLY_SECONDS} seconds. Try a smaller model.")
                text = message.get("content") or ""
                pieces += bool(text)
                if think and pieces > request.max_tokens:  # the room for thoughts is not for the answer
                    break
                if request.format and text.isspace() and parsed(reply.content) != reply.content:
                    reply.cut_off = False  # the JSON is whole, and a schema allows endless white space
                    break
                _add_line(reply, line, on_text)
                if not line.get("done") and without_repetition(reply.content) != reply.content:
                    break
            if line is None:
                raise ModelError(
                    f"Ollama at {settings.ollama_url()} broke off before it replied. Restart it."
                )
        return reply

    def _reply_lines(self, request: Request, think: Think) -> Generator[dict[str, Any], None, None]:
        room = THINKING_TOKENS if think else 0  # thoughts count toward both limits
        body: dict[str, Any] = {
            "model": self.name,
            "messages": list(request.messages),
            "think": think,
            "truncate": False,  # otherwise Ollama drops the oldest messages without saying so
            "keep_alive": KEEP_ALIVE,
            "options": {
                "temperature": 0,
                "num_ctx": settings.context_tokens() + room,
                "num_predict": request.max_tokens + room,
            },
        }
        if request.tools:
            body["tools"] = list(request.tools)
        if request.format:
            body["format"] = request.format
        with connection(self.name) as client:
            yield from send(client, "/api/chat", body, stream=True)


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


def without_repetition(text: str) -> str:
    """The text without the endless repeats at its end, if it has any."""
    for size in range(1, min(LONGEST_PIECE, len(text) // REPEATS) + 1):
        piece = text[-size:]
        is_ruled_line = not piece.strip("-=_|: ")
        if text.endswith(piece * max(REPEATS, SHORTEST_RUN // size)) and not is_ruled_line:
            end = len(text)
            while end > size and text[end - 1] == text[end - 1 - size]:
                end -= 1
            return text[:end]
    return text


def embed(model: str, texts: list[str]) -> list[list[float]]:
    """One vector for each text. A text that is too long for the model is an error, never cut."""
    body = {"model": model, "input": texts, "truncate": False, "keep_alive": KEEP_ALIVE}

    def ask() -> list[list[float]]:
        with connection(model) as client:
            return list(send(client, "/api/embed", body)["embeddings"])

    return _try_twice(ask)


def _try_twice(ask: Callable[[], Result]) -> Result:
    """The result of `ask`. If Ollama has a passing fault, it is asked once more after a pause."""
    with suppress(ServerTrouble):
        return ask()
    time.sleep(BUSY_PAUSE_SECONDS)
    return ask()


def installed_models() -> dict[str, str]:
    """The name of each model that Ollama has, such as `all-minilm:latest`, and the digest of its build."""
    with connection(seconds=CONNECT_SECONDS) as client:
        models = send(client, "/api/tags")["models"] or []
        return {model.get("model") or model["name"]: model.get("digest", "") for model in models}


def installed_if_running() -> dict[str, str]:
    """The installed models, and no error if Ollama is not running."""
    with suppress(ModelError):
        return installed_models()
    return {}


def has_model(name: str) -> bool:
    """Whether Ollama is running and has this model."""
    return is_among(name, installed_if_running())


def digest(name: str) -> str:
    """What tells this build of a model from others of its name. Empty if Ollama does not have it."""
    return next((digest for other, digest in installed_if_running().items() if is_among(name, [other])), "")


def is_among(name: str, installed: Iterable[str]) -> bool:
    """Whether the model is one of these. Letter case and a missing `:latest` do not count."""
    return any(other.lower() in (name.lower(), f"{name.lower()}:latest") for other in installed)


def other_models(installed: Iterable[str]) -> str:
    """A sentence on the chat models that could stand in for a missing one, or "" if there are none."""
    names = list(islice(filter(_is_local_chat_model, installed), MOST_SUGGESTED))
    if not names:
        return ""
    return (
        f'You have {", ".join(names)}. To use one, write model="{names[0]}" in a lesson\'s first cell, '
        f"or add --model {names[0]} to a command."
    )


def _is_local_chat_model(name: str) -> bool:
    shown = details(name)
    return "completion" in shown.get("capabilities", []) and not shown.get("remote_host")


def details(name: str) -> dict[str, Any]:
    """What Ollama says of a model, if anything."""
    with suppress(ModelError), connection(name, DETAILS_SECONDS) as client:
        return dict(send(client, "/api/show", {"model": name}))
    return {}


@cache
def context_limit(url: str, name: str) -> int | None:
    """The most tokens that the model was made for. `url` only keeps the answers of two Ollamas apart."""
    facts = details(name).get("model_info") or {}
    return facts.get(f"{facts.get('general.architecture')}.context_length")


def version() -> str:
    """Ollama's version, such as `0.24.0`."""
    with connection(seconds=CONNECT_SECONDS) as client:
        return str(send(client, "/api/version")["version"])


def pull(name: str, on_progress: Callable[[int, int], None]) -> None:
    """Download a model. `on_progress` gets the bytes so far and the bytes in all."""
    with connection(name, downloading=True) as client:
        for step in client.pull(name, stream=True):
            if step.total:
                on_progress(step.completed or 0, step.total)

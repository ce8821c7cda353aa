"""A stand-in that says what it was told to say. It is labelled as scripted wherever it appears."""

from collections.abc import Iterable
from typing import Any

from workshop.errors import ModelError
from workshop.models.interface import OnText, Origin, Reply, Request
from workshop.transcript import proposal


def call(tool: str, /, **arguments: Any) -> Reply:
    """A scripted reply that proposes one call."""
    return Reply(tool_calls=[proposal(tool, arguments)])


class ScriptedModel:
    """Gives its replies in order: a string is an answer, `call(…)` a proposal, an exception is raised."""

    origin: Origin = "scripted"

    def __init__(self, replies: Iterable[Reply | str | BaseException]) -> None:
        self.name = "a script"
        self.replies = iter(replies)
        self.requests: list[Request] = []

    def chat(self, request: Request, on_text: OnText | None = None) -> Reply:
        self.requests.append(request)
        reply = next(self.replies, ModelError("The script has no further reply."))
        if isinstance(reply, BaseException):
            raise reply
        reply = Reply(reply) if isinstance(reply, str) else reply
        if on_text and reply.content:
            on_text(reply.content)
        return reply

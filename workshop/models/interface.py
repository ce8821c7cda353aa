"""What the rest of the package needs from a model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from workshop.transcript import Message

Origin = Literal["live", "replayed", "scripted"]
Schema = dict[str, Any]
OnText = Callable[[str], None]
REPEATS = 5
SHORTEST_RUN = 60
LONGEST_UNIT = 200


@dataclass(frozen=True)
class Request:
    messages: Sequence[Message]
    tools: Sequence[Schema] = ()
    format: Schema | None = None
    """A JSON schema that the reply must fit."""
    max_tokens: int = 400

    def __post_init__(self) -> None:
        if self.tools and self.format:
            raise ValueError("A request takes tools or a format: with both, models skip the tools.")


@dataclass
class Reply:
    content: str = ""
    tool_calls: list[Message] = field(default_factory=list)
    cut_off: bool = False
    """The model was stopped before it had finished."""
    tokens_read: int = 0
    tokens_written: int = 0


class Model(Protocol):
    name: str
    origin: Origin

    def chat(self, request: Request, on_text: OnText | None = None) -> Reply:
        """The next reply; `on_text` gets its text piece by piece. Raises ModelError."""


def without_repetition(text: str) -> str:
    """The text up to the second of the many repeats that it ends in, or all of it if it is not stuck."""
    for size in range(1, min(LONGEST_UNIT, len(text) // REPEATS) + 1):
        unit = text[-size:]
        is_ruled_line = not unit.strip("-=_|: ")
        if text.endswith(unit * max(REPEATS, SHORTEST_RUN // size)) and not is_ruled_line:
            end = len(text)
            while end > size and text[end - 1] == text[end - 1 - size]:
                end -= 1
            return text[:end]
    return text

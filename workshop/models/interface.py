"""What the rest of the package needs from a model."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, Protocol

from workshop.transcript import Message

Origin = Literal["live", "replayed", "scripted"]
Schema = dict[str, Any]
OnText = Callable[[str], None]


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

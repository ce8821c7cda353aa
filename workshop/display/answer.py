"""The answer beside its records."""

from collections.abc import Sequence

from workshop.display.text import show_markdown
from workshop.transcript import Message


def show_answer(messages: Sequence[Message]) -> None:
    show_markdown(messages[-1]["content"])

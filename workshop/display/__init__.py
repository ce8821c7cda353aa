"""What a person sees, in a notebook or a terminal."""

from workshop.display.answer import show_answer
from workshop.display.text import show_markdown, show_notice

__all__ = ["show_answer", "show_markdown", "show_notice"]

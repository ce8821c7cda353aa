"""In a headless run, typing what a lesson tells its reader to type. This runs inside the kernel."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

from workshop import settings
from workshop.display import show_notice

_in_force = ExitStack()


def prepare(kernel: Any, answers: Sequence[str]) -> None:
    """These are the answers for the next cell. What the one before has left over is dropped."""
    _in_force.close()
    if answers:
        _in_force.enter_context(_typing(kernel, list(answers)))


@contextmanager
def _typing(kernel: Any, answers: list[str]) -> Iterator[None]:
    def type_next(prompt: str = "") -> str:
        answer = answers.pop(0)
        show_notice(f"{prompt}{answer}   (typed by a script)")
        if not answers:
            _in_force.close()
        return answer

    nobody, approving = kernel.raw_input, settings.auto_approve()
    kernel.raw_input = lambda prompt="": type_next(prompt) if answers else nobody(prompt)
    settings.override(auto_approve=False)
    try:
        yield
    finally:
        kernel.raw_input = nobody
        settings.override(auto_approve=approving)

from typing import Annotated

import typer

from workshop import settings
from workshop.cli import options


def command(
    question: Annotated[str, typer.Argument(help="Your question, in quotes.")],
    trace: Annotated[bool, typer.Option("--trace", help="Also show each step.")] = False,
    tier: options.Tier = None,
    model: options.Model = None,
    replay: options.Replay = None,
    offline: options.Offline = None,
) -> None:
    """Ask a question. The model proposes look-ups, and you decide on each."""
    from workshop.display import show_answer
    from workshop.display.trace import show_trace
    from workshop.tools import TOOLS, conversation, run_tool_loop
    from workshop.transcript import note

    settings.override(tier=tier, model=model, replay=replay, offline=offline)
    transcript = run_tool_loop(conversation(question), TOOLS)
    if trace:
        show_trace(transcript)
    show_answer(transcript)
    raise typer.Exit(note(transcript[-1])["stop"] != "answered")

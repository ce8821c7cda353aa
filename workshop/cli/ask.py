from typing import Annotated, Literal

import typer

from workshop import settings
from workshop.cli import options

Language = Literal["en", "de", "fr", "it", "es"]


def command(
    question: Annotated[str, typer.Argument(help="In quotes. Without one, a conversation begins.")] = "",
    trace: Annotated[bool, typer.Option("--trace", help="Also show each step.")] = False,
    language: Annotated[Language | None, typer.Option(help="Of the answers, if not the question's.")] = None,
    tier: options.Tier = None,
    model: options.Model = None,
    replay: options.Replay = None,
    offline: options.Offline = None,
) -> None:
    """Ask a question, or hold a conversation. Look-ups are proposed, and you decide on each."""
    from workshop.display import show_answer, show_notice
    from workshop.display.trace import show_trace
    from workshop.models import open_model
    from workshop.tools import SYSTEM_PROMPT, TOOLS, run_tool_loop
    from workshop.transcript import last_question, note

    settings.override(tier=tier, model=model, replay=replay, offline=offline, language=language)
    chosen = open_model(tell=show_notice)
    transcript = [{"role": "system", "content": SYSTEM_PROMPT}]
    for asked in [question] if question.strip() else iter(_next_question, ""):
        transcript = run_tool_loop([*transcript, {"role": "user", "content": asked}], TOOLS, chosen)
        if trace:
            show_trace(transcript[last_question(transcript) :])
        show_answer(transcript)
    raise typer.Exit(note(transcript[-1]).get("stop", "answered") != "answered")


def _next_question() -> str:
    try:
        return input("\nYour question (Enter alone ends): ").strip()
    except (EOFError, KeyboardInterrupt):
        return ""

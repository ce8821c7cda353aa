"""Without a model, the person fills in the form herself."""

import json

from workshop.desk.form import NOTHING, OTHER, TYPES, choices, models_tools
from workshop.display import show_notice
from workshop.loop.tool import Tools
from workshop.transcript import NOTE, Message

OPENING = (
    "No model is here, and this question was not recorded. So you play the model: fill in its form, "
    "and the desk does the rest. Enter alone keeps what stands in brackets."
)
NAMES = "Whom or what is it about? Put ; between names [a number in the question, or as before]: "
WHICH = "Which of several namesakes? A year or an occupation, or not and one of these [any]: "


def form_by_hand(tools: Tools) -> Message:
    """The form as the model would have written it. Raises EOFError or RuntimeError if nobody is there."""
    show_notice(OPENING)
    names = [name.strip() for name in input(NAMES).split(";") if name.strip()]
    wants = [word for word in choices(tools) if word not in (NOTHING, OTHER, *models_tools(tools))]
    wants.append("marc")
    form = {
        "names": names,
        "type": _chosen("What is it?", list(TYPES), "person")[0] if names else "person",
        "want": _chosen("What do you want to know?", wants, "who"),
        "which": input(WHICH).strip() if names else "",
    }
    text = json.dumps(form, ensure_ascii=False)
    return {"role": "assistant", "content": text, NOTE: {"origin": "person"}}


def _chosen(question: str, allowed: list[str], usual: str) -> list[str]:
    """Ask until the person types allowed words, with commas between them. Enter alone gives `usual`."""
    while True:
        typed = input(f"{question} {', '.join(allowed)} [{usual}]: ").strip().lower() or usual
        words = [word.strip() for word in typed.split(",")]
        if set(words) <= {*allowed, usual}:
            return words
        show_notice("Type one of the words listed, or several with commas between them.")

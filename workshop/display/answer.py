"""The last answer of a transcript: what the desk stated, or a model's words with their marks."""

from collections.abc import Sequence

from workshop.checks import without_markers
from workshop.display.text import escaped, show, show_notice
from workshop.transcript import Line, Message, Section, note

# Green is only for what code copied from a record. It is see-through, to suit light and dark themes.
COPIED = "background:rgba(40,160,90,.2);color:inherit;border-bottom:2px solid #2a9d5c"
LINE = "margin:.2em 0;overflow-wrap:anywhere"
LONGEST_IN_A_TERMINAL = 200


def show_answer(messages: Sequence[Message]) -> None:
    """Show the last answer of a transcript, and where it came from."""
    if isinstance(messages, str):
        raise TypeError(
            "show_answer takes the transcript that run_tool_loop returned. For a text, use show_markdown."
        )
    last = messages[-1] if messages else {}
    noted = note(last)
    if last.get("role") != "assistant" or not last.get("content") or last.get("tool_calls"):
        show_notice("No answer: this transcript does not end with one.")
    elif noted.get("stop", "answered") != "answered":
        show_notice(last["content"])
    elif "lines" in noted:
        page = _html(noted["lines"]) + "".join(map(_folded_html, noted["rest"]))
        show(page, "\n\n".join([last["content"], *map(_short_text, noted["rest"])]))
    else:
        from workshop.display.marked import show_marked

        author = f"{noted['model']}, {noted['origin']}" if "model" in noted else ""
        show_marked(noted.get("answer") or without_markers(last["content"]), messages[:-1], author)


def _html(lines: list[list[str]], copied: str = COPIED) -> str:
    page = ""
    for style, text, label in map(Line._make, lines):
        text = escaped(text)
        inner = {
            "heading": f"<strong>{text}</strong>",
            "entry": f'{escaped(label)}: <span style="{copied}">{text}</span>',
            "missing": f"<em>{escaped(label)}: {text}</em>",
            "source": f"<small>{text}</small>",
        }.get(style, text)
        page += f'<p style="{LINE};padding-left:{1 if label else 0}em">{inner}</p>'
    return page


def _folded_html(section: Section) -> str:
    summary = f'<summary style="cursor:pointer">{escaped(section["title"])}</summary>'
    return f"<details>{summary}{_html(section['lines'], copied='')}</details>"


def _short_text(section: Section) -> str:
    """A terminal cannot fold, so a long list is cut after a whole value."""
    lines = [section["title"]]
    for _, text, label in section["lines"]:
        shown = text[:LONGEST_IN_A_TERMINAL].rpartition("; ")[0]
        lines.append(
            f"  {label}: {shown}; …" if len(text) > LONGEST_IN_A_TERMINAL and shown else f"  {label}: {text}"
        )
    return "\n".join(lines)

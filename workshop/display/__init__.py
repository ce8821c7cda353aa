"""Showing answers and notices, in a notebook or a terminal. What a model or a service wrote stays text."""

import html
import json
import re
import sys
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING, Any

from workshop.checks import without_markers
from workshop.transcript import Line, Message, Section, note, written_call

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

HIDDEN_CATEGORIES = {"Cc", "Cf", "Cs", "Co", "Zl", "Zp"}
BLANK_LETTERS = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0\ufe00-\ufe0d\U000e0100-\U000e01ef]"
)
NO_MATHS = "tex2jax_ignore mathjax_ignore"
CODE = "white-space:pre-wrap;overflow-wrap:anywhere;font-family:monospace"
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
        page = _lines_html(noted["lines"]) + "".join(map(_folded_html, noted["rest"]))
        show(page, "\n\n".join([last["content"], *map(_short_text, noted["rest"])]))
    else:
        from workshop.display.marked import show_marked

        author = f"{noted['model']}, {noted['origin']}" if "model" in noted else ""
        show_marked(noted.get("answer") or without_markers(last["content"]), messages[:-1], author)


def _lines_html(lines: list[list[str]], copied: str = COPIED) -> str:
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
    return f"<details>{summary}{_lines_html(section['lines'], copied='')}</details>"


def _short_text(section: Section) -> str:
    """A section for a terminal, which cannot fold it away. A long list is cut after a whole value."""
    lines = [section["title"]]
    for _, text, label in section["lines"]:
        shown = text[:LONGEST_IN_A_TERMINAL].rpartition("; ")[0]
        is_cut = shown and len(text) > LONGEST_IN_A_TERMINAL
        lines.append(f"  {label}: {shown}; …" if is_cut else f"  {label}: {text}")
    return "\n".join(lines)


def printable(text: str) -> str:
    """The text with control and invisible characters written as codes. Newlines and tabs stay."""
    return re.sub(r"[^\n\t -~]", lambda match: _visible(match[0]), text.replace("\r\n", "\n"))


def in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return hasattr(ipython.get_ipython(), "kernel") if ipython else False


def show(html: str, plain: str) -> None:
    """Show `html` in a notebook and `plain` elsewhere. The caller escapes what goes into `html`."""
    if in_notebook():
        from IPython.display import display

        page = f'<div class="{NO_MATHS}">{html}</div>'
        display({"text/html": page, "text/plain": printable(plain)}, raw=True)
    else:
        encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
        print(printable(plain).encode(encoding, "backslashreplace").decode(encoding), flush=True)


def show_notice(text: str) -> None:
    """Show one line from the program itself."""
    show(f'<p role="note" style="white-space:pre-wrap"><em>{escaped(text)}</em></p>', text)


def show_markdown(text: str) -> None:
    """Show Markdown with its lists, tables and emphasis. HTML, images and links appear as plain text."""
    show(markdown_html(text) if in_notebook() else "", text)


def escaped(text: str) -> str:
    """Text as it may stand between HTML tags."""
    return _without_maths(html.escape(printable(text)))


def call_text(name: str, arguments: Any) -> str:
    """A call on one line, with no hidden characters: `search_gnd({"name": "Hannah Arendt"})`."""
    name = json.dumps(name, ensure_ascii=False)[1:-1]
    return printable(written_call(name, arguments))


def titled_code(title: str, text: str) -> str:
    heading = f'<div style="margin-top:.5em"><strong>{escaped(title)}</strong></div>'
    return f'{heading}<div style="{CODE}">{escaped(text)}</div>'


def markdown_html(text: str) -> str:
    return _without_maths(_markdown().render(printable(text)))


def _visible(character: str) -> str:
    hidden = unicodedata.category(character) in HIDDEN_CATEGORIES or BLANK_LETTERS.match(character)
    return ascii(character)[1:-1] if hidden else character


def _without_maths(page: str) -> str:
    """The HTML with each $ and backslash in an element of its own, so that MathJax sees no formula."""
    return re.sub(r"[$\\]", r"<span>\g<0></span>", page)


@cache
def _markdown() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # A link could show one address and lead to another; an entity could spell a hidden character;
    # a reference definition would vanish from the page.
    parser = MarkdownIt("commonmark", {"html": False, "breaks": True}).enable("table")
    parser.disable(["image", "link", "autolink", "reference", "entity"])
    parser.add_render_rule("fence", _code_block)
    return parser


def _code_block(_renderer: object, tokens: "list[Token]", index: int, *_: object) -> str:
    """HTML for a fenced block of code. The language on its first line must not become a CSS class."""
    return f"<pre><code>{html.escape(tokens[index].content)}</code></pre>\n"


@contextmanager
def streaming(activity: str) -> Iterator[Callable[[str], None] | None]:
    """Gives a function to call with each piece of a model's reply, or None when nobody is watching.

    The words are not checked yet, so they go away when the reply is complete.
    """
    if not in_notebook() and not sys.stdout.isatty():
        yield None
        return
    pieces: list[str] = []
    with _temporary_output() as draw:

        def on_text(piece: str) -> None:
            pieces.append(piece)
            draw(f"{activity} (not checked yet): {''.join(pieces)}")

        draw(f"{activity} …")
        yield on_text


@contextmanager
def _temporary_output() -> Iterator[Callable[[str], None]]:
    """Gives a function that shows a text in place of the one before. At the end, nothing is left."""
    if not in_notebook():
        from rich.live import Live
        from rich.text import Text

        with Live(transient=True, auto_refresh=False) as live:
            yield lambda text: live.update(Text(printable(text), style="dim"), refresh=True)
        return
    from IPython.display import display

    handle = display({"text/plain": ""}, raw=True, display_id=True)

    def draw(text: str) -> None:
        page = f'<div class="{NO_MATHS}" aria-busy="true" style="white-space:pre-wrap">{escaped(text)}</div>'
        handle.update({"text/html": page, "text/plain": printable(text)}, raw=True)

    try:
        yield draw
    finally:
        handle.update({"text/plain": ""}, raw=True)

"""Showing text that a model or a service wrote, so that it stays text."""

import html
import re
import sys
import unicodedata
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token

HIDDEN_CATEGORIES = {"Cc", "Cf", "Cs", "Co", "Zl", "Zp"}
BLANK_LETTERS = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u2800\u3164\uffa0\ufe00-\ufe0d\U000e0100-\U000e01ef]"
)
NO_MATHS = "tex2jax_ignore mathjax_ignore"


def printable(text: str) -> str:
    """The text with every control, direction and invisible character spelt out, but for newline and tab."""
    return re.sub(r"[^\n\t -~]", lambda match: _visible(match[0]), text.replace("\r\n", "\n"))


def in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return hasattr(ipython.get_ipython(), "kernel") if ipython else False


def show(html: str, plain: str) -> None:
    """`html` in a notebook and `plain` elsewhere. The caller escapes what goes into `html`."""
    if in_notebook():
        from IPython.display import display

        page = f'<div class="{NO_MATHS}">{html}</div>'
        display({"text/html": page, "text/plain": printable(plain)}, raw=True)
    else:
        encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
        print(printable(plain).encode(encoding, "backslashreplace").decode(encoding), flush=True)


def show_notice(text: str) -> None:
    """One line from the program itself."""
    show(f'<p role="note" style="white-space:pre-wrap"><em>{escaped(text)}</em></p>', text)


def show_markdown(text: str) -> None:
    """Markdown with its lists, tables and emphasis. HTML, images and links appear as the text they are."""
    show(markdown_html(text) if in_notebook() else "", text)


def escaped(text: str) -> str:
    """Text as it may stand between HTML tags."""
    return _without_maths(html.escape(printable(text)))


def markdown_html(text: str) -> str:
    return _without_maths(_markdown().render(printable(text)))


def _visible(character: str) -> str:
    hidden = unicodedata.category(character) in HIDDEN_CATEGORIES or BLANK_LETTERS.match(character)
    return ascii(character)[1:-1] if hidden else character


def _without_maths(page: str) -> str:
    """MathJax looks for its delimiters within one run of text, so each gets an element of its own."""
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
    """A fenced block without the class that its first line would choose."""
    return f"<pre><code>{html.escape(tokens[index].content)}</code></pre>\n"

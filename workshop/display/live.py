"""The model's words as they arrive. They are unchecked, so they go away when the reply is complete."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from workshop.display.text import NO_MATHS, escaped, in_notebook, printable

OnText = Callable[[str], None]


@contextmanager
def streaming(activity: str, show_text: bool = True) -> Iterator[OnText | None]:
    """Gives a function to call with each piece of text, or None when nobody is watching."""
    if not in_notebook() and not sys.stdout.isatty():
        yield None
        return
    pieces: list[str] = []
    with _in_notebook() if in_notebook() else _in_terminal() as draw:

        def on_text(piece: str) -> None:
            pieces.append(piece)
            draw(f"{activity} (not checked yet): {''.join(pieces)}")

        draw(f"{activity} …")
        yield on_text if show_text else None


@contextmanager
def _in_notebook() -> Iterator[OnText]:
    from IPython.display import display

    handle = display({"text/plain": ""}, raw=True, display_id=True)

    def draw(text: str) -> None:
        page = f'<div class="{NO_MATHS}" aria-busy="true" style="white-space:pre-wrap">{escaped(text)}</div>'
        handle.update({"text/html": page, "text/plain": printable(text)}, raw=True)

    try:
        yield draw
    finally:
        handle.update({"text/plain": ""}, raw=True)


@contextmanager
def _in_terminal() -> Iterator[OnText]:
    from rich.live import Live
    from rich.text import Text

    with Live(transient=True, auto_refresh=False) as live:
        yield lambda text: live.update(Text(printable(text), style="dim"), refresh=True)

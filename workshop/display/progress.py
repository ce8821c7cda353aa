"""Output that does not pile up: a progress bar, and a notebook cell that shows one thing at a time."""

import html
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sized
from contextlib import contextmanager
from typing import TypeVar

from workshop import settings
from workshop.display import in_notebook, printable

Thing = TypeVar("Thing")
Update = Callable[[int, int | None], None]
REDRAW_SECONDS = 0.2
CLEARING_SECONDS = 0.2


def track(items: Iterable[Thing], description: str, total: int | None = None) -> Iterator[Thing]:
    """The same items, with a bar that advances as each is finished."""
    total = len(items) if total is None and isinstance(items, Sized) else total
    with progress(description) as update:
        update(0, total)
        for done, item in enumerate(items, 1):
            yield item
            update(done, total)


@contextmanager
def progress(description: str) -> Iterator[Update]:
    """Gives a function to call with (done, total)."""
    if in_notebook():
        yield _notebook_bar(printable(description))
        return
    from rich.console import Console
    from rich.markup import escape
    from rich.progress import MofNCompleteColumn, Progress

    columns = [*Progress.get_default_columns(), MofNCompleteColumn()]
    with Progress(*columns, console=Console(stderr=True), disable=not sys.stderr.isatty()) as bar:
        task = bar.add_task(escape(printable(description)), total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _notebook_bar(description: str) -> Update:
    from IPython.display import display

    handle = display({"text/plain": description}, raw=True, display_id=True)
    drawn = 0.0

    def update(done: int, total: int | None) -> None:
        nonlocal drawn
        if done == total or total is None or time.monotonic() - drawn > REDRAW_SECONDS:
            drawn = time.monotonic()
            count = f"{done} of {total}" if total else str(done)
            bar = f'<progress value="{done}" max="{total or done or 1}"></progress>'
            page = f"<label>{html.escape(description)} {bar} {count}</label>"
            handle.update({"text/html": page, "text/plain": f"{description}: {count}"}, raw=True)

    return update


def clear_cell() -> None:
    """Clear the notebook cell, since JupyterLab hides outputs beyond the fiftieth. Not in a headless run."""
    if in_notebook() and not settings.headless():
        from IPython.display import clear_output

        clear_output()
        # A box for input travels on another channel. If it arrived first, it would be cleared too.
        time.sleep(CLEARING_SECONDS)

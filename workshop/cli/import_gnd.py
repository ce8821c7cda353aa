"""`workshop import-gnd`"""

from contextlib import ExitStack
from functools import cache
from pathlib import Path
from typing import Annotated

from typer import Argument, Option


def command(
    files: Annotated[list[Path], Argument(metavar="FILE...", help="lobid's format=jsonl, plain or gzip.")],
    complete: Annotated[
        bool, Option("--complete", help="The files have every record of their types. Nothing is then sent.")
    ] = False,
) -> None:
    """Make or update a local copy of the GND, for work without a network.

    Get a file from lobid, for example all persons: https://lobid.org/gnd/search?q=type:Person&format=jsonl
    The copy goes into the data folder, or where WORKSHOP_GND_COPY says.
    """
    from workshop.display import show_notice
    from workshop.display.progress import progress
    from workshop.errors import WorkshopError
    from workshop.sources.gnd_import import import_gnd

    try:
        with ExitStack() as open_bars:
            bar = cache(lambda step: open_bars.enter_context(progress(step)))
            copy = import_gnd(*files, complete=complete, report=lambda step, *done: bar(step)(*done))
        show_notice(copy.described())
    except KeyboardInterrupt:
        raise WorkshopError("Interrupted. Nothing was changed.") from None

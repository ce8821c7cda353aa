"""`workshop serve`"""

from contextlib import suppress
from typing import Annotated

from typer import Option

from workshop import settings
from workshop.cli import options


def command(
    port: Annotated[int, Option(min=0, max=65535, help="0 takes any free one.")] = 8000,
    offline: options.Offline = None,
) -> None:
    """Reconcile names with the GND from OpenRefine, on this computer."""
    import asyncio

    from workshop.display.text import printable
    from workshop.linking.service.server import serve
    from workshop.sources.local import gnd_copy

    settings.override(offline=offline)
    if copy := gnd_copy.current():
        source = copy.described()
    elif settings.offline():
        source = "You are offline and have no copy of the GND, so only the course's few records are found."
    else:
        source = "Names are sent to lobid.org."

    def say(text: str) -> None:
        print(printable(text), flush=True)

    def ready(url: str) -> None:
        say(source)
        say(f"In OpenRefine, add the standard service {url} . Press Ctrl+C to stop.")

    with suppress(KeyboardInterrupt):
        asyncio.run(serve(port, ready, say))

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Several = list[str] | None


def command(
    folder: Annotated[Path, Argument(help="A folder on a USB stick.")],
    model: Annotated[Several, Option(help="Also this model from your Ollama. May be repeated.")] = None,
    gnd: Annotated[bool, Option("--gnd", help="Also your copy of the GND.")] = False,
    system: Annotated[Several, Option(help="Only for windows, mac, intel-mac or linux.")] = None,
    python: Annotated[Several, Option(help="Only for this Python, such as 3.13.")] = None,
) -> None:
    """Fill a USB stick from which the course installs without a network."""
    from workshop.course import bundle

    bundle.fill(folder, system or list(bundle.SYSTEMS), python or bundle.PYTHONS, model or [], gnd, print)
    print(f"Done. On each laptop, open a terminal in {folder} and run: python3 start.py --offline")

"""The switches that several commands share. Pass their values to `settings.override`."""

from typing import Annotated, Literal

import typer

Tier = Annotated[Literal["8b", "4b"] | None, typer.Option(help="8b for 16 GB of memory, 4b for 8 GB.")]
Model = Annotated[str | None, typer.Option(help="Another model than the tier's.")]
Replay = Annotated[
    Literal["auto", "always", "never"] | None,
    typer.Option(help="When to replay recorded replies. auto: when there is no model."),
]
Offline = Annotated[bool | None, typer.Option("--offline/--online", help="Contact no catalogue service.")]

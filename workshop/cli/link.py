"""`workshop link`"""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from workshop import settings
from workshop.cli import options

Column = str | None


def command(
    source: Annotated[Path, Argument(metavar="FILE", help="A CSV, TSV or XLSX file. It is never changed.")],
    column: Annotated[str, Option(help="The header above the names.")],
    out: Annotated[Path, Option(help="The file to write. Give the same one again to resume.")],
    type: Annotated[
        str, Option(help="Person, CorporateBody, SubjectHeading, PlaceOrGeographicName or Work.")
    ] = "Person",
    autonomy: Annotated[
        Literal["suggest", "draft", "act"],
        Option(help="Who fills the gnd column: nobody, you, or the program where it is certain."),
    ] = "suggest",
    birth: Annotated[Column, Option(help="The column of birth dates, if its header is unusual.")] = None,
    death: Annotated[Column, Option(help="The column of death dates.")] = None,
    dates: Annotated[Column, Option(help="The column of life dates, such as 1819-1890.")] = None,
    occupation: Annotated[Column, Option(help="The column of occupations.")] = None,
    sheet: Annotated[str | None, Option(help="The sheet, if several have the column.")] = None,
    reviewed: Annotated[
        bool, Option("--reviewed", help="FILE is an earlier output: take its gnd column as your decisions.")
    ] = False,
    known: Annotated[Column, Option(help="A column of known GND numbers to measure against.")] = None,
    tolerance: Annotated[float, Option(help="The share of wrong links that you could accept.")] = 0.05,
    no_model: Annotated[bool, Option("--no-model", help="Ask no model for hints on namesakes.")] = False,
    tier: options.Tier = None,
    model: options.Model = None,
    replay: options.Replay = None,
    offline: options.Offline = None,
) -> None:
    """Link a column of names to the GND, with you deciding."""
    from workshop.display import show_notice
    from workshop.errors import WorkshopError
    from workshop.linking import link_names

    settings.override(tier=tier, model=model, replay=replay, offline=offline)
    try:
        result = link_names(
            source,
            column,
            out,
            type=type,
            autonomy=autonomy,
            birth=birth,
            death=death,
            dates=dates,
            occupation=occupation,
            sheet=sheet,
            reviewed=reviewed,
            known=known,
            tolerance=tolerance,
            use_model=not no_model,
        )
    except KeyboardInterrupt:
        raise WorkshopError("Interrupted. Every decision is kept: run the same command to go on.") from None
    for line in str(result).splitlines():
        show_notice(line)

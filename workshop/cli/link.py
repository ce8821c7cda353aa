"""`workshop link`"""

from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from workshop import settings
from workshop.cli import options

Source = Annotated[
    Path, Argument(metavar="FILE", help="A table, or a MARC, TEI or EAD file. It is never changed.")
]
Names = Annotated[str | None, Option(help="The header above the names or surnames, if it is unusual.")]
Type = Annotated[
    str | None,
    Option(
        help="Person (the default), CorporateBody, ConferenceOrEvent, Family, PlaceOrGeographicName, "
        "SubjectHeading or Work."
    ),
]
TypeColumn = Annotated[str | None, Option(help="The column that gives each row its type.")]
Forename = Annotated[str | None, Option(help="The column of forenames, if they are apart from the surnames.")]
Birth = Annotated[str | None, Option(help="The column of birth dates, if its header is unusual.")]
Death = Annotated[str | None, Option(help="The column of death dates.")]
Dates = Annotated[str | None, Option(help="The column of life dates, such as 1819-1890.")]
Occupation = Annotated[str | None, Option(help="The column of occupations.")]
When = Annotated[
    str | None, Option(help="The column that dates each document. Who was not alive is ruled out.")
]
Sheet = Annotated[str | None, Option(help="The sheet, if several have the column.")]


def command(
    source: Source,
    column: Names = None,
    out: Annotated[
        Path | None, Option(help="The file to write (FILE-linked). Give the same one again to resume.")
    ] = None,
    type: Type = None,
    type_column: TypeColumn = None,
    forename: Forename = None,
    autonomy: Annotated[
        Literal["suggest", "draft", "act"],
        Option(help="Who fills the gnd column: nobody, you, or the program where it is certain."),
    ] = "suggest",
    doubtful: Annotated[
        bool, Option("--doubtful", help="At draft, ask only about the names without a suggestion.")
    ] = False,
    birth: Birth = None,
    death: Death = None,
    dates: Dates = None,
    occupation: Occupation = None,
    when: When = None,
    sheet: Sheet = None,
    reviewed: Annotated[
        bool, Option("--reviewed", help="FILE is an earlier output: take its gnd column as your decisions.")
    ] = False,
    decisions: Annotated[Path | None, Option(help="The reviewed sheet of a MARC, TEI or EAD file.")] = None,
    known: Annotated[str | None, Option(help="A column of known GND numbers to measure against.")] = None,
    tolerance: Annotated[float, Option(help="The share of wrong links that you could accept.")] = 0.05,
    no_model: Annotated[bool, Option("--no-model", help="Ask no model for hints on namesakes.")] = False,
    tier: options.Tier = None,
    model: options.Model = None,
    replay: options.Replay = None,
    offline: options.Offline = None,
) -> None:
    """Link the names in a table or a library file to the GND, with you deciding."""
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
            type_column=type_column,
            forename=forename,
            autonomy=autonomy,
            doubtful=doubtful,
            birth=birth,
            death=death,
            dates=dates,
            occupation=occupation,
            when=when,
            sheet=sheet,
            reviewed=reviewed,
            decisions=decisions,
            known=known,
            tolerance=tolerance,
            use_model=not no_model,
        )
    except KeyboardInterrupt:
        raise WorkshopError("Interrupted. Every decision is kept: run the same command to go on.") from None
    for line in str(result).splitlines():
        show_notice(line)

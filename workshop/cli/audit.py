"""`workshop audit`"""

from pathlib import Path
from typing import Annotated

from typer import Option

from workshop import settings
from workshop.cli import link, options


def command(
    source: link.Source,
    column: link.Names = None,
    gnd: Annotated[str | None, Option(help="The header above the GND numbers, if it is unusual.")] = None,
    out: Annotated[Path | None, Option(help="The file to write (FILE-audited).")] = None,
    type: link.Type = None,
    type_column: link.TypeColumn = None,
    forename: link.Forename = None,
    birth: link.Birth = None,
    death: link.Death = None,
    dates: link.Dates = None,
    occupation: link.Occupation = None,
    when: link.When = None,
    sheet: link.Sheet = None,
    offline: options.Offline = None,
) -> None:
    """Check the GND numbers in a table or a library file: wrong person, merged or unknown."""
    from workshop.display import show_notice
    from workshop.linking import audit_links

    settings.override(offline=offline)
    result = audit_links(
        source,
        column,
        out,
        gnd=gnd,
        type=type,
        type_column=type_column,
        forename=forename,
        birth=birth,
        death=death,
        dates=dates,
        occupation=occupation,
        when=when,
        sheet=sheet,
    )
    show_notice(str(result))

"""`workshop subjects`"""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from workshop.errors import WorkshopError


def command(
    source: Annotated[Path, Argument(metavar="FILE", help="A table with title and abstract, or MARCXML.")],
    examples: Annotated[Path | None, Option(help="Indexed records: the same, with subjects.")] = None,
    vocabulary: Annotated[Path | None, Option(help="A table with gnd and label (the local copy).")] = None,
    out: Annotated[Path | None, Option(help="The file to write (FILE-subjects).")] = None,
    known: Annotated[str | None, Option(help="A column of right headings to measure against.")] = None,
    confirm: Annotated[bool, Option("--confirm", help="Decide on each row. FILE may be an output.")] = False,
    no_model: Annotated[bool, Option("--no-model", help="Do not search by meaning.")] = False,
) -> None:
    """Suggest GND subject headings for titles, from records that are already indexed."""
    from workshop.display import show_notice
    from workshop.subjects import confirm_subjects, suggest_subjects

    if not (examples or confirm):
        raise WorkshopError("Name the records that are already indexed, with --examples.")
    if examples:
        result = suggest_subjects(source, examples, vocabulary, out, known=known, use_model=not no_model)
        show_notice(str(result))
        source = result.out
    if confirm:
        confirm_subjects(source)

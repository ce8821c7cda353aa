from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from workshop import settings
from workshop.cli import options
from workshop.errors import WorkshopError

if TYPE_CHECKING:
    from workshop.course.execution import Outcome

Notebooks = Annotated[
    list[str] | None, typer.Argument(help="Paths, or starts of names such as 05. Default: all.")
]
Write = Annotated[bool, typer.Option("--write", help="Save the outputs in the notebooks.")]


def command(
    notebooks: Notebooks = None,
    write: Write = False,
    report: Annotated[Path, typer.Option(help="The folder for the report and static pages.")] = Path(
        "workshop-report"
    ),
    tier: options.Tier = None,
    model: options.Model = None,
    replay: options.Replay = None,
    offline: options.Offline = None,
) -> None:
    """Run the lessons headless, and write a report with a static page for each."""
    from workshop.course.opening import status_line
    from workshop.course.report import write_report

    settings.override(tier=tier, model=model, replay=replay, offline=offline)
    outcomes = run_all(notebooks or [])
    print(f"Report: {write_report(outcomes, status_line(), report)}")
    insist_on_passing(outcomes)
    if write:
        save_outputs(outcomes)


def run_all(names: Sequence[str]) -> list["Outcome"]:
    from workshop.course.execution import execute
    from workshop.course.lessons import find_notebooks
    from workshop.course.opening import status_line
    from workshop.display import show_notice

    paths, outcomes = find_notebooks(settings.tier(), names), []
    show_notice(status_line())
    for number, path in enumerate(paths, 1):
        outcomes.append(outcome := execute(path))
        result = f"FAILED in {outcome.failure}" if outcome.failure else f"passed in {outcome.seconds:.1f} s"
        show_notice(f"[{number}/{len(paths)}] {path.parent.name}/{path.name} {result}")
        for what in outcome.events["not_demonstrated"]:
            show_notice(f"      Did not occur with this model, so a scripted example stands in: {what}")
    return outcomes


def insist_on_passing(outcomes: Sequence["Outcome"]) -> None:
    if failed := [outcome.path.name for outcome in outcomes if outcome.failure]:
        raise WorkshopError(f"Failed: {', '.join(failed)}. No notebook or fixture was changed.")


def save_outputs(outcomes: Sequence["Outcome"]) -> None:
    from workshop.course import lessons
    from workshop.course.execution import write_notebook

    for outcome in outcomes:
        write_notebook(outcome.notebook, outcome.path)
    source = settings.bundled(lessons.SOURCE)
    if lessons.is_checkout() and any(outcome.path.resolve().parent == source for outcome in outcomes):
        lessons.write_small_tier(source.parent)

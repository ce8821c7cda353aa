from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from workshop import settings
from workshop.cli import options
from workshop.errors import WorkshopError

if TYPE_CHECKING:
    from workshop.course.execution import LessonRun

Notebooks = Annotated[
    list[str] | None, typer.Argument(help="Paths, or starts of names such as 05. Default: all.")
]
WRITE = "Save the outputs in the notebooks. Those of a checkout's lessons go to executed/."
Write = Annotated[bool, typer.Option("--write", help=WRITE)]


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
    from workshop.course.lessons import find_notebooks
    from workshop.course.saving import as_found, save_outputs

    settings.override(tier=tier, model=model, replay=replay, offline=offline)
    found = as_found(find_notebooks(settings.tier(), notebooks or []))
    runs = run_all(list(found))
    _report(runs, report)
    insist_on_passing(runs)
    if write:
        save_outputs(runs, found)


def run_all(paths: Sequence[Path]) -> list["LessonRun"]:
    from workshop.course.execution import execute
    from workshop.course.opening import status_line
    from workshop.display import show_notice

    runs = []
    show_notice(status_line())
    for number, path in enumerate(paths, 1):
        runs.append(run := execute(path))
        result = f"FAILED in {run.failure}" if run.failure else f"passed in {run.seconds:.1f} s"
        show_notice(f"[{number}/{len(paths)}] {path.parent.name}/{path.name} {result}")
        for what in run.events["not_demonstrated"]:
            show_notice(f"      Did not occur with this model: {what}")
    return runs


def _report(runs: Sequence["LessonRun"], folder: Path) -> None:
    """A notebook that was named by its path may be of another tier than the one that is set."""
    from workshop.course.lessons import tier_of
    from workshop.course.opening import status_line
    from workshop.course.report import write_report

    by_tier: dict[str, list[LessonRun]] = {}
    for run in runs:
        code = "\n".join(cell.source for cell in run.notebook.cells if cell.cell_type == "code")
        by_tier.setdefault(tier_of(code), []).append(run)
    for tier, of_tier in by_tier.items():
        settings.override(tier=tier)
        print(f"Report on tier {tier}: {write_report(of_tier, tier, status_line(), folder)}")


def insist_on_passing(runs: Sequence["LessonRun"]) -> None:
    if failed := [run.path.name for run in runs if run.failure]:
        raise WorkshopError(f"Failed: {', '.join(failed)}. No notebook or fixture was changed.")

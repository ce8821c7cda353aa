"""What each command does. Each imports its work when it runs, so that `workshop --help` is quick."""

import re
import sys
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Any

from workshop import settings
from workshop.errors import WorkshopError


def lab(for_jupyter: list[str]) -> None:
    """Open the lessons in JupyterLab. Further options, such as --no-browser, go to Jupyter."""
    from workshop.course import jupyter, lessons
    from workshop.course.doctor import best_tier

    settings.override(tier=best_tier())
    course = lessons.course_folder()
    if not (settings.own_course() or lessons.is_checkout()):
        course = Path.cwd() / "workshop-lessons"  # edits inside the package would go with its next update
        lessons.lay_out(course)
    sys.exit(jupyter.run_lab(course, for_jupyter))


def doctor() -> None:
    """Check this computer, and say how to fix what is missing."""
    from workshop.course.doctor import doctor

    sys.exit(0 if doctor() else 1)


def ask(question: str, trace: bool) -> None:
    """Ask a question, or hold a conversation. Look-ups are proposed, and you decide on each."""
    from workshop.display import show_answer, show_notice
    from workshop.display.trace import show_trace
    from workshop.models import open_model
    from workshop.tools import SYSTEM_PROMPT, TOOLS, run_tool_loop
    from workshop.transcript import last_question, note

    model = open_model(tell=show_notice)
    transcript = [{"role": "system", "content": SYSTEM_PROMPT}]
    questions = [question] if question.strip() else iter(_next_question, "")  # until an empty one is typed
    for asked in questions:
        transcript = run_tool_loop([*transcript, {"role": "user", "content": asked}], TOOLS, model)
        if trace:
            show_trace(transcript[last_question(transcript) :])
        show_answer(transcript)
    sys.exit(0 if note(transcript[-1]).get("stop", "answered") == "answered" else 1)


def _next_question() -> str:
    with suppress(EOFError, KeyboardInterrupt):
        return input("\nYour question (Enter alone ends): ").strip()
    return ""


def link(**options: Any) -> None:
    """Link the names in a table or a library file to the GND, with you deciding."""
    from workshop.display import show_notice
    from workshop.linking import link_names

    try:
        show_notice(str(link_names(**options)))
    except KeyboardInterrupt:
        raise WorkshopError("Interrupted. Every decision is kept: run the same command to go on.") from None


def audit(**options: Any) -> None:
    """Check the GND numbers in a table or a library file: wrong person, merged or unknown."""
    from workshop.display import show_notice
    from workshop.linking import audit_links

    show_notice(str(audit_links(**options)))


def serve(port: int) -> None:
    """Reconcile names with the GND from OpenRefine, on this computer."""
    import asyncio

    from workshop.display import show_notice
    from workshop.linking.service.server import serve
    from workshop.sources.local import gnd_copy

    if not 0 <= port <= 65535:
        raise WorkshopError(f"--port is {port}. It must be from 0 to 65535.")
    if copy := gnd_copy.current():
        source = copy.described()
    elif settings.offline():
        source = "You are offline and have no copy of the GND, so only the course's few records are found."
    else:
        source = "Names are sent to lobid.org."

    def ready(url: str) -> None:
        show_notice(f"{source}\nIn OpenRefine, add the standard service {url} . Press Ctrl+C to stop.")

    with suppress(KeyboardInterrupt):
        asyncio.run(serve(port, ready, show_notice))


def subjects(source: Path, examples: Path | None, confirm: bool, **options: Any) -> None:
    """Suggest GND subject headings for titles, from records that are already indexed."""
    from workshop.display import show_notice
    from workshop.subjects import confirm_subjects, suggest_subjects

    if not (examples or confirm):
        raise WorkshopError("Name the records that are already indexed, with --examples.")
    if examples:
        result = suggest_subjects(source, examples, **options)
        show_notice(str(result))
        source = result.out
    if confirm:
        confirm_subjects(source)


def import_gnd(files: list[Path], complete: bool) -> None:
    """Make or update a local copy of the GND, for work without a network.

    Get a file from lobid, for example all persons: https://lobid.org/gnd/search?q=type:Person&format=jsonl
    The copy goes into the data folder, or where WORKSHOP_GND_COPY says.
    """
    from workshop.display import show_notice
    from workshop.display.progress import progress
    from workshop.sources.gnd_import import import_gnd

    try:
        with ExitStack() as open_bars:
            bar_for = cache(lambda step: open_bars.enter_context(progress(step)))
            copy = import_gnd(*files, complete=complete, report=lambda step, *done: bar_for(step)(*done))
    except KeyboardInterrupt:
        raise WorkshopError("Interrupted. Nothing was changed.") from None
    show_notice(copy.described())


def init(folder: Path) -> None:
    """Copy the lessons into a folder. A file that is already there is never replaced."""
    from workshop.course.lessons import lay_out

    written, kept = lay_out(folder)
    for path in kept:
        print(f"Kept your version of {path}. Rename it and run this again to get the original.")
    print(f"Wrote {len(written)} files to {folder}. Go there and run: workshop lab")


def run(notebooks: list[str], write: bool, report: Path) -> None:
    """Run the lessons headless, and write a report with a static page for each."""
    from workshop.course.execution import require_passed, run_lessons
    from workshop.course.report import save_outputs, write_report

    runs = run_lessons(notebooks)
    print(f"Report: {write_report(runs, report)}")
    require_passed(runs)
    if write:
        save_outputs(runs)


def record(notebooks: list[str], write: bool) -> None:
    """Refresh the fixtures from your model and the live services. If it fails, the old ones stay."""
    from workshop.course.execution import require_passed, run_lessons
    from workshop.course.recording import recording, target_folder
    from workshop.course.report import save_outputs
    from workshop.models import required_model

    settings.override(replay="never")
    required_model()
    with recording(target_folder(), drop_unused=not notebooks):
        runs = run_lessons(notebooks)
        require_passed(runs)
    print(f"Recorded into {target_folder()}")
    if write:
        save_outputs(runs)


def eval(cases: Path | None, out: Path | None, repeats: int, tolerance: float, recover: bool) -> None:
    """Measure a model on labelled cases, and say how much autonomy the result supports."""
    from workshop import evaluation
    from workshop.models import required_model
    from workshop.tools import SYSTEM_PROMPT, TOOLS

    evaluation.Rate(0, 0).verdict(tolerance)  # an impossible tolerance should fail now, not after an hour
    if not 1 <= repeats <= 100:
        raise WorkshopError(f"--repeats is {repeats}. It must be from 1 to 100.")
    chosen = evaluation.read_cases(cases) if cases else evaluation.bundled_cases("test")
    model = required_model()
    name = f"{model.name} {'with' if recover else 'without'} recovery"
    out = out or Path("eval-" + re.sub(r"\W+", "-", name) + ".jsonl")
    if out.suffix != ".jsonl":
        raise WorkshopError(f"The results are JSON Lines, so {out} should end in .jsonl.")
    subject = evaluation.loop_subject(model, TOOLS, SYSTEM_PROMPT, recover=recover)
    # Our own cases need the offline data: the people whom they call absent are in the real GND.
    with settings.pin_to_fixtures(not cases):
        rows = evaluation.measure(subject, chosen, out, name, repeats, resume=True, setup=_setup(model.name))
    rates = evaluation.rates_by_tag(rows)
    out.with_suffix(".svg").write_text(evaluation.plot(rates, tolerance), "utf-8")
    print(name, *(f"  {tag}: {rate}" for tag, rate in rates.items()), sep="\n")
    print(rates["all"].verdict(tolerance))
    print(f"Results: {out}. Plot: {out.with_suffix('.svg')}")


def _setup(model: str) -> str:
    """What the answers depend on besides the model's name. Results are resumed only while it is the same."""
    import json

    from workshop.models.ollama import details
    from workshop.sources.local import gnd_copy

    copy, package = gnd_copy.current(), Path(settings.__file__).parent
    setup = {
        "workshop last changed": max(file.stat().st_mtime for file in package.rglob("*.py")),
        "model last changed": details(model).get("modified_at"),
        "context": settings.context_tokens(),
        "language": settings.language(),
        "offline": settings.offline() or settings.pinned(),
        "copy last changed": copy.path.stat().st_mtime if copy else None,
    }
    return json.dumps(setup)


def bundle(folder: Path, **options: Any) -> None:
    """Fill a USB stick from which the course installs without a network."""
    from workshop.course.bundle import fill

    fill(folder, **options)
    print(f"Done. On each laptop, open a terminal in {folder} and run: python3 start.py --offline")

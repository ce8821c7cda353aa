import json
import re
from pathlib import Path
from typing import Annotated

import typer

from workshop import settings
from workshop.cli import options
from workshop.errors import WorkshopError


def command(
    cases: Annotated[
        Path | None, typer.Argument(help="Your cases, as JSON Lines. Default: our test half.")
    ] = None,
    out: Annotated[Path | None, typer.Option(help="The raw results. A rerun resumes from them.")] = None,
    repeats: Annotated[int, typer.Option(min=1, max=100, help="Runs of each case.")] = 1,
    tolerance: Annotated[
        float, typer.Option(help="The share of wrong answers that you could accept.")
    ] = 0.05,
    recover: Annotated[
        bool, typer.Option(help="--no-recover measures the model alone, without the desk.")
    ] = True,
    tier: options.Tier = None,
    model: options.Model = None,
    offline: options.Offline = None,
) -> None:
    """Measure a model on labelled cases, and say how much autonomy the result supports."""
    from workshop.evaluation import bundled_cases, loop_subject, measure, plot, rate, read_cases
    from workshop.evaluation.intervals import supported_setting
    from workshop.models import required_model
    from workshop.tools import SYSTEM_PROMPT, TOOLS

    supported_setting(0, 0, tolerance)  # an impossible tolerance should fail now, not after an hour
    settings.override(tier=tier, model=model, offline=offline)
    chosen = read_cases(cases) if cases else bundled_cases("test")
    asked = required_model()
    name = f"{asked.name} {'with' if recover else 'without'} recovery"
    out = out or Path("eval-" + re.sub(r"\W+", "-", name) + ".jsonl")
    if out.suffix != ".jsonl":
        raise WorkshopError(f"The results are JSON Lines, so {out} should end in .jsonl.")
    subject = loop_subject(asked, TOOLS, SYSTEM_PROMPT, recover=recover)
    # Our own cases are labelled against the offline data: their absent people are in the GND and its copies.
    with settings.pin_to_fixtures(not cases):
        rows = measure(subject, chosen, out, name, repeats, resume=True, setup=_setup(asked.name))
    tags = sorted(
        {tag for case in chosen for tag in case.tags if any(tag not in other.tags for other in chosen)}
    )
    rates = {"all": rate(rows)} | {tag: rate([row for row in rows if tag in row["tags"]]) for tag in tags}
    out.with_suffix(".svg").write_text(plot(rates, tolerance), "utf-8")
    print(name, *(f"  {tag}: {measured}" for tag, measured in rates.items()), sep="\n")
    print(rates["all"].verdict(tolerance))
    print(f"Results: {out}. Plot: {out.with_suffix('.svg')}")


def _setup(model: str) -> str:
    """What the answers depend on besides the model's name. Results are resumed only while it is the same."""
    from workshop.models.ollama import details
    from workshop.sources.local import gnd_copy

    copy = gnd_copy.current()
    changed = max(file.stat().st_mtime for file in Path(__file__).parents[1].rglob("*.py"))
    setup = {
        "workshop last changed": changed,
        "model last changed": details(model).get("modified_at"),
        "context": settings.context_tokens(),
        "language": settings.language(),
        "offline": settings.offline() or settings.pinned(),
        "copy last changed": copy.path.stat().st_mtime if copy else None,
    }
    return json.dumps(setup)

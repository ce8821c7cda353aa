"""A notebook's first cell."""

import sys
from datetime import date

from workshop import settings
from workshop.display import show_notice
from workshop.models import choose_model
from workshop.models.replay import Replay


def start(
    tier: str, model: str | None = None, replay: str | None = None, offline: bool | None = None
) -> None:
    """Apply the switches and say in one line how this notebook will run. None leaves a setting as it is.

    Args:
        tier: "8b" for 16 GB of memory, "4b" for 8 GB.
        model: another model than the tier's.
        replay: "auto" replays recordings when there is no model; "always" or "never".
        offline: True contacts no catalogue service.
    """
    settings.override(tier=tier, model=model, replay=replay, offline=offline)
    settings.tier()  # a mistyped tier should fail in this cell
    show_notice(status_line())


def status_line() -> str:
    model = choose_model()
    if isinstance(model, Replay):
        how = f"Replay of {model.name}, recorded on {model.recorded}"
    else:
        how = f"Live with {model.name} on {date.today().isoformat()}"
    data = (
        "offline: look-ups use fixtures" if settings.offline() else "online: look-ups try the services first"
    )
    advice = model.advice if isinstance(model, Replay) else ""
    return " | ".join(filter(None, [how, data, advice]))


def unattended() -> bool:
    """Whether this run has nobody to answer `input()`, as under `workshop run` or nbconvert."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    kernel = getattr(shell, "kernel", None)
    return not kernel.get_parent()["content"].get("allow_stdin", True) if kernel else settings.auto_approve()

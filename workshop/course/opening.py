"""A notebook's first cell: `start` applies the switches, and says how the lesson will run."""

import os
import sys
from datetime import date
from typing import Any

from workshop import settings
from workshop.course import failures
from workshop.display import show_notice
from workshop.errors import WorkshopError
from workshop.models import choose_model
from workshop.models.replay import Replay

CHOICES: dict[str, tuple[object, ...]] = {
    "tier": tuple(settings.TIER_MODELS),
    "replay": (*settings.REPLAY_MODES, None),
    "offline": (True, False, None),
}

_replaced: dict[str, str] = {}
"""What each switch's variable held before the latest `start` set it."""


def start(
    tier: str,
    model: str | None = None,
    replay: str | None = None,
    offline: bool | None = None,
    contact: str | None = None,
) -> None:
    """Apply the switches, and say how this notebook will run. None keeps what Jupyter was started with.

    Args:
        tier: "8b" for 16 GB of memory, "4b" for 8 GB.
        model: another model than the tier's.
        replay: "auto" replays recordings when there is no model; "always" or "never".
        offline: True contacts no catalogue service.
        contact: your e-mail address, which the services ask of those who send many requests.
    """
    if shell := _shell():
        failures.load_ipython_extension(shell)
    given = {"tier": tier, "model": model, "replay": replay, "offline": offline, "contact": contact}
    switches = {name: _read_switch(name, value) for name, value in given.items()}
    settings.override(**_replaced)  # an empty variable counts as one that is not set
    _replaced.clear()
    for name, value in switches.items():
        if value is not None:
            _replaced[name] = os.environ.get(f"WORKSHOP_{name.upper()}", "")
    settings.override(**switches)
    show_notice(status_line())


def _read_switch(name: str, value: object) -> Any:
    """The allowed value that is meant, whatever its capitals. Any other is an error."""
    if name not in CHOICES:
        if not isinstance(value, str | None):
            raise WorkshopError(f"{name}={value!r} is not text. Put it in quotation marks, or write None.")
        return value
    for choice in CHOICES[name]:
        if value == choice or str(value).strip().lower() == str(choice).lower():
            return choice
    allowed = ", ".join(f'"{choice}"' if isinstance(choice, str) else str(choice) for choice in CHOICES[name])
    raise WorkshopError(f"{name}={value!r} is not possible. Write one of these: {allowed}.")


def status_line() -> str:
    """One line that says how a lesson will run: live or replay, which model, online or offline."""
    model = choose_model()
    data = "online: look-ups try the services first"
    if settings.offline():
        data = "offline: look-ups use fixtures"
    if isinstance(model, Replay):
        line = f"Replay of {model.name}, recorded on {model.recorded} | {data}"
        return f"{line} | {model.advice}" if model.advice else line
    return f"Live with {model.name} on {date.today()} | {data}"


def unattended() -> bool:
    """Whether this run has nobody to answer `input()`, as under `workshop run` or nbconvert."""
    kernel = getattr(_shell(), "kernel", None)
    if not kernel:
        return settings.auto_approve()
    return not kernel.get_parent()["content"].get("allow_stdin", True)


def _shell() -> Any:
    return sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None

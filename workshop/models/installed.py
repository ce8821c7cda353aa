"""What the Ollama on this computer has, and getting more."""

from collections.abc import Callable
from contextlib import suppress
from itertools import islice
from typing import Any

from workshop import settings
from workshop.errors import ModelError
from workshop.models.ollama_client import CONNECT_SECONDS, connect, send
from workshop.models.ollama_errors import explained

MOST_SUGGESTED = 3
DETAILS_SECONDS = 10

_context_limits: dict[tuple[str, str], int | None] = {}


def installed_models() -> list[str]:
    """The names of the models that Ollama has pulled, such as `all-minilm:latest`."""
    with explained(), connect(settings.ollama_url(), CONNECT_SECONDS) as client:
        return [model.model or model["name"] for model in client.list().models]


def digest(name: str) -> str:
    """What tells this build of a model from others of its name. Empty if Ollama does not have it."""
    with suppress(ModelError), explained(), connect(settings.ollama_url(), CONNECT_SECONDS) as client:
        return next((one.digest or "" for one in client.list().models if is_among(name, [one.model or ""])), "")
    return ""


def installed_or_none() -> list[str]:
    """The same, and no error if Ollama is not running."""
    try:
        return installed_models()
    except ModelError:
        return []


def has_model(name: str) -> bool:
    """Whether Ollama is running and has this model."""
    return is_among(name, installed_or_none())


def is_among(name: str, installed: list[str]) -> bool:
    return bool({name.lower(), f"{name.lower()}:latest"} & {other.lower() for other in installed})


def installed_as(name: str, installed: list[str]) -> str:
    """The name itself, or the earlier name of the same build if only that is installed."""
    earlier = settings.EARLIER_NAMES.get(name, name)
    return earlier if is_among(earlier, installed) and not is_among(name, installed) else name


def other_models(installed: list[str]) -> str:
    """A sentence on the chat models that could stand in for a missing one, or "" if there are none."""
    names = list(islice(filter(_chats_here, installed), MOST_SUGGESTED))
    if not names:
        return ""
    return (
        f'You have {", ".join(names)}. To use one, write model="{names[0]}" in a lesson\'s first cell, '
        f"or add --model {names[0]} to a command."
    )


def _chats_here(name: str) -> bool:
    """Not an embedding model, and not one that Ollama passes on to its cloud."""
    shown = details(name)
    return "completion" in shown.get("capabilities", []) and not shown.get("remote_host")


def details(name: str) -> dict[str, Any]:
    """What Ollama says of a model, if anything."""
    with suppress(ModelError), explained(name), connect(settings.ollama_url(), DETAILS_SECONDS) as client:
        return dict(send(client, "/api/show", {"model": name}))
    return {}


def context_limit(name: str) -> int | None:
    """The most tokens that the model was made for. Ollama allows no more, whatever it is asked for."""
    key = (settings.ollama_url(), name)
    if key not in _context_limits:
        facts = details(name).get("model_info") or {}
        _context_limits[key] = facts.get(f"{facts.get('general.architecture')}.context_length")
    return _context_limits[key]


def version() -> str:
    """Such as `0.24.0`."""
    with explained(), connect(settings.ollama_url(), CONNECT_SECONDS) as client:
        return str(send(client, "/api/version")["version"])


def pull(name: str, on_progress: Callable[[int, int], None]) -> None:
    """Download a model. `on_progress` gets the bytes so far and the bytes in all."""
    with explained(name, downloading=True), connect(settings.ollama_url()) as client:
        for step in client.pull(name, stream=True):
            if step.total:
                on_progress(step.completed or 0, step.total)

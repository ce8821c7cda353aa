"""One small interface to a model: Ollama, a hosted provider, a replay of recordings, or a script."""

from collections.abc import Callable

from workshop import settings
from workshop.errors import ModelError
from workshop.models import ollama
from workshop.models.hosted import PROVIDERS, Hosted
from workshop.models.interface import Model, Reply, Request
from workshop.models.ollama import Ollama, digest, has_model
from workshop.models.replay import Recorder, Replay
from workshop.models.scripted import ScriptedModel, call

__all__ = [
    "Model",
    "Ollama",
    "Reply",
    "Request",
    "ScriptedModel",
    "call",
    "choose_model",
    "context_tokens",
    "digest",
    "has_model",
    "live_model",
    "open_model",
    "required_model",
]


def choose_model(model: str | Model | None = None) -> Model:
    """The model to talk to. Live or replay is decided here, before a run, and never midway."""
    if model is not None and not isinstance(model, str):
        return model
    name = model or settings.model()
    if folder := settings.recording_folder():
        return Recorder(live_model(name), folder)
    if settings.replay() == "always":
        return Replay(name)
    if settings.replay() == "never" or _is_hosted(name):
        return live_model(name)
    installed = ollama.installed_if_running()
    return Ollama(name) if ollama.is_among(name, installed) else Replay(name, ollama.other_models(installed))


def context_tokens(model: Model) -> int:
    """How much may be sent to a model, with its reply: the tier's context, or less if the model has less."""
    asked = model.model if isinstance(model, Recorder) else model
    its_limit = ollama.context_limit(settings.ollama_url(), asked.name) if isinstance(asked, Ollama) else None
    return min(settings.context_tokens(), its_limit or settings.context_tokens())


def live_model(name: str) -> Model:
    """Ollama, unless the name starts with a provider's: `openai:…`, `anthropic:…` or `gemini:…`."""
    return Hosted(name) if _is_hosted(name) else Ollama(name)


def _is_hosted(name: str) -> bool:
    return name.partition(":")[0] in PROVIDERS


def required_model() -> Model:
    """The live model of the settings, for work that must never replay."""
    if _is_hosted(name := settings.model()):
        return Hosted(name)
    installed = ollama.installed_models()
    if not ollama.is_among(name, installed):
        lack = f"This needs a real model, and Ollama lacks {name}. Get it with `ollama pull {name}`."
        raise ModelError(f"{lack} {ollama.other_models(installed)}".strip())
    return Ollama(name)


def open_model(model: str | Model | None = None, tell: Callable[[str], object] = lambda text: None) -> Model:
    """Like `choose_model`, and calls `tell` with a notice if the replies will be replayed."""
    chosen = choose_model(model)
    if isinstance(chosen, Replay) and chosen is not model:
        notice = f"Replay: these replies were recorded from {chosen.name}. No model is being asked."
        tell(f"{notice} {chosen.advice}".strip())
    return chosen

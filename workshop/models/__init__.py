"""One small interface to a model: Ollama, a hosted provider, a replay of recordings, or a script."""

from workshop import settings
from workshop.display import show_notice
from workshop.errors import ModelError
from workshop.models.hosted import PROVIDERS, Hosted
from workshop.models.interface import Model, Reply, Request
from workshop.models.ollama import Ollama, has_model, installed_models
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
    "live_model",
    "open_model",
    "required_model",
]


def choose_model(model: str | Model | None = None) -> Model:
    """The model to talk to. Live or replay is decided here, before a run, and never midway."""
    if model is not None and not isinstance(model, str):
        return model
    name = model or settings.model()
    live = live_model(name)
    if folder := settings.recording_folder():
        return Recorder(live, folder)
    missing = settings.replay() == "auto" and isinstance(live, Ollama) and not has_model(name)
    return Replay(name) if missing or settings.replay() == "always" else live


def live_model(name: str) -> Model:
    """Ollama, unless the name starts with a provider's: `openai:…`, `anthropic:…` or `gemini:…`."""
    return Hosted(name) if name.partition(":")[0] in PROVIDERS else Ollama(name)


def required_model() -> Model:
    """The live model of the settings, for work that must never replay."""
    model = live_model(settings.model())
    if isinstance(model, Ollama) and not has_model(model.name):
        installed_models()  # raises if it is Ollama itself that is missing
        raise ModelError(
            f"This needs a real model, and Ollama lacks {model.name}. Run: ollama pull {model.name}"
        )
    return model


def open_model(model: str | Model | None = None) -> Model:
    """Like `choose_model`, and tells the person when the replies will not come from a live model."""
    chosen = choose_model(model)
    if isinstance(chosen, Replay) and chosen is not model:
        show_notice(f"Replay: these replies were recorded from {chosen.name}. No model is being asked.")
    return chosen

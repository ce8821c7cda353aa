"""One small interface to a model: Ollama, a replay of recordings, or a script."""

from workshop import settings
from workshop.display import show_notice
from workshop.models.interface import Model, Reply, Request
from workshop.models.ollama import Ollama, has_model
from workshop.models.replay import Recorder, Replay
from workshop.models.scripted import ScriptedModel, call

__all__ = ["Model", "Ollama", "Reply", "Request", "ScriptedModel", "call", "choose_model", "open_model"]


def choose_model(model: str | Model | None = None) -> Model:
    """The model to talk to. Live or replay is decided here, before a run, and never midway."""
    if model is not None and not isinstance(model, str):
        return model
    name = model or settings.model()
    if folder := settings.recording_folder():
        return Recorder(Ollama(name), folder)
    if settings.replay() == "always" or (settings.replay() == "auto" and not has_model(name)):
        return Replay(name)
    return Ollama(name)


def open_model(model: str | Model | None = None) -> Model:
    """Like `choose_model`, and tells the person when the replies will not come from a live model."""
    chosen = choose_model(model)
    if isinstance(chosen, Replay) and chosen is not model:
        show_notice(f"Replay: no model is running. These replies were recorded from {chosen.name}.")
    return chosen

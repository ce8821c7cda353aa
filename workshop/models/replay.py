"""Recording a real model's replies, and replaying them where there is no model."""

import hashlib
import json
from collections.abc import Iterator
from dataclasses import asdict
from datetime import date
from pathlib import Path
from typing import Any

from workshop import settings
from workshop.errors import ModelError, NotRecorded
from workshop.files import write_json
from workshop.models.interface import Model, OnText, Origin, Reply, Request
from workshop.tally import tally

FORMAT_VERSION = 1
FOLDER = "model"
NOT_RECORDED = (
    "The model's reply to this was not recorded. "
    "Nobody recorded more than the lessons' own steps, so nothing is broken. "
    "Carry on, or try again as the lesson says. A live model answers anything."
)


def _key_parts(request: Request) -> dict[str, Any]:
    """What identifies a request. The model and its options are left out, so one set serves every tier."""
    tools = [tool["function"]["name"] for tool in request.tools]
    return {"messages": list(request.messages), "tools": tools, "format": request.format}


def file_name(request: Request) -> str:
    """The name of the file that holds the recorded reply to this request."""
    text = json.dumps(_key_parts(request), sort_keys=True)
    return hashlib.sha256(text.encode("ascii")).hexdigest()[:20] + ".json"


def _read(path: Path) -> dict[str, Any]:
    try:
        recording = dict(json.loads(path.read_text("utf-8-sig")))
    except (ValueError, TypeError):
        raise ModelError(f"The recording {path} is damaged. Delete it and run `workshop record`.") from None
    if recording.get("version") != FORMAT_VERSION:
        raise ModelError(f"The recording {path} was made by a newer workshop. Update the package.")
    return recording


def _recordings(pattern: str) -> Iterator[dict[str, Any]]:
    for folder in settings.fixture_folders():
        yield from map(_read, sorted((folder / FOLDER).glob(pattern)))


def _reply_of(recording: dict[str, Any], on_text: OnText | None) -> Reply:
    reply = Reply(**recording["reply"])
    if on_text and reply.content:
        on_text(reply.content)
    return reply


class Replay:
    """Answers with what a real model once replied to exactly the same request."""

    origin: Origin = "replayed"

    def __init__(self, wanted: str, others: str = "") -> None:
        self.wanted = wanted
        self.advice = f"Ollama lacks {wanted}. {others}" if others else ""
        """How to go live with a model that is already installed."""
        sample = next(_recordings("*.json"), {})
        self.name: str = sample.get("model", "no model")
        self.recorded: str = sample.get("recorded", "")

    def chat(self, request: Request, on_text: OnText | None = None) -> Reply:
        recording = next(_recordings(file_name(request)), None)
        if recording is None:
            tally("model_error", "A prompt has no recording. Run `workshop record`.")
            way_on = self.advice or f"Get one with `ollama pull {self.wanted}`."
            raise NotRecorded(f"{NOT_RECORDED} {way_on}")
        self.name, self.recorded = recording["model"], recording["recorded"]
        return _reply_of(recording, on_text)


class Recorder:
    """Asks a real model for the replies that are not recorded yet, and keeps them in `fixtures`.

    Every recording that it uses is written afresh, so `workshop record` can tell the unused by their age.
    """

    origin: Origin = "live"

    def __init__(self, model: Model, fixtures: Path) -> None:
        self.model, self.name, self.folder = model, model.name, fixtures / FOLDER

    def chat(self, request: Request, on_text: OnText | None = None) -> Reply:
        name = file_name(request)
        recording = next((known for known in _recordings(name) if known["model"] == self.name), None)
        if recording:
            reply = _reply_of(recording, on_text)
        else:
            reply = self.model.chat(request, on_text)
            made = {"version": FORMAT_VERSION, "model": self.name, "recorded": date.today().isoformat()}
            recording = {**made, "request": _key_parts(request), "reply": asdict(reply)}
        write_json(self.folder / name, recording)
        return reply

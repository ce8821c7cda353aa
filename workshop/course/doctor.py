"""Checking a laptop before the workshop. Each failure comes with its cure on this system."""

import os
import platform
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

from workshop import settings
from workshop.course.opening import unattended
from workshop.display.progress import progress
from workshop.display.text import escaped, show
from workshop.errors import ModelError, WorkshopError
from workshop.loop import run_tool_loop
from workshop.models import Ollama, live_model, ollama
from workshop.models.replay import Replay
from workshop.sources import gnd, wikidata
from workshop.tools import TOOLS, conversation
from workshop.transcript import note

LARGE_TIER_GB = 14  # a "16 GB" laptop reports a little less
SMALL_TIER_GB = 6
GET_OLLAMA = {
    "Darwin": "Install Ollama from ollama.com/download and open it from Applications.",
    "Windows": "Install Ollama from ollama.com/download and start it from the Start menu.",
    "Linux": "Install Ollama as ollama.com/download describes, then run `sudo systemctl start ollama`.",
}
SET_VARIABLE = {"Windows": '$env:{name}="{value}" (PowerShell)'}


class Finding(NamedTuple):
    state: Literal["OK", "NOTE", "FIX"]
    subject: str
    text: str


def memory_gb() -> float:
    import psutil

    return psutil.virtual_memory().total / 2**30


def best_tier() -> str:
    """The tier that was set, or else the one that fits this computer's memory."""
    if os.environ.get("WORKSHOP_TIER"):
        return settings.tier()
    return "8b" if memory_gb() >= LARGE_TIER_GB else "4b"


def doctor() -> bool:
    """Check everything and show each result as it comes. Returns whether nothing needs fixing."""
    settings.override(tier=best_tier())
    states = []
    for finding in examine():
        state, subject, text = finding
        page = f'<div style="margin:.2em 0"><strong>{state} {subject}:</strong> {escaped(text)}</div>'
        show(page, f"{state:4} {subject}: {text}")
        states.append(state)
    return "FIX" not in states


def examine() -> Iterator[Finding]:
    yield Finding("OK", "Python", platform.python_version())  # an older one could not have imported this
    yield _memory()
    yield from _models()
    yield from _services()
    yield _fixtures()


def _how_to_set(name: str, value: str) -> str:
    return SET_VARIABLE.get(platform.system(), "export {name}={value}").format(name=name, value=value)


def _memory() -> Finding:
    size, tier = memory_gb(), settings.tier()
    if size < SMALL_TIER_GB:
        return Finding(
            "NOTE", "Memory", f"{size:.0f} GB is too little for a model. Use `workshop lab --replay always`."
        )
    if size < LARGE_TIER_GB and tier == "8b":
        return Finding(
            "FIX", "Memory", f"{size:.0f} GB is too little for the 8B. Open the lessons in tier-8gb/."
        )
    return Finding(
        "OK",
        "Memory",
        f"{size:.0f} GB. Your tier is {tier}: use the lessons in {settings.TIER_FOLDERS[tier]}/.",
    )


def _models() -> Iterator[Finding]:
    name = settings.model()
    if isinstance(live_model(name), Ollama):
        try:
            installed = ollama.installed_models()
        except ModelError as error:
            cure = GET_OLLAMA.get(platform.system(), GET_OLLAMA["Linux"])
            yield Finding("FIX", "Ollama", f"{error} {cure} Until then, the lessons replay recordings.")
            return
        yield Finding("OK", "Ollama", f"It has {len(installed)} models.")
        yield (model := _pulled(name, "Model", "FIX", "Without it, the lessons replay recordings."))
        yield _pulled(
            settings.embedding_model(), "Embeddings", "NOTE", "Without it, lesson 04 searches by keywords."
        )
        if model.state != "OK":
            return
    yield _tool_call(name)


def _pulled(name: str, subject: str, state: Literal["NOTE", "FIX"], otherwise: str) -> Finding:
    try:
        if ollama.has_model(name) or (_wants_download(name) and _pull(name)):
            return Finding("OK", subject, name)
    except ModelError as error:
        otherwise = f"The download failed, and will carry on where it stopped. {error}"
    return Finding(state, subject, f"{name} is missing. Get it with `ollama pull {name}`. {otherwise}")


def _wants_download(name: str) -> bool:
    with suppress(EOFError, OSError, RuntimeError):  # nobody there means no
        return not unattended() and input(f"Download {name} now? [y]es / [n]o: ").strip().lower() in (
            "y",
            "yes",
        )
    return False


def _pull(name: str) -> bool:
    with progress(f"{name} (MB)") as update:
        for line in ollama.stream("/api/pull", {"model": name}):
            if line.get("total"):
                update(line.get("completed", 0) // 10**6, line["total"] // 10**6)
    return ollama.has_model(name)


def _tool_call(name: str) -> Finding:
    if settings.replay() == "always":
        return Finding("NOTE", "Tool call", "Not tried, because replay is set to always.")
    opening = conversation("What is the GND identifier of Hannah Arendt?")
    with settings.pin_to_fixtures():
        messages = run_tool_loop(
            opening, TOOLS, live_model(name), lambda _, arguments: arguments, max_turns=1
        )
    seconds = sum(note(message).get("seconds", 0) for message in messages)
    if ran := [message["tool_name"] for message in messages if note(message).get("ok")]:
        return Finding("OK", "Tool call", f"{name} called {ran[0]} after {seconds:.0f} s.")
    cure = f"Try another model: {_how_to_set('WORKSHOP_MODEL', 'NAME')}"
    return Finding("FIX", "Tool call", f"{name} made no working call. {messages[-1]['content'][:300]} {cure}")


def _services() -> Iterator[Finding]:
    if settings.offline():
        yield Finding("NOTE", "Services", "Not tried, because you are set to offline. Look-ups use fixtures.")
        return
    look_ups = {
        "lobid": lambda: gnd.search("Hannah Arendt"),
        "Wikidata search": lambda: wikidata.search("Hannah Arendt", "en"),
        "Wikidata queries": lambda: wikidata.linked_ids("11850391X"),
    }
    for service, look_up in look_ups.items():
        try:
            result = look_up()
        except WorkshopError as error:
            result = {"fixture": True, "source": str(error)}
        cure = " Log in to the Wi-Fi in a browser, or carry on with fixtures." * result["fixture"]
        yield Finding("NOTE" if result["fixture"] else "OK", service, f"{result['source']}.{cure}")
    if not settings.contact():
        cure = _how_to_set("WORKSHOP_CONTACT", "YOUR_EMAIL")
        yield Finding(
            "NOTE", "Contact", f"Wikimedia allows 10 requests a minute without a contact address: {cure}"
        )


def _fixtures() -> Finding:
    try:
        with settings.pin_to_fixtures():
            found = wikidata.linked_ids("11850391X")["results"]
        replay = Replay(settings.model())
    except (WorkshopError, OSError) as error:
        return Finding("FIX", "Fixtures", f"{error} Install the package again.")
    if not found or not replay.recorded:
        return Finding(
            "FIX", "Fixtures", "The offline data or the recordings are missing. Install the package again."
        )
    return Finding(
        "OK", "Fixtures", f"The offline data answers, and replies of {replay.name} can be replayed."
    )

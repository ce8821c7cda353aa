"""Checking a laptop before the workshop. Each failure comes with its cure on this system."""

import os
import platform
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

from workshop import settings
from workshop.course.opening import unattended
from workshop.display.progress import progress
from workshop.display.text import escaped, in_notebook, show
from workshop.errors import ModelError, WorkshopError
from workshop.models import Ollama, live_model, ollama
from workshop.models.ollama_errors import UPDATE
from workshop.models.replay import Replay
from workshop.run import run_tool_loop
from workshop.sources import gnd, wikidata
from workshop.sources.local import gnd_copy
from workshop.tools import TOOLS, conversation
from workshop.transcript import note

LARGE_TIER_GB = 14  # a "16 GB" laptop reports a little less
SMALL_TIER_GB = 6
OLDEST_OLLAMA = "0.12.7"  # the first that both reads Apertus's calls and can be told not to cut a chat
OLLAMA_FOR_APERTUS = "0.40"  # what the maker of the tiers' models requires
GET_OLLAMA = {
    "Darwin": "Install Ollama from ollama.com/download and open it from Applications.",
    "Windows": "Install Ollama from ollama.com/download and start it from the Start menu.",
    "Linux": "Install Ollama as ollama.com/download describes, then run `sudo systemctl start ollama`.",
}
SET_VARIABLE = {"Windows": '$env:{name}="{value}" (PowerShell)'}


class Diagnosis(NamedTuple):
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
    for diagnosis in examine():
        state, subject, text = diagnosis
        page = f'<div style="margin:.2em 0"><strong>{state} {subject}:</strong> {escaped(text)}</div>'
        show(page, f"{state:4} {subject}: {text}")
        states.append(state)
    return "FIX" not in states


def examine() -> Iterator[Diagnosis]:
    yield Diagnosis("OK", "Python", platform.python_version())  # an older one could not have imported this
    yield _memory()
    yield from _models()
    yield from _services()
    yield _fixtures()
    yield _gnd_copy()


def _how_to_set(switch: str, value: str) -> str:
    if in_notebook():
        return f'write {switch}="{value}" inside start(…), in each lesson\'s first cell.'
    name = f"WORKSHOP_{switch.upper()}"
    return SET_VARIABLE.get(platform.system(), "export {name}={value}").format(name=name, value=value)


def _memory() -> Diagnosis:
    size, tier = memory_gb(), settings.tier()
    if size < SMALL_TIER_GB:
        cure = _how_to_set("replay", "always")
        return Diagnosis("NOTE", "Memory", f"{size:.0f} GB is too little for a model. Use recordings: {cure}")
    if size < LARGE_TIER_GB and tier == "8b":
        return Diagnosis(
            "FIX", "Memory", f"{size:.0f} GB is too little for the 8B. Open the lessons in tier-8gb/."
        )
    return Diagnosis(
        "OK",
        "Memory",
        f"{size:.0f} GB. Your tier is {tier}: use the lessons in {settings.TIER_FOLDERS[tier]}/.",
    )


def _models() -> Iterator[Diagnosis]:
    name = settings.model()
    if isinstance(live_model(name), Ollama):
        try:
            names = list(ollama.installed_models())
        except ModelError as error:
            cure = GET_OLLAMA.get(platform.system(), GET_OLLAMA["Linux"])
            yield Diagnosis("FIX", "Ollama", f"{error} {cure} Until then, the lessons replay recordings.")
            return
        yield _version(name, ollama.is_among(name, names))
        yield (model := _chat_model(name, names))
        yield _embedding_model()
        if model.state != "OK":
            return
    yield _tool_call(name)


def _version(model: str, is_pulled: bool) -> Diagnosis:
    version = ""
    with suppress(ModelError):
        version = ollama.version()
    if not any(_numbers(version)):  # an Ollama built from source says 0.0.0
        return Diagnosis("NOTE", "Ollama", f"It gives no version. The course needs {OLDEST_OLLAMA} or newer.")
    if _numbers(version) < _numbers(OLDEST_OLLAMA):
        return Diagnosis("FIX", "Ollama", f"{version} is too old: the course needs {OLDEST_OLLAMA}. {UPDATE}")
    if model in settings.TIER_MODELS.values() and _numbers(version) < _numbers(OLLAMA_FOR_APERTUS):
        text = f"You have {version}, and {model} is made for {OLLAMA_FOR_APERTUS} or newer. {UPDATE}"
        return Diagnosis("NOTE" if is_pulled else "FIX", "Ollama", text)
    return Diagnosis("OK", "Ollama", version)


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:3]]


def _chat_model(name: str, names: list[str]) -> Diagnosis:
    others = "" if ollama.is_among(name, names) else ollama.other_models(names)
    if lack := _lack(name, others):
        return Diagnosis(
            "FIX", "Model", f"{lack} Without it, the lessons replay recordings. {others}".strip()
        )
    return Diagnosis("OK", "Model", name)


def _embedding_model() -> Diagnosis:
    if lack := _lack(name := settings.embedding_model()):
        return Diagnosis("NOTE", "Embeddings", f"{lack} Without it, lesson 04 searches by keywords.")
    return Diagnosis("OK", "Embeddings", name)


def _lack(name: str, others: str = "") -> str:
    """Why Ollama does not have this model after an offer to download it, or "" if it has."""
    question = f"{others} Download {name} now?".strip()
    try:
        if ollama.has_model(name) or (_wants_download(question) and _pull(name)):
            return ""
    except ModelError as error:
        return f"{name} was not downloaded. {error}"
    how = "run this cell again and type y" if in_notebook() else f"run `ollama pull {name}`"
    return f"{name} is missing. To get it, {how}."


def _wants_download(question: str) -> bool:
    with suppress(EOFError, OSError, RuntimeError):  # nobody there means no
        return not unattended() and input(f"{question} [y]es / [n]o: ").strip().lower() in ("y", "yes")
    return False


def _pull(name: str) -> bool:
    with progress(f"{name} (MB)") as update:
        ollama.pull(name, lambda done, total: update(done // 10**6, total // 10**6))
    return ollama.has_model(name)


def _tool_call(name: str) -> Diagnosis:
    if settings.replay() == "always":
        return Diagnosis("NOTE", "Tool call", "Not tried, because replay is set to always.")
    opening = conversation("What is the GND identifier of Hannah Arendt?")
    with settings.pin_to_fixtures():
        messages = run_tool_loop(
            opening, TOOLS, live_model(name), lambda _, arguments: arguments, max_turns=1, recover=False
        )
    seconds = sum(note(message).get("seconds", 0) for message in messages)
    if ran := [message["tool_name"] for message in messages if note(message).get("ok")]:
        return Diagnosis("OK", "Tool call", f"{name} called {ran[0]} after {seconds:.0f} s.")
    cure = f"Try another model: {_how_to_set('model', 'NAME')}"
    return Diagnosis(
        "FIX", "Tool call", f"{name} made no working call. {messages[-1]['content'][:300]} {cure}"
    )


def _services() -> Iterator[Diagnosis]:
    if settings.offline():
        yield Diagnosis(
            "NOTE", "Services", "Not tried, because you are set to offline. Look-ups use fixtures."
        )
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
            result = {"failure": True, "source": str(error)}
        if result.get("failure"):
            cure = "Log in to the Wi-Fi in a browser, or carry on with fixtures."
            yield Diagnosis("NOTE", service, f"{result['source']}. {cure}")
        else:
            yield Diagnosis("OK", service, f"{result['source']}.")
    if not settings.contact():
        cure = _how_to_set("contact", "YOUR_EMAIL")
        yield Diagnosis(
            "NOTE", "Contact", f"Wikimedia allows 10 requests a minute without a contact address: {cure}"
        )


def _fixtures() -> Diagnosis:
    try:
        with settings.pin_to_fixtures():
            found = wikidata.linked_ids("11850391X")["results"]
        replay = Replay(settings.model())
    except (WorkshopError, OSError) as error:
        return Diagnosis("FIX", "Fixtures", f"{error} Install the package again.")
    if not found or not replay.recorded:
        return Diagnosis(
            "FIX", "Fixtures", "The offline data or the recordings are missing. Install the package again."
        )
    return Diagnosis(
        "OK", "Fixtures", f"The offline data answers, and replies of {replay.name} can be replayed."
    )


def _gnd_copy() -> Diagnosis:
    try:
        copy = gnd_copy.current()
    except WorkshopError as error:
        return Diagnosis("FIX", "GND copy", str(error))
    if copy:
        return Diagnosis("OK", "GND copy", copy.described())
    advice = "For your own names offline, see `workshop import-gnd --help`."
    return Diagnosis("NOTE", "GND copy", f"There is none. {advice}")

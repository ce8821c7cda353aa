"""Checking a laptop before the workshop. Each failure comes with its cure on this system."""

import os
import platform
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Literal, NamedTuple

import psutil

from workshop import settings
from workshop.course.opening import unattended
from workshop.display import escaped, in_notebook, show
from workshop.display.progress import progress
from workshop.errors import ModelError, WorkshopError
from workshop.loop.gate import YES
from workshop.models import Ollama, live_model, ollama
from workshop.models.ollama_errors import UPDATE
from workshop.models.replay import Replay
from workshop.sources import gnd, wikidata
from workshop.sources.local import gnd_copy
from workshop.tools import TOOLS, conversation, run_tool_loop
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


class Diagnosis(NamedTuple):
    state: Literal["OK", "NOTE", "FIX"]
    subject: str
    text: str


def memory_gb() -> float:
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
    for state, subject, text in examine():
        page = f'<div style="margin:.2em 0"><strong>{state} {subject}:</strong> {escaped(text)}</div>'
        show(page, f"{state:4} {subject}: {text}")
        states.append(state)
    return "FIX" not in states


def examine() -> Iterator[Diagnosis]:
    yield Diagnosis("OK", "Python", platform.python_version())  # an older one could not have imported this
    yield _memory()
    yield from _models(settings.model())
    yield from _services()
    yield _fixtures()
    yield _gnd_copy()


def _how_to_set(switch: str, value: str) -> str:
    if in_notebook():
        return f'write {switch}="{value}" inside start(…), in each lesson\'s first cell.'
    if platform.system() == "Windows":
        return f'$env:WORKSHOP_{switch.upper()}="{value}" (PowerShell)'
    return f"export WORKSHOP_{switch.upper()}={value}"


def _memory() -> Diagnosis:
    size, tier = memory_gb(), settings.tier()
    if size < SMALL_TIER_GB:
        cure = _how_to_set("replay", "always")
        return Diagnosis("NOTE", "Memory", f"{size:.0f} GB is too little for a model. Use recordings: {cure}")
    if size < LARGE_TIER_GB and tier == "8b":
        cure = "Open the lessons in tier-8gb/."
        return Diagnosis("FIX", "Memory", f"{size:.0f} GB is too little for the 8B. {cure}")
    folder = settings.TIER_FOLDERS[tier]
    return Diagnosis("OK", "Memory", f"{size:.0f} GB. Your tier is {tier}: use the lessons in {folder}/.")


def _models(name: str) -> Iterator[Diagnosis]:
    if isinstance(live_model(name), Ollama):
        try:
            installed = ollama.installed_models()
        except ModelError as error:
            cure = GET_OLLAMA.get(platform.system(), GET_OLLAMA["Linux"])
            yield Diagnosis("FIX", "Ollama", f"{error} {cure} Until then, the lessons replay recordings.")
            return
        is_installed = ollama.is_among(name, installed)
        yield _version(name, is_installed)
        others = "" if is_installed else ollama.other_models(installed)
        if problem := _get_model(name, others):
            text = f"{problem} Without it, the lessons replay recordings. {others}"
            yield Diagnosis("FIX", "Model", text.strip())
        else:
            yield Diagnosis("OK", "Model", name)
        yield _embedding_model(settings.embedding_model())
        if problem:
            return
    yield _tool_call(name)


def _version(model: str, is_installed: bool) -> Diagnosis:
    version = ""
    with suppress(ModelError):
        version = ollama.version()
    if not any(_numbers(version)):  # an Ollama built from source says 0.0.0
        return Diagnosis("NOTE", "Ollama", f"It gives no version. The course needs {OLDEST_OLLAMA} or newer.")
    if _numbers(version) < _numbers(OLDEST_OLLAMA):
        return Diagnosis("FIX", "Ollama", f"{version} is too old: the course needs {OLDEST_OLLAMA}. {UPDATE}")
    if model in settings.TIER_MODELS.values() and _numbers(version) < _numbers(OLLAMA_FOR_APERTUS):
        text = f"You have {version}, and {model} is made for {OLLAMA_FOR_APERTUS} or newer. {UPDATE}"
        return Diagnosis("NOTE" if is_installed else "FIX", "Ollama", text)
    return Diagnosis("OK", "Ollama", version)


def _numbers(version: str) -> list[int]:
    return [int(number) for number in re.findall(r"\d+", version)[:3]]


def _embedding_model(name: str) -> Diagnosis:
    if problem := _get_model(name):
        return Diagnosis("NOTE", "Embeddings", f"{problem} Without it, lesson 04 searches by keywords.")
    return Diagnosis("OK", "Embeddings", name)


def _get_model(name: str, others: str = "") -> str:
    """Offer to download the model if Ollama lacks it. Returns why it is still missing, or else ""."""
    if ollama.has_model(name):
        return ""
    if _says_yes(f"{others} Download {name} now?".strip()):
        try:
            with progress(f"{name} (MB)") as update:
                ollama.pull(name, lambda done, total: update(done // 10**6, total // 10**6))
        except ModelError as error:
            return f"{name} was not downloaded. {error}"
    how = "run this cell again and type y" if in_notebook() else f"run `ollama pull {name}`"
    return "" if ollama.has_model(name) else f"{name} is missing. To get it, {how}."


def _says_yes(question: str) -> bool:
    with suppress(EOFError, OSError, RuntimeError):  # nobody there means no
        return not unattended() and input(f"{question} [y]es / [n]o: ").strip().lower() in YES
    return False


def _tool_call(name: str) -> Diagnosis:
    """Whether the model can make a tool call that works."""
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
    reply, cure = messages[-1]["content"][:300], _how_to_set("model", "NAME")
    return Diagnosis("FIX", "Tool call", f"{name} made no working call. {reply} Try another model: {cure}")


def _services() -> Iterator[Diagnosis]:
    if settings.offline():
        text = "Not tried, because you are set to offline. Look-ups use fixtures."
        yield Diagnosis("NOTE", "Services", text)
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
        limit = "Wikimedia allows 10 requests a minute without a contact address"
        yield Diagnosis("NOTE", "Contact", f"{limit}: {_how_to_set('contact', 'YOUR_EMAIL')}")


def _fixtures() -> Diagnosis:
    problem = "The offline data or the recordings are missing."
    try:
        replay = Replay(settings.model())
        with settings.pin_to_fixtures():
            if replay.recorded and wikidata.linked_ids("11850391X")["results"]:
                text = f"The offline data answers, and replies of {replay.name} can be replayed."
                return Diagnosis("OK", "Fixtures", text)
    except (WorkshopError, OSError) as error:
        problem = str(error)
    return Diagnosis("FIX", "Fixtures", f"{problem} Install the package again.")


def _gnd_copy() -> Diagnosis:
    try:
        if copy := gnd_copy.current():
            return Diagnosis("OK", "GND copy", copy.described())
    except WorkshopError as error:
        return Diagnosis("FIX", "GND copy", str(error))
    advice = "For your own names offline, see `workshop import-gnd --help`."
    return Diagnosis("NOTE", "GND copy", f"There is none. {advice}")

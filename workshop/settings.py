"""Every setting, read from the environment at the moment it is needed."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from pathlib import Path
from urllib.parse import urlsplit

from workshop.errors import WorkshopError

TIER_MODELS = {"8b": "thalhath/apertus:8b", "4b": "thalhath/apertus:4b"}
TIER_CONTEXTS = {"8b": 8192, "4b": 4096}
TIER_FOLDERS = {"8b": "notebooks", "4b": "tier-8gb"}
SERVICE_URLS = {
    "gnd": "https://lobid.org/gnd",
    "wikidata_api": "https://www.wikidata.org/w/api.php",
    "wikidata": "https://query.wikidata.org/sparql",
    "qlever": "https://qlever.dev/api/wikidata",
    "lindas": "https://lindas.admin.ch/query",
    "stw": "https://zbw.eu/beta/sparql/stw/query",
    "bnf": "https://data.bnf.fr/sparql",
    "hls": "https://hls-dhs-dss.ch",
    "wikipedia": "https://{lang}.wikipedia.org/w/api.php",
}
OLLAMA_PORT = 11434
REPLAY_MODES = ("auto", "always", "never")
WORK = "my-work"

_pinned = ContextVar("pinned_to_fixtures", default=False)


def _text(name: str) -> str:
    """The value of an environment variable, or "" if it is not set."""
    return os.environ.get(name, "").strip()


def _choice(name: str, *allowed: str) -> str:
    """The variable's value, or the first allowed one when it is not set."""
    value = _text(name).lower() or allowed[0]
    if value not in allowed:
        raise WorkshopError(f"{name} is {value!r}. It must be one of: {', '.join(allowed)}.")
    return value


def _is_on(name: str) -> bool:
    return _choice(name, "0", "1", "false", "true", "no", "yes") in ("1", "true", "yes")


def override(**values: str | bool | None) -> None:
    """Set variables for this process and its children: `override(tier="4b")`. None changes nothing."""
    for name, value in values.items():
        if value is not None:
            os.environ[f"WORKSHOP_{name.upper()}"] = str(int(value)) if isinstance(value, bool) else value


def tier() -> str:
    """The size of model that the computer can run: `8b` or `4b`."""
    return _choice("WORKSHOP_TIER", *TIER_MODELS)


def model() -> str:
    return _text("WORKSHOP_MODEL") or TIER_MODELS[tier()]


def embedding_model() -> str:
    return _text("WORKSHOP_EMBEDDING_MODEL") or "qwen3-embedding:0.6b"


def context_tokens() -> int:
    return TIER_CONTEXTS[tier()]


def replay() -> str:
    """When recorded replies take the model's place: `auto`, `always` or `never`."""
    return _choice("WORKSHOP_REPLAY", *REPLAY_MODES)


def language() -> str:
    """The language of the desk's answers. Empty means that of the question."""
    return _choice("WORKSHOP_LANGUAGE", "auto", "en", "de", "fr", "it", "es").replace("auto", "")


def auto_approve() -> bool:
    return _is_on("WORKSHOP_AUTO_APPROVE")


def offline() -> bool:
    return _is_on("WORKSHOP_OFFLINE")


def contact() -> str:
    """How a service can reach the person who asks it, such as an e-mail address."""
    return _text("WORKSHOP_CONTACT")


def service_url(service: str) -> str:
    return (_text(f"WORKSHOP_URL_{service.upper()}") or SERVICE_URLS[service]).rstrip("/")


def ollama_url() -> str:
    """OLLAMA_HOST as an address to connect to: `0.0.0.0:11500` gives `http://127.0.0.1:11500`."""
    value = _text("OLLAMA_HOST").strip("\"'").strip()
    scheme, has_scheme, rest = value.rpartition("://")
    if rest.count(":") > 1 and "[" not in rest:  # a bare IPv6 address, such as ::1
        rest = f"[{rest}]"
    try:
        parts = urlsplit(f"//{rest}")
        port = parts.port or ({"http": 80, "https": 443}[scheme.lower()] if has_scheme else OLLAMA_PORT)
    except (ValueError, KeyError):
        raise WorkshopError(
            f"OLLAMA_HOST is {value!r}. Write it like 127.0.0.1:11434, or unset it."
        ) from None
    host = "127.0.0.1" if parts.hostname in (None, "0.0.0.0", "::") else str(parts.hostname)
    if ":" in host:
        host = f"[{host}]"
    return f"{scheme.lower() or 'http'}://{host}:{port}{parts.path.rstrip('/')}"


def cache_folder() -> Path:
    """Where live replies are saved."""
    from platformdirs import user_cache_path

    return Path(_text("WORKSHOP_CACHE") or user_cache_path("workshop", appauthor=False))


def data_folder() -> Path:
    """Where `workshop record` keeps its fixtures outside a checkout or a course's folder."""
    from platformdirs import user_data_path

    return Path(_text("WORKSHOP_DATA") or user_data_path("workshop", appauthor=False))


def gnd_copy() -> Path | None:
    """The place that WORKSHOP_GND_COPY names for the local copy of the GND, or None."""
    return Path(place) if (place := _text("WORKSHOP_GND_COPY")) else None


@cache
def bundled(name: str) -> Path:
    """The folder `fixtures`, `notebooks` or `tier-8gb` that came with the package."""
    package = Path(__file__).resolve().parent
    return package / "bundled" / name if (package / "bundled").is_dir() else package.parent / name


def recording_folder() -> Path | None:
    """The fixtures that `workshop record` is building, while it runs."""
    return Path(folder) if (folder := _text("WORKSHOP_RECORDING")) else None


def tally_file() -> Path | None:
    """Where `workshop run` collects what happens in a notebook, while it runs."""
    return Path(file) if (file := _text("WORKSHOP_TALLY")) else None


def headless() -> bool:
    """Whether `workshop run` or `record` is running this notebook, so that no person types anything."""
    return tally_file() is not None


def work_folder() -> Path:
    """Where a lesson keeps its results. A headless run must neither resume nor change a participant's."""
    return tally.with_name(WORK) if (tally := tally_file()) else Path(WORK)


def own_course() -> Path | None:
    """The person's own copy of the lessons, if the working folder or the one above it holds one."""
    for folder in (Path(), Path("..")):
        if all((folder / name).is_dir() for name in TIER_FOLDERS.values()):
            return None if folder.resolve() == bundled("notebooks").parent else folder.resolve()
    return None


def fixture_folders() -> list[Path]:
    """Where to look for a fixture, the freshest place first."""
    own = [folder / "fixtures" for folder in (own_course(), data_folder()) if folder]
    folders = [recording_folder(), *own, bundled("fixtures")]
    return [folder for folder in folders if folder and folder.is_dir()]


def pinned() -> bool:
    """Whether tools must answer from the fixtures alone, because the model's replies are replayed."""
    return _pinned.get()


@contextmanager
def pin_to_fixtures(pin: bool = True) -> Iterator[None]:
    """Inside this block, tools answer from the fixtures alone. With `pin=False`, nothing changes."""
    token = _pinned.set(pin or pinned())
    try:
        yield
    finally:
        _pinned.reset(token)

"""What to tell the person when a request to Ollama fails: the cause, and the cure."""

import re

from workshop import settings
from workshop.errors import ModelError, NoToolSupport

UPDATE = "Update Ollama from ollama.com/download."
LONGEST_REASON = 300


class StuckRepeating(ModelError):
    """Ollama gave up on a model that kept writing the same token."""


class ServerTrouble(ModelError):
    """A failure that may be over in a moment."""


# What Ollama says, and what to tell the person. The first that fits counts.
DOWNLOAD_CURES = {
    r"file does not exist|manifest unknown|not found|invalid model name": (
        "No model is published as {model}. Check its spelling at ollama.com."
    ),
    r"newer version": "This Ollama is too old for {model}. " + UPDATE,
    r"no space left|not enough space": "The disk is full. Make room, and the download will carry on.",
    r"no such host|lookup |name resolution": (
        "Ollama cannot find its download server ({reason}). Connect to the internet, and log in to the Wi-Fi "
        "in a browser. Behind a proxy, Ollama itself needs HTTPS_PROXY."
    ),
    r"x509|certificate|invalid character": (
        "Something stands between Ollama and its download server ({reason}). Log in to the Wi-Fi in a "
        "browser, or use another network."
    ),
    r"": "The download broke off ({reason}). Check the network and try again: it will carry on from there.",
}
REQUEST_CURES = {
    # First, because this reason quotes the model's own words.
    r"error parsing|(failed|unable) to parse|invalid tool call|invalid character|unexpected end of JSON": (
        "{model} wrote a reply that Ollama cannot read ({reason}). Reword the question, or try another model."
    ),
    r"^model \S+ not found": "Ollama does not have the model {model}. Get it with: ollama pull {model}",
    r"invalid model name|model is required": "{model!r} is not a model's name. `ollama list` shows yours.",
    r"does not support": "{reason}. Choose another model: `ollama list` shows yours.",
    r"(exceed|longer).*context|context (length|size|window).*exceed": (
        "The text is too long for the context of {model}. Shorten it, or start afresh."
    ),
    r"architecture|newer version|not supported by your version": (
        "This Ollama is too old for {model} ({reason}). " + UPDATE
    ),
    r"memory|alloc|signal: killed": (
        "{model} does not fit in memory ({reason}). Close other programs to free memory, or take another."
    ),
    r"unable to load model": "Ollama cannot load {model}. " + UPDATE + " Then run: ollama pull {model}",
}


def refusal(reason: str, status: int, model: str, downloading: bool = False) -> ModelError:
    """The error for a request that Ollama has answered with this reason and HTTP status."""
    if not reason or reason.startswith("<"):  # Ollama sends no web pages
        reason = f"status {status}, perhaps from a proxy"
    if reason.endswith("does not support tools"):
        return NoToolSupport(f"{model} does not support tools.")
    if "token repeat limit" in reason:
        return StuckRepeating(f"{model} got stuck repeating itself.")
    short = reason[:LONGEST_REASON].rstrip(".")
    for pattern, cure in (DOWNLOAD_CURES if downloading else REQUEST_CURES).items():
        if re.search(pattern, reason, re.IGNORECASE):
            return ModelError(cure.format(model=model, reason=short))
    return (ServerTrouble if status >= 500 else ModelError)(
        f"Ollama at {settings.ollama_url()} failed: {short}. Try again. If it fails again, restart Ollama."
    )


def explain(error: BaseException, model: str = "", downloading: bool = False) -> BaseException:
    """A ModelError in place of what the `ollama` package has raised. Any other error is given back."""
    import httpx
    from ollama import ResponseError

    url = settings.ollama_url()
    match error:
        case ResponseError():
            return refusal(str(error.error).strip(), error.status_code, model, downloading)
        case httpx.ProxyError() | ImportError():  # a SOCKS proxy needs a further package
            return ModelError(f"A proxy is in the way of Ollama at {url}. Add its host to NO_PROXY.")
        case httpx.ReadTimeout() | httpx.WriteTimeout():
            return ModelError(f"Ollama at {url} did not reply in time. Restart it, or try a smaller model.")
        case httpx.RemoteProtocolError() | httpx.ReadError() | httpx.WriteError():
            return ModelError(f"Ollama at {url} broke off in mid-reply. Restart it and try again.")
        case ValueError() | KeyError() | TypeError() | AttributeError():
            return ModelError(f"What answers at {url} is not Ollama. Check OLLAMA_HOST and your proxy.")
        case httpx.HTTPError() | httpx.InvalidURL() | ConnectionError():
            return ModelError(
                f"Ollama does not answer at {url}. Start the Ollama app or run `ollama serve`. "
                "If it runs elsewhere, set OLLAMA_HOST."
            )
    return error

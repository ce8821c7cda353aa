"""The API that Wikidata and Wikipedia share. It reports its errors under status 200."""

from typing import Any

from workshop.errors import LookupFailed, Rejected
from workshop.sources.plumbing import http

# These codes are about the service's state. Any other is about our request.
SERVICE_FAULTS = (
    "maxlag",
    "ratelimited",
    "readonly",
    "internal_api_error",
    "cirrussearch-backend",
    "cirrussearch-too-busy",
    "search-error",
)


def ask(address: str, **params: str | int) -> Any:
    response = http.get(address, params | {"format": "json"})
    reply = response.json()
    if error := reply.get("error"):
        kind = LookupFailed if error["code"].startswith(SERVICE_FAULTS) else Rejected
        raise kind(f"{response.host} reported an error ({error['code']:.60}): {error.get('info', ''):.300}")
    return reply

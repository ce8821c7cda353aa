"""The record of any identifier, from the GND and Wikidata together. `search` is the GND's widest search."""

import re
from contextlib import suppress
from dataclasses import replace
from typing import Any

from workshop.errors import LookupFailed, ToolError
from workshop.records.identifiers import check_digit_ok, has_shape, read_address
from workshop.records.record import IDENTIFIERS, JsonDict, Record
from workshop.sources import gnd, wikidata
from workshop.sources.plumbing.lookups import LONGEST_SEARCH

search = gnd.search_with_similar


def record(identifier: str) -> dict[str, Any]:
    """The records that have an identifier. A number is tried as each kind whose shape it has."""
    value, kinds = _read_identifier(identifier)
    replies = [gnd.read(value)] if "gnd" in kinds else []
    if others := [kind for kind in kinds if kind != "gnd"]:
        try:
            items = wikidata.with_identifier(value, others)
            # A copy's rows are GND records already.
            replies.append(items if items.copy else replace(items, rows=list(map(_in_full, items.rows))))
        except LookupFailed:
            if not any(reply.rows for reply in replies):
                raise
    # With no rows, one reply from partial data is enough for "it may still exist".
    deciding = max(replies, key=lambda reply: (bool(reply.rows), reply.unknown))
    return replace(deciding, rows=[row for reply in replies for row in reply.rows]).as_result()


def _read_identifier(text: object) -> tuple[str, list[str]]:
    """The bare identifier, and the kinds that it could be. It goes into queries, so nothing else may pass."""
    written = re.sub(rf"(?i)^(?:\(DE-588\w?\)|(?:{'|'.join(IDENTIFIERS)})\W*|cb)", "", str(text).strip())
    named, value = read_address(written[:LONGEST_SEARCH]) if "/" in written else ("", written.upper())
    if len(value) > 16 and value.startswith("0"):  # an ISNI or an ORCID, in groups of four
        value = re.sub("[ -]", "", value)
    kinds = [kind for kind in IDENTIFIERS if named in ("", kind) and has_shape(kind, value)]
    kinds = [kind for kind in kinds if kind != "lccn" or value.upper().startswith(("N", "SH"))]
    if not kinds or not value.isascii():
        raise ToolError(f"{text!r:.60} is no GND number or other authority's id. For a name, use a search.")
    kinds = [kind for kind in kinds if check_digit_ok(kind, value)] or kinds
    return value.lower() if kinds in (["bnf"], ["lccn"]) else value.upper(), kinds


def _in_full(row: JsonDict) -> JsonDict:
    """A Wikidata item joined with its GND record, which has the variant names, places and relatives."""
    item = Record.from_row(row)
    with suppress(LookupFailed):
        if len(item.values("gnd")) == 1 and (full := gnd.record(item.gnd)):
            return full.merged_with(item).as_row()
    return item.as_row()

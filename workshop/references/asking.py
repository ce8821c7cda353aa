"""What the model is asked. It only points at the title and the source, which is quick to write."""

import json
from collections.abc import Sequence

from workshop.models import Model, Request
from workshop.transcript import Message, parsed

MEANINGS = (
    "title: the title with its subtitle. source: the name of the journal, or else of the publisher or "
    'institution, or else of the proceedings; no place and no number. Copy exactly, and write "" for what '
    "the reference lacks."
)
INSTRUCTION = f"Find the parts of the reference. {MEANINGS}"
WHO_WROTE_IT = 'Now copy the names of the authors, or write "" if the reference has none.'
# Invented references, each with its title and its source.
EXAMPLES = {
    "Adler, R., & Vega, L. (2004). Reading at night: A study of lamps. Library Lighting 12(3) 45-67.": (
        "Reading at night: A study of lamps",
        "Library Lighting",
    ),
    "[3] F. Oda, Ann. Pap. Sci. 8, 231 (2011).": ("", "Ann. Pap. Sci."),
    "Brand, Tilo: Alte Karten. Eine Einführung. 2. Aufl. Bern: Haldenverlag, 1987.": (
        "Alte Karten. Eine Einführung",
        "Haldenverlag",
    ),
    'K. Ito and P. Lund. "Sorting shelves." In Proc. 3rd Workshop on Storage, pages 101-110, Oslo, 1995.': (
        "Sorting shelves",
        "Proc. 3rd Workshop on Storage",
    ),
    "Office of Books, Rules for lending, Technical Report TR-14, Dale University, Leeds, 1960.": (
        "Rules for lending",
        "Dale University",
    ),
    "Shaw, Ida. 1972. Ink, glue, and thread. In Tom Reed (ed.), The Bound Book, 5-19. York: Quill Press.": (
        "Ink, glue, and thread",
        "Quill Press",
    ),
}


def conversation_about(reference: str) -> list[Message]:
    messages = [{"role": "system", "content": INSTRUCTION}]
    for example, (title, source) in EXAMPLES.items():
        messages += [{"role": "user", "content": example}, as_reply({"title": title, "source": source})]
    return [*messages, {"role": "user", "content": reference}]


def as_reply(values: dict[str, str]) -> Message:
    return {"role": "assistant", "content": json.dumps(values, ensure_ascii=False, separators=(",", ":"))}


def ask_for(fields: Sequence[str], messages: list[Message], model: Model) -> dict[str, str]:
    """The model's text for each field. It is empty where the reply has none."""
    properties = {field: {"type": "string"} for field in fields}
    schema = {"type": "object", "properties": properties, "required": list(fields)}
    reply = parsed(model.chat(Request(messages, format=schema, max_tokens=200)).content)
    given = reply if isinstance(reply, dict) else {}
    return {field: given[field] if isinstance(given.get(field), str) else "" for field in fields}

"""Markdown is read as it was written. A heading at its top is its title."""

import re

from workshop.rag.formats import plain
from workshop.rag.formats.contents import Contents


def read(data: bytes) -> Contents:
    text = plain.read(data).text
    heading = re.match(r"(?:---\n(?s:.*?)\n---\n+)?(?:# +(.+)|(.+)\n=+\n)", text)
    return Contents(heading[1] or heading[2] if heading else "", text)

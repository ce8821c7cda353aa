r"""Making sure that every engine reads the query as the guard does.

The standard replaces an escape such as \u0022 before it reads anything else; some engines do so only
inside strings. It ends a comment at a carriage return; some engines read on to the next line feed.
Either difference could hide a SERVICE from the guard.
"""

import re
import sys

from workshop.errors import ToolError
from workshop.guard.tokens import ESCAPE, Edit, edited, line_and_column, token_pattern

# rdflib takes eight digits after \u if there are eight, and Java takes any number of u's.
POSSIBLE_ESCAPE = r"\\[uU]+([0-9A-Fa-f]{4})([0-9A-Fa-f]{4})?"
UNSENDABLE = "[\x00\ud800-\udfff]"


def unambiguous(query: str) -> str:
    """The same query with escapes outside strings written out, and comments ended by a line feed."""
    if "\\" in query or "\r" in query:
        query = _written_out(query)
        for match in token_pattern().finditer(query):
            if match.lastgroup in ("string", "comment"):
                _check_escapes(match)
    if found := re.search(UNSENDABLE, query):
        raise error_at(query, found.start(), f"U+{ord(found[0]):04X} is no character of a text. Remove it.")
    return query


def error_at(query: str, position: int, reason: str) -> ToolError:
    return ToolError(f"The query does not parse as SPARQL: at {line_and_column(query, position)}, {reason}")


def unescaped(text: str) -> str:
    r"""The text with ü for \u00FC. An escape that stands for no character is left as it is."""
    return re.sub(rf"\\\\|{ESCAPE}", lambda match: _character(match[0][2:]) or match[0], text)


def _character(digits: str) -> str:
    return chr(int(digits, 16)) if digits and int(digits, 16) <= sys.maxunicode else ""


def _written_out(query: str) -> str:
    kept = ("string", "comment")
    escaped_iri = rf'<(?:[^<>"{{}}|^`\\\x00-\x20]|{ESCAPE})*+>'  # a # in it starts no comment
    pieces = re.compile(f"{escaped_iri}|{ESCAPE}|{token_pattern().pattern}")
    query = pieces.sub(lambda match: match[0] if match.lastgroup in kept else unescaped(match[0]), query)
    ends = [match.end() for match in token_pattern().finditer(query) if match.lastgroup == "comment"]
    lone = [end for end in ends if query.startswith("\r", end) and not query.startswith("\r\n", end)]
    return edited(query, [Edit(end, end + 1, "\n") for end in lone])


def _check_escapes(token: re.Match[str]) -> None:
    """Refuse an escape that would end its string or comment for some engines only, or is half a character."""
    endings = r"\r\n" if token.lastgroup == "comment" else rf"\r\n\\{token[0][0]}\ud800-\udfff"
    for escape in re.finditer(POSSIBLE_ESCAPE, token[0]):
        readings = _character(escape[1]) + _character(escape[1] + (escape[2] or ""))
        if re.search(f"[{endings}]", readings):
            advice = "Write the character itself, or \\n, \\\", \\' or \\\\ in a string."
            reason = f"engines read the escape {escape[0][:10]} in different ways. {advice}"
            raise error_at(token.string, token.start() + escape.start(), reason)

"""What a question asks for, and which tools lead there. Only the tools' own declarations are used."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass

from workshop.checks.identifiers import find_identifiers, kinds_named
from workshop.loop.tool import Tool

Tools = Mapping[str, Tool]


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w)(?:{'|'.join(patterns)})(?!\w)", re.IGNORECASE)


# The wordings are English, German and French. In another language the model simply works unaided.
NO = r"(?:no|not|never|without|avoid|\w+n['’]?t|ohne|kein\w*|nicht\w*|nie|sans|pas|aucune?|jamais|rien)"
LOOKING = (
    r"(?:tools?|functions?|search\w*|look\w*|check\w*|consult\w*|quer\w+|internet|online|databases?"
    r"|\w*werkzeug\w*|hilfsmittel\w*|funktion\w*|\w*such\w*|nach\w*schl\w+|nach\w*schau\w+|abfrag\w+"
    r"|outils?|\w*cherch\w+|v[ée]rifi\w+)"
)
NO_LOOK_UP = _any_of(
    rf"{NO}(?:[ -][\w'’]+){{0,3}} {LOOKING}",
    r"(?:such\w*|schlag\w*|schau\w*|\w*cherche\w*|consulte\w*)(?: \w+)? (?:nichts?|pas|rien)",
)
UNAIDED = (
    r"(?:from memory|by heart|top of your head|from (?:your )?(?:own |internal )?(?:knowledge|memory)"
    r"|(?:just|take a|best) guess|aus (?:dem|deinem) (?:ged[äa]e?chtnis|kopf|wissen)|auswendig"
    r"|de m[ée]moire|de t[êe]te|par c(?:œ|oe)ur"
    r"|(?:without(?: using| calling)?|use no|(?:do not|don['’]t) (?:use|call)|ohne|keine?|sans(?: utiliser)?)"
    r"(?: any| the)? (?:d['’])?(?:tools?|werkzeuge?|hilfsmittel|outils?)\b"
    r"(?! (?:other|except|but|unless|for|if|when)))"
)
FROM_MEMORY = _any_of(UNAIDED)
NOT_FROM_MEMORY = _any_of(rf"(?:{NO}|rather than|instead of|statt)(?: \w+){{0,4}} {UNAIDED}")
ASKS_FOR_IDENTIFIER = _any_of(
    r"ids?|identifiers?|numbers?|uri|url|\w*nummern?|nr|\w*kennung(?:en)?|identifikator\w*|identifiants?|num[ée]ros?"
)
ASKS_SOMETHING_ELSE = _any_of(
    r"why|explain|difference|stands? for|means?|used for|look like",
    r"how (?:many|long|is|are|does)|what(?: is|['’]s) an?",
    r"warum|wof[üu]e?r|wozu|erkl[äa]e?r\w*|unterschied|bedeutet",
    r"wie (?:viele|lang|sieht|funktioniert)|was ist eine?",
    r"pourquoi|expliqu\w+|diff[ée]rence|signifie|[àa] quoi|combien|qu['’]est-ce qu['’]une?",
    r"all|every\w*|each|list|summar\w+|alle|jede\w?|liste|zusammen\w*|tous|toutes|chaque|r[ée]sum\w+",
)


@dataclass(frozen=True)
class Goal:
    question: str
    wanted: tuple[str, ...]
    """The kinds of identifier that the answer has to state. Empty for any other sort of question."""
    given: dict[str, str]
    """Identifiers that the person typed, by kind."""
    from_memory: bool
    """The person plainly wants no tools, so the model is offered none."""
    look_ups_allowed: bool
    """False at the least doubt, because it only keeps the loop from starting a look-up of its own."""
    names_a_tool: bool


def read_goal(question: str, tools: Tools, instructions: str = "") -> Goal:
    given = {found.kind: found.value for found in find_identifiers(question)}
    from_memory = _asks_for_memory(question)
    forbids_tool = any(
        re.search(rf"(?i)\b{NO}(?: \w+){{0,2}} `?{re.escape(name)}", question) for name in tools
    )
    allowed = not (
        from_memory or forbids_tool or NO_LOOK_UP.search(question) or _asks_for_memory(instructions)
    )
    wanted = _wanted(question, tools, given) if allowed else ()
    return Goal(
        question, wanted, given, from_memory, allowed, any(name.lower() in question.lower() for name in tools)
    )


def _asks_for_memory(text: str) -> bool:
    return bool(FROM_MEMORY.search(text) and FROM_MEMORY.search(NOT_FROM_MEMORY.sub("", text)))


def _wanted(question: str, tools: Tools, given: Collection[str]) -> tuple[str, ...]:
    if ASKS_SOMETHING_ELSE.search(question):
        return ()
    named = set(kinds_named(question))
    if not ASKS_FOR_IDENTIFIER.search(question):  # "the GND of Max Frisch", but not "search the GND for him"
        named = {
            kind for word in re.findall(r"(\w+) (?:of|von|de)\b", question) for kind in kinds_named(word)
        }
    offered = dict.fromkeys(kind for tool in tools.values() for kind in tool.returns)
    named |= {
        kind for kind in offered if not kinds_named(kind) and kind.replace("_", " ") in question.lower()
    }
    routes = {kind: route(tools, given, kind) for kind in offered if kind in named and kind not in given}
    # In "from her GND number to her HLS id", the nearer kind is only a station on the way.
    furthest = max(map(len, routes.values()), default=0)
    return tuple(kind for kind, steps in routes.items() if steps and len(steps) == furthest)


def route(tools: Tools, have: Collection[str], kind: str) -> list[Tool]:
    """The shortest chain of reading tools that leads to this kind of identifier, or []."""
    # Tools that start from an identifier come first: they cannot land on a namesake.
    readers = sorted((tool for tool in tools.values() if not tool.writes), key=lambda tool: not tool.needs)
    reached: dict[str, list[Tool]] = {known: [] for known in have}
    for _ in readers:
        for tool in [tool for tool in readers if tool.needs <= set(reached)]:
            before = list(dict.fromkeys(step for need in sorted(tool.needs) for step in reached[need]))
            for returned in tool.returns:
                reached.setdefault(returned, [*before, tool])
    return reached.get(kind, [])

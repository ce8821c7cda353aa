"""What a text calls a number: in "The HLS id for GND 118997718 is 012274", each has its own label."""

import re
from bisect import bisect_right
from typing import NamedTuple

from workshop.records.authorities import NAMES

ID_WORD = (
    r"(?:ids?|identifiers?|identifiants?|Identifikator(?:en)?|Identifikationsnummer|Kennung(?:en)?|numbers?"
    r"|Nummern?|numéros?|Artikelnummer|Nr\b\.?|no\.|code|URI|URL)(?![^\W\d_])"
)
ID_WORD_AFTER = re.compile(
    rf"(?i)[\s)*_-]*(?:\(\w+\)\s*)?(?:(?:article|record|item|entity|cluster)[ -])?{ID_WORD}"
)
ID_WORD_BEFORE = re.compile(rf"(?i)\b{ID_WORD} (?:(?:in the|im|in der|du|de la|dans le|au) )?$")
SOURCE_BEFORE = re.compile(
    r"(?i)\b(?:in|im|on|from|via|to|by|using|through|with"
    r"|searched|laut|aus|bei|über|mit|dans|sur|selon|après)"
    r" (?:(?:the|her|his|its|this|that|der|dem|dieser|ihrer|seiner|la|le) )?$"
)
NOTHING_BETWEEN = re.compile(r"[\s*_`\"'“„«:=#|(\[<)-]*")
LINK_BEFORE = re.compile(r"(?i)(?:\b(?:is|be|was|are|ist|lautet|sind|est|sont)\b|:)[\s:*_`\"'“„«\[]*$")
FILED_UNDER = re.compile(rf"(?i)\b(?:under|unter|sous|{ID_WORD}(?: is| ist| lautet| est)?):? [*_`\"]*$")
USED_AS_A_NOUN = re.compile(r"[*]* (?:of|for|von|für|de|is|ist|lautet|est) ")
PLAIN_LABEL = re.compile(r"(?i)\b(?:id|identifier|identifiant|Kennung|Identifikator)\b")
FULL_STOP = re.compile(r"(?<![\s(][A-Za-z])(?<!\bSt)(?<!\bgeb)(?<!\bNr)(?<!\bno)[.!?]\s|(?<![:\s])[ \t]*\n")
YEARS = r"(?:1\d|20)\d\d(?:-\d+)*"
REACH = 200
"""A label further away than this many characters is about something else."""


class Label(NamedTuple):
    kind: str
    start: int
    end: int
    explicit: bool
    """As in "HLS id", and not in "the HLS"."""
    source: bool
    """As in "according to Wikidata", which says where a number was found and not what it is."""


def find_labels(text: str) -> list[Label]:
    labels = []
    for match in NAMES.finditer(text):
        before = text[max(0, match.start() - 30) : match.start()]
        after = ID_WORD_AFTER.match(text, match.end())
        word_before = bool(ID_WORD_BEFORE.search(before))
        source = bool(SOURCE_BEFORE.search(before)) and not word_before
        end = after.end() if after else match.end()
        labels.append(Label(str(match.lastgroup), match.start(), end, bool(after) or word_before, source))
    return labels


class Labels:
    """The labels of one text. Each is used up by the first identifier that takes it."""

    def __init__(self, text: str, answers_a_question: bool = False) -> None:
        self.text = text
        self.unused = find_labels(text)
        self.answers_a_question = answers_a_question
        self.stops = [0, *(match.end() for match in FULL_STOP.finditer(text))]
        self.last_end = 0

    def introduces(self, start: int, end: int) -> bool:
        """Whether the words announce an identifier here, so that even "1234" is one."""
        waiting = self._waiting(start)
        if waiting and self._touches(waiting[-1], start):
            is_year = re.fullmatch(YEARS, self.text[start:end])
            is_list_number = "\n" in self.text[waiting[-1].end : start] and end - start < 3
            return not is_list_number and (waiting[-1].explicit or waiting[-1].kind == "issn" or not is_year)
        before = self.text[max(self._sentence_start(start), self.last_end) : start]
        if self.answers_a_question and start < 20 and not self.text[end:].strip(" .*`\"'\n"):
            return not before.strip(" *`\"'\n") or bool(LINK_BEFORE.search(before))
        if end - start < 3 and ("\n" in before or "|" in before):
            return False
        if end - start > 3 and self._filed_in(waiting, start):
            return not re.fullmatch(YEARS, self.text[start:end])
        plain = PLAIN_LABEL.search(before)
        if plain and NOTHING_BETWEEN.fullmatch(before, plain.end()):
            return True
        is_announced = plain or any(
            label.explicit or (end - start > 2 and USED_AS_A_NOUN.match(self.text, label.end))
            for label in waiting
            if not label.source
        )
        return bool(is_announced and LINK_BEFORE.search(before))

    def take(self, start: int, end: int) -> tuple[str, ...]:
        """The kinds that the identifier at this place is called."""
        waiting = self._waiting(start)
        if re.fullmatch(r"P\d+", self.text[start:end]):  # "her HLS id (Wikidata property P902) is …"
            chosen = [label for label in waiting if label.kind == "wikidata"]
        elif waiting and self._touches(waiting[-1], start):
            chosen = [label for label in waiting if label.kind == waiting[-1].kind]
        else:
            chosen = self._following(end) or self._from_afar(waiting, start) or self._filed_in(waiting, start)
        self.last_end = end
        for label in chosen:
            del self.unused[bisect_right(self.unused, label.start, key=lambda label: label.start) - 1]
        return tuple(dict.fromkeys(label.kind for label in chosen))

    def _sentence_start(self, place: int) -> int:
        return max(self.stops[bisect_right(self.stops, place) - 1], place - REACH)

    def _index(self, place: int) -> int:
        return bisect_right(self.unused, place, key=lambda label: label.end)

    def _waiting(self, place: int) -> list[Label]:
        return self.unused[self._index(self._sentence_start(place)) : self._index(place)]

    def _touches(self, label: Label, place: int) -> bool:
        named_as_source = label.source and not label.explicit and ":" in self.text[label.end : place]
        return not named_as_source and bool(NOTHING_BETWEEN.fullmatch(self.text, label.end, place))

    def _from_afar(self, waiting: list[Label], place: int) -> list[Label]:
        """The label of "The HLS id of … is …" passes over what stands in brackets or after "of"."""
        named = [label for label in waiting if not label.source]
        between = self.text[named[-1].end : place] if named else ""
        if re.search(r"(?:\([^()]*|\b(?:of|for|von|für|zu|de|pour|with|mit) [*`]*)$", between):
            return []
        explicit = [label for label in named if label.explicit]
        return self._first_of_a_list(named) or explicit or (named if LINK_BEFORE.search(between) else [])

    def _filed_in(self, waiting: list[Label], place: int) -> list[Label]:
        """ "In the HLS under 012274". Wikidata holds the others' identifiers too, so it tells nothing."""
        is_filed = len(waiting) == 1 and FILED_UNDER.search(self.text, waiting[0].end, place)
        return waiting if is_filed and waiting[0].kind != "wikidata" else []

    def _following(self, end: int) -> list[Label]:
        """The label in "012274 (HLS)" or "012274 is her HLS id"."""
        for label in self.unused[self._index(end) :][:1]:
            between = self.text[end : min(label.start, end + REACH)]
            if re.fullmatch(r"[*` ]*\(", between) and self.text.startswith(")", label.end):
                return [label]
            if label.explicit and re.fullmatch(r"[*` ]* (?:is|ist|est) (?:\w+ |l['’])(?:\w+ )?", between):
                return [label]
        return []

    def _first_of_a_list(self, labels: list[Label]) -> list[Label]:
        """In "her GND and HLS ids are … and …" the labels are taken in turn."""
        if len(labels) < 2:
            return []
        between = self.text[labels[0].end : labels[1].start]
        return labels[:1] if re.fullmatch(r"-?(?:,|,? (?:and|und|et)) (?:\w+ )?", between) else []

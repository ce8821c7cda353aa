"""Dividing a reference. A model points at two parts, and code cuts every value out of the text."""

import json
import re

from rapidfuzz import fuzz

from workshop.models import Model, Request
from workshop.transcript import Message, parsed

FIELDS = ("author", "title", "year", "source", "volume", "pages")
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

LEAST_LIKENESS = 90
# While a reference is divided, one of these signs stands in for each letter that is taken.
TAKEN, SOURCE, NUMBER = "\ue000", "\ue001", "\ue002"
MARKS = TAKEN + SOURCE + NUMBER
PUNCTUATION = ' ,;:"“”„«»<>*/–'

ADDRESS = re.compile(r"(?i)(?:https?:|www\.|doi:|arXiv:|10\.\d{4}/|IS[BS]N\W*)\S+")
ANY_YEAR = r"(?:1[4-9]|20)\d\d"
YEAR = rf"(?<!\d)({ANY_YEAR})(?!\d)"
PAGE = r"[A-Za-z]?\d+"
RANGE = rf"{PAGE} ?[-–—‐‑]+ ?{PAGE}"
NO_DAY_OR_EXTENT = rf"(?!\.? [^\W\d]{{3,}}\.? {NUMBER}| p\b)"  # "27 May 2002", "518 p."
AFTER_SOURCE = rf"{SOURCE}[ .,:;”\"]*(?:\(?{NUMBER}+[^;,(]{{0,8}}[ .,;)]+)?"  # a date may come between
# The first pattern that fits gives the value. Each sees only what the ones before it have left.
NUMBERS = [
    ("pages", rf"(?i)(?<!\d )\b(?:pp?|pages?|S|Seiten?)(?:\. ?| |(?=\d))({RANGE}|{PAGE})"),
    ("volume", r"\b(?i:vol|volume|v|Bd|Band|Jg|t|tome)\b\.? ?(\d+|[IVXL]+\b)"),
    ("year", rf"\({YEAR}[a-z]?\)"),
    ("year", rf"(?<![-–]){YEAR}(?![-–]\d{{3}}\b)"),
    ("pages", rf"(?<![\w-])({RANGE})(?![-\w]|\)[:,]){NO_DAY_OR_EXTENT}"),
    ("volume", rf"{AFTER_SOURCE}(?!{ANY_YEAR})([A-D]?\d{{1,4}}|[IVXLC]+)\b{NO_DAY_OR_EXTENT}"),
    ("pages", rf"{NUMBER}(?: ?\(\w+\))?[,:] ?(\d+)\b{NO_DAY_OR_EXTENT}"),
]
# From after a list's own numbering, up to a bracket, a number, "ed." or the title.
AUTHOR = re.compile(
    rf"(?:\[[^\]]*\]|\(?\d+[.)]? )?[^\w{MARKS}]*([^\W\d].*?)"
    rf"[{PUNCTUATION}.'‘]*(?:\b(?:eds?|editors?)\b|[(\[\d{MARKS}])"
)
NUMBERS_AT_END = re.compile(r"[,.]? (?:vol\. ?)?\d[\d ,.:()-]*$")
INITIAL = re.compile(r"\b[A-Z]$")


class Division:
    """A reference, and the stretches of it that have become values. No two of them overlap."""

    def __init__(self, reference: str) -> None:
        self.reference = self.free = reference
        self.values = dict.fromkeys(FIELDS, "")

    def take(self, field: str, start: int, end: int, mark: str = TAKEN) -> None:
        """Make this stretch the field's value. An initial at its end keeps its full stop."""
        if self.free[end : end + 1] == "." and INITIAL.search(self.free, start, end):
            end += 1
        self.values[field] = self.reference[start:end].strip(PUNCTUATION)
        self.free = self.free[:start] + mark * (end - start) + self.free[end:]

    def take_similar(self, field: str, text: str, mark: str = TAKEN) -> None:
        """Take the stretch that reads like this text, in whole words, if there is one."""
        text = text.strip(PUNCTUATION + ".")
        if not re.search(r"\w", text):
            return
        if found := re.search(rf"(?i)(?<!\w){re.escape(text)}(?!\w)", self.free):
            self.take(field, *found.span(), mark)
        elif like := fuzz.partial_ratio_alignment(text, self.free, score_cutoff=LEAST_LIKENESS):
            start, end = like.dest_start + 1, like.dest_end - 1
            words = [
                word for word in re.finditer(r"\w+", self.free) if start < word.end() and word.start() < end
            ]
            if words and set(self.free[words[0].start() : words[-1].end()]).isdisjoint(MARKS):
                self.take(field, words[0].start(), words[-1].end(), mark)


def cut(reference: str, title: str = "", source: str = "", author: str = "") -> dict[str, str]:
    """The six fields, once someone has pointed at the title and the source.

    The author is what stands in front, unless it is named. The numbers are in what remains.
    """
    division = Division(reference)
    division.take_similar("title", title)
    division.take_similar("source", NUMBERS_AT_END.sub("", source), SOURCE)
    if author:
        division.take_similar("author", author)
    elif any(division.values.values()) and (found := AUTHOR.match(division.free)):
        division.take("author", *found.span(1))
    division.free = ADDRESS.sub(lambda address: TAKEN * len(address[0]), division.free)
    for field, pattern in NUMBERS:
        if not division.values[field] and (found := re.search(pattern, division.free)):
            division.take(field, *found.span(1), NUMBER)
    return division.values


def divide(reference: str, model: Model) -> dict[str, str]:
    """The six fields. The model is asked for the author only if none stands in front."""
    messages = [{"role": "system", "content": INSTRUCTION}]
    for example, (title, source) in EXAMPLES.items():
        messages += [{"role": "user", "content": example}, as_reply({"title": title, "source": source})]
    messages.append({"role": "user", "content": reference})
    pointed = _ask_for(["title", "source"], messages, model)
    if not cut(reference, **pointed)["author"]:
        follow_up = [as_reply(pointed), {"role": "user", "content": WHO_WROTE_IT}]
        pointed |= _ask_for(["author"], messages + follow_up, model)
    return cut(reference, **pointed)


def as_reply(values: dict[str, str]) -> Message:
    return {"role": "assistant", "content": json.dumps(values, ensure_ascii=False, separators=(",", ":"))}


def _ask_for(fields: list[str], messages: list[Message], model: Model) -> dict[str, str]:
    """The model's text for each field. It is empty where the reply has none."""
    properties = {field: {"type": "string"} for field in fields}
    schema = {"type": "object", "properties": properties, "required": fields}
    reply = parsed(model.chat(Request(messages, format=schema, max_tokens=200)).content)
    given = reply if isinstance(reply, dict) else {}
    return {field: given[field] if isinstance(given.get(field), str) else "" for field in fields}


def left_over(reference: str, values: dict[str, str]) -> str:
    """The stretches of the reference that no field holds."""
    division = Division(reference)
    for value in sorted(values.values(), key=len, reverse=True):
        division.take_similar("", value)
    stretches = [stretch.strip(PUNCTUATION + ".()[]") for stretch in division.free.split(TAKEN)]
    return " … ".join(stretch for stretch in stretches if re.search(r"\w", stretch))

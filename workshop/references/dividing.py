"""Dividing a reference. Every value is cut out of its text, so none can be invented."""

import re

from rapidfuzz import fuzz

from workshop.models import Model
from workshop.references.asking import WHO_WROTE_IT, as_reply, ask_for, conversation_about

FIELDS = ("author", "title", "year", "source", "volume", "pages")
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
NO_DAY = rf"(?!\.? [^\W\d]{{3,}}\.? {NUMBER}| p\b)"  # as in "27 May 2002", or the extent: "518 p."
AFTER_SOURCE = rf"{SOURCE}[ .,:;”\"]*(?:\(?{NUMBER}+[^;,(]{{0,8}}[ .,;)]+)?"  # a date may come between
# The first pattern that fits gives the value. Each sees only what the ones before it have left.
NUMBERS = [
    ("pages", rf"(?i)(?<!\d )\b(?:pp?|pages?|S|Seiten?)(?:\. ?| |(?=\d))({RANGE}|{PAGE})"),
    ("volume", r"\b(?i:vol|volume|v|Bd|Band|Jg|t|tome)\b\.? ?(\d+|[IVXL]+\b)"),
    ("year", rf"\({YEAR}[a-z]?\)"),
    ("year", rf"(?<![-–]){YEAR}(?![-–]\d{{3}}\b)"),
    ("pages", rf"(?<![\w-])({RANGE})(?![-\w]|\)[:,]){NO_DAY}"),
    ("volume", rf"{AFTER_SOURCE}(?!{ANY_YEAR})([A-D]?\d{{1,4}}|[IVXLC]+)\b{NO_DAY}"),
    ("pages", rf"{NUMBER}(?: ?\(\w+\))?[,:] ?(\d+)\b{NO_DAY}"),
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
        if self.free[end : end + 1] == "." and INITIAL.search(self.free, start, end):
            end += 1
        self.values[field] = self.reference[start:end].strip(PUNCTUATION)
        self.free = self.free[:start] + mark * (end - start) + self.free[end:]

    def take_like(self, field: str, text: str, mark: str = TAKEN) -> None:
        """Take the stretch that reads like this text, in whole words, if there is one."""
        text = text.strip(PUNCTUATION + ".")
        whole = re.compile(rf"(?i)(?<!\w){re.escape(text)}(?!\w)")
        if not re.search(r"\w", text):
            return
        if found := whole.search(self.free):
            self.take(field, *found.span(), mark)
        elif like := fuzz.partial_ratio_alignment(text, self.free, score_cutoff=LEAST_LIKENESS):
            words = [
                word
                for word in re.finditer(r"\w+", self.free)
                if word.end() > like.dest_start + 1 and word.start() < like.dest_end - 1
            ]
            if words and set(self.free[words[0].start() : words[-1].end()]).isdisjoint(MARKS):
                self.take(field, words[0].start(), words[-1].end(), mark)

    def take_numbers(self) -> None:
        for field, pattern in NUMBERS:
            text = ADDRESS.sub(lambda address: TAKEN * len(address[0]), self.free)
            if not self.values[field] and (found := re.search(pattern, text)):
                self.take(field, *found.span(1), NUMBER)


def cut(reference: str, title: str = "", source: str = "", author: str = "") -> dict[str, str]:
    """The six fields, once someone has pointed at the title and the source.

    The author is what stands in front, unless it is named. The numbers are in what remains.
    """
    division = Division(reference)
    division.take_like("title", title)
    division.take_like("source", NUMBERS_AT_END.sub("", source), SOURCE)
    if author:
        division.take_like("author", author)
    elif any(division.values.values()) and (found := AUTHOR.match(division.free)):
        division.take("author", *found.span(1))
    division.take_numbers()
    return division.values


def divide(reference: str, model: Model) -> dict[str, str]:
    """The model points at the title and the source, and at the author only if none stands in front."""
    messages = conversation_about(reference)
    pointed = ask_for(["title", "source"], messages, model)
    if not cut(reference, **pointed)["author"]:
        messages += [as_reply(pointed), {"role": "user", "content": WHO_WROTE_IT}]
        pointed |= ask_for(["author"], messages, model)
    return cut(reference, **pointed)


def left_over(reference: str, values: dict[str, str]) -> str:
    """The stretches of the reference that no field holds."""
    division = Division(reference)
    for value in sorted(values.values(), key=len, reverse=True):
        division.take_like("", value)
    stretches = [stretch.strip(PUNCTUATION + ".()[]") for stretch in division.free.split(TAKEN)]
    return " … ".join(stretch for stretch in stretches if re.search(r"\w", stretch))

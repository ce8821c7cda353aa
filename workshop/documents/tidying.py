"""The same text whichever program wrote it and wherever its lines broke."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property

RAISED_DIGITS, LOWERED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹", "₀₁₂₃₄₅₆₇₈₉"
# It stands between two separate things, and becomes a space where they would otherwise make one word.
APART = "\x04"
USUAL_FORMS = {"\x98": "", "\x9c": "", "\xa0": " ", "\ufeff": "", "\u200b": "", "\u2010": "-", "\u2011": "-"}
USUAL_FORMS |= {ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"}

LETTER = r"[^\W\d_]"
# Text recognition writes ¬, and Fraktur's double hyphen comes out as ⸗ or =.
HYPHENS = "-=¬⸗⹀\xad"
# These two find the hyphen first and look back from there, which is many times faster.
BREAK = re.compile(
    rf"[{HYPHENS}](?:(?<=\w\w.)|(?<={LETTER}[^=])|(?<={LETTER} [¬⸗⹀])(?=\n)|(?<={LETTER} [⸗⹀]))"
    r"(?:\n\n?[ \t]*|(?<=¬) ?|(?<=[⸗⹀\xad]) )(?=(\w+\.?))"
)
NOTE_ON_NUMBER = re.compile(rf"[{RAISED_DIGITS}{LOWERED_DIGITS}](?<=\d.)")
TOUCHING = re.compile(rf"{APART}(?<=\w.){APART}*+(?=\w)|{APART}(?<=\d[.,].){APART}*+(?=\d)")
# A catalogue puts these marks around words that do not count in sorting: ¬Der¬ grüne Heinrich.
NOT_SORTED = re.compile(r"¬(?<![\w¬]¬)(\w[^¬\n]{0,30})¬")
LAST_WORD = re.compile(r"(?<!\w)\w*$")
LONGEST_WORD = 60
# "Sommer-" and "und Winterfahrplan" on two lines are no broken word.
JOINING = {"und", "u.", "oder", "bis", "bzw", "sowie", "resp", "and", "or"}


def raised(text: str) -> str:
    """A footnote's number as ³, so that it cannot turn 1951 into 19513."""
    return text.translate(str.maketrans("0123456789", RAISED_DIGITS))


def lowered(text: str) -> str:
    return text.translate(str.maketrans("0123456789", LOWERED_DIGITS))


def kept_apart(text: str) -> str:
    return TOUCHING.sub(" ", text).replace(APART, "") if APART in text else text


def one_line(text: str) -> str:
    """For a cell or a note. Its paragraphs and lines are set off by semicolons."""
    text = kept_apart(text).strip()
    if "\n" in text:
        text = re.sub(r"(?<![.,;:!?\s-])\s*\n", "; ", tidied(text))
    return " ".join(text.split())


def tidied(text: str) -> str:
    return tidied_pages([text])[0]


def tidied_pages(pages: Sequence[str]) -> list[str]:
    pages = [_plain(page) for page in pages]
    spelling = Spelling(pages)
    return [spelling.joined(page).replace("\xad", "").strip() for page in pages]


def _plain(text: str) -> str:
    for character, usual in USUAL_FORMS.items():
        if character in text:
            text = text.replace(character, usual)
    text = kept_apart(NOT_SORTED.sub(rf"\1{APART}", text))
    lines = unicodedata.normalize("NFC", text).splitlines()
    text = re.sub(r"\n\n\n+", "\n\n", "\n".join(map(str.rstrip, lines)))
    return NOTE_ON_NUMBER.sub(r" \g<0>", text.replace("\n\xad\n", "\xad\n"))


class Spelling:
    """Joins broken words. In doubt, a word is spelt as the document spells it elsewhere."""

    def __init__(self, pages: Sequence[str]) -> None:
        self.pages = pages

    @cached_property
    def known(self) -> set[str]:
        distinct = " ".join({word for page in self.pages for word in page.split()}).lower()
        return {*re.findall(r"\w+", distinct), *re.findall(r"\b(?=(\w+-\w+))", distinct)}

    def joined(self, text: str) -> str:
        pieces, start = [], 0
        for found in BREAK.finditer(text):
            before = text[start : found.start()].rstrip(" ")
            head = LAST_WORD.search(before[-LONGEST_WORD:])
            word = head[0] if head else ""
            pieces += [before.removesuffix(word), self._first_half(word, found[0], found[1])]
            start = found.end()
        return "".join([*pieces, text[start:]])

    def _first_half(self, head: str, gap: str, following: str) -> str:
        """What stands in front of the second half: "Verwal", "Nord-", or "Sommer-" and its line break."""
        tail = following.removesuffix(".")
        capitals = head.isupper() and tail.isupper() and min(len(head), len(tail)) > 1
        goes_on = head[-1:].isalpha() and (tail[0].islower() or capitals)
        if gap[0] == "\xad" or (goes_on and (head + tail).lower() in self.known):
            return head if goes_on else head + gap
        if {tail.lower(), following} & JOINING:
            return f"{head}-{gap[1:]}"
        if not goes_on:
            return head + gap if gap[0] == "=" or "\n\n" in gap else f"{head}-"
        if f"{head}-{tail}".lower() in self.known:
            return f"{head}-"
        old_ck = head[-1] == tail[0] == "k" and f"{head[:-1]}c{tail}".lower() in self.known  # Druk-kerei
        return f"{head[:-1]}c" if old_ck else head

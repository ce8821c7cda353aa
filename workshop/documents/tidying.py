"""Making a text the same whichever program wrote it and wherever its lines broke."""

import re
import unicodedata
from collections.abc import Iterable

RAISED_DIGITS, LOWERED_DIGITS = "⁰¹²³⁴⁵⁶⁷⁸⁹", "₀₁₂₃₄₅₆₇₈₉"
# APART stands between two separate things, and becomes a space where they would otherwise make one word.
APART = "\x04"
TOUCHING = re.compile(rf"{APART}(?<=\w.){APART}*+(?=\w)|{APART}(?<=\d[.,].){APART}*+(?=\d)")
NOTE_ON_NUMBER = re.compile(rf"[{RAISED_DIGITS}{LOWERED_DIGITS}](?<=\d.)")
USUAL_FORMS = {"\x98": "", "\x9c": "", "\xa0": " ", "\ufeff": "", "\u200b": "", "\u2010": "-", "\u2011": "-"}
USUAL_FORMS |= {ligature: unicodedata.normalize("NFKC", ligature) for ligature in "ﬀﬁﬂﬃﬄﬅﬆ"}
# A catalogue puts these marks around words that do not count in sorting: ¬Der¬ grüne Heinrich.
NOT_SORTED = re.compile(r"¬(?<![\w¬]¬)(\w[^¬\n]{0,30})¬")

LETTER = r"[^\W\d_]"
# Text recognition writes ¬, and Fraktur's double hyphen comes out as ⸗ or =. \xad is the soft hyphen.
HYPHENS = "-=¬⸗⹀\xad"
# A hyphen after a word, the gap, and the next word. Looking back from the hyphen is many times faster.
BREAK = re.compile(
    rf"[{HYPHENS}](?:(?<=\w\w.)|(?<={LETTER}[^=])|(?<={LETTER} [¬⸗⹀])(?=\n)|(?<={LETTER} [⸗⹀]))"
    r"(?:\n\n?[ \t]*|(?<=¬) ?|(?<=[⸗⹀\xad]) )(?=(\w+\.?))"
)
LONGEST_WORD = 60
# "Sommer-" and "und Winterfahrplan" on two lines are no broken word.
JOINING = {"und", "u.", "oder", "bis", "bzw", "sowie", "resp", "and", "or"}


def keep_apart(text: str) -> str:
    """The text with each APART turned into a space where one is needed, and dropped elsewhere."""
    return TOUCHING.sub(" ", text).replace(APART, "") if APART in text else text


def one_line(text: str) -> str:
    """The text of a cell or a note, with semicolons between its paragraphs and lines."""
    text = keep_apart(text).strip()
    if "\n" in text:
        text = re.sub(r"(?<![.,;:!?\s-])\s*\n", "; ", tidy_text(text))
    return " ".join(text.split())


def tidy_text(text: str) -> str:
    return tidy_pages([text])[0]


def tidy_pages(pages: Iterable[str]) -> list[str]:
    """The pages of one document, with the usual characters and with broken words joined."""
    pages = [_normalise(page) for page in pages]
    if any(map(BREAK.search, pages)):
        distinct = " ".join({word for page in pages for word in page.split()}).lower()
        known = {*re.findall(r"\w+", distinct), *re.findall(r"\b(?=(\w+-\w+))", distinct)}
        pages = [_join_words(page, known) for page in pages]
    return [page.replace("\xad", "").strip() for page in pages]


def _normalise(text: str) -> str:
    for character, usual in USUAL_FORMS.items():
        text = text.replace(character, usual)
    text = keep_apart(NOT_SORTED.sub(rf"\1{APART}", text))
    lines = unicodedata.normalize("NFC", text).splitlines()
    text = re.sub(r"\n\n\n+", "\n\n", "\n".join(map(str.rstrip, lines)))
    return NOTE_ON_NUMBER.sub(r" \g<0>", text.replace("\n\xad\n", "\xad\n"))


def _join_words(text: str, known: set[str]) -> str:
    """In doubt, a broken word is spelt like the `known` words, which the document has elsewhere."""
    pieces, start = [], 0
    for found in BREAK.finditer(text):
        before = text[start : found.start()].rstrip(" ")
        head = re.split(r"\W", before[-LONGEST_WORD:])[-1]
        pieces += [before.removesuffix(head), _first_half(head, found[0], found[1], known)]
        start = found.end()
    return "".join([*pieces, text[start:]])


def _first_half(head: str, gap: str, following: str, known: set[str]) -> str:
    """What to write in front of the following word: "Verwal", "Nord-", or "Sommer-" and its line break."""
    tail = following.removesuffix(".")
    capitals = head.isupper() and tail.isupper() and min(len(head), len(tail)) > 1
    goes_on = head[-1:].isalpha() and (tail[0].islower() or capitals)
    if gap[0] == "\xad" or (goes_on and (head + tail).lower() in known):
        return head if goes_on else head + gap
    if {tail.lower(), following} & JOINING:
        return f"{head}-{gap[1:]}"
    if not goes_on:
        return head + gap if gap[0] == "=" or "\n\n" in gap else f"{head}-"
    if f"{head}-{tail}".lower() in known:
        return f"{head}-"
    old_ck = head[-1] == tail[0] == "k" and f"{head[:-1]}c{tail}".lower() in known  # Druk-kerei
    return f"{head[:-1]}c" if old_ck else head

"""A PDF holds shapes and their places, not words. Here they are put together into words."""

import re
from ctypes import create_string_buffer
from itertools import pairwise

from pypdfium2 import PdfTextPage, raw

from workshop.documents.markup import RAISE
from workshop.documents.pdf.drawing import Bounds
from workshop.documents.tidying import LETTER

# Each accent as TeX draws it, on its own, and as a part of its letter.
ALONE = "`´ˆ˜¯˘˙¨˚˝ˇ¸˛^~"
ON_LETTER = "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328\u0302\u0303"
ACCENTS = dict(zip(ALONE, ON_LETTER, strict=True))
ACCENT = re.compile(f"[{ALONE}]")
LONGEST_LINE = 200
NEAREST_FIRST = sorted(range(LONGEST_LINE, -LONGEST_LINE, -1), key=abs)
LAST_DIGIT = re.compile(r"\d(?<=\w\d)(?!\w)")

# TeX's bitmap fonts name no letters. Their codes are Latin-1's, but for these.
TEX_CODES = str.maketrans("\x0e\x0f\x10\x11\x12\x13\x14\x15\x16\x1b\x1c\x1d\x1e\x1f÷ÿ", "‹›“”„«»–—ﬀﬁﬂﬃﬄœß")
NO_LETTER = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ue000-\uf8ff\ufffd\uffff]")
LOST_IN_WORD = re.compile(rf"\ufffd(?:(?<={LETTER}.)|[a-zß-ÿ]|\ufffd\ufffd)")
LONE_HYPHEN = re.compile(rf"\n-\n(?<={LETTER}\n-\n)(?=[a-zß-ÿ])")  # many fonts call a soft hyphen a hyphen
LONGEST_NUMBER = 6
FAR = 1e6
SAMPLE_EVERY = 12
SPACED_OUT = re.compile(rf"(?<!\S){LETTER}(?: {LETTER}){{4,}}(?![\w'’])")


class Letters:
    """One page's characters. Finding a character's place is slow, so it is done only where needed."""

    def __init__(self, page: PdfTextPage) -> None:
        self.page, self.text = page, page.get_text_range()
        if len(self.text) != (count := page.count_chars()):  # else a position would name another character
            codes = (raw.FPDFText_GetUnicode(page.raw, place) for place in range(count))
            self.text = "".join("\ufffe" if code == 2 else chr(min(code, 0x10FFFF)) for code in codes)
        self.mended, self.turn = list(self.text), page.page.get_rotation()

    def read(self) -> tuple[str, bool]:
        """The text, and whether letters of it are lost or guessed."""
        for found in ACCENT.finditer(self.text):
            self._place_accent(found.start())
        for found in LAST_DIGIT.finditer(self.text):
            self._raise_note_number(found.start())
        self._drop_cut_off()
        unknown = self._unknown_letters()
        if sum(unknown) > len(unknown) / 2:
            self.mended = [letter.translate(TEX_CODES) for letter in self.mended]
            text = self.between(0, len(self.text))
            return text if len(re.findall("[a-z]", text)) > len(text) / 2 else "", True
        text = self.between(0, len(self.text))
        return text, bool(LOST_IN_WORD.search(text)) or any(map(all, pairwise(unknown)))

    def between(self, start: int, end: int) -> str:
        """The mended text between two places. PDFium writes U+FFFE for a hyphen at a line's end."""
        text = "".join(self.mended[start:end]).encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        text = text.replace("\uf0b7", "•")  # the bullet of Word's lists
        text = NO_LETTER.sub("\ufffd", text.replace("\r\n", "\n").replace("\ufffe", "-\n"))
        text = LONE_HYPHEN.sub("-\n", text)
        return (SPACED_OUT.sub(_close_up, text) if re.search(r" \w \w \w ", text) else text).strip()

    def is_bold(self, place: int) -> bool:
        font = create_string_buffer(LONGEST_LINE)
        raw.FPDFText_GetFontInfo(self.page.raw, place, font, len(font), None)
        return bool(re.search(rb"(?i)bold|black|cmbx|sfbx", font.value))

    def _drop_cut_off(self) -> None:
        """Drops the text that lies beyond the edge of the page."""
        left, bottom, right, top = self.page.page.get_bbox()
        shown = raw.FPDFText_GetBoundedText(self.page.raw, left, top, right, bottom, None, 0)
        if shown != raw.FPDFText_GetBoundedText(self.page.raw, -FAR, FAR, FAR, -FAR, None, 0):
            for place, letter in enumerate(self.text):
                box = Bounds(*self.page.get_charbox(place))
                is_beyond = box.right < left or box.left > right or box.top < bottom or box.bottom > top
                if is_beyond and not letter.isspace():
                    self.mended[place] = ""

    def _unknown_letters(self) -> list[bool]:
        """For a sample of the characters, whether the font fails to say which letter it is."""
        places = range(0, len(self.text), 1 if len(self.text) < LONGEST_LINE else SAMPLE_EVERY)
        letters = [place for place in places if self.text[place] not in " \r\n"]
        return [raw.FPDFText_HasUnicodeMapError(self.page.raw, place) == 1 for place in letters]

    def box(self, place: int, loose: bool = False) -> Bounds:
        """The character's ink or, if `loose`, all the room that it takes in its line."""
        return Bounds(*self.page.get_charbox(place, loose)).turned(self.turn)

    def _place_accent(self, place: int) -> None:
        """Mends Z¨urich. The accent may also come later in the text, so its letter is sought by place."""
        accent, hanging = self.box(place), self.text[place] in "¸˛"
        for other in (place + step for step in NEAREST_FIRST):
            if 0 <= other < len(self.text) and self._is_letter_of(other, accent, hanging):
                self.mended[other] = self.mended[other].replace("ı", "i") + ACCENTS[self.text[place]]
                self._close_gap(place)
                return

    def _is_letter_of(self, place: int, accent: Bounds, hanging: bool) -> bool:
        if not self.text[place].isalpha() or self.text[place] in ACCENTS:  # Unicode calls ˆ and ˇ letters
            return False
        letter = self.box(place)
        apart = abs(letter.bottom - accent.top if hanging else accent.bottom - letter.top)
        return letter.left < (accent.left + accent.right) / 2 < letter.right and apart < letter.height / 2

    def _close_gap(self, place: int) -> None:
        """Takes an accent away, and the spaces around it unless the page has one there."""
        start = end = place
        while start >= 0 and (self.text[start] in ACCENTS or self.text[start].isspace()):
            start -= 1
        while end < len(self.text) and (self.text[end] in ACCENTS or self.text[end].isspace()):
            end += 1
        self.mended[place] = ""
        spaces = [at for at in range(start + 1, end) if self.text[at].isspace()]
        if start >= 0 and end < len(self.text):
            before, after = self.box(start, loose=True), self.box(end, loose=True)
            same_line = abs(before.bottom - after.bottom) < before.height / 2
            touching = after.left - before.right < before.height / 8
            for at in spaces if same_line else []:
                self.mended[at] = "" if touching or at != spaces[0] else " "

    def _raise_note_number(self, last: int) -> None:
        """Mends 19741 to 1974¹, and 21951 to ²1951, if one end of the number is higher than the other."""
        first = last
        while first and self.text[first - 1].isalnum() and last - first < LONGEST_NUMBER:
            first -= 1
        ends = [self.box(first, loose=True), self.box(last, loose=True)]
        low, high = sorted(ends, key=lambda box: box.bottom)
        if _is_above(high, low):
            for place in range(first, last + 1):
                if _is_above(self.box(place, loose=True), low):
                    self.mended[place] = self.mended[place].translate(RAISE)


def _is_above(digit: Bounds, line: Bounds) -> bool:
    """Whether the digit is raised. Beside a lowered digit, the others are higher too, but also larger."""
    return line.bottom + 0.2 * line.height < digit.bottom < line.top and digit.height < 1.1 * line.height


def _close_up(found: re.Match[str]) -> str:
    """Joins a typewriter's Z ü r i c h, but not a register's A B C D E or a table's x o x x o."""
    letters = found[0].split()
    return "".join(letters) if letters != sorted(letters) and len(set(letters)) > 3 else found[0]

"""Field names, dates and sentences in five languages. The words themselves are in `data/wording.toml`."""

import re
import tomllib
from contextlib import suppress
from datetime import date
from functools import cache
from pathlib import Path

LANGUAGES = {"en": "English", "de": "German", "fr": "French", "it": "Italian", "es": "Spanish"}


@cache
def _catalogue() -> dict[str, dict[str, list[str]]]:
    return tomllib.loads((Path(__file__).parent / "data" / "wording.toml").read_text("utf-8"))


def likely_languages(text: str) -> list[str]:
    """The languages of which the text has the most everyday words. All five, if it has none."""
    from workshop.records.words import without_accents

    words = re.findall(r"[a-z]+", without_accents(text))
    counts = {code: sum(word in known for word in words) for code, known in _everyday_words().items()}
    counts["es"] += 2 * text.count("¿")
    return [code for code, count in counts.items() if count == max(counts.values())]


@cache
def _everyday_words() -> dict[str, set[str]]:
    from workshop.records.words import without_accents

    entries = [_catalogue()["common"]["words"], *_catalogue()["field"].values()]
    texts = [without_accents(" ".join(column)) for column in zip(*entries, strict=True)]
    return {
        code: set(re.findall(r"[a-z]+", text)) - {"von"} for code, text in zip(LANGUAGES, texts, strict=True)
    }


class Wording:
    def __init__(self, language: str = "en") -> None:
        self.language = language
        self._place = list(LANGUAGES).index(language)

    def _entry(self, table: str, key: str) -> str:
        """A key that the catalogue lacks, such as a learner's `shelfmark`, stands for itself."""
        entry = _catalogue()[table].get(key)
        return entry[self._place] if entry else key

    def field(self, name: str) -> str:
        """`birth` gives "Born", or "Geboren"."""
        return self._entry("field", name)

    def value(self, name: str) -> str:
        """One of our own words, such as `female` or `spouse`."""
        return self._entry("value", name)

    def origin(self, name: str, day: str) -> str:
        return self._entry("origin", name).replace("{day}", self.date(day))

    def sentence(self, name: str, **values: object) -> str:
        return self._entry("sentence", name).format(**values)

    def date(self, written: str) -> str:
        """`1911-05-15` gives "15 May 1911", and `-0044` "44 BC". Anything else stays as it is."""
        found = re.fullmatch(r"(-?)(\d{4})(?:-(\d\d)-(\d\d))?", written)
        if not found:
            return written
        minus, year, month, day = found.groups()
        text = str(int(year))
        if day:
            from babel.dates import format_date

            text = written.removeprefix("-")
            with suppress(ValueError):  # a day that does not exist is shown as it was written
                in_a_leap_year = date(2000, int(month), int(day))
                pattern = {"de": "d. MMMM", "es": "d 'de' MMMM 'de'"}.get(self.language, "d MMMM")
                text = f"{format_date(in_a_leap_year, pattern, self.language)} {int(year)}"
        return self.sentence("before_christ", date=text) if minus else text

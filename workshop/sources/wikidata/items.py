"""Our own queries for Wikidata's items, and reading their rows. They are plain SPARQL, for any engine."""

import re
from datetime import date

from workshop.guard import WIKIDATA_PREFIXES
from workshop.records import identifiers
from workshop.records.record import JsonDict, Record, one_date, year

USED_PREFIXES = ("wd", "wdt", "p", "psv", "wikibase", "owl", "rdfs")
PREFIXES = "\n".join(f"PREFIX {name}: <{WIKIDATA_PREFIXES[name]}>" for name in USED_PREFIXES)
PROPERTIES = {kind: property for property, kind in identifiers.PROPERTIES.items()}
DATES = {"birth": "P569", "death": "P570", "published": "P577"}
JULIAN = "http://www.wikidata.org/entity/Q1985786"
LABEL_LANGUAGES = ("de", "mul", "en", "fr", "it")
DAY, MONTH, YEAR, DECADE = 11, 10, 9, 8  # Wikidata's precisions; 7 is a century and 6 a millennium


def query(*patterns: str) -> str:
    """A query for the identifiers, life dates and label of each `?item` that fits the patterns."""
    links = [f"OPTIONAL {{ ?item wdt:{property} ?{kind} }}" for kind, property in PROPERTIES.items()]
    life = [date_pattern("item", field) for field in ("birth", "death")]
    return "\n".join([PREFIXES, "SELECT * WHERE {", *patterns, *links, *life, label_pattern("item"), "}"])


def label_pattern(item: str, label: str = "label") -> str:
    """A pattern that puts the label into `?label`, and its language into `?labelLanguage`."""
    language = f"{label}Language"
    wanted = ", ".join(f'"{code}"' for code in LABEL_LANGUAGES)
    return (
        f"OPTIONAL {{ ?{item} rdfs:label ?{label} "
        f"BIND(LANG(?{label}) AS ?{language}) FILTER(?{language} IN ({wanted})) }}"
    )


def date_pattern(item: str, field: str) -> str:
    """A pattern for a date with its precision and calendar. Without those, a century looks like a day."""
    property = DATES[field]
    calendar = f"OPTIONAL {{ ?{field}Value wikibase:timeCalendarModel ?{field}Calendar }}"
    value = f"?{field}Value wikibase:timeValue ?{field} ; wikibase:timePrecision ?{field}Precision"
    statement = f"?{item} p:{property} [ a wikibase:BestRank ; psv:{property} ?{field}Value ]"
    return f"OPTIONAL {{ ?{item} wdt:{property} ?{field} OPTIONAL {{ {statement} . {value} {calendar} }} }}"


def grouped(rows: list[JsonDict], variable: str) -> dict[str, list[JsonDict]]:
    """The rows for each value of a variable. An item's address is shortened to its Q-id."""
    groups: dict[str, list[JsonDict]] = {}
    for row in rows:
        groups.setdefault(row[variable].rpartition("/")[2], []).append(row)
    return groups


def records(rows: list[JsonDict], variable: str) -> list[Record]:
    """A record for each item in a variable. A work came out at the earliest of its dates."""
    found = []
    for item, its_rows in grouped(rows, variable).items():
        row: JsonDict = {kind: "; ".join(values(its_rows, kind)) for kind in PROPERTIES}
        row |= {end: one_date(dates(its_rows, end)) for end in ("birth", "death")}
        row["published"] = year(min(dates(its_rows, "published"), default=""))
        for author, about in grouped([one for one in its_rows if "author" in one], "author").items():
            if name := label(about, "authorLabel"):
                numbers = values(about, "authorGnd")
                person = Record(numbers[0] if len(numbers) == 1 else "", "Person", name, wikidata=author)
                row |= {"type": "Work", "author": [*row.get("author", []), person.as_row()]}
        found.append(Record.from_row(row | {"name": label(its_rows), "wikidata": item}))
    return found


def label(rows: list[JsonDict], variable: str = "label") -> str:
    """The label in the first of our languages that has one."""
    labels = {row.get(f"{variable}Language"): row[variable] for row in rows if variable in row}
    return str(next((labels[code] for code in (*LABEL_LANGUAGES, None) if code in labels), ""))


def _with_value(rows: list[JsonDict], field: str) -> list[JsonDict]:
    """The rows that have the field. Wikidata's "unknown value" arrives as an address or a blank node."""
    return [row for row in rows if not row.get(field, "_:").startswith(("http", "_:"))]


def values(rows: list[JsonDict], field: str) -> list[str]:
    """The different values that the rows have in a field, sorted."""
    return sorted({row[field] for row in _with_value(rows, field)})


def dates(rows: list[JsonDict], field: str) -> list[str]:
    """The different dates that the rows have in a field, sorted, as the GND writes them."""
    written = {
        _as_written(row[field], int(row.get(f"{field}Precision", YEAR)), row.get(f"{field}Calendar", ""))
        for row in _with_value(rows, field)
    }
    return sorted(written)


def _as_written(time: str, precision: int, calendar: str) -> str:
    """A date as the GND writes it: `1908-05-23`, `1908`, `195X` for the 1950s, and `-0044` for 44 BC."""
    year, month, day = map(int, re.findall(r"^-?\d+|\d+", time)[:3])
    if calendar == JULIAN and precision >= DAY:
        year, month, day = _in_julian_calendar(year, month, day)
    sign, year = ("-", 1 - year) if year <= 0 else ("", year)  # Wikidata's year 0 is 1 BC
    if precision >= YEAR:
        parts = [f"{sign}{year:04}", f"{month:02}", f"{day:02}"]
        return "-".join(parts[: precision - YEAR + 1])
    if precision < DECADE:
        year -= 1  # the 20th century ends with the year 2000
    unknown = min(4, YEAR - precision)
    return f"{sign}{year:04}"[:-unknown] + "X" * unknown


def _in_julian_calendar(year: int, month: int, day: int) -> tuple[int, int, int]:
    """The Julian day. Wikidata sends a Gregorian one: Luther's 10 November 1483 arrives as the 19th."""
    cycles, year_in_cycle = divmod(year - 1, 400)  # `date` knows no year before 1, but the calendar repeats
    days = date(year_in_cycle + 1, month, day).toordinal() + cycles * 146097 + 1  # since 1 January 1, Julian
    cycles, days = divmod(days, 1461)  # four Julian years are as long as the Gregorian years 1 to 4
    julian = date.fromordinal(days + 1)
    return julian.year + 4 * cycles, julian.month, julian.day

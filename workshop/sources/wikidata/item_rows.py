"""The parts of our own queries to Wikidata, and reading their rows. Plain SPARQL: any engine takes it."""

import re
from datetime import date

from workshop.records.record import Row

PREFIXES = """PREFIX wd: <http://www.wikidata.org/entity/>
PREFIX wdt: <http://www.wikidata.org/prop/direct/>
PREFIX p: <http://www.wikidata.org/prop/>
PREFIX psv: <http://www.wikidata.org/prop/statement/value/>
PREFIX wikibase: <http://wikiba.se/ontology#>
PREFIX owl: <http://www.w3.org/2002/07/owl#>
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>"""
DATES = {"birth": "P569", "death": "P570", "published": "P577"}
JULIAN = "http://www.wikidata.org/entity/Q1985786"
LABEL_LANGUAGES = ("de", "mul", "en", "fr", "it")
DAY, MONTH, YEAR, DECADE = 11, 10, 9, 8  # Wikidata's precisions; 7 is a century and 6 a millennium


def label_pattern(item: str, label: str = "label") -> str:
    """The label goes into `?label`, and its language into `?labelLanguage`."""
    language = f"{label}Language"
    wanted = ", ".join(f'"{code}"' for code in LABEL_LANGUAGES)
    return (
        f"OPTIONAL {{ ?{item} rdfs:label ?{label} "
        f"BIND(LANG(?{label}) AS ?{language}) FILTER(?{language} IN ({wanted})) }}"
    )


def date_pattern(item: str, field: str) -> str:
    """A date with its precision and calendar. Without them, "20th century" would read as a day in 2000."""
    property = DATES[field]
    calendar = f"OPTIONAL {{ ?{field}Value wikibase:timeCalendarModel ?{field}Calendar }}"
    value = f"?{field}Value wikibase:timeValue ?{field} ; wikibase:timePrecision ?{field}Precision"
    statement = f"?{item} p:{property} [ a wikibase:BestRank ; psv:{property} ?{field}Value ]"
    return f"OPTIONAL {{ ?{item} wdt:{property} ?{field} OPTIONAL {{ {statement} . {value} {calendar} }} }}"


def grouped(rows: list[Row], variable: str) -> dict[str, list[Row]]:
    """The rows of each item, by its Q-id."""
    groups: dict[str, list[Row]] = {}
    for row in rows:
        groups.setdefault(row[variable].rpartition("/")[2], []).append(row)
    return groups


def one_label(rows: list[Row], label: str = "label") -> str:
    labels = {row.get(f"{label}Language"): row[label] for row in rows if label in row}
    return str(next((labels[code] for code in (*LABEL_LANGUAGES, None) if code in labels), ""))


def _stated(rows: list[Row], field: str) -> list[Row]:
    """Wikidata's "unknown value" arrives as an address or a blank node, and is no value."""
    return [row for row in rows if not row.get(field, "_:").startswith(("http", "_:"))]


def values(rows: list[Row], field: str) -> list[str]:
    return sorted({row[field] for row in _stated(rows, field)})


def one_value(rows: list[Row], field: str) -> str:
    found = values(rows, field)
    return found[0] if len(found) == 1 else ""


def dates(rows: list[Row], field: str) -> list[str]:
    written = {
        _as_written(row[field], int(row.get(f"{field}Precision", YEAR)), row.get(f"{field}Calendar", ""))
        for row in _stated(rows, field)
    }
    return sorted(written)


def _as_written(time: str, precision: int, calendar: str) -> str:
    """As the GND writes it: `1908-05-23`, `1908`, `195X` for the 1950s, and `-0044` for 44 BC."""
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
    """Wikidata sends every day as a Gregorian one. Luther's 10 November 1483 arrives as the 19th."""
    cycles, year_in_cycle = divmod(year - 1, 400)  # `date` knows no year before 1, but the calendar repeats
    days = date(year_in_cycle + 1, month, day).toordinal() + cycles * 146097 + 1  # since 1 January 1, Julian
    cycles, days = divmod(days, 1461)  # four Julian years are as long as the Gregorian years 1 to 4
    julian = date.fromordinal(days + 1)
    return julian.year + 4 * cycles, julian.month, julian.day

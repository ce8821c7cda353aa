"""The parts of our own queries to Wikidata, and reading their rows. Plain SPARQL: any engine takes it."""

import re

from workshop.records.record import Row, year

PREFIXES = """PREFIX wd: <http://www.wikidata.org/entity/>
PREFIX wdt: <http://www.wikidata.org/prop/direct/>
PREFIX p: <http://www.wikidata.org/prop/>
PREFIX psv: <http://www.wikidata.org/prop/statement/value/>
PREFIX wikibase: <http://wikiba.se/ontology#>
PREFIX rdfs: <http://www.w3.org/2000/01/rdf-schema#>"""
DATES = {"birth": "P569", "death": "P570", "published": "P577"}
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
    """A date with its precision. Without that, "20th century" would read as the first day of 2000."""
    property = DATES[field]
    precision = f"[ wikibase:timeValue ?{field} ; wikibase:timePrecision ?{field}Precision ]"
    inner = f"OPTIONAL {{ ?{item} p:{property}/psv:{property} {precision} }}"
    return f"OPTIONAL {{ ?{item} wdt:{property} ?{field} {inner} }}"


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
    stated = _stated(rows, field)
    return sorted({_as_precise(row[field], int(row.get(f"{field}Precision", YEAR))) for row in stated})


def _as_precise(time: str, precision: int) -> str:
    """As the GND writes it: `1908-05-23`, `1908`, `195X` for the 1950s and `19XX` for the 20th century."""
    if precision >= MONTH:
        day = time.partition("T")[0]
        return day if precision >= DAY else day[:-3]
    if precision == YEAR:
        return year(time)
    number = int(year(time))
    number -= precision < DECADE and number > 0  # the 20th century ends with the year 2000
    unknown = min(4, YEAR - precision)
    return re.sub(rf"\d{{{unknown}}}$", "X" * unknown, "-" * (number < 0) + f"{abs(number):04}")

"""Writing the plain patterns that stand in for the label service. For ?itemLabel in "de,en" they are:

    BIND(COALESCE(?item, <urn:unbound>) AS ?item_key)
    OPTIONAL { ?item_key rdfs:label ?itemLabel_de FILTER(LANG(?itemLabel_de) = "de") }
    … the same for en and mul …
    BIND(COALESCE(?itemLabel_de, ?itemLabel_en, ?itemLabel_mul, the Q-id) AS ?itemLabel)

Without the first line, a row that has no ?item would be joined with every label there is.
"""

from collections.abc import Iterator

from workshop.errors import ToolError
from workshop.guard.label_service import PROPERTIES, Label
from workshop.guard.prefixes import WIKIDATA_PREFIXES, Query
from workshop.guard.scopes import variables

MAX_LOOK_UPS = 200


class LabelPatterns:
    """The patterns for one query, with variables that it does not use yet."""

    def __init__(self, query: Query) -> None:
        self.query = query
        self.used = set(variables(query.body))
        self.supplied: set[str] = set()
        self.look_ups = 0

    def text(self, labels: list[Label], languages: list[str]) -> str:
        self._count(len(labels) * len(languages))
        self.supplied.update(label.name for label in labels)
        items = dict.fromkeys(label.item for label in labels)
        keys = {item: self._new_variable(f"{item}_key") for item in items}
        lines = [f"BIND(COALESCE(?{item}, <urn:unbound>) AS {key})" for item, key in keys.items()]
        for label in labels:
            lines += self._lines(label, keys[label.item], languages)
        return "".join(f"\n  {line}" for line in lines)

    def _lines(self, label: Label, key: str, languages: list[str]) -> Iterator[str]:
        choices = [self._new_variable(f"{label.name}_{code.replace('-', '_')}") for code in languages]
        predicate = self._spelled(PROPERTIES[label.ending])
        for choice, code in zip(choices, languages, strict=True):
            yield f'OPTIONAL {{ {key} {predicate} {choice} FILTER(LANG({choice}) = "{code}") }}'
        if label.ending == "Label":  # an item without one shows its Q-id, and a date or number shows itself
            choices.append(f'REPLACE(STR(?{label.item}), "^{WIKIDATA_PREFIXES["wd"]}", "")')
        yield f"BIND(COALESCE({', '.join(choices)}) AS ?{label.name})"

    def _count(self, look_ups: int) -> None:
        self.look_ups += look_ups
        if self.look_ups > MAX_LOOK_UPS:
            raise ToolError(
                f"This endpoint has no label service, and at most {MAX_LOOK_UPS} patterns can replace it: "
                "one for each label in each language. Ask for fewer languages."
            )

    def _spelled(self, name: str) -> str:
        """The name, or its full IRI if the query gives the prefix another meaning."""
        prefix, local = name.split(":")
        usual = WIKIDATA_PREFIXES[prefix]
        return name if self.query.prefixes[prefix] == usual else f"<{usual}{local}>"

    def _new_variable(self, name: str) -> str:
        while name in self.used:
            name += "_"
        self.used.add(name)
        return f"?{name}"

"""Putting plain patterns in the place of Wikidata's label service, for the engines that lack it."""

from collections.abc import Iterator

from workshop.guard.label_patterns import LabelPatterns
from workshop.guard.label_service import Label, labels_among, selects_with_languages, services
from workshop.guard.prefixes import Query
from workshop.guard.scopes import Select, assigned, outside_braces, removal, selects, variables
from workshop.guard.tokens import Edit, edited


def without_label_service(query: Query) -> str:
    """The query with the same labels and descriptions, in standard SPARQL alone."""
    edits = [removal(query, service) for service in services(query)]
    if not edits:
        return query.text
    patterns = LabelPatterns(query)
    for select, languages in selects_with_languages(query):
        if labels := _wanted(select):
            edits += _star_written_out(select)
            edits += _added_to(select, labels, patterns.text(labels, languages), query)
    for select in selects(query.body):
        edits += _sorted_as_text(select, patterns.supplied)
    return edited(query.text, edits)


def _wanted(select: Select) -> list[Label]:
    """The labels that a SELECT mentions and does not bind itself."""
    taken = set(select.bound + assigned(select.head + select.tail))
    mentioned = variables(select.head + select.tail) + select.filtered
    return labels_among([name for name in dict.fromkeys(mentioned) if name not in taken], select.available)


def _star_written_out(select: Select) -> Iterator[Edit]:
    """SELECT * would also show the variables that are added."""
    if star := select.star:
        yield Edit(star.start, star.end, "".join(f" ?{name}" for name in select.available) + " ")


def _added_to(select: Select, labels: list[Label], text: str, query: Query) -> Iterator[Edit]:
    """The patterns go at the end of the WHERE, since the service runs last."""
    names, values = {label.name for label in labels}, select.ending_from("VALUES")
    listed = set(variables(values))
    if any(label.item in listed for label in labels) and names.isdisjoint(listed):
        text = (
            f"\n  {query.text[values[0].start : values[-1].end]}{text}"  # a final VALUES would come too late
        )
        yield Edit(values[0].start, values[-1].end, "")
    if names.isdisjoint(select.filtered):  # in braces, the filters cut the rows down before any look-up
        text = "}" + text
        yield Edit(select.opening.end, select.opening.end, " {")
    yield Edit(select.closing.start, select.closing.start, text + "\n")


def _sorted_as_text(select: Select, names: set[str]) -> Iterator[Edit]:
    """Some engines sort by language first, which would put "Zeder"@de before "Birch"@en."""
    ending = select.ending_from("ORDER")
    ordering = list(outside_braces(ending[: len(ending) - len(select.ending_from("VALUES"))]))
    for function, token in zip(ordering, ordering[2:], strict=False):
        if token.kind == "variable" and token.text[1:] in names and function.word not in ("LANG", "BOUND"):
            yield Edit(token.start, token.end, f' COALESCE(STR({token.text}), "")')

"""The process behind `graph`: it reads a query from each line of its input, and writes a line of rows."""

import faulthandler
import json
import sys
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from rdflib import XSD, BNode, Graph, Literal
from rdflib.plugins.sparql.algebra import translateQuery, traverse

from workshop.guard import parse_sparql

OUTSIDE = {"DatasetClause": "FROM", "Service": "SERVICE", "GraphGraphPattern": "GRAPH"}
NEEDS_ALL_DATA = {"AggregateJoin", "Minus", "Builtin_NOTEXISTS", "Builtin_EXISTS", "Builtin_BOUND"}
PARTIAL = "This was worked out from the offline data, a small extract; Wikidata's own result will differ."


def answer(graph: Graph, text: str) -> dict[str, Any]:
    tree = parse_sparql(text)
    if outside := sorted(OUTSIDE[part] for part in parts_of(tree[1]) & OUTSIDE.keys()):
        return {"error": f"it is one graph and reads no other. Remove {outside[0]}."}
    query = translateQuery(tree)
    parts = parts_of(query.algebra)
    query.algebra = traverse(query.algebra, visitPost=as_moment)
    result = graph.query(query)
    rows: list[dict[str, Any]] = [{"answer": True}] if result.askAnswer else []
    for row in result.bindings if result.type == "SELECT" else []:
        rows.append({name: text_of(row[name]) for name in result.vars or [] if row.get(name) is not None})
    if not parts & NEEDS_ALL_DATA:
        return {"rows": [row for row in rows if row], "warning": ""}
    # A count of nothing, or a yes to "is there none?", says only that the extract is small.
    meaningful = [row for row in rows if set(row.values()) - {"0", "", "false", "true", True}]
    return {"rows": meaningful, "warning": PARTIAL}


def parts_of(tree: Any) -> set[str]:
    names: set[str] = set()
    traverse(tree, visitPre=lambda node: names.add(getattr(node, "name", "")))
    return names


def as_moment(node: Any) -> Literal | None:
    """A date with a time and its zone. Wikidata compares dates without those, but rdflib does not."""
    if isinstance(node, Literal) and node.datatype in (XSD.date, XSD.dateTime) and node.value:
        moment = datetime.fromisoformat(node.value.isoformat())
        return Literal(moment.replace(tzinfo=moment.tzinfo or UTC))
    return None


def text_of(term: Any) -> str:
    """A value as Wikidata writes it. The first of January stands for an unknown day, so it is not shown."""
    if isinstance(term, Literal) and term.datatype == XSD.dateTime:
        return str(term).replace("+00:00", "Z").removesuffix("-01-01T00:00:00Z")
    return f"_:{term}" if isinstance(term, BNode) else str(term)


def serve(turtle: Path) -> None:
    graph = Graph().parse(data=turtle.read_text("utf-8"), format="turtle")
    for line in sys.stdin:
        query, seconds = json.loads(line)
        # This watchdog ends the process even inside a regular expression, and even if nobody waits any more.
        faulthandler.dump_traceback_later(seconds, exit=True)
        try:
            reply = answer(graph, query)
        except Exception as error:  # rdflib raises plain Exception
            reply = {"error": f"it uses something that rdflib lacks ({error!s:.80}). Write it more simply."}
        faulthandler.cancel_dump_traceback_later()
        print(json.dumps(reply), flush=True)  # noqa: T201 (into the pipe)


if __name__ == "__main__":
    serve(Path(sys.argv[1]))

"""Replies in the services' shapes, for the stand-in servers."""

from urllib.parse import parse_qsl, urlsplit

ARENDT = "11850391X"
SCHWARZENBACH = "118997718"


def suggestions(label="Muster, Ada"):
    return [{"label": label, "id": f"https://d-nb.info/gnd/{ARENDT}", "category": "Person", "image": "x.jpg"}]


def table(*rows):
    bindings = [{name: {"type": "literal", "value": value} for name, value in row.items()} for row in rows]
    return {"head": {"vars": []}, "results": {"bindings": bindings}}


def asked(exchange):
    """The parameters, whether they came in the address or as a form."""
    return dict(parse_qsl(urlsplit(exchange.path).query or exchange.body.decode()))

"""The service's types and properties. They have lobid's ids, so a recipe for lobid works here too."""

from workshop.records.fields import FIELD_OF, LINKS, ROLES, TEXTS
from workshop.records.languages import Wording
from workshop.records.record import IDENTIFIERS, Record, Row

ANY_TYPE = "AuthorityResource"
TYPES = {
    "Person": "Person",
    "CorporateBody": "Corporate body",
    "ConferenceOrEvent": "Conference or event",
    "Family": "Family",
    "PlaceOrGeographicName": "Place",
    "SubjectHeading": "Subject heading",
    "Work": "Work",
    ANY_TYPE: "Any type",
}
DOCUMENT_DATE = "documentDate"
"""Our own property, for queries: whoever was not alive then is ruled out."""
FIELDS = {"preferredName": "name", "gndIdentifier": "gnd", "type": "type"}
FIELDS |= {kind: kind for kind in IDENTIFIERS[1:]} | FIELD_OF
"""The field of a `Record` for each property."""


def type_named(id: str) -> Row:
    return {"id": id, "name": TYPES.get(id, id)}


def property_named(id: str) -> Row:
    """Where several of lobid's properties fill one field of ours, they share its name."""
    own = {"preferredName": "Heading", DOCUMENT_DATE: "Date of the document"}
    if id in ROLES:
        return {"id": id, "name": Wording().value(ROLES[id]).capitalize()}
    return {"id": id, "name": own.get(id) or Wording().field(FIELDS[id])}


def main_properties() -> list[Row]:
    """One for each field, and one for each kind of relative or acquaintance."""
    general = [next(id for id in ids.split() if id not in ROLES) for ids in (TEXTS | LINKS).values()]
    return [property_named(id) for id in ["preferredName", *IDENTIFIERS[1:], *general, *ROLES]]


def all_properties() -> list[Row]:
    return [property_named(id) for id in [DOCUMENT_DATE, *FIELDS] if not id.endswith("AsLiteral")]


def values_of(record: Record, id: str) -> list[Row]:
    """As the protocol writes them: another record with its number, and anything else as text."""
    field = FIELDS[id]
    if field not in LINKS:
        return [{"str": text} for text in record.values(field) or record.values(f"{field}_dates")]
    linked = [one for one in record.leads_to(field) if id not in ROLES or one.role == ROLES[id]]
    return [{"id": one.gnd, "name": one.name} if one.gnd else {"str": one.name} for one in linked]

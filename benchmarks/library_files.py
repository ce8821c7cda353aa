"""Time and memory of linking and auditing large MARC, TEI and EAD files against a local copy of the GND.

python -m benchmarks.library_files [--records 100000] [--authorities 5000] [--formats MARCXML …] [--link-only]

The files are generated and deleted afterwards. Runs on Linux.
"""

import argparse
import json
import os
import tempfile
from pathlib import Path
from random import Random

from pymarc import Field, Indicators, Record, Subfield, record_to_xml

from benchmarks.common import cost_of, load, markdown, save, workshop
from benchmarks.linking_lobid import member
from benchmarks.linking_names import Population
from workshop.tables import Column, read_table, with_columns

SEED, NOTES = 5, 5


def command(*arguments):
    return cost_of(workshop(*arguments))


def marc_record(number, year, persons):
    fields = [Field("001", data=f"B{number}"), Field("008", data=f"200101s{year}")]
    fields.append(Field("245", Indicators("1", "0"), [Subfield("a", f"Gesammelte Briefe, Band {number}")]))
    fields += [Field("500", subfields=[Subfield("a", "Mit Register")])] * NOTES
    for person in persons:
        dates = [Subfield("d", f"{person.birth}-{person.death}")] if person.birth else []
        fields.append(Field("700", Indicators("1", " "), [Subfield("a", person.name), *dates]))
    return Record(fields=fields)


def marcxml(*record):
    return record_to_xml(marc_record(*record))


def binary_marc(*record):
    return marc_record(*record).as_marc()


def cmif(number, year, persons):
    actions = "".join(
        f'<correspAction><persName>{one.name}</persName><date when="{year}-05-01"/></correspAction>'
        for one in persons
    )
    return f'<correspDesc xml:id="b{number}">{actions}</correspDesc>\n'.encode()


def ead(number, year, persons):
    names = "".join(f"<persname>{one.name}</persname>" for one in persons)
    described = f"<did><unittitle>Brief {number}</unittitle><unitdate>{year}</unitdate></did>"
    return f'<c id="b{number}">{described}<controlaccess>{names}</controlaccess></c>\n'.encode()


FORMATS = {
    "MARCXML": ("in.xml", b"<collection>", marcxml, b"</collection>"),
    "Binary MARC": ("in.mrc", b"", binary_marc, b""),
    "CMIF": ("in.xml", b"<TEI><teiHeader>", cmif, b"</teiHeader></TEI>"),
    "EAD": ("in.xml", b"<ead><archdesc><dsc>", ead, b"</dsc></archdesc></ead>"),
}


def generate(format, folder, persons, records):
    """Each record names two persons."""
    name, opening, record, closing = FORMATS[format]
    random = Random(SEED)
    with (folder / name).open("wb") as file:
        file.write(opening)
        for number in range(records):
            named = random.sample(persons, 2)
            file.write(record(number, int(named[0].birth or 1900) + 25, named))
        file.write(closing)
    return folder / name


def accept_all(sheet):
    table = read_table(sheet, "found_in")
    filled = Column("gnd", ["yes"] * len(table.rows), table.place("gnd"))
    sheet.write_bytes(with_columns(table, [filled], sheet))


def measure(path, link_only):
    linked = path.with_stem("in-linked")
    result = {"file": path.stat().st_size // 2**20, "link": command("link", path, "--no-model")}
    if link_only:
        return result
    accept_all(sheet := linked.with_suffix(".xlsx"))
    result["decisions"] = command("link", path, "--no-model", "--decisions", sheet)
    assert linked.stat().st_size > path.stat().st_size
    return result | {"audit": command("audit", linked)}


def cost(run):
    return f"{run['seconds']:.0f} s, {run['megabytes']} MB" if run else "not measured"


def table():
    header = ["Format", "Records", "File", "GND records", "`link`", "`link --decisions`", "`audit`"]
    rows = []
    for one in load("library_files").values():
        sizes = [one["format"], f"{one['records']:,}", f"{one['file']} MB", f"{one['authorities']:,}"]
        costs = [cost(one.get(step)) for step in ("link", "decisions", "audit")]
        rows.append(sizes + costs)
    return markdown(header, rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--records", type=int, default=100_000)
    parser.add_argument("--authorities", type=int, default=5000)
    parser.add_argument("--formats", nargs="+", choices=FORMATS, default=list(FORMATS))
    parser.add_argument("--link-only", action="store_true")
    options = parser.parse_args()
    results = load("library_files")
    authorities = list(Population(options.authorities, SEED).records())
    persons = [one for one in authorities if one.type == "Person"]
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(WORKSHOP_OFFLINE="1", WORKSHOP_GND_COPY=str(Path(home, "copy")))
        dump = Path(home, "gnd.jsonl")
        dump.write_text("\n".join(json.dumps(member(one)) for one in authorities), "utf-8")
        command("import-gnd", dump, "--complete")
        for format in options.formats:
            sizes = {"format": format, "records": options.records, "authorities": options.authorities}
            with tempfile.TemporaryDirectory() as folder:
                path = generate(format, Path(folder), persons, options.records)
                results[f"{format}, {options.records}"] = sizes | measure(path, options.link_only)
            save("library_files", results)
    print(table())


if __name__ == "__main__":
    main()

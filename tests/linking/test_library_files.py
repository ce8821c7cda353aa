import io
import re

import pytest
from openpyxl import load_workbook
from pymarc import MARCReader, parse_xml_to_array

from benchmarks.linking_lobid import Lobid, online
from workshop.errors import WorkshopError
from workshop.linking import audit_links, link_names
from workshop.linking.library_files import open_library_file
from workshop.records.record import GND_URI, Record

WRITER, POLITICIAN, FRISCH, WALSER = "11856109X", "131837702", "118536109", "118628860"

# In these files, linking has to add what stands between « and », and nothing else.
MARC = f"""<?xml version="1.0" encoding="UTF-8"?>
<!-- Export für Zürich -->
<m:collection xmlns:m='http://www.loc.gov/MARC21/slim'><m:record>
  <m:leader>00000nam a2200000 c 4500</m:leader>
  <m:controlfield tag="001">B1</m:controlfield>
  <m:controlfield tag="008">200101s2020</m:controlfield>
  <m:datafield tag="100" ind1="1" ind2=" ">
    <m:subfield code="a">Keller, Gottfried,</m:subfield>
    <m:subfield code="d">1819-1890.</m:subfield>
    <m:subfield code="0">(IDREF)1</m:subfield>«
    <m:subfield code="0">(DE-588){WRITER}</m:subfield>»
  </m:datafield>
  <m:datafield tag="600" ind1="1" ind2="4"><m:subfield code="a">Frisch, Max</m:subfield
    ><m:subfield code="t">Stiller</m:subfield></m:datafield>
  <m:datafield tag="700" ind1="1" ind2=" "><m:subfield code="a">Frisch, Max</m:subfield
    ><m:subfield code="0">(DE-588){WALSER}</m:subfield></m:datafield>
  <m:datafield tag="700" ind1="1" ind2=" "><m:subfield code="a">Walser, Robert</m:subfield
    >«<m:subfield code="0">(DE-588){WALSER}</m:subfield>»</m:datafield>
</m:record></m:collection>"""
CMIF = f"""<TEI xmlns="http://www.tei-c.org/ns/1.0"><teiHeader><profileDesc>
<correspDesc key="1"><correspAction type="sent">
  <persName cert='low'« ref="{GND_URI}{WRITER}"»>Gottfried <!-- sic -->Keller</persName>
  <placeName>Bern</placeName><date when="1850-03-01"/></correspAction>
  <correspAction type="received"><persName ref="http://viaf.org/viaf/1">Gottfried Keller</persName>
</correspAction></correspDesc>
<correspDesc key="2"><correspAction type="sent">
  <persName ref='«{GND_URI}{POLITICIAN}»'>Gottfried Keller</persName>
  <date notBefore="1930" notAfter="1931"/></correspAction>
  <correspAction type="received"><persName ref="http://d-nb.info/gnd/{WALSER}">Max Frisch</persName>
</correspAction></correspDesc>
</profileDesc></teiHeader></TEI>"""
TEI = f"""<TEI><text><body>
<p>An <persName n="a>b" ref="http://viaf.org/viaf/1« {GND_URI}{WALSER}»">Robert<lb/>Wal<lb break="no"/><choice
><sic>zer</sic><corr>ser</corr></choice></persName> &amp; <persName ref="#k">Robert Walser</persName></p>
<p><name type="person"« ref="{GND_URI}{WALSER}"»>Robert Walser</name>, <name type="ship">Robert Walser</name>,
<name type="person"><persName« ref="{GND_URI}{WALSER}"»>Robert Walser</persName></name></p>
<listPerson><person xml:id="k">
  «<idno type="uri">{GND_URI}{WRITER}</idno>
  »<persName><forename>Gottfried</forename><surname>Keller</surname></persName>
  <birth when="1819-07-19"/><death>1890</death>
  <listPerson><person><persName>Max Frisch</persName><idno type="GND">{WALSER}</idno></person></listPerson>
</person><person><persName>Robert Walser</persName><idno>{GND_URI}{WALSER}</idno>
  <listPerson><person><persName>Robert Walser</persName><note>his sister</note></person></listPerson>
</person></listPerson></body></text></TEI>"""
EAD = f"""<!DOCTYPE ead SYSTEM "ead.dtd"><ead><archdesc><dsc>
<c01 id="a"><did><unitdate normal="18500301/18510101"/></did><c02><did><origination>
  <persname role="Verfasser"« source="GND" authfilenumber="{WRITER}"»>Gottfried Keller</persname>
</origination></did></c02></c01>
<c01><did><unitdate>2001</unitdate></did><controlaccess>
  <persname source="local" normal="Walser, Robert"« authfilenumber="{GND_URI}{WALSER}"»>R. W.</persname>
  <persname source="GND" authfilenumber="«{FRISCH}»">Frisch, Max</persname>
  <persname normal="Frisch, Max"« source="GND" authfilenumber="{FRISCH}"»/>
  <persname source="KPE" authfilenumber="123">Walser, Robert</persname>
  <persname source="GND" authfilenumber="{WALSER}">Max Frisch</persname>
  <persname« source="GND" identifier="{FRISCH}"»><part>Frisch</part><part>Max</part></persname>
</controlaccess></c01></dsc></archdesc></ead>"""
FILES = pytest.mark.parametrize("text", [MARC, CMIF, TEI, EAD], ids=["MARC", "CMIF", "TEI", "EAD"])


def before(text):
    return re.sub("«[^»]*»", "", text)


def after(text):
    return re.sub("[«»]", "", text)


def saved(tmp_path, text):
    (path := tmp_path / "in.xml").write_bytes(before(text).encode())
    return path


def accept_all(path, **options):
    return link_names(path, autonomy="draft", script=["a"], use_model=False, **options)


def fill_in(sheet, typed):
    workbook = load_workbook(sheet)
    header, *rows = workbook.active.rows
    for row in rows:
        row[[cell.value for cell in header].index("gnd")].value = typed
    workbook.save(sheet)


@FILES
@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("latin-1", "\n")]
)
def test_only_the_new_numbers_differ(tmp_path, text, encoding, newline):
    text = text.replace("\n", newline).replace("UTF-8", encoding.removesuffix("-sig"))
    (path := tmp_path / "in.xml").write_bytes(before(text).encode(encoding))
    assert accept_all(path).out.read_bytes() == after(text).encode(encoding)


@FILES
def test_she_reviews_in_a_sheet(tmp_path, text):
    out = link_names(path := saved(tmp_path, text), use_model=False).out
    assert out.read_bytes() == path.read_bytes()
    fill_in(sheet := tmp_path / "in-linked.xlsx", "yes")
    reviewed = sheet.read_bytes()
    link_names(path, decisions=sheet, use_model=False)
    assert (out.read_text("utf-8"), sheet.read_bytes()) == (after(text), reviewed)
    sheet.unlink()
    with pytest.raises(WorkshopError, match="holds decisions"):
        link_names(path)


def test_a_reviewed_sheet_gives_only_the_copy_under_any_name(tmp_path):
    link_names(path := saved(tmp_path, MARC), use_model=False)
    fill_in(sheet := tmp_path / "in-linked.xlsx", "yes")
    out = link_names(path, out=tmp_path / "final.xml", decisions=sheet, use_model=False).out
    assert (out.read_text("utf-8"), list(tmp_path.glob("*.xlsx"))) == (after(MARC), [sheet])


@FILES
def test_an_audit_finds_the_wrong_number(tmp_path, text):
    result = audit_links(saved(tmp_path, text))
    wrong = [row.suggested_gnd for row in result.rows if row.status == "wrong"]
    assert (result.out.name, wrong) == ("in-audited.xlsx", [FRISCH])


def test_a_sheet_writes_nothing_to_a_name_that_has_changed_in_the_file(tmp_path, capsys):
    sheet = link_names(saved(tmp_path, MARC), out=tmp_path / "names.xlsx").out
    fill_in(sheet, "yes")
    changed = MARC.replace("Walser, Robert", "Walser, Martin")
    out = link_names(saved(tmp_path, changed), decisions=sheet).out
    assert out.read_text("utf-8").count("(DE-588)") == 2
    assert "1 links were not written" in capsys.readouterr().out


def test_act_links_an_author_whose_book_appeared_after_his_death(tmp_path):
    with online(Lobid([Record(WRITER, "Person", "Keller, Gottfried", birth="1819", death="1890")])):
        assert WRITER in link_names(saved(tmp_path, MARC), autonomy="act").out.read_text("utf-8")


def as_binary(text):
    [record] = parse_xml_to_array(io.BytesIO(text.encode()))
    return record.as_marc()


def test_binary_marc_keeps_its_other_bytes_and_its_character_set(tmp_path):
    def marc_8(text):
        data = as_binary(text.replace("Stiller", "Graf Öderland"))
        return data[:9] + b" " + data[10:].replace("Ö".encode(), b"\xe8O") + b"\n"

    (path := tmp_path / "in.mrc").write_bytes(marc_8(before(MARC)) * 2)
    written = accept_all(path).out.read_bytes()
    assert written == marc_8(after(MARC)) * 2
    assert next(MARCReader(written))["600"]["t"] == "Graf Öderland"


def test_binary_marc_in_utf_8_keeps_its_other_bytes(tmp_path):
    text = MARC.replace("Stiller", "Graf Öderland, Łódź")
    (path := tmp_path / "in.mrc").write_bytes(as_binary(before(text)))
    assert accept_all(path).out.read_bytes() == as_binary(after(text))


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"out": "in.xml"}, "never overwritten"),
        ({"out": "out.mrc"}, "keeps its format"),
        ({"birth": "born"}, "no table"),
        ({"reviewed": True}, "--decisions"),
    ],
)
def test_a_wrong_option_gets_its_cause_and_no_output(tmp_path, monkeypatch, options, cause):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(WorkshopError, match=cause):
        link_names(saved(tmp_path, MARC), **options)
    assert [path.name for path in tmp_path.iterdir()] == ["in.xml"]


def datafield(tag, indicator, **subfields):
    content = "".join(f'<subfield code="{code[-1]}">{text}</subfield>' for code, text in subfields.items())
    return f'<record><datafield tag="{tag}" ind1="{indicator}">{content}</datafield></record>'


def tei_letter(date, body=""):
    action = f"<correspAction><persName>Klee</persName><date {date}/></correspAction>"
    return f"<TEI><teiHeader><correspDesc>{action}</correspDesc></teiHeader>{body}</TEI>"


def ead_unit(content):
    return f"<ead><archdesc><did><unitdate>um 1850</unitdate></did>{content}</archdesc></ead>"


@pytest.mark.parametrize(
    ("text", "names"),
    [
        (datafield(700, 3, a="Mann"), [("Mann", "Family", "")]),
        (datafield(710, 1, a="Bern"), [("Bern", "PlaceOrGeographicName", "")]),
        (datafield(650, 1, a="Letters", code_2="fast"), []),
        (datafield(650, 1, a="Brief", code_2="gnd"), [("Brief", "SubjectHeading", "")]),
        (datafield(100, 1, a="Klee").replace("<record>", "<record><leader>00000nz</leader>"), []),
        (tei_letter('when="--07-19"'), [("Klee", "Person", "")]),
        (tei_letter('notBefore="1900"'), [("Klee", "Person", "after 1900")]),
        (
            tei_letter(
                'when="1900"', "<persName>Ke<del>h</del>ller</persName><note><orgName>SRG</orgName></note>"
            ),
            [("Klee", "Person", "1900"), ("Keller", "Person", "before 1901"), ("SRG", "CorporateBody", "")],
        ),
        (ead_unit('<index><persname relator="aut">Klee</persname></index>'), [("Klee", "Person", "um 1850")]),
        (ead_unit("<index><persname>Klee</persname></index>"), [("Klee", "Person", "before 1851")]),
        (ead_unit("<acqinfo><persname>Klee</persname><name>Bern</name></acqinfo>"), [("Klee", "Person", "")]),
    ],
)
def test_a_name_comes_with_its_type_and_what_the_date_says_of_it(tmp_path, text, names):
    file = open_library_file(saved(tmp_path, text), [])
    assert [(name.text, name.type, name.when) for name in file.names()] == names


def test_each_name_in_the_real_files_gets_a_number_in_its_own_place(shared, tmp_path):
    paths = sorted((shared / "formats").glob("*/*.xml"))
    assert len(paths) > 30
    for path in paths:
        file = open_library_file(path, [])
        names = list(file.names())
        free = [name for name in names if name.slot and not name.number]
        numbers = {name.slot: f"{count}-0" for count, name in enumerate(free, 1000)}
        (copy := tmp_path / path.name).write_bytes(b"".join(file.with_numbers(numbers)))
        expected = [(name.text, numbers.get(name.slot, name.number)) for name in names]
        assert [(name.text, name.number) for name in open_library_file(copy, []).names()] == expected


def test_an_empty_line_before_the_xml_declaration_is_named(tmp_path):
    (tmp_path / "in.xml").write_text('\n<?xml version="1.0"?><collection><record/></collection>', "utf-8")
    with pytest.raises(WorkshopError, match="declaration not at start"):
        link_names(tmp_path / "in.xml")

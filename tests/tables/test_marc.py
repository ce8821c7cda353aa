import pytest
from pymarc import Field, Indicators, Record, Subfield

from workshop.errors import WorkshopError
from workshop.tables.marc import is_marc, read_marc

FIELDS = (
    '<datafield tag="100" ind1="1" ind2=" "><subfield code="a">Dürrenmatt &amp; Co</subfield></datafield>'
)
RECORD = f'<record><leader>00000nam a22</leader><controlfield tag="001">7</controlfield>{FIELDS}</record>'
PREFIXED = RECORD.replace("<", "<m:").replace("<m:/", "</m:")


def binary():
    author = Field("100", Indicators("1", " "), [Subfield("a", "Dürrenmatt & Co")])
    return Record(fields=[Field("001", data="7"), author]).as_marc()


def unmarked(data):
    return data[:9] + b" " + data[10:]


@pytest.mark.parametrize(
    "content",
    [
        f"<collection>{RECORD}{RECORD}</collection>".encode(),
        f"<collection>{RECORD}{RECORD}</collection>".encode("utf-16"),
        f'<?xml version="1.0" encoding="cp1252"?><collection>{RECORD}{RECORD}</collection>'.encode("cp1252"),
        f'<m:collection xmlns:m="http://www.loc.gov/MARC21/slim">{PREFIXED}{PREFIXED}</m:collection>'.encode(),
        f"<OAI-PMH><record><header/></record><record>{RECORD}</record>{RECORD}</OAI-PMH>".encode(),
        binary() + binary(),
        binary() + b"\r\n" + binary() + b"\n",
        unmarked(binary()) + unmarked(binary()).replace("ü".encode(), b"\xe8u"),  # UTF-8, then MARC-8
    ],
)
def test_every_form_gives_the_same_records(tmp_path, content):
    (path := tmp_path / "export").write_bytes(content)
    assert is_marc(path)
    assert [(one["001"].data, one["100"]["a"]) for one in read_marc(path)] == [("7", "Dürrenmatt & Co")] * 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b'<!DOCTYPE record [<!ENTITY a "b">]><record/>', "entity 'a'"),
        (b'<!DOCTYPE record SYSTEM "marc.dtd">\n<record>&uuml;</record>', "Line 2 .* entity 'uuml'"),
        (f"<collection>\n{RECORD}".encode(), "not well-formed XML: .* line 2"),
        (b"<collection/>", "no MARC records"),
        (b"<record>" * 300, "nested"),
        (binary() + binary()[:-5], "Record 2 .* damaged"),
    ],
)
def test_a_bad_file_gets_its_cause(tmp_path, content, cause):
    (path := tmp_path / "export").write_bytes(content)
    with pytest.raises(WorkshopError, match=cause):
        list(read_marc(path))

from benchmarks.linking_lobid import Lobid, member, online
from benchmarks.linking_names import invented_namesakes
from workshop.cli import main
from workshop.linking import audit_links
from workshop.records.record import GND_URI, Record

WRITER = Record("11856109X", "Person", "Keller, Gottfried", birth="1819", death="1890")
POLITICIAN = Record("131837702", "Person", "Keller, Gottfried", birth="1873", death="1945")
FORMER, UNKNOWN = (one.gnd for one in invented_namesakes(2))
CASES = [
    ("Gottfried Keller (1819-1890)", f"(DE-588){WRITER.gnd}", "ok", WRITER.gnd, ""),
    ("Gottfried Keller (1819-1890)", POLITICIAN.gnd, "wrong", POLITICIAN.gnd, WRITER.gnd),
    ("Max Frisch", WRITER.gnd, "wrong", WRITER.gnd, ""),
    ("Gottfried Keller (1820-1890)", WRITER.gnd, "doubtful", WRITER.gnd, ""),
    ("Gottfried Keller", FORMER, "merged", WRITER.gnd, ""),
    ("Gottfried Keller (1873-)", UNKNOWN, "unknown", "", POLITICIAN.gnd),
    ("Gottfried Keller", "118561091", "invalid", "", ""),
    ("Gottfried Keller", "", "empty", "", ""),
]


def test_an_audit_tells_wrong_merged_and_unknown_numbers(tmp_path):
    (source := tmp_path / "in.csv").write_text("Name,GND-ID\n" + "".join(f"{a},{b}\n" for a, b, *_ in CASES))
    with online(Lobid([member(WRITER) | {"deprecatedUri": [GND_URI + FORMER]}, POLITICIAN])):
        result = audit_links(source)
    assert [(row.status, row.current_gnd, row.suggested_gnd) for row in result.rows] == [
        one[2:] for one in CASES
    ]
    assert result.out.read_text("utf-8").splitlines()[2].startswith(f"{CASES[1][0]},{POLITICIAN.gnd},wrong,")


def test_a_number_is_unknown_only_if_the_gnd_says_so(tmp_path):
    (source := tmp_path / "in.csv").write_text(f"name,gnd\nAda Muster,{UNKNOWN}\n")
    assert audit_links(source).counts == {"not_in_offline_data": 1}
    with online(lambda exchange: exchange.reply("<html>Log in</html>")):
        assert audit_links(source).counts == {"lookup_failed": 1}


def test_a_number_counts_wherever_it_stands_in_a_cell(tmp_path):
    field = f"$$a Keller, Gottfried $$0 (IDREF)027088413 $$0 (DE-588){POLITICIAN.gnd} $$4 aut"
    (source := tmp_path / "in.tsv").write_text(f"name\tcopy\n{field}\t{field}\nMax Frisch\t\n")
    for gnd in (None, "name", "copy"):
        rows = audit_links(source, gnd=gnd).rows
        assert [(row.status, row.current_gnd) for row in rows] == [("ok", POLITICIAN.gnd), ("empty", "")]


def test_the_command_audits(tmp_path, capsys):
    (tmp_path / "in.csv").write_text(f"who,id\nMax Frisch,{WRITER.gnd}\n")
    main(["audit", str(tmp_path / "in.csv"), "--column", "who", "--gnd", "id"])
    assert "in-audited.csv: 1 wrong" in capsys.readouterr().out


def test_a_merged_number_inside_the_names_cell_is_merged_and_not_doubtful(tmp_path):
    (source := tmp_path / "in.csv").write_text(f"name\nGottfried Keller (DE-588){FORMER}\n")
    with online(Lobid([member(WRITER) | {"deprecatedUri": [GND_URI + FORMER]}])):
        [row] = audit_links(source).rows
    assert (row.status, row.current_gnd) == ("merged", WRITER.gnd)

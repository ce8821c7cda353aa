"""Reading a table and writing it with eleven more columns, beside openpyxl and pandas.

python -m benchmarks.tables    needs the packages in PEERS
"""

import random
import tempfile
from datetime import date, timedelta
from pathlib import Path

from benchmarks.common import best_seconds, load, markdown, save, versions, versions_line
from workshop.tables import Column, read_table, with_columns, write_file

PEERS = ["openpyxl", "pandas", "python-calamine", "XlsxWriter"]
RUNS = [(".xlsx", 100, 9), (".xlsx", 10_000, 3), (".csv", 100_000, 3)]
"""The kind of file, its rows, and how often it is timed."""
HEADER = ["number", "name", "date", "place", "pages", "note"]
ADDED = 11


def words(chance, count):
    return " ".join("".join(chance.choices("abdefghiklmnorstuäöü", k=7)) for _ in range(count))


def write_input(path, rows):
    import pandas

    chance = random.Random(1)
    places = [words(chance, 1) for _ in range(50)]

    def row(number):
        day = date(1901, 1, 1) + timedelta(chance.randrange(30_000))
        return [number, words(chance, 2), day, chance.choice(places), chance.randrange(40), words(chance, 5)]

    frame = pandas.DataFrame(map(row, range(rows)), columns=HEADER)
    if path.suffix == ".csv":
        frame.to_csv(path, index=False)
    else:
        frame.to_excel(path, index=False, engine="xlsxwriter")
    return {f"added_{n}": [words(chance, 1 + n % 3) for _ in range(rows)] for n in range(ADDED)}


def ours(path, out, columns):
    table = read_table(path, "name")
    write_file(out, with_columns(table, [Column(*column) for column in columns.items()], out))


def with_openpyxl(path, out, columns):
    from openpyxl import load_workbook

    workbook = load_workbook(path)
    for place, (header, cells) in enumerate(columns.items(), len(HEADER) + 1):
        for line, text in enumerate([header, *cells], 1):
            workbook.active.cell(line, place, text)
    workbook.save(out)


def with_pandas(path, out, columns):
    """With its fastest reader and writer."""
    import pandas

    if path.suffix == ".csv":
        pandas.read_csv(path, dtype=str, na_filter=False).assign(**columns).to_csv(out, index=False)
    else:
        frame = pandas.read_excel(path, engine="calamine")
        frame.assign(**columns).to_excel(out, index=False, engine="xlsxwriter")


def measured(suffix, rows, repeats):
    contenders = {"workshop": ours, "pandas": with_pandas}
    if suffix == ".xlsx":
        contenders["openpyxl"] = with_openpyxl
    with tempfile.TemporaryDirectory() as scratch:
        path, out = Path(scratch) / f"in{suffix}", Path(scratch) / f"out{suffix}"
        columns = write_input(path, rows)
        best = best_seconds(contenders, path, out, columns, repeats=repeats)
    return {"kind": suffix, "rows": rows, "seconds": best}


def table() -> str:
    results = load("tables")
    rows = []
    for run in results["runs"]:
        others = dict(run["seconds"])
        own = others.pop("workshop")
        ratios = ", ".join(f"{name} {taken / own:.1f}" for name, taken in others.items())
        rows.append([run["kind"], f"{run['rows']:,}", f"{own:.3f}", ratios])
    header = ["File", "Rows", "Seconds", "Peer's time ÷ ours"]
    return f"{markdown(header, rows)}\n\n{versions_line(results)}"


def main():
    save("tables", {"versions": versions(PEERS), "runs": [measured(*run) for run in RUNS]})
    print(table())


if __name__ == "__main__":
    main()

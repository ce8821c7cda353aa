"""The local copy of the GND: importing, searching and linking, beside an earlier release.

python -m benchmarks.gnd_copy SHARED RELEASE [--sizes 100000 1000000]

SHARED is the folder of `benchmarks.linking`, and RELEASE a checkout of the earlier release.
The larger sets are generated, and deleted afterwards. Runs on Linux.
"""

import argparse
import gzip
import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from random import Random

from benchmarks.common import cost_of, load, markdown, read_jsonl, save, workshop, write_csv
from benchmarks.linking_names import Population, bulky, table_rows

ROOT = Path(__file__).resolve().parents[1]
SEED, NAMES = 11, 500
SEARCHES = """
import csv, json, statistics, sys, time
from workshop.tools import search_gnd

def milliseconds(name, type):
    began = time.process_time()
    search_gnd(name.partition(" (")[0][:200], type)
    return 1000 * (time.process_time() - began)

milliseconds("Anon Ymus", "Person")  # loads the tables of words
times = [milliseconds(**row) for row in csv.DictReader(open(sys.argv[1], encoding="utf-8"))]
print(json.dumps({"median": statistics.median(times), "p99": statistics.quantiles(times, n=100)[-1]}))
"""


def measure(checkout, dump, rows):
    """With the package of that checkout, in processes of its own."""
    with tempfile.TemporaryDirectory() as folder:
        settings = {"WORKSHOP_OFFLINE": "1", "WORKSHOP_DATA": folder, "WORKSHOP_CACHE": folder}
        settings |= {"WORKSHOP_GND_COPY": folder, "PYTHONPATH": str(checkout)}
        write_csv(Path(folder, "names.csv"), ("name", "type"), ((row["name"], row["type"]) for row in rows))
        search = [sys.executable, "-c", SEARCHES, "names.csv"]
        link = workshop("link", "names.csv", "--autonomy", "act", "--no-model")
        return {
            "import": cost_of(workshop("import-gnd", dump, "--complete"), folder, **settings),
            "copy_mb": Path(folder, "gnd.sqlite").stat().st_size / 2**20,
            "search": json.loads(subprocess.check_output(search, cwd=folder, env=os.environ | settings)),
            "link": cost_of(link, folder, **settings),
        }


def side_by_side(origin, members, rows, release):
    with tempfile.TemporaryDirectory() as folder:
        with gzip.open(
            dump := Path(folder, "dump.jsonl.gz"), "wt", encoding="utf-8", compresslevel=1
        ) as file:
            sizes = [file.write(json.dumps(member, ensure_ascii=False) + "\n") for member in members]
        names = rows()[:NAMES]
        today, earlier = measure(ROOT, dump, names), measure(release, dump, names)
    return {"records": len(sizes), "origin": origin, "today": today, "release": earlier}


def real(shared, release):
    members = read_jsonl(shared / "gnd" / "born-1850s.jsonl.gz")
    rows = [{"name": one["preferredName"], "type": "Person"} for one in Random(SEED).sample(members, NAMES)]
    return side_by_side("real", members, lambda: rows, release)


def generated(size, release):
    population, sample, chance = Population(size, SEED), [], Random(SEED)

    def members():
        for record in population.records():
            if chance.random() < 5 * NAMES / size:
                sample.append(record)
            yield bulky(record)

    return side_by_side("generated", members(), lambda: table_rows(population, sample, NAMES), release)


def table():
    sets = load("gnd_copy")["sets"]
    cells = {
        "`import-gnd`": "{import[seconds]:.1f} s, {import[megabytes]} MB",
        "The file": "{copy_mb:.0f} MB",
        "`search_gnd`: median, 99th percentile": "{search[median]:.1f} ms, {search[p99]:.1f} ms",
        f"`link`, {NAMES} names": "{link[seconds]:.1f} s, {link[megabytes]} MB",
    }
    header = ["Today (release 0.2)", *(f"{one['records']:,} {one['origin']} records" for one in sets)]
    rows = [
        [label, *(f"{cell.format(**one['today'])} ({cell.format(**one['release'])})" for one in sets)]
        for label, cell in cells.items()
    ]
    return markdown(header, rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shared", type=Path)
    parser.add_argument("release", type=lambda text: Path(text).resolve())
    parser.add_argument("--sizes", type=int, nargs="*", default=[100_000])
    given = parser.parse_args()
    sets = [real(given.shared, given.release), *(generated(size, given.release) for size in given.sizes)]
    save("gnd_copy", {"version": 2, "sets": sets})
    print(table())


if __name__ == "__main__":
    main()

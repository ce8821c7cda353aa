"""The local copy of the GND: importing, searching and linking, beside a stand-in for lobid.

python -m benchmarks.gnd_copy NAMES [--sizes 100000 1000000]

NAMES is the folder of `benchmarks.linking`. The larger sets are generated, and deleted afterwards.
A million records need 4 GB of memory for the stand-in. Runs on Linux.
"""

import argparse
import csv
import gzip
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path
from random import Random
from unittest import mock

from benchmarks.linking import SETS, link
from benchmarks.linking_lobid import Lobid, online
from benchmarks.linking_names import Population, bulky, table_rows
from workshop.files import write_json
from workshop.sources.local import gnd_copy
from workshop.tools import search_gnd

RESULTS = Path(__file__).parent / "results" / "gnd_copy.json"
SEED, NAMES, COMPARED, TIMED, REPLY_SECONDS = 11, 10_000, 2000, 400, 0.1
# Linux counts a parent's memory toward its child's peak, so the command reports its own.
MEASURED = """
import re, sys
from workshop.cli import main
try:
    main()
finally:
    print(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1])
"""


def command(*arguments):
    """The seconds and the peak memory of a `workshop` command."""
    began, before = time.monotonic(), os.times()
    run = subprocess.run(
        [sys.executable, "-c", MEASURED, *map(str, arguments)], capture_output=True, check=True
    )
    after = os.times()
    processor = after.children_user + after.children_system - before.children_user - before.children_system
    megabytes = int(run.stdout.split()[-1]) // 1024
    return {"seconds": time.monotonic() - began, "processor": processor, "megabytes": megabytes}


@contextmanager
def with_copy(folder):
    with mock.patch.dict(os.environ, WORKSHOP_GND_COPY=str(folder)):
        yield


def search_times(rows):
    """Milliseconds of processor time for the tool, with its wider search where the first finds no bearer."""

    def once(name, type="Person"):
        began = time.process_time()
        search_gnd(name, type)
        return 1000 * (time.process_time() - began)

    once("Anon Ymus")  # loads the tables of words
    times = [once(row["name"].partition(" (")[0][:200], row["type"]) for row in rows[:1000]]
    common = statistics.median(once("Müller") for _ in range(9))
    return {
        "median": statistics.median(times),
        "p99": statistics.quantiles(times, n=100)[-1],
        "common": common,
    }


def link_command(rows, parent):
    folder = Path(tempfile.mkdtemp(dir=parent))  # a job of its own, with nothing to resume
    with (folder / "names.csv").open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([("name", "type"), *((row["name"], row["type"]) for row in rows)])
    return command("link", folder / "names.csv", "--autonomy", "act", "--no-model")


def beside_lobid(lobid, rows, folder):
    """The same rows through both: the last for the time, and the first for the outcomes.

    The timed runs are commands. In this process, Python would stop to sweep the stand-in's gigabytes.
    """
    timed, rows = rows[-TIMED:], rows[:COMPARED]
    with with_copy(folder):
        seconds, ours = link_command(timed, folder)["seconds"], link(rows)
    with online(lobid):
        theirs = link(rows)
    lobid.seconds = REPLY_SECONDS
    with online(lobid):
        ratio = link_command(timed, folder)["seconds"] / seconds
    pairs = list(zip(ours, theirs, strict=True))
    return {
        "compared": len(rows),
        "same_suggestion": sum(one.suggested_gnd == other.suggested_gnd for one, other in pairs),
        "same_status": sum(one.status == other.status for one, other in pairs),
        "times_as_fast": ratio,
    }


def measure(members, rows_for):
    with tempfile.TemporaryDirectory() as name:
        folder, dump = Path(name), Path(name, "dump.jsonl.gz")
        with gzip.open(dump, "wt", encoding="utf-8", compresslevel=1) as file:
            size = sum(file.write(json.dumps(one, ensure_ascii=False) + "\n") for one in members)
        rows = rows_for()
        with with_copy(folder):
            result = {"import": command("import-gnd", dump, "--complete"), "link": link_command(rows, folder)}
            records, copy = sum(gnd_copy.current().counts.values()), gnd_copy.location().stat().st_size
            result |= {"search": search_times(rows), "records": records, "names": len(rows)}
        with gzip.open(dump) as file:
            lobid = Lobid(map(json.loads, file))
        return result | beside_lobid(lobid, rows, folder) | {"dump_mb": size / 2**20, "copy_mb": copy / 2**20}


def real(folder):
    rows_file, records_file = SETS["catalogues"]
    with (folder / rows_file).open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return measure(map(json.loads, (folder / records_file).read_bytes().splitlines()), lambda: rows)


def generated(size):
    population, sample, chance = Population(size, SEED), [], Random(SEED)

    def members():
        for record in population.records():
            sample.extend([record] * (chance.random() < 5 * NAMES / size))
            yield bulky(record)

    return measure(members(), lambda: table_rows(population, sample, NAMES))


def cost(run):
    return f"{run['seconds']:.1f} s ({run['processor']:.1f} s), {run['megabytes']} MB"


def table():
    sets = json.loads(RESULTS.read_text("utf-8"))["sets"]
    lines = {
        "Input, unpacked; the copy": lambda one: f"{one['dump_mb']:,.0f} MB; {one['copy_mb']:,.0f} MB",
        "`import-gnd`": lambda one: cost(one["import"]),
        "`search_gnd`: median; 99th percentile": lambda one: "{median:.1f} ms; {p99:.1f} ms".format(
            **one["search"]
        ),
        "`search_gnd` for Müller": lambda one: f"{one['search']['common']:.1f} ms",
        "`link` at `act`": lambda one: f"{one['names']:,} names: {cost(one['link'])}",
        "Times as fast as the stand-in": lambda one: f"{one['times_as_fast']:.0f}",
        "Same suggestion; same status": lambda one: "{same_suggestion}; {same_status} of {compared}".format(
            **one
        ),
    }
    rows = [["", *(f"{one['records']:,} {one['origin']} records" for one in sets)], ["---"] * (len(sets) + 1)]
    rows += [[label, *map(cell, sets)] for label, cell in lines.items()]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("names", type=Path)
    parser.add_argument("--sizes", type=int, nargs="+", default=[100_000, 1_000_000])
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as empty:
        os.environ.update(
            WORKSHOP_OFFLINE="1", WORKSHOP_DATA=empty, WORKSHOP_CACHE=empty, WORKSHOP_GND_COPY=empty
        )
        sets = [real(arguments.names) | {"origin": "real"}]
        sets += [generated(size) | {"origin": "generated"} for size in arguments.sizes]
    write_json(RESULTS, {"version": 1, "sets": sets})
    print(table())


if __name__ == "__main__":
    main()

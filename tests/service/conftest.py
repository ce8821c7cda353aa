import json
import re
import subprocess
import sys
from contextlib import contextmanager

import pytest

from benchmarks.linking_lobid import member
from workshop.records.record import GND_URI, Record
from workshop.sources.gnd_import import import_gnd

WRITER = Record(
    "11856109X",
    "Person",
    "Keller, Gottfried",
    birth="1819-07-19",
    death="1890-07-15",
    occupations=("Schriftsteller",),
    birthplace="Zürich",
    description="<script>alert(1)</script>",
)
POLITICIAN = Record(
    "131837702", "Person", "Keller, Gottfried", birth="1873", death="1945", birthplace="Aarau"
)
UNIVERSITY = Record("2023768-6", "CorporateBody", "Universität Bern")
MEMBERS = [
    member(WRITER)
    | {"affiliation": [{"id": GND_URI + UNIVERSITY.gnd, "label": UNIVERSITY.name}]},  # invented
    member(POLITICIAN),
    member(UNIVERSITY),
]


@contextmanager
def serving():
    """`workshop serve` with today's settings. Gives its address."""
    command = [sys.executable, "-m", "workshop", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield next(found[0] for line in server.stdout if (found := re.search(r"http://\S+", line)))
        finally:
            server.terminate()


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    """The address of a service with a complete copy of three records."""
    folder = tmp_path_factory.mktemp("copy")
    (dump := folder / "dump.jsonl").write_text("\n".join(map(json.dumps, MEMBERS)), "utf-8")
    with pytest.MonkeyPatch.context() as patch:
        for name in ("WORKSHOP_GND_COPY", "WORKSHOP_CACHE", "WORKSHOP_DATA"):
            patch.setenv(name, str(folder))
        patch.setenv("WORKSHOP_OFFLINE", "1")
        import_gnd(dump, complete=True)
        with serving() as url:
            patch.undo()
            yield url

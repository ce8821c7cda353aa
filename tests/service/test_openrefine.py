"""A real OpenRefine reconciles a column with the service, and adds another from it."""

import json
import shutil
import socket
import subprocess
import time
from contextlib import suppress
from urllib.parse import parse_qs, urlsplit

import psutil
import pytest
import requests

from tests.service.conftest import POLITICIAN, WRITER

TABLE = """name,born,died
Gottfried Keller,1819,1890
Gottfried Keller,,
Gottfried Keller,1873,1945
Ada Muster,,
"""
EVERY_ROW = {"facets": [], "mode": "row-based"}
PATIENCE = 180  # seconds


def wait_for(condition):
    deadline = time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        with suppress(requests.ConnectionError):
            if condition():
                return
        time.sleep(0.3)
    pytest.fail("OpenRefine did not get there in time.")


@pytest.fixture
def openrefine(tmp_path):
    """The address of its commands."""
    if not (program := shutil.which("openrefine")):
        pytest.skip("no OpenRefine")
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    command = [program, "-p", str(port), "-d", str(tmp_path), "-m", "512M", "-x", "refine.headless=true"]
    process = psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.STDOUT)
    url = f"http://127.0.0.1:{port}/command/core"
    try:
        wait_for(lambda: requests.get(f"{url}/get-version").ok)
        yield url
    finally:
        for one in [*process.children(recursive=True), process]:
            with suppress(psutil.NoSuchProcess):
                one.kill()
        process.wait()


def post(url, command, **options):
    token = requests.get(f"{url}/get-csrf-token").json()["token"]
    return requests.post(f"{url}/{command}", params={"csrf_token": token}, allow_redirects=False, **options)


def apply(url, project, operation):
    form = {"project": project, "operations": json.dumps([{"engineConfig": EVERY_ROW, **operation}])}
    assert post(url, "apply-operations", data=form).json()["code"] in ("ok", "pending")
    wait_for(lambda: not requests.get(f"{url}/get-processes", {"project": project}).json()["processes"])


def test_openrefine_reconciles_and_extends_a_column(openrefine, service):
    made = post(openrefine, "create-project-from-upload", files={"project-file": ("names.csv", TABLE)})
    [project] = parse_qs(urlsplit(made.headers["Location"]).query)["project"]
    manifest = requests.get(service).json()
    spaces = {name: manifest[name] for name in ("identifierSpace", "schemaSpace")}
    columns = {"born": "dateOfBirth", "died": "dateOfDeath"}
    config = {
        "mode": "standard-service",
        "service": service,
        "type": {"id": "Person", "name": "Person"},
        "autoMatch": True,
        "columnDetails": [
            {"column": name, "propertyName": id, "propertyID": id} for name, id in columns.items()
        ],
    }
    apply(openrefine, project, {"op": "core/recon", "columnName": "name", "config": config | spaces})
    extension = {"baseColumnName": "name", "endpoint": service, "columnInsertIndex": 1, **spaces}
    extension["extension"] = {"properties": [{"id": "placeOfBirth", "name": "Place of birth"}]}
    apply(openrefine, project, {"op": "core/extend-reconciled-data", **extension})

    table = requests.get(f"{openrefine}/get-rows", {"project": project, "limit": 10}).json()
    judgements = [table["pool"]["recons"][str(row["cells"][0]["r"])] for row in table["rows"]]
    assert [(one.get("m") or {}).get("id") for one in judgements] == [WRITER.gnd, None, POLITICIAN.gnd, None]
    assert [one["id"] for one in judgements[1]["c"]] == [WRITER.gnd, POLITICIAN.gnd]
    exported = post(openrefine, "export-rows", data={"project": project, "format": "tsv"}).content.decode()
    assert [line.split("\t")[1] for line in exported.splitlines()] == [
        "Place of birth",
        "Zürich",
        "",
        "Aarau",
        "",
    ]

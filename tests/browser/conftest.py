"""One `workshop lab` with no Ollama, and Chromium at the width of half a laptop's screen."""

import os
import re
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from tests.browser.participant import Participant
from workshop.course.lessons import lay_out

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
PATIENCE = 60_000  # milliseconds
TOKEN = "for-the-tests"
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic", "--disable-sync"]


@pytest.fixture(scope="session")
def chromium():
    driver = pytest.importorskip("playwright.sync_api")
    if not (program := next(filter(None, map(shutil.which, BROWSERS)), None)):
        pytest.skip("no Chromium")
    with driver.sync_playwright() as playwright:
        driver.expect.set_options(timeout=PATIENCE)
        yield playwright.chromium.launch(executable_path=program, args=QUIET)


@pytest.fixture(scope="session")
def lab(chromium, tmp_path_factory):
    """The address and the course folder. Her own profile would put another `pip` first."""
    home = tmp_path_factory.mktemp("laptop")
    lay_out(course := home / "Kurs für Dvořák")
    for profile in (".bashrc", ".profile"):
        (home / profile).write_text("export PATH=/usr/bin:/bin\n", "utf-8")
    with socket.socket() as no_ollama, (log := home / "lab.log").open("wb") as output:
        no_ollama.bind(("127.0.0.1", 0))
        environment = _laptop(home) | {"OLLAMA_HOST": f"127.0.0.1:{no_ollama.getsockname()[1]}"}
        command = [sys.executable, "-m", "workshop", "lab", "--tier", "8b", "--offline", "--no-browser"]
        command += ["--allow-root", "--ip=127.0.0.1", "--port=0", f"--IdentityProvider.token={TOKEN}"]
        server = psutil.Popen(command, cwd=course, env=environment, stdout=output, stderr=subprocess.STDOUT)
        try:
            yield _address(server, log), course
        finally:
            for process in [*server.children(recursive=True), server]:
                with suppress(psutil.NoSuchProcess):
                    process.kill()


def _laptop(home):
    unset = re.compile(r"WORKSHOP_|OLLAMA_|JUPYTER|XDG_|.*_PROXY$", re.IGNORECASE)
    kept = {name: value for name, value in os.environ.items() if not unset.match(name)}
    folders = {"HOME": home, "WORKSHOP_DATA": home / "data", "WORKSHOP_CACHE": home / "cache"}
    return kept | {"PATH": os.defpath} | {name: str(folder) for name, folder in folders.items()}


def _address(server, log):
    while not (found := re.search(r"http://127\.0\.0\.1:[1-9]\d*", log.read_text("utf-8", "replace"))):
        assert server.poll() is None, log.read_text("utf-8", "replace")
        time.sleep(0.1)
    return found[0]


@pytest.fixture
def page(chromium):
    context = chromium.new_context(viewport={"width": 800, "height": 900})
    context.set_default_timeout(PATIENCE)
    yield context.new_page()
    context.close()


@pytest.fixture
def she(page, lab):
    """A participant with fresh lessons. Her kernels end with the test."""
    address, course = lab
    shutil.rmtree(course / "notebooks")
    lay_out(course)
    yield Participant(page, address, TOKEN, course / "notebooks")
    for session in page.request.get(f"{address}/api/sessions?token={TOKEN}").json():
        page.request.delete(f"{address}/api/sessions/{session['id']}?token={TOKEN}")

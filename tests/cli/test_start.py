import errno
import shutil
import subprocess
import sys
import sysconfig
from importlib.metadata import files, version
from pathlib import Path

import pytest

import start


@pytest.fixture
def install_in(tmp_path, monkeypatch):
    """Installs in a folder whose path is so long, as on Windows without long paths or a network."""
    touch = Path.touch

    def limited(path):
        if len(str(path)) - len(str(tmp_path)) + len("C:") > 259:
            raise FileNotFoundError(errno.ENOENT, "No such file or directory")
        touch(path)

    def install(length):
        (root := tmp_path / ("k" * (length - len("C:/")))).mkdir()
        for name in ("pyproject.toml", "constraints.txt"):
            (root / name).touch()
        start.install(root)

    monkeypatch.setattr(Path, "touch", limited)
    monkeypatch.setattr(start.subprocess, "call", lambda command, **_: "install" in command)
    return install


@pytest.mark.parametrize(("length", "cause"), [(97, "Check the network"), (98, "too long for pip")])
def test_a_path_that_is_too_long_is_named_and_the_network_is_not_blamed(install_in, length, cause):
    with pytest.raises(SystemExit, match=cause):
        install_in(length)


def test_the_room_that_is_asked_for_holds_jupyterlabs_deepest_file():
    deepest = max(len(str(file)) for file in files("jupyterlab") if file.suffix != ".pyc")
    assert len("Lib/site-packages/") + deepest <= start.DEEPEST_FILE


def test_a_folder_with_accents_is_found_whatever_the_systems_encoding(tmp_path):
    root = tmp_path / "Kurs für Čapek"
    (packages := Path(sysconfig.get_path("purelib", "venv", {"base": root / ".venv"}))).mkdir(parents=True)
    (link := packages / "_editable_impl_workshop.pth").write_text(str(root), "utf-8")
    start.link_by_relative_path(root)
    assert (packages / link.read_text("cp1252")).samefile(root)


@pytest.fixture
def learners_files(tmp_path):
    for module in ("random", "signal", "hashlib", "json"):
        (tmp_path / f"{module}.py").write_text("raise SystemExit('The learner\\'s file ran.')", "utf-8")
    return tmp_path


def test_a_learners_file_beside_start_py_hides_no_standard_module(learners_files):
    shutil.copy(start.__file__, learners_files)
    run = subprocess.run([sys.executable, learners_files / "start.py"], capture_output=True, text=True)
    assert "Copy the whole folder" in run.stderr


def test_jupyter_starts_beside_a_learners_files(learners_files):
    command = [sys.executable, "-P", "-m", "workshop", "lab", "--version"]
    run = subprocess.run(command, cwd=learners_files, capture_output=True, text=True)
    assert (run.returncode, run.stderr, run.stdout.strip()) == (0, "", version("jupyterlab"))

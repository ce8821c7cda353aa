"""The USB stick. pip is not run here: the packages that it would be asked for are checked."""

import hashlib
import json
import os
import tomllib
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, requires, version
from pathlib import Path

import pytest
from nbformat.v4 import new_code_cell, new_notebook, new_output
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

import start
from tests.servers import serving
from workshop import settings
from workshop.course import bundle, lessons
from workshop.errors import WorkshopError
from workshop.sources import gnd
from workshop.sources.gnd_import import import_gnd


@pytest.fixture
def fill(tmp_path, monkeypatch):
    """Fills `tmp_path/stick` from an instructor's own course folder, and gives the course on the stick."""
    lessons.lay_out(tmp_path / "own")
    monkeypatch.chdir(tmp_path / "own")
    monkeypatch.setattr(bundle.subprocess, "call", lambda command, **_: 0)

    def filled(models=(), with_copy=False):
        bundle.fill(tmp_path / "stick", ["linux"], ["3.13"], models, with_copy)
        return max((tmp_path / "stick").glob("workshop-*"))

    return filled


@pytest.mark.parametrize("python", bundle.PYTHONS)
@pytest.mark.parametrize("system", bundle.SYSTEMS)
def test_the_packages_of_each_laptop_include_all_that_they_need_themselves(system, python):
    listed = {canonicalize_name(one.name): one.specifier for one in bundle.packages_for(system, python)}
    project = tomllib.loads((start.HERE / "pyproject.toml").read_text("utf-8"))
    needs = [*project["project"]["dependencies"], *project["build-system"]["requires"], "editables", "pip"]
    for name, wanted in listed.items():
        with suppress(PackageNotFoundError):  # it is for another system
            if version(name) in wanted:
                needs += requires(name) or []
    laptop = bundle.SYSTEMS[system] | {
        "platform_system": {"windows": "Windows", "linux": "Linux"}.get(system, "Darwin"),
        "python_version": python,
        "python_full_version": f"{python}.9",
    }
    needed = [need for need in map(Requirement, needs) if not need.marker or need.marker.evaluate(laptop)]
    assert {canonicalize_name(need.name) for need in needed} - set(listed) == set()


def test_her_text_and_recordings_are_handed_out_and_her_private_files_are_not(fill):
    code = new_code_cell('own_file("Rules")', outputs=[new_output("stream", text="a donor's name")])
    Path("notebooks/09_own.ipynb").write_text(json.dumps(new_notebook(cells=[code])), "utf-8")
    for name in (
        "notebooks/rules.txt",
        "notebooks/donors.csv",
        "notebooks/my-work/rules.txt",
        "fixtures/a.json",
    ):
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text("a donor's name" if "donors" in name or "work" in name else "hers", "utf-8")
    course = fill()
    for name in ("notebooks/rules.txt", "tier-8gb/rules.txt", "fixtures/a.json"):
        assert (course / name).read_text("utf-8") == "hers"
    assert 'tier=\\"4b\\"' in min(course.glob("tier-8gb/*.ipynb")).read_text("utf-8")
    assert [file for file in course.rglob("*.*") if b"a donor's name" in file.read_bytes()] == []


def test_the_course_goes_to_the_home_folder_and_a_second_time_keeps_her_edits(fill, tmp_path, monkeypatch):
    on_stick = fill()
    monkeypatch.setattr(Path, "home", lambda: tmp_path / "home")
    monkeypatch.setattr(start, "install", lambda course, wheels: None)
    course = start.copy_from_stick(on_stick.parent)
    (lesson := min(course.glob("notebooks/*.ipynb"))).write_text("edited", "utf-8")
    assert start.copy_from_stick(on_stick.parent) == course == tmp_path / "home" / on_stick.name
    assert lesson.read_text("utf-8") == "edited"
    assert (course / "workshop/tools.py").read_bytes() == (start.HERE / "workshop/tools.py").read_bytes()


def test_a_model_and_the_copy_reach_the_laptop(fill, tmp_path):
    manifest = json.dumps({"config": {"digest": "sha256:aa"}, "layers": [{"digest": "sha256:bb"}]})
    files = {
        "blobs/sha256-aa": "{}",
        "blobs/sha256-bb": "weights",
        "manifests/host/library/small/1b": manifest,
    }
    for name, text in (files | {"blobs/sha256-cc": "other", "manifests/host/library/other/1b": "{}"}).items():
        (tmp_path / "ollama" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "ollama" / name).write_text(text, "utf-8")
    reply = {
        "models": [{"model": "small:1b", "digest": hashlib.sha256(manifest.encode()).hexdigest()}],
        "modelfile": f"# FROM small:1b\nFROM {tmp_path / 'ollama/blobs/sha256-bb'}\n",
    }
    member = {"gndIdentifier": "900000001", "preferredName": "Muster, Ada", "type": ["Person"]}
    Path("one.jsonl").write_text(json.dumps(member), "utf-8")
    import_gnd("one.jsonl")
    with serving(lambda exchange: exchange.reply(reply)) as server:
        os.environ["OLLAMA_HOST"] = server.url
        with pytest.raises(WorkshopError, match="ollama pull large"):
            fill(["large"])
        stick = fill(["small:1b"], with_copy=True).parent

    os.environ["OLLAMA_MODELS"] = str(laptop := tmp_path / "laptop")
    settings.override(data=str(tmp_path / "data"))
    bundle.unpack(stick)
    arrived = [file for file in laptop.rglob("*") if file.is_file()]
    assert {file.relative_to(laptop).as_posix(): file.read_text("utf-8") for file in arrived} == files
    assert gnd.search("Ada Muster")["results"][0]["gnd"] == "900000001"


def test_what_cannot_be_bundled_is_refused_before_anything_is_written(fill, tmp_path):
    with pytest.raises(WorkshopError, match="import-gnd"):
        fill(with_copy=True)
    with pytest.raises(WorkshopError, match="intel-mac"):
        bundle.fill(tmp_path / "stick", ["macos"], ["3.13"], [], False)
    with pytest.raises(WorkshopError, match="another project"):
        bundle.fill(start.HERE, ["linux"], ["3.13"], [], False)
    assert not (tmp_path / "stick").exists()

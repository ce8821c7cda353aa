"""A USB stick for a room without a network. `start.py` installs from it.

The stick holds `start.py`, the course in a folder named after the time, `wheels/` with the Python
packages, and perhaps `models/` and `gnd.sqlite`.
"""

import errno
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
from collections.abc import Iterator, Sequence
from datetime import datetime
from pathlib import Path

import nbformat
from packaging.requirements import Requirement

from workshop import settings
from workshop.course import jupyter, lessons
from workshop.course.execution import read_notebook
from workshop.errors import WorkshopError
from workshop.files import replacing, write_file
from workshop.models import ollama
from workshop.sources.local import gnd_copy

PROJECT_FILES = ("pyproject.toml", "constraints.txt", "README.md", "LICENSE")
PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")
# For each system, what constraints.txt asks about it, and pip's names for the wheels that run on it.
SYSTEMS = {
    "windows": {"os_name": "nt", "sys_platform": "win32", "platform_machine": "AMD64"},
    "mac": {"os_name": "posix", "sys_platform": "darwin", "platform_machine": "arm64"},
    "intel-mac": {"os_name": "posix", "sys_platform": "darwin", "platform_machine": "x86_64"},
    "linux": {"os_name": "posix", "sys_platform": "linux", "platform_machine": "x86_64"},
}
WHEEL_TAGS = {
    "windows": ["win_amd64"],
    "mac": ["macosx_13_0_arm64"],
    "intel-mac": ["macosx_13_0_x86_64"],
    "linux": ["manylinux2014_x86_64", *(f"manylinux_2_{minor}_x86_64" for minor in range(17, 29))],
}


def fill(
    stick: Path, systems: Sequence[str], pythons: Sequence[str], models: Sequence[str], gnd: bool
) -> None:
    """Fill the stick, by default for every system and Python. A second attempt carries on after the first."""
    is_bundle = (stick / "wheels").is_dir()
    if (stick / "pyproject.toml").exists() or ((stick / "start.py").exists() and not is_bundle):
        raise WorkshopError(f"{stick} holds another project. Name an empty folder, or an earlier bundle.")
    for option, values, known in (("--system", systems, SYSTEMS), ("--python", pythons, PYTHONS)):
        if unknown := [value for value in values if value not in known]:
            raise WorkshopError(f"{option} is {unknown[0]!r}. It must be one of: {', '.join(known)}.")
    large_files = {source: place for name in models for source, place in _model_files(name)}
    if gnd:
        if not (copy := gnd_copy.current()):
            raise WorkshopError("There is no copy of the GND here. Make one with `workshop import-gnd`.")
        large_files[copy.path] = Path(gnd_copy.FILE)
    for system in systems or SYSTEMS:
        for python in pythons or PYTHONS:
            _download(stick / "wheels", system, python)
    for source, place in large_files.items():
        if place.parent.name != "blobs" or not (stick / place).exists():  # a blob never changes
            _copy(source, stick / place)
    course = stick / f"workshop-{datetime.now():%Y-%m-%d-%H%M%S}"
    _copy_package(course)
    _copy_lessons(course)
    for folder in (course, stick):  # last, since a course counts as whole once it has this file
        _copy(_project_folder() / "start.py", folder / "start.py")


def _project_folder() -> Path:
    """Where start.py and PROJECT_FILES are: inside the installed package, or at the top of a checkout."""
    folder = settings.bundled("project")
    return folder if folder.is_dir() else folder.parent


def packages_for(system: str, python: str) -> list[Requirement]:
    """The packages in the first part of constraints.txt that a laptop with this system needs."""
    lines = (_project_folder() / "constraints.txt").read_text("utf-8").partition("\n\n")[0].splitlines()
    packages = [Requirement(line) for line in lines if not line.startswith("#")]
    # Debian 12 has Python 3.11.2, and some packages ask for a later 3.11.
    laptops = [SYSTEMS[system] | {"python_full_version": f"{python}.{patch}"} for patch in (2, 99)]
    return [pin for pin in packages if not pin.marker or any(map(pin.marker.evaluate, laptops))]


def _download(wheels: Path, system: str, python: str) -> None:
    print(f"Fetching the packages for {system} with Python {python}.")
    for_any_system = {tuple(wheel.name.lower().split("-")[:2]) for wheel in wheels.glob("*-none-any.whl")}
    pip = [*jupyter.PYTHON, "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"]
    pip += [f"--dest={wheels}", f"--python-version={python}.99"]
    pip += [f"--platform={tag}" for tag in WHEEL_TAGS[system]]
    versions: dict[str, list[str]] = {}
    for package in packages_for(system, python):
        name, version = package.name.replace("-", "_"), str(package.specifier).removeprefix("==")
        if (name, version) not in for_any_system:
            versions.setdefault(name, []).append(f"{name}=={version}")
    while versions:  # pip takes one version of a package at a time
        if subprocess.call([*pip, *(pins.pop() for pins in versions.values())]):
            raise WorkshopError(
                f"pip did not get the packages for {system} with Python {python}: see above. "
                "Check the network and the room on the stick, and run this again."
            )
        versions = {name: pins for name, pins in versions.items() if pins}


def _copy_package(course: Path) -> None:
    """Copy the package, laid out as a checkout so that participants can read the code."""
    for name in PROJECT_FILES:
        _copy(_project_folder() / name, course / name)
    folders = [
        Path(settings.__file__).parent,
        *map(settings.bundled, ("docs", "executed", "fixtures")),
        settings.data_folder() / "fixtures",  # the instructor's own recordings replace the package's
        lessons.course_folder() / "fixtures",
    ]
    for folder in dict.fromkeys(folders):
        for file in _files_in(folder):
            if "bundled" not in file.parts:
                _copy(folder / file, course / folder.name / file)


def _copy_lessons(course: Path) -> None:
    """Copy the lessons without outputs, and of the instructor's files only those that their code names."""
    folder, code = lessons.course_folder() / lessons.SOURCE, ""
    notebooks = sorted(folder.glob("[0-9][0-9]_*.ipynb"))
    for path in notebooks:
        notebook = read_notebook(path, outputs=False)
        code += "".join(cell.source for cell in notebook.cells if cell.cell_type == "code")
        text = nbformat.writes(notebook) + "\n"
        write_file(course / lessons.SOURCE / path.name, text.encode())
        write_file(course / lessons.COPIES / path.name, lessons.for_small_tier(text).encode())
    for file in _files_in(folder):
        if folder / file in notebooks or file.parts[0] == settings.WORK:
            continue
        if file.name == "first_tool_loop.py" or _is_named(file, code):
            _copy(folder / file, course / lessons.SOURCE / file)
            _copy(folder / file, course / lessons.COPIES / file)
        else:
            print(f"{file} stays here, since no lesson's code names it.")


def _is_named(file: Path, code: str) -> bool:
    """Whether the code has the file's whole name in quotation marks, or opens it or its folder."""
    quoted = re.findall(r"""["']([^"'\n]+\.\w+)["']""", code.lower())
    opened = re.findall(r"""(?:own_file|read_documents)\(\s*["']([^"'\n]+)""", code.lower())
    file = Path(file.as_posix().lower())
    return any(Path(name) in (file, file.with_suffix(""), *file.parents[:-1]) for name in quoted + opened)


def _model_files(name: str) -> Iterator[tuple[Path, Path]]:
    """Each file that Ollama keeps of a model, with its place on the stick."""
    if not ollama.is_among(name, ollama.installed_models()):
        raise WorkshopError(f"Ollama does not have {name}. Get it with: ollama pull {name}")
    weights = re.search(r"^FROM (.+)$", ollama.details(name).get("modelfile", ""), re.MULTILINE)
    if not weights or not Path(weights[1]).is_file():
        raise WorkshopError(f"The files of {name} are not on this computer, or may not be read.")
    folder, digest = Path(weights[1]).parents[1], ollama.digest(name)
    for file in _files_in(folder / "manifests"):
        content = (folder / "manifests" / file).read_bytes()
        if hashlib.sha256(content).hexdigest() == digest:
            manifest = json.loads(content)
            for layer in [manifest["config"], *manifest["layers"]]:
                blob = Path("blobs", layer["digest"].replace(":", "-"))
                yield folder / blob, "models" / blob
            yield folder / "manifests" / file, Path("models", "manifests", file)
            return
    raise WorkshopError(f"{folder} has no list of the files of {name}. Pull the model again.")


def unpack(stick: Path) -> None:
    """Put the stick's models and its copy of the GND on this laptop. Nothing that is there is replaced."""
    models = Path(os.environ.get("OLLAMA_MODELS") or Path.home() / ".ollama" / "models")
    # In this order, blobs come before manifests, so Ollama never lists a model that is half there.
    places = {stick / "models" / file: models / file for file in _files_in(stick / "models")}
    places[stick / gnd_copy.FILE] = gnd_copy.location()
    for source, target in places.items():
        if source.is_file() and not target.exists():
            _copy(source, target)


def _files_in(folder: Path) -> list[Path]:
    """The files in and below a folder, relative to it, without hidden files and Python's caches."""
    files = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return [file for file in files if not any(part.startswith((".", "__pycache__")) for part in file.parts)]


def _copy(source: Path, target: Path) -> None:
    if megabytes := source.stat().st_size // 10**6:
        print(f"Copying {megabytes:,} MB to {target.parent}.")
    try:
        with replacing(target) as draft:
            shutil.copyfile(source, draft)
    except OSError as error:
        is_size = error.errno in (errno.EFBIG, errno.ENOSPC)
        advice = " A stick must be formatted as exFAT for a file over 4 GB." if is_size else ""
        raise WorkshopError(
            f"{source} was not copied to {target.parent}: {error.strerror}.{advice}"
        ) from None


if __name__ == "__main__":  # start.py runs this once the package is installed
    try:
        unpack(Path(sys.argv[1]))
    except WorkshopError as failure:
        print(f"{failure} The lessons work without it.")

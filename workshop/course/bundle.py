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
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from packaging.requirements import Requirement

from workshop import settings
from workshop.course import lessons
from workshop.errors import WorkshopError
from workshop.files import replacing
from workshop.models import ollama
from workshop.sources.local import gnd_copy

Tell = Callable[[str], object]
PROJECT_FILES = ("pyproject.toml", "constraints.txt", "README.md", "LICENSE")
PYTHONS = ("3.11", "3.12", "3.13", "3.14", "3.15")


class System(NamedTuple):
    os_name: str
    sys_platform: str
    platform_machine: str
    wheel_tags: Sequence[str]


LINUX_TAGS = ["manylinux2014_x86_64", *(f"manylinux_2_{minor}_x86_64" for minor in range(17, 29))]
SYSTEMS = {
    "windows": System("nt", "win32", "AMD64", ["win_amd64"]),
    "mac": System("posix", "darwin", "arm64", ["macosx_13_0_arm64"]),
    "intel-mac": System("posix", "darwin", "x86_64", ["macosx_13_0_x86_64"]),
    "linux": System("posix", "linux", "x86_64", LINUX_TAGS),
}


def fill(
    stick: Path, systems: Sequence[str], pythons: Sequence[str], models: Sequence[str], gnd: bool, tell: Tell
) -> None:
    """What is on the stick already stays, so a second attempt carries on where the first stopped."""
    _check(stick, systems, pythons)
    large_files = {source: place for name in models for source, place in _model_files(name)}
    if gnd:
        if not (copy := gnd_copy.current()):
            raise WorkshopError("There is no copy of the GND here. Make one with `workshop import-gnd`.")
        large_files[copy.path] = Path(gnd_copy.FILE)
    for system in systems:
        for python in pythons:
            tell(f"Fetching the packages for {system} with Python {python}.")
            _download(stick / "wheels", system, python)
    for source, place in large_files.items():
        if place.parent.name != "blobs" or not (stick / place).exists():  # a blob never changes
            _copy(source, stick / place, tell)
    course = stick / f"workshop-{datetime.now():%Y-%m-%d-%H%M%S}"
    _copy_package(course)
    _copy_lessons(course, tell)
    for folder in (course, stick):  # last, since a course counts as whole once it has this file
        _copy(_project_folder() / "start.py", folder / "start.py")


def _check(stick: Path, systems: Sequence[str], pythons: Sequence[str]) -> None:
    if (stick / "pyproject.toml").exists() or (
        (stick / "start.py").exists() and not (stick / "wheels").is_dir()
    ):
        raise WorkshopError(f"{stick} holds another project. Name an empty folder, or an earlier bundle.")
    for option, values, known in (("--system", systems, SYSTEMS), ("--python", pythons, PYTHONS)):
        if unknown := [value for value in values if value not in known]:
            raise WorkshopError(f"{option} is {unknown[0]!r}. It must be one of: {', '.join(known)}.")


def _project_folder() -> Path:
    """Where start.py and PROJECT_FILES are: inside the installed package, or at the top of a checkout."""
    folder = settings.bundled("project")
    return folder if folder.is_dir() else folder.parent


def packages_for(system: str, python: str) -> list[Requirement]:
    """Those in the first part of constraints.txt that this laptop needs. pip would go by our own system."""
    lines = (_project_folder() / "constraints.txt").read_text("utf-8").partition("\n\n")[0].splitlines()
    packages = [Requirement(line) for line in lines if not line.startswith("#")]
    # Debian 12 has Python 3.11.2, and some packages ask for a later 3.11.
    laptops = [SYSTEMS[system]._asdict() | {"python_full_version": f"{python}.{patch}"} for patch in (2, 99)]
    return [one for one in packages if not one.marker or any(map(one.marker.evaluate, laptops))]


def _download(wheels: Path, system: str, python: str) -> None:
    for_any_system = {tuple(wheel.name.lower().split("-")[:2]) for wheel in wheels.glob("*-none-any.whl")}
    pip = [sys.executable, "-P", "-m", "pip", "download", "--quiet", "--no-deps", "--only-binary=:all:"]
    pip += [f"--dest={wheels}", f"--python-version={python}.99"]
    pip += [f"--platform={tag}" for tag in SYSTEMS[system].wheel_tags]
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
    """Laid out as a checkout is, so that participants can read the code."""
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


def _copy_lessons(course: Path, tell: Tell) -> None:
    """Without outputs, and with no file of the instructor's but those that a lesson's code names."""
    folder, code = lessons.course_folder() / lessons.SOURCE, ""
    notebooks = sorted(folder.glob("[0-9][0-9]_*.ipynb"))
    for path in notebooks:
        notebook = json.loads(path.read_bytes())
        for cell in notebook["cells"]:
            if cell["cell_type"] == "code":
                cell.update(outputs=[], execution_count=None)
                code += "".join(cell["source"])
        text = json.dumps(notebook, ensure_ascii=False, indent=1) + "\n"
        for tier, copy in ((lessons.SOURCE, text), (lessons.COPIES, lessons.for_small_tier(text))):
            (course / tier).mkdir(exist_ok=True)
            (course / tier / path.name).write_text(copy, "utf-8")
    for file in _files_in(folder):
        if folder / file in notebooks or file.parts[0] == settings.WORK:
            continue
        if file.name == "first_tool_loop.py" or _is_named(file, code):
            _copy(folder / file, course / lessons.SOURCE / file)
            _copy(folder / file, course / lessons.COPIES / file)
        else:
            tell(f"{file} stays here, since no lesson's code names it.")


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


def unpack(stick: Path, tell: Tell) -> None:
    """Put the stick's models and its copy of the GND on this laptop. Nothing that is there is replaced."""
    models = Path(os.environ.get("OLLAMA_MODELS") or Path.home() / ".ollama" / "models")
    # In this order, blobs come before manifests, so Ollama never lists a model that is half there.
    places = {stick / "models" / file: models / file for file in _files_in(stick / "models")}
    places[stick / gnd_copy.FILE] = gnd_copy.location()
    for source, target in places.items():
        if source.is_file() and not target.exists():
            _copy(source, target, tell)


def _files_in(folder: Path) -> list[Path]:
    """Relative to the folder, and without hidden files and Python's caches."""
    files = sorted(path.relative_to(folder) for path in folder.rglob("*") if path.is_file())
    return [file for file in files if not any(part.startswith((".", "__pycache__")) for part in file.parts)]


def _copy(source: Path, target: Path, tell: Tell = lambda text: None) -> None:
    if megabytes := source.stat().st_size // 10**6:
        tell(f"Copying {megabytes:,} MB to {target.parent}.")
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
        unpack(Path(sys.argv[1]), print)
    except WorkshopError as failure:
        print(f"{failure} The lessons work without it.")

"""Install the workshop, then open the lessons. It needs nothing but Python.

python3 start.py            open the lessons
python3 start.py test       run the tests
python3 start.py doctor     or any other `workshop` command

On a stick that `workshop bundle` has filled, it first copies the course into your home folder.
"""

import sys

if __name__ == "__main__" and not getattr(sys.flags, "safe_path", False):
    del sys.path[0]  # or a learner's random.py beside this file would hide Python's own

import errno
import hashlib
import os
import shutil
import subprocess
import sysconfig
from contextlib import suppress
from pathlib import Path

HERE = Path(__file__).resolve().parent
DEEPEST_FILE = 155  # the length of the longest path inside .venv, which is one of JupyterLab's


def python_in(course):
    """The command for the course's own Python. With -P, a learner's files hide no standard module."""
    return [str(course / ".venv" / ("Scripts/python.exe" if os.name == "nt" else "bin/python")), "-P"]


def check_folder(course):
    """Stop if the folder is read-only or its path too long. Windows allows 259 characters by default."""
    probe = course / ".venv" / ("x" * DEEPEST_FILE)
    try:
        probe.parent.mkdir(exist_ok=True)
        probe.touch()
        probe.unlink()
    except OSError as error:
        if error.errno in (errno.ENOENT, errno.ENAMETOOLONG, errno.EINVAL):
            sys.exit(
                f"The path of this folder is too long for pip ({len(str(course))} characters): {course}\n"
                f"Move the folder to a shorter one, such as {Path.home() / 'workshop'}, and run this again."
            )
        sys.exit(f"Nothing can be installed in {course} ({error.strerror}). Move it to a folder of your own.")


def link_by_relative_path(course):
    """Link .venv to the course by a relative path. On Windows, Python before 3.12.4 misreads accents."""
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": course / ".venv"}))
    for link in packages.glob("*workshop.pth"):
        link.write_text(os.path.relpath(course, packages), "ascii")


def install(course, extras="", wheels=None):
    """Install once, and again only when the requirements have changed, so that starting needs no network."""
    wanted = b"".join((course / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    stamp = course / ".venv" / hashlib.sha256(wanted + extras.encode() + bytes(course)).hexdigest()[:16]
    if stamp.exists() and Path(python_in(course)[0]).exists():
        return
    check_folder(course)
    print(f"Installing the workshop in {course}. This happens once and takes a few minutes.", flush=True)
    venv = [sys.executable, "-P", "-m", "venv", str(course / ".venv")]
    if subprocess.call([*venv, "--without-pip"] if wheels else venv):
        sys.exit("Python could not make .venv. On Debian or Ubuntu, run: sudo apt install python3-venv")
    arguments = ["install", "--quiet", "-c", "constraints.txt", "-e", "." + extras]
    if wheels:
        install_from_wheels(course, arguments, wheels)
    elif subprocess.call([*python_in(course), "-m", "pip", *arguments, "--retries", "10"], cwd=course):
        sys.exit("The installation did not finish. Check the network and run this again: downloads are kept.")
    link_by_relative_path(course)
    stamp.touch()


def install_from_wheels(course, arguments, wheels):
    """Install from the stick, pip included: on Debian and Ubuntu, only an administrator could add pip."""
    pip, offline = [*python_in(course), "-m", "pip"], ["--no-index", "--find-links", wheels.as_uri()]
    environment = dict(os.environ, PYTHONUTF8="1")  # or pip on Windows fails to print a path with ř
    pip_itself = {"PYTHONPATH": str(max(wheels.glob("pip-*.whl"), default=""))}
    tools = [*pip, "install", "--quiet", "--ignore-installed", *offline, "pip", "hatchling", "editables"]
    rest = [*pip, *arguments, *offline, "--no-build-isolation"]
    failed = subprocess.call(tools, env=environment | pip_itself)
    if failed or subprocess.call(rest, cwd=course, env=environment):
        sys.exit(
            "The installation did not finish: see above. The disk may be full, or the stick may lack the "
            f"packages for Python {sysconfig.get_python_version()} on {sysconfig.get_platform()}."
        )


def copy_from_stick(stick):
    """Copy the newest course to the home folder, install it, and return its folder. Edits there stay."""
    courses = [path.parent for path in stick.glob("workshop-*/start.py")]
    if not courses:
        sys.exit(f"The course is not in {stick}. Copy the whole folder, not just start.py.")
    source = max(courses)
    course = Path.home() / source.name
    for file in source.rglob("[!.]*"):
        target = course / file.relative_to(source)
        if file.is_file() and not target.exists():
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(file, course / ".draft")  # a stick that is pulled out leaves no half file
            (course / ".draft").replace(target)
    install(course, wheels=stick / "wheels")
    subprocess.call([*python_in(course), "-m", "workshop.course.bundle", str(stick)])
    print(f"You can take the stick out. From now on, run start.py in {course}", flush=True)
    return course


def course_to_run():
    if not (HERE / "pyproject.toml").exists():
        return copy_from_stick(HERE)
    if (HERE.parent / "wheels").is_dir() and (HERE.parent / "start.py").exists():
        return copy_from_stick(HERE.parent)  # this is the start.py inside the stick's course
    return HERE


def run(course, module, arguments, folder=None):
    program = subprocess.Popen([*python_in(course), "-m", module, *arguments], cwd=folder)
    while program.poll() is None:
        with suppress(KeyboardInterrupt):  # the program gets it too, and decides
            program.wait()
    sys.exit(program.returncode)


def main(arguments):
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("The workshop needs Python 3.11 or newer. Get it from python.org.")
    sys.stdout.reconfigure(errors="backslashreplace")  # a cp1252 console has no ř
    course = course_to_run()
    if arguments[:1] == ["test"]:
        install(course, "[test,providers]")
        run(course, "pytest", arguments[1:], course)
    install(course)
    has_command = arguments and not arguments[0].startswith("-")
    run(course, "workshop", arguments if has_command else ["lab", *arguments])


if __name__ == "__main__":
    try:
        main(sys.argv[1:])
    except OSError as failure:
        sys.exit(f"{failure}\nIs the disk full, or was the stick taken out? Run this again.")

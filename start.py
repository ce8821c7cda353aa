"""Install the workshop beside this file, then open the lessons. It needs nothing but Python.

python3 start.py            open the lessons
python3 start.py test       run the tests
python3 start.py doctor     or any other `workshop` command
"""

import errno
import hashlib
import os
import subprocess
import sys
import sysconfig
from contextlib import suppress
from pathlib import Path

ROOT = Path(__file__).resolve().parent
ENVIRONMENT = ROOT / ".venv"
PYTHON = ENVIRONMENT / ("Scripts/python.exe" if os.name == "nt" else "bin/python")
DEEPEST_FILE = 155  # the length of the longest path inside .venv, which is one of JupyterLab's


def has_room_for_paths():
    """Windows ends a path at 259 characters unless told otherwise, and pip then reports a missing file."""
    probe = ENVIRONMENT / ("x" * DEEPEST_FILE)
    try:
        ENVIRONMENT.mkdir(exist_ok=True)
        probe.touch()
    except OSError as error:
        if error.errno in (errno.ENOENT, errno.ENAMETOOLONG, errno.EINVAL):
            return False
        raise
    probe.unlink()
    return True


def check_folder():
    try:
        if not has_room_for_paths():
            sys.exit(
                f"The path of this folder is too long for pip ({len(str(ROOT))} characters): {ROOT}\n"
                f"Move the folder to a shorter one, such as {Path.home() / 'workshop'}, and run this again."
            )
    except OSError as error:
        sys.exit(
            f"Nothing can be installed in {ROOT} ({error.strerror}). Move the folder to one of your own."
        )


def link_by_relative_path():
    """pip notes this folder in UTF-8. On Windows, a Python before 3.12.4 misreads every accent in that."""
    packages = Path(sysconfig.get_path("purelib", "venv", {"base": ENVIRONMENT}))
    for link in packages.glob("*workshop.pth"):
        link.write_text(os.path.relpath(ROOT, packages), "ascii")


def install(extras):
    """Install once, and again only when the requirements have changed, so that starting needs no network."""
    wanted = b"".join((ROOT / name).read_bytes() for name in ("pyproject.toml", "constraints.txt"))
    stamp = ENVIRONMENT / hashlib.sha256(wanted + extras.encode() + bytes(ROOT)).hexdigest()[:16]
    if stamp.exists() and PYTHON.exists():
        return
    check_folder()
    print("Installing the workshop into .venv. This happens once and takes a few minutes.", flush=True)
    if subprocess.call([sys.executable, "-m", "venv", str(ENVIRONMENT)]):
        sys.exit("Python could not make .venv. On Debian or Ubuntu, run: sudo apt install python3-venv")
    pip = [str(PYTHON), "-m", "pip", "install", "--quiet", "--retries", "10", "-c", "constraints.txt"]
    if subprocess.call([*pip, "-e", "." + extras], cwd=ROOT):
        sys.exit("The installation did not finish. Check the network and run this again: downloads are kept.")
    link_by_relative_path()
    stamp.touch()


def run(module, arguments, folder=None):
    program = subprocess.Popen([str(PYTHON), "-m", module, *arguments], cwd=folder)
    while program.poll() is None:
        with suppress(KeyboardInterrupt):  # the program gets it too, and decides
            program.wait()
    sys.exit(program.returncode)


def main(arguments):
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("The workshop needs Python 3.11 or newer. Get it from python.org.")
    if arguments[:1] == ["test"]:
        install("[test,providers]")
        run("pytest", arguments[1:], ROOT)
    install("")
    run("workshop", arguments if arguments and not arguments[0].startswith("-") else ["lab", *arguments])


if __name__ == "__main__":
    main(sys.argv[1:])

"""Making Jupyter start its kernels on the Python that this package is installed in."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from workshop.files import write_json

NAME = "python3"


@contextmanager
def own_kernel() -> Iterator[Path]:
    """A Jupyter data folder whose `python3` kernel is this Python, whatever else the laptop has."""
    with TemporaryDirectory() as folder:
        command = [
            sys.executable,
            "-Xfrozen_modules=off",
            "-m",
            "ipykernel_launcher",
            "-f",
            "{connection_file}",
        ]
        spec = {"argv": command, "display_name": "Python 3 (workshop)", "language": "python"}
        write_json(Path(folder) / "kernels" / NAME / "kernel.json", spec)
        yield Path(folder)


def lab_environment(folder: Path) -> dict[str, str]:
    """Variables that make JupyterLab use that folder, and keep its pop-ups out of a lesson."""
    quiet = {"@jupyterlab/apputils-extension:notification": {"fetchNews": "false", "checkForUpdates": False}}
    write_json(folder / "labconfig" / "default_setting_overrides.json", quiet)
    environment = dict(os.environ)
    for name in ("JUPYTER_PATH", "JUPYTER_CONFIG_PATH"):
        environment[name] = os.pathsep.join(filter(None, [str(folder), environment.get(name)]))
    return environment

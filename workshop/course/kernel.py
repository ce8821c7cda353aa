"""Making Jupyter's kernels and terminals use the Python that this package is installed in."""

import os
import shutil
import sys
import sysconfig
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from workshop.files import write_json

NAME = "python3"
LAB_DEFAULTS = {
    "@jupyterlab/apputils-extension:notification": {"fetchNews": "false", "checkForUpdates": False},
    "@jupyterlab/filebrowser-extension:browser": {"autoOpenUploads": False},
    "@jupyterlab/notebook-extension:tracker": {"codeCellConfig": {"lineNumbers": False, "lineWrap": True}},
}
LAB_STYLE = """
/* An error is a sentence, so break it between words. */
body .jp-OutputArea-output pre, body .jp-RenderedHTMLCommon pre code {
  word-break: normal; overflow-wrap: anywhere; white-space: pre-wrap;
}
/* After Stop, JupyterLab leaves a box that takes no answer. */
.jp-OutputArea:has(.workshop-stopped) .jp-OutputArea-stdin-item { display: none; }
"""


@contextmanager
def own_kernel() -> Iterator[Path]:
    """A Jupyter data folder whose `python3` kernel is this Python, whatever else the laptop has."""
    with TemporaryDirectory() as folder:
        command = [
            sys.executable,
            "-P",  # or a participant's random.py would hide Python's own
            "-Xfrozen_modules=off",
            "-m",
            "ipykernel_launcher",
            "--ext=workshop.course.mishaps",  # also for someone who skips the first cell
            "-f",
            "{connection_file}",
        ]
        spec = {"argv": command, "display_name": "Python 3 (workshop)", "language": "python"}
        write_json(Path(folder) / "kernels" / NAME / "kernel.json", spec)
        yield Path(folder)


def lab_environment(folder: Path) -> dict[str, str]:
    """Variables that make JupyterLab use that folder, and find our `workshop` and `pip` before any other."""
    write_json(folder / "labconfig" / "default_setting_overrides.json", LAB_DEFAULTS)
    (folder / "style").mkdir()
    (folder / "style" / "custom.css").write_text(LAB_STYLE, "utf-8")
    server = {
        "terminado_settings": {"shell_command": _plain_shell()},
        "tornado_settings": {"static_custom_path": [str(folder / "style")]},
    }
    write_json(folder / "jupyter_server_config.json", {"ServerApp": server, "LabApp": {"custom_css": True}})
    environment = os.environ | {"BASH_SILENCE_DEPRECATION_WARNING": "1", "PS1": r"\W $ "}
    first = {"JUPYTER_PATH": folder, "JUPYTER_CONFIG_PATH": folder, "PATH": sysconfig.get_path("scripts")}
    for name, place in first.items():
        environment[name] = os.pathsep.join(filter(None, [str(place), environment.get(name)]))
    return environment


def _plain_shell() -> list[str]:
    """A profile would put conda's or the system's Python in front again."""
    if os.name == "nt":
        return ["powershell.exe", "-NoLogo", "-NoProfile"]
    return ["bash", "--norc", "--noprofile"] if shutil.which("bash") else ["sh"]

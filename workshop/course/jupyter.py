"""Setting Jupyter up for the course: its kernel, its terminal, its look, and a script at the keyboard."""

import os
import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from workshop import settings
from workshop.display import show_notice
from workshop.files import write_json

PYTHON = (sys.executable, "-P")  # without -P, a learner's random.py would hide Python's own
KERNEL = "python3"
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
        command = [*PYTHON, "-Xfrozen_modules=off", "-m", "ipykernel_launcher", "-f", "{connection_file}"]
        command.append("--ext=workshop.course.failures")  # also for someone who skips the first cell
        spec = {"argv": command, "display_name": "Python 3 (workshop)", "language": "python"}
        write_json(Path(folder) / "kernels" / KERNEL / "kernel.json", spec)
        yield Path(folder)


def run_lab(course: Path, options: Sequence[str]) -> int:
    """Open the tier's first lesson in JupyterLab, and return Jupyter's exit status when it has ended."""
    first = min((course / settings.TIER_FOLDERS[settings.tier()]).glob("*.ipynb")).relative_to(course)
    command = [*PYTHON, "-m", "jupyterlab", f"--ServerApp.root_dir={course}"]
    command += [f"--LabApp.default_url=/lab/tree/{first.as_posix()}", "--LabApp.extension_manager=readonly"]
    with own_kernel() as folder:
        server = subprocess.Popen([*command, *options], env=_lab_environment(folder))
        while server.poll() is None:
            with suppress(KeyboardInterrupt):  # Jupyter gets it too, and asks before it shuts down
                server.wait()
    return server.returncode


def _lab_environment(folder: Path) -> dict[str, str]:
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
        old = environment.get(name)
        environment[name] = f"{place}{os.pathsep}{old}" if old else str(place)
    return environment


def _plain_shell() -> list[str]:
    """A shell without the user's profile, which could put another Python in front again."""
    if os.name == "nt":
        return ["powershell.exe", "-NoLogo", "-NoProfile"]
    return ["bash", "--norc", "--noprofile"] if shutil.which("bash") else ["sh"]


def type_at_prompts(kernel: Any, answers: list[str]) -> None:
    """Inside a headless kernel: give these answers to `input()`. After the last, look-ups are approved."""

    def type_next(prompt: str = "") -> Any:
        if not answers:
            return type(kernel).raw_input(kernel, prompt)  # raises, since nobody is there
        answer = answers.pop(0)
        show_notice(f"{prompt}{answer}   (typed by a script)")
        settings.override(auto_approve=not answers)
        return answer

    kernel.raw_input = type_next
    settings.override(auto_approve=not answers)

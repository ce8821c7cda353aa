import subprocess
import sys
from pathlib import Path

import typer

from workshop import settings
from workshop.cli import options

OWN_COPY = "workshop-lessons"


def command(
    context: typer.Context,
    tier: options.Tier = None,
    model: options.Model = None,
    replay: options.Replay = None,
    offline: options.Offline = None,
) -> None:
    """Open the lessons in JupyterLab. Further options, such as --no-browser, go to Jupyter."""
    from workshop.course import kernel, lessons
    from workshop.course.doctor import best_tier

    settings.override(tier=tier or best_tier(), model=model, replay=replay, offline=offline)
    course = lessons.course_folder()
    if course == settings.bundled(lessons.SOURCE).parent and not lessons.is_checkout():
        course = Path.cwd() / OWN_COPY  # edits inside the package would go with its next update
        lessons.lay_out(course)
    first = min((course / settings.TIER_FOLDERS[settings.tier()]).glob("*.ipynb")).relative_to(course)
    # With -P, a learner's random.py in this folder does not hide Python's own.
    jupyter = [sys.executable, "-P", "-m", "jupyterlab", f"--ServerApp.root_dir={course}"]
    jupyter += [f"--LabApp.default_url=/lab/tree/{first.as_posix()}", "--LabApp.extension_manager=readonly"]
    with kernel.own_kernel() as folder:
        server = subprocess.Popen([*jupyter, *context.args], env=kernel.lab_environment(folder))
        while server.poll() is None:
            try:
                server.wait()
            except KeyboardInterrupt:  # Jupyter gets it too, and asks before it shuts down
                continue
    raise typer.Exit(server.returncode)

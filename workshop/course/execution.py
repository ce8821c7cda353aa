"""Running lessons with nobody at the keyboard, their folded solutions included.

A cell's metadata may hold a script under "workshop". `typed` lists the answers for the cell's prompts; after
the last, look-ups are approved. `shows` gives, for each thing that the model is meant to do there, an
expression that tells whether it did. In that expression, `output` is the text beneath the cell.
"""

import os
import re
import subprocess
import time
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from workshop.course import jupyter
from workshop.course.exercises import NOT_YET
from workshop.course.lessons import find_notebooks
from workshop.course.opening import status_line
from workshop.display import show_notice
from workshop.display.progress import track
from workshop.errors import WorkshopError
from workshop.tally import Event, read_tally

CELL_SECONDS = 1800


@dataclass
class LessonRun:
    path: Path
    source: bytes
    """The file as it was when the run began."""
    notebook: NotebookNode
    """The lesson with the outputs of this run."""
    seconds: float = 0
    failure: str = ""
    events: defaultdict[Event, list[str]] = field(default_factory=lambda: defaultdict(list))


def read_notebook(path: Path, outputs: bool = True) -> NotebookNode:
    try:
        notebook: NotebookNode = nbformat.read(path, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise WorkshopError(f"{path} is not a notebook: {str(error)[:200]}") from None
    for cell in notebook.cells:
        if cell.cell_type == "code" and not outputs:
            cell.outputs, cell.execution_count = [], None
    return notebook


def output_text(cell: NotebookNode) -> str:
    outputs = cell.get("outputs", [])
    return "\n".join(output.get("text") or output.get("data", {}).get("text/plain", "") for output in outputs)


def run_lessons(names: Sequence[str]) -> list[LessonRun]:
    """Run the lessons that `find_notebooks` gives for these names, and say how each went."""
    paths, runs = find_notebooks(names), []
    show_notice(status_line())
    for number, path in enumerate(paths, 1):
        run = execute(path)
        runs.append(run)
        result = f"FAILED in {run.failure}" if run.failure else f"passed in {run.seconds:.1f} s"
        show_notice(f"[{number}/{len(paths)}] {path.parent.name}/{path.name} {result}")
        for what in run.events["not_demonstrated"]:
            show_notice(f"      Did not occur with this model: {what}")
    return runs


def require_passed(runs: Sequence[LessonRun]) -> None:
    if failed := [run.path.name for run in runs if run.failure]:
        raise WorkshopError(f"Failed: {', '.join(failed)}. No notebook or fixture was changed.")


def execute(path: Path) -> LessonRun:
    """Run every cell with nobody there, and then the solutions. The file is left as it is."""
    run, started = LessonRun(path, path.read_bytes(), read_notebook(path, outputs=False)), time.perf_counter()
    with_solutions = NotebookNode(run.notebook, cells=[*run.notebook.cells, *solutions(run.notebook.cells)])
    with jupyter.own_kernel() as folder:
        tally = folder / "tally"
        tally.touch()
        specs = KernelSpecManager(kernel_dirs=[str(folder / "kernels")])
        manager = AsyncKernelManager(kernel_name=jupyter.KERNEL, kernel_spec_manager=specs)
        client = NotebookClient(
            with_solutions, manager, timeout=CELL_SECONDS, record_timing=False, coalesce_streams=True
        )
        environment = {**os.environ, "WORKSHOP_AUTO_APPROVE": "1", "WORKSHOP_TALLY": str(tally)}
        where = str(path.resolve().parent)
        try:
            with client.setup_kernel(env=environment, cwd=where, stderr=subprocess.DEVNULL, cleanup_kc=True):
                run.failure = _run_cells(client, path.name, len(run.notebook.cells), tally)
        except RuntimeError as error:  # how nbclient reports a kernel that dies or stays silent at its start
            run.failure = f"starting Python ({error}). Run this again."
        run.seconds, run.events = time.perf_counter() - started, read_tally(tally)
    return run


def solutions(cells: list[NotebookNode]) -> Iterator[NotebookNode]:
    """A cell for each folded solution: its code, followed by its exercise's check."""
    check = ""
    for cell in cells:
        if "check" in cell.metadata.get("tags", []):
            check = cell.source
        if "solution" in cell.metadata.get("tags", []):
            code = re.findall(r"```python\n(.*?)```", cell.source, re.DOTALL)
            script = {"workshop": cell.metadata.get("workshop", {})}
            yield nbformat.v4.new_code_cell("\n".join([*code, check]), metadata=script)
            check = ""


def _run_cells(client: NotebookClient, name: str, lesson_cells: int, tally: Path) -> str:
    """Run the cells until one fails. Returns what went wrong and where, or "" if nothing did."""
    code = [(place, cell) for place, cell in enumerate(client.nb.cells) if cell.cell_type == "code"]
    for place, cell in track(code, name):
        # The loop reports a missing model in its transcript and raises nothing, but the lesson has failed.
        problems = [_run_cell(client, place), *read_tally(tally)["model_error"]]
        which = f"cell {place + 1}"
        if place >= lesson_cells:
            which = f"solution {place - lesson_cells + 1}"
            problems += [line for line in output_text(cell).splitlines() if line.startswith(NOT_YET)]
        for problem in problems:
            if problem:
                return f"{which} ({cell.source.splitlines()[0][:70]}): {problem}"
    return ""


def _run_cell(client: NotebookClient, place: int) -> str:
    """Run a cell as its metadata says. Returns its error, or "" if it had none."""
    cell = client.nb.cells[place]
    script = cell.metadata.get("workshop", {})
    try:
        if typed := script.get("typed"):
            _call_in_kernel(client, "jupyter", f"type_at_prompts(get_ipython().kernel, {typed!r})")
        client.execute_cell(cell, place, execution_count=client.code_cells_executed + 1)
        if typed:  # drop the answers that are left over
            _call_in_kernel(client, "jupyter", "type_at_prompts(get_ipython().kernel, [])")
        # Streamed text leaves an empty output behind.
        cell.outputs = [output for output in cell.outputs if output.get("data") != {"text/plain": ""}]
        for what, occurred in script.get("shows", {}).items():
            with_output = f"(lambda output: {occurred})({output_text(cell)!r})"
            _call_in_kernel(client, "exercises", f"demonstrated({what!r}, {with_output})")
    except CellExecutionError as error:
        return f"{error.ename}: {error.evalue}"
    except (CellTimeoutError, DeadKernelError) as error:
        return str(error).splitlines()[0]
    return ""


def _call_in_kernel(client: NotebookClient, module: str, call: str) -> None:
    """Call a function of this package in the kernel, and leave neither an output nor a name behind."""
    assert client.kc
    code = f"__import__('importlib').import_module('workshop.course.{module}').{call}"
    reply = client.wait_for_reply(client.kc.execute(code, silent=True))
    result = reply["content"] if reply else {}
    if result.get("status") == "error":
        raise CellExecutionError("", result["ename"], f"in its metadata: {result['evalue']}")

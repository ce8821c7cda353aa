"""Running a lesson headless, its folded solutions included."""

import os
import re
import subprocess
import time
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import nbformat
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import AsyncKernelManager
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode

from workshop.course import kernel
from workshop.course.exercises import NOT_YET
from workshop.display.progress import track
from workshop.errors import WorkshopError
from workshop.files import replacing
from workshop.tally import Event, read_tally

CELL_SECONDS = 1800
MARKER = re.compile(r"\[(?:UNVERIFIED|MISMATCH|UNSUPPORTED)\b.*")


@dataclass
class LessonRun:
    path: Path
    notebook: NotebookNode
    seconds: float
    failure: str
    events: defaultdict[Event, list[str]]

    @property
    def markers(self) -> list[str]:
        shown = "\n".join(map(output_text, self.notebook.cells))
        return list(dict.fromkeys(MARKER.findall(shown)))


def read_notebook(path: Path) -> NotebookNode:
    try:
        notebook: NotebookNode = nbformat.read(path, as_version=4)
    except (ValueError, AttributeError, nbformat.ValidationError) as error:
        raise WorkshopError(f"{path} is not a notebook: {str(error)[:200]}") from None
    return notebook


def write_notebook(notebook: NotebookNode, path: Path) -> None:
    with replacing(path) as draft:
        draft.write_text(nbformat.writes(notebook) + "\n", "utf-8", newline="\n")


def without_outputs(notebook: NotebookNode) -> NotebookNode:
    for cell in notebook.cells:
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return notebook


def output_text(cell: NotebookNode) -> str:
    outputs = cell.get("outputs", [])
    return "\n".join(output.get("text") or output.get("data", {}).get("text/plain", "") for output in outputs)


def execute(path: Path) -> LessonRun:
    """Run every cell with nobody there. The file is left as it is.

    A cell's metadata may hold, under "workshop", the answers that are `typed` at its prompts. Beyond those,
    look-ups are approved. `shows` maps what the model is meant to do there to an expression that tells,
    in which `output` is the text beneath the cell.
    """
    notebook, started = without_outputs(read_notebook(path)), time.perf_counter()
    lesson = list(notebook.cells)
    notebook.cells += list(solutions(lesson))
    with kernel.own_kernel() as folder:
        (tally := folder / "tally").touch()
        specs = KernelSpecManager(kernel_dirs=[str(folder / "kernels")])
        manager = AsyncKernelManager(kernel_name=kernel.NAME, kernel_spec_manager=specs)
        client = NotebookClient(
            notebook, manager, timeout=CELL_SECONDS, record_timing=False, coalesce_streams=True
        )
        environment = {**os.environ, "WORKSHOP_AUTO_APPROVE": "1", "WORKSHOP_TALLY": str(tally)}
        where = str(path.resolve().parent)
        try:
            with client.setup_kernel(env=environment, cwd=where, stderr=subprocess.DEVNULL, cleanup_kc=True):
                failure = _run_cells(client, path.name, len(lesson), tally)
        except RuntimeError as error:  # how nbclient reports a kernel that dies or stays silent at its start
            failure = f"starting Python ({error}). Run this again."
        events = read_tally(tally)
    notebook.cells = lesson
    for cell in lesson:  # streamed text leaves an empty output behind
        if cell.cell_type == "code":
            cell.outputs = [output for output in cell.outputs if output.get("data") != {"text/plain": ""}]
    return LessonRun(path, notebook, time.perf_counter() - started, failure, events)


def solutions(cells: list[NotebookNode]) -> Iterator[NotebookNode]:
    """The code of each folded solution, followed by its exercise's check."""
    check = ""
    for cell in cells:
        tags = cell.metadata.get("tags", [])
        check = cell.source if "check" in tags else check
        if "solution" in tags:
            code = re.findall(r"```python\n(.*?)```", cell.source, re.DOTALL)
            script = {"workshop": cell.metadata.get("workshop", {})}
            yield nbformat.v4.new_code_cell("\n".join([*code, check]), metadata=script)
            check = ""


def _run_cells(client: NotebookClient, name: str, lesson_cells: int, tally: Path) -> str:
    """What went wrong and in which cell, or "" if nothing did."""
    code = [(place, cell) for place, cell in enumerate(client.nb.cells) if cell.cell_type == "code"]
    for place, cell in track(code, name):
        is_solution = place >= lesson_cells
        if problem := _run_cell(client, place, tally) or (is_solution and _unsolved(cell)):
            which = f"solution {place - lesson_cells + 1}" if is_solution else f"cell {place + 1}"
            return f"{which} ({cell.source.splitlines()[0][:70]}): {problem}"
    return ""


def _run_cell(client: NotebookClient, place: int, tally: Path) -> str:
    cell = client.nb.cells[place]
    script = cell.metadata.get("workshop", {})
    try:
        _unseen(client, "typist", f"prepare(get_ipython().kernel, {script.get('typed', [])!r})")
        client.execute_cell(cell, place, execution_count=client.code_cells_executed + 1)
        for what, occurred in script.get("shows", {}).items():
            with_output = f"(lambda output: {occurred})({output_text(cell)!r})"
            _unseen(client, "exercises", f"demonstrated({what!r}, {with_output})")
    except CellExecutionError as error:
        return f"{error.ename}: {error.evalue}"
    except (CellTimeoutError, DeadKernelError) as error:
        return str(error).splitlines()[0]
    # The loop reports a missing model in its transcript and raises nothing, but the lesson has failed.
    return next(iter(read_tally(tally)["model_error"]), "")


def _unseen(client: NotebookClient, module: str, call: str) -> None:
    """Call a function of this package in the kernel, and leave neither an output nor a name behind."""
    assert client.kc
    code = f"__import__('importlib').import_module('workshop.course.{module}').{call}"
    reply = client.wait_for_reply(client.kc.execute(code, silent=True))
    if reply and (said := reply["content"])["status"] == "error":
        raise CellExecutionError("", said["ename"], f"in its metadata: {said['evalue']}")


def _unsolved(cell: NotebookNode) -> str:
    return next((line for line in output_text(cell).splitlines() if line.startswith(NOT_YET)), "")

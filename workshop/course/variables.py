"""The names that cells set: a failed cell leaves no old result behind, and an unknown name is explained."""

import json
import os
import re
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

# A line at the left margin that sets a name. `chat = chat + [reply]` is left out: it needs its old value.
SETS_A_NAME = re.compile(r"^(?:def (\w+)|(\w+) *=(?!=)(?!.*\b\2\b))", re.MULTILINE)
UNFINISHED = (
    "Python does not know {name!r}, because the cell that sets it did not finish. "
    "Mend that cell or undo your change, and run it again. Or go on to the next section."
)
SKIPPED = (
    "Python does not know {name!r} (a NameError): the cell that sets it was skipped, or a restart made it "
    "forget. Choose Run > Run All Above Selected Cell."
)
NEVER_SET = (
    "Python does not know {name!r} (a NameError). If you mean it as text, put it in quotation marks: "
    '"{name}". If you mean a name, check its spelling and its capitals.'
)

_unfinished: set[str] = set()


@cache
def watch(shell: Any) -> None:
    """From now on, a cell that fails loses the results of its earlier runs."""
    before: dict[str, object] = {}

    def note_values(cell: Any) -> None:
        before.update({name: shell.user_ns.get(name) for name in _names_set_by(cell.raw_cell)})

    def forget_old_values(result: Any) -> None:
        for name, value in before.items():
            if result is None or result.success:
                _unfinished.discard(name)
            elif shell.user_ns.get(name) is value:
                shell.user_ns.pop(name, None)
                _unfinished.add(name)
        before.clear()

    shell.events.register("pre_run_cell", note_values)
    shell.events.register("post_run_cell", forget_old_values)


def _names_set_by(code: str) -> list[str]:
    """Read from the text, because Python cannot parse a cell that has a syntax error."""
    return [function or variable for function, variable in SETS_A_NAME.findall(code)]


def why_unknown(name: str) -> str:
    if name in _unfinished:
        return UNFINISHED.format(name=name)
    code = _saved_code()
    is_imported = re.search(rf"^(from \S+ )?import .*\b{name}\b", code, re.MULTILINE)
    return (SKIPPED if is_imported or name in _names_set_by(code) else NEVER_SET).format(name=name)


def _saved_code() -> str:
    """That of the open notebook. If Jupyter does not say which it is, that of all in the folder."""
    opened = Path(Path(os.environ.get("JPY_SESSION_NAME", "")).name)
    code = []
    for path in [opened] if opened.is_file() else Path().glob("*.ipynb"):
        with suppress(OSError, ValueError, KeyError, TypeError):
            cells = json.loads(path.read_bytes())["cells"]
            code += ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    return "\n".join(code)

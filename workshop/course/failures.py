"""What a notebook does when a cell fails. This module is also an IPython extension.

It shows the cause and the cure in place of a traceback, and forgets the cell's old results so that a later
cell cannot show them as new. Run All stops at the cell, unless all that it lacked was a recorded reply.
"""

import json
import os
import re
import textwrap
import traceback
from contextlib import suppress
from functools import cache
from pathlib import Path
from types import TracebackType
from typing import Any
from urllib.error import HTTPError, URLError

from workshop import settings
from workshop.course.stand_in import EXPLAINED
from workshop.display import printable, show, show_notice
from workshop.errors import NotRecorded, WorkshopError
from workshop.models.ollama_errors import explain, refusal
from workshop.transcript import error_in

LONGEST_CAUSE = 300
# A line at the left margin that sets a name. `chat = chat + [reply]` is left out: it needs its old value.
SETS_A_NAME = re.compile(r"^(?:def (\w+)|(\w+) *=(?!=)(?!.*\b\2\b))", re.MULTILINE)
STOPPED = "You stopped this cell, and those that were waiting for it. Run it again when you are ready."
BACKSLASH = 'Python gives \\ a meaning of its own. Write a path with / instead, as in "C:/Data/names.xlsx".'
CURLY = 'These quotation marks are curly, as a word processor makes them. Type straight ones: "like this".'
INDENTED = "Line it up with its neighbours. After a line that ends in a colon, indent by four more spaces."
UPLOAD = "Check its spelling, or drag it into the list of files on the left, beside this notebook."
NO_OLLAMA = "Ollama does not answer. Start the Ollama app, then run this lesson's cells again from the top."
BAD_REQUEST = (
    "Ollama cannot read this request ({reason}). Compare it with the lesson's: the messages are a list such "
    'as [{{"role": "user", "content": "Hello"}}].'
)

_unfinished: set[str] = set()
"""The names that were forgotten because their cell failed."""


@cache  # once for each kernel
def load_ipython_extension(shell: Any) -> None:
    """Make the notebook's shell explain errors, and forget the results of a cell that fails."""
    old_values: dict[str, object] = {}

    def before_cell(cell: Any) -> None:
        old_values.clear()
        old_values.update({name: shell.user_ns.get(name) for name in _names_set_by(cell.raw_cell)})

    def after_cell(result: Any) -> None:
        _unfinished.difference_update(old_values)
        if result is None or result.success:
            return
        for name, value in old_values.items():
            if shell.user_ns.get(name) is value:
                shell.user_ns.pop(name, None)
                _unfinished.add(name)
        if isinstance(result.error_in_exec, NotRecorded):
            result.error_in_exec = None  # so that Run All goes on
        error = result.error_before_exec
        if isinstance(error, IndentationError) and error.filename in ("<tokenize>", "<string>"):
            show_notice(INDENTED)  # IPython finds this error early, and shows it without `_show_error`

    shell.set_custom_exc((Exception, KeyboardInterrupt), _show_error)
    shell.events.register("pre_run_cell", before_cell)
    shell.events.register("post_run_cell", after_cell)


def _names_set_by(code: str) -> list[str]:
    """The names that the code sets. They are found in its text, as it may have a syntax error."""
    return [function or variable for function, variable in SETS_A_NAME.findall(code)]


def _show_error(shell: Any, kind: type, error: Any, frames: TracebackType, tb_offset: object = None) -> None:
    if isinstance(error, NotRecorded):
        show_notice(f"{error}\nThe rest of this cell was skipped.")
        return
    lines = printable(cure_for(error) or _cause_and_line(error, shell)).splitlines()
    if isinstance(error, KeyboardInterrupt):
        show('<span class="workshop-stopped"></span>', "")  # for `jupyter.LAB_STYLE`
    if isinstance(error, SyntaxError):
        error = WorkshopError("\n".join(lines))  # IPython would show it in its own way
    error._render_traceback_ = lambda: lines
    shell.showtraceback((type(error), error, frames))
    del error._render_traceback_  # so that %tb shows it all


def cause_of(error: BaseException) -> str:
    """Python's own words for an error, shortened."""
    return textwrap.shorten(f"{type(error).__name__}: {error}", LONGEST_CAUSE, placeholder=" …")


def _cause_and_line(error: BaseException, shell: Any) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    in_cells = [frame.line for frame in frames if shell.compile.format_code_name(frame.filename)]
    place = f"It happened in this line: {in_cells[-1]}\n" if in_cells else ""
    return f"{cause_of(error)}\n{place}Mend it and run the cell again. For details, run %tb"


def cure_for(error: BaseException) -> str:
    """One or two sentences that say what to do, or "" for an error of no known kind."""
    match error:
        case KeyboardInterrupt():
            return " ".join([STOPPED, *getattr(error, "__notes__", [])])
        case WorkshopError():
            return str(error)
        case NameError(name=str(name)) if not isinstance(error, UnboundLocalError):
            return f"Python does not know {name!r}{_why_unknown(name)}"
        case SyntaxError():
            return f"Python cannot read this line: {(error.text or '').strip()}\n{_syntax_advice(error)}"
        case HTTPError(url=url) if url.endswith("/api/chat"):
            reason = error_in(error.read().decode(errors="replace")) or str(error)
            return _cure_for_refusal(reason, error.code)
        case URLError(reason=ConnectionRefusedError()):
            return NO_OLLAMA
        case FileNotFoundError(filename=str(path)):
            return f"There is no file {path}. {UPLOAD}"
        case PermissionError(filename=str(path)):
            return f"{path} cannot be opened. If another program has it open, close it there and try again."
    modules = (frame.f_globals.get("__name__") for frame, _ in traceback.walk_tb(error.__traceback__))
    return _cure_for_ollama_chat(error) if "ollama._client" in modules else ""


def _why_unknown(name: str) -> str:
    """The rest of the message that begins "Python does not know NAME"."""
    if name in _unfinished:
        return (
            ", because the cell that sets it did not finish. "
            "Mend that cell or undo your change, and run it again. Or go on to the next section."
        )
    code = _saved_code()
    if name in _names_set_by(code) or re.search(rf"^(from \S+ )?import .*\b{name}\b", code, re.MULTILINE):
        return (
            " (a NameError): the cell that sets it was skipped, or a restart made it forget. "
            "Choose Run > Run All Above Selected Cell."
        )
    return (
        f' (a NameError). If you mean it as text, put it in quotation marks: "{name}". '
        "If you mean a name, check its spelling and its capitals."
    )


def _saved_code() -> str:
    """The code of the open notebook. If Jupyter does not say which that is, of all in the folder."""
    opened, code = Path(Path(os.environ.get("JPY_SESSION_NAME", "")).name), []
    for path in [opened] if opened.is_file() else Path().glob("*.ipynb"):
        with suppress(OSError, ValueError, KeyError, TypeError):
            cells = json.loads(path.read_bytes())["cells"]
            code += ["".join(cell["source"]) for cell in cells if cell["cell_type"] == "code"]
    return "\n".join(code)


def _syntax_advice(error: SyntaxError) -> str:
    if isinstance(error, IndentationError):
        return INDENTED
    if "unicodeescape" in error.msg:
        return BACKSLASH
    if re.search("[“”„‘’‚«»]", error.msg):
        return CURLY
    if "unterminated" in error.msg:
        return "A quotation mark is missing. Text needs one at each end."
    return (
        f"Python says: {error.msg.rstrip('.')}. Look for text without quotation marks, "
        "a bracket without its partner, or a missing comma or colon."
    )


def _cure_for_ollama_chat(error: BaseException) -> str:
    """The cure for an error that came out of a lesson's own `ollama.chat`."""
    if status := getattr(error, "status_code", None):
        return _cure_for_refusal(str(error.args[0]), status)
    if isinstance(error, ValueError | TypeError | AttributeError | KeyError):
        return BAD_REQUEST.format(reason=str(error).partition("\n")[0])
    explained = explain(error)
    return str(explained) if isinstance(explained, WorkshopError) else ""


def _cure_for_refusal(reason: str, status: int) -> str:
    """The cure for a request that Ollama, or its stand-in, has refused with this reason and HTTP status."""
    if status == EXPLAINED:
        return reason
    if "unmarshal" in reason:
        return BAD_REQUEST.format(reason=reason[:LONGEST_CAUSE])
    named = re.match(r"model ['\"](\S+)['\"]", reason)
    return str(refusal(reason, status, named[1] if named else settings.model()))

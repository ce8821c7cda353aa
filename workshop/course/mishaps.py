"""What a notebook shows when a cell fails: the cause and the cure, in place of a traceback.

The cell still fails, so Run All stops at it. This module is also an IPython extension.
"""

import re
import textwrap
import traceback
from types import TracebackType
from typing import Any
from urllib.error import HTTPError, URLError

from workshop import settings
from workshop.course import variables
from workshop.course.stand_in import EXPLAINED
from workshop.display.text import printable, show, show_notice
from workshop.errors import WorkshopError
from workshop.models.ollama_errors import explain, refusal
from workshop.transcript import error_in

LONGEST_CAUSE = 300
STOPPED = "You stopped this cell, and those that were waiting for it. Run it again when you are ready."
BACKSLASH = 'Python gives \\ a meaning of its own. Write a path with / instead, as in "C:/Data/names.xlsx".'
CURLY = 'These quotation marks are curly, as a word processor makes them. Type straight ones: "like this".'
UNCLOSED = "A quotation mark is missing. Text needs one at each end."
INDENTED = "Line it up with its neighbours. After a line that ends in a colon, indent by four more spaces."
UNREADABLE = (
    "Python says: {reason}. Look for text without quotation marks, a bracket without its partner, "
    "or a missing comma or colon."
)
UPLOAD = "Check its spelling, or drag it into the list of files on the left, beside this notebook."
NO_OLLAMA = "Ollama does not answer. Start the Ollama app, then run this lesson's cells again from the top."
BAD_REQUEST = (
    "Ollama cannot read this request ({reason}). Compare it with the lesson's: the messages are a list such "
    'as [{{"role": "user", "content": "Hello"}}].'
)


def load_ipython_extension(shell: Any) -> None:
    shell.set_custom_exc((Exception, KeyboardInterrupt), _show)
    shell.events.register("post_run_cell", _advise_on_indentation)
    variables.watch(shell)


def _advise_on_indentation(result: Any) -> None:
    """IPython finds an uneven indentation before it runs a cell, and shows that error in its own way."""
    error = result and result.error_before_exec
    if isinstance(error, IndentationError) and error.filename in ("<tokenize>", "<string>"):
        show_notice(INDENTED)


def _show(shell: Any, kind: type, error: Any, frames: TracebackType, tb_offset: int | None = None) -> None:
    cure = cure_for(error)
    if isinstance(error, KeyboardInterrupt):
        show('<span class="workshop-stopped"></span>', "")  # for `kernel.LAB_STYLE`
    if isinstance(error, SyntaxError):
        error = WorkshopError(cure)  # IPython would show it in its own way
    lines = printable(cure or _where(error, shell)).splitlines()
    error._render_traceback_ = lambda: lines
    shell.showtraceback((type(error), error, frames))
    del error._render_traceback_  # so that %tb shows it all


def described(error: BaseException) -> str:
    """Its cure, or else Python's own words."""
    return cure_for(error) or f"{_cause(error).rstrip('.')}."


def _cause(error: BaseException) -> str:
    return textwrap.shorten(f"{type(error).__name__}: {error}", LONGEST_CAUSE, placeholder=" …")


def _where(error: BaseException, shell: Any) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame.line for frame in frames if shell.compile.format_code_name(frame.filename)]
    place = [f"It happened in this line: {line}" for line in own[-1:]]
    return "\n".join([_cause(error), *place, "Mend it and run the cell again. For details, run %tb"])


def cure_for(error: BaseException) -> str:
    """One or two sentences, or "" for an error of no known kind."""
    match error:
        case KeyboardInterrupt():
            return " ".join([STOPPED, *getattr(error, "__notes__", [])])
        case WorkshopError():
            return str(error)
        case NameError(name=str(name)) if not isinstance(error, UnboundLocalError):
            return variables.why_unknown(name)
        case SyntaxError():
            return f"Python cannot read this line: {(error.text or '').strip()}\n{_syntax_advice(error)}"
        case HTTPError(url=url) if url.endswith("/api/chat"):
            return _said_by_ollama(error_in(error.read().decode(errors="replace")) or str(error), error.code)
        case URLError(reason=ConnectionRefusedError()):
            return NO_OLLAMA
        case FileNotFoundError(filename=str(path)):
            return f"There is no file {path}. {UPLOAD}"
        case PermissionError(filename=str(path)):
            return f"{path} cannot be opened. If another program has it open, close it there and try again."
    return _from_ollama_chat(error)


def _syntax_advice(error: SyntaxError) -> str:
    if isinstance(error, IndentationError):
        return INDENTED
    if "unicodeescape" in error.msg:
        return BACKSLASH
    if re.search("[“”„‘’‚«»]", error.msg):
        return CURLY
    if "unterminated" in error.msg:
        return UNCLOSED
    return UNREADABLE.format(reason=error.msg.rstrip("."))


def _from_ollama_chat(error: BaseException) -> str:
    """For an error that came out of a lesson's own `ollama.chat`."""
    modules = (frame.f_globals.get("__name__") for frame, _ in traceback.walk_tb(error.__traceback__))
    if "ollama._client" not in modules:
        return ""
    if status := getattr(error, "status_code", None):
        return _said_by_ollama(str(error.args[0]), status)
    if isinstance(error, ValueError | TypeError | AttributeError | KeyError):
        return BAD_REQUEST.format(reason=str(error).partition("\n")[0])
    explained = explain(error)
    return str(explained) if isinstance(explained, WorkshopError) else ""


def _said_by_ollama(reason: str, status: int) -> str:
    if status == EXPLAINED:
        return reason
    if "unmarshal" in reason:
        return BAD_REQUEST.format(reason=reason[:LONGEST_CAUSE])
    named = re.match(r"model ['\"](\S+)['\"]", reason)
    return str(refusal(reason, status, named[1] if named else settings.model()))

"""The `workshop` command. Each module here is one thin command, which imports its work when it runs."""

import io
import sys
from collections.abc import Callable

import typer

from workshop.cli import (
    ask,
    audit,
    bundle,
    doctor,
    eval,
    import_gnd,
    init,
    lab,
    link,
    record,
    run,
    serve,
    subjects,
)
from workshop.errors import WorkshopError

COMMANDS: dict[str, Callable[..., None]] = {
    "lab": lab.command,
    "doctor": doctor.command,
    "ask": ask.command,
    "link": link.command,
    "audit": audit.command,
    "serve": serve.command,
    "subjects": subjects.command,
    "import-gnd": import_gnd.command,
    "init": init.command,
    "run": run.command,
    "record": record.command,
    "eval": eval.command,
    "bundle": bundle.command,
}


def make_app() -> typer.Typer:
    app = typer.Typer(
        help="Put a small local model to work on library authority data, without trusting it.",
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for name, command in COMMANDS.items():
        passes_on = {"allow_extra_args": True, "ignore_unknown_options": True} if name == "lab" else None
        app.command(name, context_settings=passes_on)(command)
    return app


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a cp1252 console has no ř
    try:
        make_app()(prog_name="workshop")
    except (WorkshopError, OSError) as error:
        from workshop.display.text import printable

        sys.exit("\n".join(map(printable, str(error).splitlines())))

"""The `workshop` command. Each module here is one thin command."""

import io
import sys
from importlib import import_module
from pkgutil import iter_modules

import typer

from workshop.errors import WorkshopError

COMMANDS = [module.name.replace("_", "-") for module in iter_modules(__path__) if module.name != "options"]


def make_app() -> typer.Typer:
    app = typer.Typer(
        help="Put a small local model to work on library authority data, without trusting it.",
        add_completion=False,
        no_args_is_help=True,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for name in COMMANDS:
        passes_on = {"allow_extra_args": True, "ignore_unknown_options": True} if name == "lab" else None
        module = import_module(f"workshop.cli.{name.replace('-', '_')}")
        app.command(name, context_settings=passes_on)(module.command)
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

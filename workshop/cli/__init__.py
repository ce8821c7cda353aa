"""The `workshop` command. Read `commands.py` first; `options.py` says what each command takes."""

import io
import os
import sys
from collections.abc import Sequence
from glob import glob

from workshop import settings
from workshop.cli.options import COMMANDS, overview
from workshop.errors import WorkshopError

__all__ = ["COMMANDS", "main"]
SETTINGS = ("tier", "model", "replay", "offline", "language")


def main(arguments: Sequence[str] | None = None) -> None:
    """Run the command that the arguments name. An error that the person can fix has no traceback."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # a cp1252 console has no ř
    if arguments is None:
        arguments = sys.argv[1:]
    name, *words = arguments or ["--help"]
    if os.name == "nt":  # there, the shell leaves ~ and * to the program
        words = [file for word in map(os.path.expanduser, words) for file in glob(word) or [word]]  # noqa: PTH207
    if name not in COMMANDS:
        overview.parse_args([name])  # prints the help or an error, and exits
    parser = COMMANDS[name]
    if name == "lab":
        options, for_jupyter = parser.parse_known_args(words)
        options.for_jupyter = for_jupyter
    else:  # options may stand between the files, but that way of parsing does not understand "--"
        options = parser.parse_args(words) if "--" in words else parser.parse_intermixed_args(words)
    values = vars(options)
    settings.override(**{setting: values.pop(setting, None) for setting in SETTINGS})
    try:
        values.pop("command")(**values)
    except KeyboardInterrupt:
        sys.exit(130)  # the usual status after Ctrl-C
    except (WorkshopError, OSError) as error:
        from workshop.display import printable

        sys.exit(printable(str(error)))

"""What each command takes. A command's help is the docstring of its function."""

from argparse import ArgumentParser, BooleanOptionalAction
from collections.abc import Callable
from pathlib import Path

from workshop import settings
from workshop.cli import commands

ABOUT = "Put a small local model to work on library authority data, without trusting it."
TYPES = "CorporateBody, ConferenceOrEvent, Family, PlaceOrGeographicName, SubjectHeading or Work"

overview = ArgumentParser("workshop", description=ABOUT)
_listed = overview.add_subparsers(title="commands", metavar="COMMAND")
COMMANDS: dict[str, ArgumentParser] = {}


def command(function: Callable[..., None], *shared: ArgumentParser) -> Callable[..., object]:
    """Make the function a command with the shared options. Returns its parser's `add_argument`."""
    name, about = function.__name__.replace("_", "-"), function.__doc__ or ""
    summary = about.partition("\n")[0]
    parser = _listed.add_parser(name, help=summary, description=about, parents=shared, allow_abbrev=False)
    parser.set_defaults(command=function)
    COMMANDS[name] = parser
    return parser.add_argument


model = ArgumentParser(add_help=False)
model.add_argument("--tier", choices=settings.TIER_MODELS, help="8b for 16 GB of memory, 4b for 8 GB.")
model.add_argument("--model", help="Another model than the tier's.")

replay = ArgumentParser(add_help=False)
replay.add_argument("--replay", choices=settings.REPLAY_MODES, help="auto replays when there is no model.")

offline = ArgumentParser(add_help=False)
offline.add_argument("--offline", action="store_const", const=True, help="Contact no catalogue service.")
offline.add_argument("--online", action="store_const", const=False, dest="offline", help="The opposite.")

lessons = ArgumentParser(add_help=False)
lessons.add_argument("notebooks", nargs="*", help="Paths, or starts of names such as 05. Default: all.")
lessons.add_argument("--write", action="store_true", help="Save the outputs (in a checkout: in executed/).")

names = ArgumentParser(add_help=False)
add: Callable[..., object] = names.add_argument
add("source", metavar="FILE", type=Path, help="A table, or a MARC, TEI or EAD file. It is never changed.")
add("--column", help="The header above the names or surnames, if it is unusual.")
add("--type", help=f"Person (the default), {TYPES}.")
add("--type-column", help="The column that gives each row its type.")
add("--forename", help="The column of forenames, if they are apart from the surnames.")
add("--birth", help="The column of birth dates, if its header is unusual.")
add("--death", help="The column of death dates.")
add("--dates", help="The column of life dates, such as 1819-1890.")
add("--occupation", help="The column of occupations.")
add("--when", help="The column that dates each document. Whoever was not alive then is ruled out.")
add("--sheet", help="The sheet, if several have the column.")

command(commands.lab, model, replay, offline)

command(commands.doctor, model, replay, offline)

add = command(commands.ask, model, replay, offline)
add("question", nargs="?", default="", help="In quotes. Without one, a conversation begins.")
add("--trace", action="store_true", help="Also show each step.")
add("--language", choices=["en", "de", "fr", "it", "es"], help="Of the answers, if not the question's.")

add = command(commands.link, names, model, replay, offline)
add("--out", type=Path, help="The file to write (FILE-linked). Give the same one again to resume.")
add(
    "--autonomy",
    choices=["suggest", "draft", "act"],
    default="suggest",
    help="Who fills the gnd column: nobody (the default), you, or the program where it is certain.",
)
add("--doubtful", action="store_true", help="At draft, ask only about the names without a suggestion.")
add("--reviewed", action="store_true", help="FILE is an earlier output: its gnd column has your decisions.")
add("--decisions", type=Path, help="The reviewed sheet of a MARC, TEI or EAD file.")
add("--known", help="A column of known GND numbers to measure against.")
add("--tolerance", type=float, default=0.05, help="The share of wrong links that you could accept (0.05).")
add("--no-model", action="store_false", dest="use_model", help="Ask no model for hints on namesakes.")

add = command(commands.audit, names, offline)
add("--gnd", help="The header above the GND numbers, if it is unusual.")
add("--out", type=Path, help="The file to write (FILE-audited).")

add = command(commands.serve, offline)
add("--port", type=int, default=8000, help="8000 by default. 0 takes any free one.")

add = command(commands.subjects)
add("source", metavar="FILE", type=Path, help="A table with title and abstract, or MARCXML.")
add("--examples", type=Path, help="Indexed records: the same, with subjects.")
add("--vocabulary", type=Path, help="A table with gnd and label (the local copy).")
add("--out", type=Path, help="The file to write (FILE-subjects).")
add("--known", help="A column of right headings to measure against.")
add("--confirm", action="store_true", help="Decide on each row. FILE may be an output.")
add("--no-model", action="store_false", dest="use_model", help="Do not search by meaning.")

add = command(commands.import_gnd)
add("files", metavar="FILE", nargs="+", type=Path, help="lobid's format=jsonl, plain or gzip.")
add("--complete", action="store_true", help="They have every record of their types. Nothing is then sent.")

add = command(commands.init)
add("folder", type=Path, help="Where to put them.")

add = command(commands.run, lessons, model, replay, offline)
add("--report", type=Path, default="workshop-report", help="The folder for the report (workshop-report).")

command(commands.record, lessons, model, offline)

add = command(commands.eval, model, offline)
add("cases", nargs="?", type=Path, help="Your cases, as JSON Lines. Default: our test half.")
add("--out", type=Path, help="The raw results. A rerun resumes from them.")
add("--repeats", type=int, default=1, help="Runs of each case, from 1 to 100.")
add("--tolerance", type=float, default=0.05, help="The share of wrong answers that you could accept (0.05).")
add("--recover", action=BooleanOptionalAction, default=True, help="--no-recover measures the model alone.")

add = command(commands.bundle)
add("folder", type=Path, help="A folder on a USB stick.")
add("--model", action="append", dest="models", default=[], help="Also this model. May be repeated.")
add("--gnd", action="store_true", help="Also your copy of the GND.")
add("--system", action="append", dest="systems", default=[], help="Only windows, mac, intel-mac or linux.")
add("--python", action="append", dest="pythons", default=[], help="Only for this Python, such as 3.13.")

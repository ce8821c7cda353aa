"""Naming an option in a message, in the form that its reader would type."""

from workshop.display import in_notebook

SWITCHES = ("reviewed", "doubtful")


def option(name: str) -> str:
    """The option as its reader types it: `sheet="…"` in a notebook, and elsewhere `--sheet` as well."""
    argument = f"{name}=True" if name in SWITCHES else f'{name}="…"'
    return argument if in_notebook() else f"--{name.replace('_', '-')} (in Python, {argument})"

import typer

from workshop import settings
from workshop.cli import options


def command(
    tier: options.Tier = None,
    model: options.Model = None,
    replay: options.Replay = None,
    offline: options.Offline = None,
) -> None:
    """Check this computer, and say how to fix what is missing."""
    from workshop.course.doctor import doctor

    settings.override(tier=tier, model=model, replay=replay, offline=offline)
    raise typer.Exit(not doctor())

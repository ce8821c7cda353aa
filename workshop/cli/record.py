from workshop import settings
from workshop.cli import options
from workshop.cli.run import Notebooks, Write, insist_on_passing, run_all, save_outputs


def command(
    notebooks: Notebooks = None,
    write: Write = False,
    tier: options.Tier = None,
    model: options.Model = None,
    offline: options.Offline = None,
) -> None:
    """Refresh the fixtures from your model and the live services. If it fails, the old ones stay."""
    from workshop.course.recording import recording, target_folder
    from workshop.models import required_model

    settings.override(tier=tier, model=model, replay="never", offline=offline)
    required_model()
    with recording(target_folder(), drop_unused=not notebooks):
        insist_on_passing(outcomes := run_all(notebooks or []))
    if write:
        save_outputs(outcomes)
    print(f"Recorded into {target_folder()}")

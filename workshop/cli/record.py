from workshop import settings
from workshop.cli import options
from workshop.cli.run import Notebooks, Write, insist_on_passing, run_all


def command(
    notebooks: Notebooks = None,
    write: Write = False,
    tier: options.Tier = None,
    model: options.Model = None,
    offline: options.Offline = None,
) -> None:
    """Refresh the fixtures from your model and the live services. If it fails, the old ones stay."""
    from workshop.course.lessons import find_notebooks
    from workshop.course.recording import recording, target_folder
    from workshop.course.saving import as_found, save_outputs
    from workshop.models import required_model

    settings.override(tier=tier, model=model, replay="never", offline=offline)
    required_model()
    found = as_found(find_notebooks(settings.tier(), notebooks or []))
    with recording(target_folder(), drop_unused=not notebooks):
        insist_on_passing(runs := run_all(list(found)))
    print(f"Recorded into {target_folder()}")
    if write:
        save_outputs(runs, found)

import pytest

from workshop import settings
from workshop.course.recording import recording
from workshop.models import Request, ScriptedModel
from workshop.models.replay import Recorder, file_name

OLD, NEW, OTHER = (Request([{"role": "user", "content": text}]) for text in ("old", "new", "other"))


@pytest.fixture
def target():
    folder = settings.data_folder() / "fixtures"
    Recorder(ScriptedModel(["Old."]), folder).chat(OLD)
    return folder


def ask(request, *replies):
    return Recorder(ScriptedModel(replies), settings.recording_folder()).chat(request).content


def names(target):
    return {path.name for path in (target / "model").iterdir()}


@pytest.mark.parametrize(("drop_unused", "kept"), [(True, [NEW]), (False, [OLD, NEW])])
def test_only_a_full_recording_drops_what_is_unused(target, drop_unused, kept):
    with recording(target, drop_unused):
        ask(NEW, "New.")
    assert names(target) == set(map(file_name, kept))
    assert settings.recording_folder() is None


def test_a_failure_leaves_the_old_fixtures_whole_and_the_next_attempt_carries_on(target):
    with pytest.raises(KeyboardInterrupt), recording(target, drop_unused=True):
        ask(NEW, "New.")
        ask(OTHER, "Other.")
        raise KeyboardInterrupt
    assert names(target) == {file_name(OLD)}
    with recording(target, drop_unused=True):
        assert (ask(OLD), ask(NEW)) == ("Old.", "New.")
    assert names(target) == {file_name(OLD), file_name(NEW)}

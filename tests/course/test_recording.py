import os

import pytest

from workshop import settings
from workshop.course.recording import recording
from workshop.errors import WorkshopError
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


def test_a_second_run_on_the_same_fixtures_is_refused_and_the_first_loses_nothing(target, tmp_path):
    with recording(target, drop_unused=True):
        ask(NEW, "New.")
        os.environ["WORKSHOP_CACHE"] = str(tmp_path)
        with pytest.raises(WorkshopError, match="Another `workshop record`"), recording(target, True):
            ask(OTHER, "Other.")
    assert names(target) == {file_name(NEW)}
    assert [path.name for path in target.iterdir()] == ["model"]


def test_two_people_with_one_cache_record_side_by_side(target, tmp_path):
    with recording(target, drop_unused=True):
        ask(NEW, "New.")
        with recording(tmp_path, drop_unused=True):
            ask(OTHER, "Other.")
    assert (names(target), names(tmp_path)) == ({file_name(NEW)}, {file_name(OTHER)})


def test_recording_one_lesson_keeps_what_a_failed_attempt_had_for_the_others(target):
    with pytest.raises(KeyboardInterrupt), recording(target, drop_unused=True):
        ask(OTHER, "Other.")
        raise KeyboardInterrupt
    with recording(target, drop_unused=False):
        ask(NEW, "New.")
    with recording(target, drop_unused=True):
        assert ask(OTHER) == "Other."


def test_a_failure_leaves_the_old_fixtures_whole_and_the_next_attempt_carries_on(target):
    with pytest.raises(KeyboardInterrupt), recording(target, drop_unused=True):
        ask(NEW, "New.")
        ask(OTHER, "Other.")
        raise KeyboardInterrupt
    assert names(target) == {file_name(OLD)}
    with recording(target, drop_unused=True):
        assert (ask(OLD), ask(NEW)) == ("Old.", "New.")
    assert names(target) == {file_name(OLD), file_name(NEW)}

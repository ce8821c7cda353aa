import pytest

from workshop.records.matching import fit_of
from workshop.records.names import Fit
from workshop.records.record import Record


@pytest.mark.parametrize("typed", ["Fridrich Dürenmatt", "Dürenmat", "Friedrich Dürenmat"])
def test_two_slips_in_a_long_name_fit_loosely(typed):
    assert fit_of(typed, Record(type="Person", name="Dürrenmatt, Friedrich")) == Fit.LOOSE


def test_a_title_fits_without_its_article():
    assert fit_of("Grüne Heinrich", Record(type="Work", name="Der grüne Heinrich")) >= Fit.LOOSE

import pytest

from tests.platforms.tour import tour

pytestmark = pytest.mark.slow


def test_the_tour_that_other_systems_take_passes_here(tmp_path):
    tour(tmp_path)

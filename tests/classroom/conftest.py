from dataclasses import replace

import pytest

from webapp.settings import Limits


@pytest.fixture
def settings(settings, database):
    """Rooms are tested on both databases."""
    limits = Limits(room_entries=40, wrong_codes_per_minute=25)
    return replace(settings, database=database, limits=limits)

import pytest

from otryad.systems.skirmish import SYSTEM
from tests.support import Scene


@pytest.fixture
def scene():
    """Morale is off, so that a test scripts only the dice that it is about."""
    staged = Scene(SYSTEM)
    staged.battle.switches.auto_morale = False
    return staged

import pytest

from tests.armymen.staging import Field


@pytest.fixture
def scene():
    """Without fog, so that a test scripts only the dice that it is about."""
    staged = Field()
    staged.battle.switches.fog_of_war = False
    return staged


@pytest.fixture
def fog():
    return Field()

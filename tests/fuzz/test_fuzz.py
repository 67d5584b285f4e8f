"""A few seeded tries of each target. `python -m tools.fuzz` runs them for minutes."""

import random

import pytest

from tests.fuzz.targets import SYSTEMS, TARGETS, Try

CHEAP = {"dice": 300, "calc": 90, "archive": 15, "dice_proof": 60, "workbook": 6}


@pytest.mark.parametrize("target", TARGETS)
def test_spoilt_input_is_refused_or_can_be_played(store, target):
    seeds = range(CHEAP.get(target, len(SYSTEMS)))
    accepted = [Try(random.Random(seed), store, SYSTEMS[seed % len(SYSTEMS)]).run(target) for seed in seeds]
    # Whatever is not cheap keeps only the changes that were accepted, so it always comes to be played.
    assert not all(accepted) if target in CHEAP else any(accepted)

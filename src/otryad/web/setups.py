"""A battle from whichever source the GM picked in `source.html`."""

from collections.abc import Sequence

from otryad.engine.system import AnySystem
from otryad.games import lifecycle
from otryad.games.lifecycle import Setup
from otryad.intake import rosters, scenarios
from otryad.intake.files import within_limit
from otryad.intake.packs import apply_packs
from otryad.text import InputError
from otryad.text.errors import at
from otryad.web.visit import Visit


def read_setup(visit: Visit, system: AnySystem, packs: Sequence[bytes] = ()) -> Setup:
    source = visit.text("source")
    if source == "sample":
        return lifecycle.from_sample(system, visit.text(f"sample.{system.id}") or None, packs)
    if source == "file":
        file = visit.upload("file")
        with at(file.name, field="file"):
            if file.name.lower().endswith(".toml"):
                return lifecycle.from_scenario(system, within_limit(file.data, scenarios.MAX_BYTES), packs)
            return lifecycle.from_roster(system, within_limit(file.data, rosters.MAX_BYTES), packs)
    if source == "cells":
        try:
            return lifecycle.from_cells(system, visit.text("cells"), packs)
        except InputError as error:
            raise InputError(str(error), field="cells") from None
    battle = system.empty_battle()
    apply_packs(system, battle, packs)
    return Setup(battle, [])

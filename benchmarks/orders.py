"""How long an order form waits for its odds."""

import gc
from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.measuring import Row, cpu_seconds
from otryad.engine.registry import load_system, rulebook_ids
from otryad.engine.system import AnySystem
from otryad.games.foresight.odds import order_odds
from otryad.games.game import change, look
from otryad.games.library.shelf import new_game
from otryad.games.posts.editions import known_battle
from otryad.games.round.drafts import resolve_draft
from otryad.games.round.publishing import publish
from otryad.games.setup.sources import from_sample
from otryad.store.database import Store

ROUNDS = 3
AIM_MS = 120
CRITICAL = """
[house.triggers.Critical]
moment = "hit"
when = "natural = 1"
effects = [{ change = "damage", by = "damage" }]
"""


def rows() -> Iterator[Row]:
    for system in map(load_system, rulebook_ids()):
        for name in system.book.samples:
            yield _row(f"An order with all its alternatives, {system.id} `{name}`", system, name, [], AIM_MS)
    for system in map(load_system, rulebook_ids()):
        name = next(iter(system.book.samples))
        yield _row(
            f"With a house rule that reads the die, {system.id} `{name}`", system, name, [CRITICAL.encode()], 1000
        )


def _row(work: str, system: AnySystem, sample: str, packs: list[bytes], aim: int) -> Row:
    with TemporaryDirectory() as folder, closing(Store(Path(folder))) as store:
        game = new_game(store, "game", system, from_sample(system, sample, packs=packs).battle, seed=1)
        times = []
        gc.freeze()  # As the desk does once it has started.
        while (battle := look(store, game, known_battle)).round <= ROUNDS and not battle.over:
            change(store, game, resolve_draft, auto=True)
            able = (unit.id for unit in battle.units.values() if unit.can_act)
            times += [cpu_seconds(partial(look, store, game, order_odds, unit)) * 1000 for unit in able]
            change(store, game, publish)
    return Row(work, f"median {median(times):.0f} ms, worst {max(times):.0f} ms", f"{aim} ms", max(times) <= aim)

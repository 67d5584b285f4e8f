"""How long an order form waits for its odds."""

from collections.abc import Iterator
from contextlib import closing
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from benchmarks.measuring import Row, cpu_seconds
from otryad.engine.registry import load_system, system_ids
from otryad.games.drafts import resolve_draft
from otryad.games.lifecycle import from_sample, new_game
from otryad.games.odds import order_odds
from otryad.games.posts import known_battle
from otryad.games.publishing import publish
from otryad.store.database import Store

ROUNDS = 3


def rows() -> Iterator[Row]:
    for system in map(load_system, system_ids()):
        with TemporaryDirectory() as folder, closing(Store(Path(folder))) as store:
            game = new_game(store, "game", system, from_sample(system).battle, seed=1)
            times = []
            while (battle := known_battle(store, game)[1]).round <= ROUNDS and not battle.over:
                resolve_draft(store, game, auto=True)
                able = (unit.id for unit in battle.units.values() if unit.can_act)
                times += [cpu_seconds(partial(order_odds, store, game, unit)) * 1000 for unit in able]
                publish(store, game)
        measured = f"median {median(times):.0f} ms, worst {max(times):.0f} ms"
        yield Row(f"An order with all its alternatives, {system.id}", measured)

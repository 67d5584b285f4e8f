"""Kill Otryad at random moments of its writes, and check the games: `python tools/kills.py [KILLS]`.

A child process does one kind of write over and over, and prints a line after each. Once it is killed, the database
must open and hold every write that was acknowledged, and the one under way either whole or not at all.
"""

import argparse
import random
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import closing
from itertools import count, cycle, islice
from pathlib import Path

from otryad.engine.round.draft import EndBattle
from otryad.games.game import change, look, reading
from otryad.games.library import shelf
from otryad.games.posts import editions
from otryad.games.round import drafts, orders, publishing
from otryad.games.setup import sources
from otryad.store.database import Store
from otryad.systems.skirmish import SYSTEM
from otryad.text import speaking

WRITES = ("orders", "publish", "import", "migration")
PLAYERS = ("Thunder", "Jack", "Bull", "Fox", "Doc")
GAME = "g"


def write_for_ever(kind: str, folder: Path) -> None:
    import alembic.command  # noqa: F401 - loaded now, so that the kill lands in the migration itself

    store = Store(folder)
    exported = look(store, GAME, shelf.export_game)
    print("ready", flush=True)
    for n in count(1):
        if kind == "orders":
            change(store, GAME, orders.give_order, PLAYERS, {"action": "other", "text": str(n)})
        elif kind == "publish":
            change(store, GAME, drafts.amend, [EndBattle(over=False, why="to go on")])
            change(store, GAME, publishing.publish)
        elif kind == "import":
            shelf.import_game(store, exported, f"copy {n}")
        else:
            Store(folder / str(n)).close()
        print(n, flush=True)


def writes_found(kind: str, folder: Path, acknowledged: int) -> int:
    """How many writes the database holds. Fails if any is there in part."""
    with closing(Store(folder)) as store:
        with store.reading() as connection:
            assert connection.exec_driver_sql("PRAGMA integrity_check").scalar() == "ok"
        for game in shelf.list_games(store):
            assert look(store, game.name, editions.get_post).messages
        if kind == "orders":
            with reading(store, GAME) as journal:
                texts = [order.text for order in journal.draft().orders.values()]
            assert len(texts) in (0, len(PLAYERS))
            assert len(set(texts)) <= 1
            return int(texts[0]) if texts else 0
        if kind == "publish":
            return look(store, GAME, editions.known_battle).round - 2
        if kind == "import":
            copies = [game.name for game in shelf.list_games(store) if game.name != GAME]
            assert all(look(store, name, editions.history) == look(store, GAME, editions.history) for name in copies)
            return len(copies)
    with closing(Store(folder / str(acknowledged + 1))) as half_migrated:
        assert shelf.new_game(half_migrated, GAME, SYSTEM, SYSTEM.empty_battle())
    return acknowledged


def kill_once(kind: str, delay: float) -> tuple[int, int]:
    """Returns how many writes were acknowledged, and how many were found afterwards."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with closing(Store(folder)) as store, speaking("en"):
            shelf.new_game(store, GAME, SYSTEM, sources.from_sample(SYSTEM).battle, seed=1)
            change(store, GAME, publishing.publish)
        with subprocess.Popen([sys.executable, __file__, kind, name], stdout=subprocess.PIPE, text=True) as child:
            assert child.stdout.readline() == "ready\n"
            time.sleep(delay)
            assert child.poll() is None, "the writer failed by itself"
            child.kill()
            acknowledged = len(child.stdout.read().split())
        return acknowledged, writes_found(kind, folder, acknowledged)


def main(kills: int) -> None:
    results: Counter[tuple[str, int]] = Counter()
    for kind in islice(cycle(WRITES), kills):
        acknowledged, found = kill_once(kind, random.uniform(0, 0.2))
        assert found in (acknowledged, acknowledged + 1), f"{kind}: {acknowledged} acknowledged, {found} found"
        results[kind, found - acknowledged] += 1
    for kind in WRITES:
        print(f"{kind}: whole, {results[kind, 0]} times without the write under way and {results[kind, 1]} with it")


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_known_args()  # Only for --help.
    if len(sys.argv) == 3:
        write_for_ever(sys.argv[1], Path(sys.argv[2]))
    main(int(sys.argv[1]) if sys.argv[1:] else 200)

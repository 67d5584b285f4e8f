"""How well threads are read: python tools/measure_orders.py [-v] FILE...

The files are those of tests/intake/posts, whose README gives their format. Their posts are gathered into threads, in
each layout by turns and under a post of the GM's, and pasted into a new game.
"""

import argparse
import sys
from collections.abc import Iterator
from contextlib import closing
from itertools import count, cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from otryad.engine.forms.values import find_unit
from otryad.engine.registry import load_system
from otryad.games.game import Game, change, look
from otryad.games.library.shelf import new_game
from otryad.games.setup.sources import from_roster
from otryad.games.thread.pasting import take_orders
from otryad.intake.threads import OrderReader
from otryad.store.database import Store

LAYOUTS = {
    "dm": "{name} old_lantern\n10.03.2024 12:{n:02}\n  =  \n{text}\nОтредактировано 10.03.2024 в 23:10\n{n}\n",
    "mybb": "Поделиться{n}2024-03-15 11:{n:02}:31\nАвтор: {name}\nСообщений: 12\nУважение: +3\n{text}\n+1",
    "telegram": "{name}, [12/03/2024 11:{n:02}]\n{text}\n",
    "telegram on one line": "[3/12/24 2:{n:02} PM] {name}: {text}",
    "telegram on a phone": "> {name}:\n{text}\n",
    "discord": "{name} — Сегодня, в 11:{n:02}\n{text}",
    "bbcode": "[b]{name}[/b]: {text}",
    "plain": "{name}: {text}",
}
GM_POST = ("Мастер", "Противник открывает огонь и бежит к мосту. Жду заявок до пятницы.")
FIRM = "Заявка: спринт на север"
CONDITIONS = ("only_if", "if_about", "else_action", "else_target", "spare_target", "overwatch")
_numbers = count()

Reading = tuple[str | None, str | None]
"""An action and its target."""


class Labelled(NamedTuple):
    author: str
    text: str
    wanted: Reading
    more: frozenset[str] | None = None


class Scene(NamedTuple):
    """No author has two posts in one of the `threads`."""

    system: str
    roster: str
    threads: list[list[Labelled]]


class Outcome(NamedTuple):
    text: str
    wanted: Reading
    found: Reading
    sure: bool
    amiss: frozenset[str] = frozenset()
    """The conditions and the orders to others that are lacking, or should not be there."""
    gives_orders: bool = False

    @property
    def is_right(self) -> bool:
        """The README of the posts explains `melee/charge` and `?`."""
        (action, target), actions = self.found, (self.wanted[0] or "").split("/")
        if self.amiss:
            return False
        is_left_open = self.wanted[1] == "?" and not (target and self.sure)
        return (action or "") in actions and (target == self.wanted[1] or is_left_open)


def thread(layout: str, *posts: tuple[str, str]) -> str:
    return "\n".join(LAYOUTS[layout].format(name=name, text=text, n=n) for n, (name, text) in enumerate(posts, 1))


def read_scenes(path: Path) -> list[Scene]:
    scenes: list[Scene] = []
    allies = ""
    for line in filter(None, path.read_text(encoding="utf-8").splitlines()):
        first, second, third = (part.strip() for part in line.removeprefix("=").split("|", 2))
        if line.startswith("="):
            foes, _bar, allies = third.partition(" | ")
            rows = [f"{name};A;yes" for name in second.split(", ")] + [f"{name};B;no" for name in foes.split(", ")]
            rows += [f"{name};A;no" for name in allies.split(", ") if name]
            scenes.append(Scene(first, "\n".join(["name;side;player", *rows]), [[]]))
            continue
        author, _colon, text = third.partition(": ")
        threads = scenes[-1].threads
        if any(post.author == author or allies for post in threads[-1]):
            threads.append([])
        target, *more = (each.strip() for each in second.split(";"))
        wanted = (first or None, target or None)
        threads[-1].append(Labelled(author, text.replace(" ¶ ", "\n"), wanted, frozenset(more) if allies else None))
    return scenes


def new_scene(store: Store, system_id: str, roster: str) -> str:
    system = load_system(system_id)
    return new_game(store, f"game {next(_numbers)}", system, from_roster(system, roster).battle, seed=1)


def outcomes(store: Store, path: Path) -> Iterator[Outcome]:
    layouts = cycle(LAYOUTS)
    for scene in read_scenes(path):
        game = new_scene(store, scene.system, scene.roster)
        for posts in scene.threads:
            text = thread(next(layouts), GM_POST, *((post.author, post.text) for post in posts))
            taken = change(store, game, take_orders, text, dry_run=True)
            orders = {order.unit: order for order in taken.orders}
            for post in posts:
                order = orders.get(post.author)
                found = (order.action, order.target) if order else (None, None)
                amiss = frozenset[str]()
                if post.more is not None:
                    others = (each for each in taken.orders if each is not order)
                    given = {f"{each.unit}={each.action} {each.target or ''}".strip() for each in others}
                    amiss = post.more ^ (given | look(store, game, _conditions, post))
                yield Outcome(post.text, post.wanted, found, bool(order and order.sure), amiss, bool(post.more))


def _conditions(game: Game, post: Labelled) -> set[str]:
    battle = game.battle()
    order = OrderReader(game.system, battle, {}, for_gm=True).read(find_unit(battle, post.author), post.text).order
    names = {key: unit.name for key, unit in battle.units.items()} | {True: "yes"}
    return {f"{key}={names.get(value, value)}" for key in CONDITIONS if (value := getattr(order, key, None))}


def harm_of_talk(store: Store, path: Path) -> Iterator[tuple[str, bool, bool]]:
    """Each bit of talk; whether it replaces its writer's order in skirmish; and whether it makes a move in wanzer."""
    for scene in read_scenes(path):
        if talk := [post for posts in scene.threads for post in posts if post.wanted[0] is None and not post.more]:
            rounds, feed = (new_scene(store, system, scene.roster) for system in ("skirmish", "wanzer"))
        for post in talk:
            said = (post.author, post.text)
            after = change(
                store, rounds, take_orders, thread("discord", (post.author, FIRM), said), dry_run=True
            ).orders
            moves = change(store, feed, take_orders, thread("discord", said), dry_run=True).orders
            yield post.text, [order.text for order in after] != [FIRM], bool(moves)


def main(arguments: list[str]) -> None:
    for path in (Path(argument) for argument in arguments if argument != "-v"):
        with TemporaryDirectory() as home, closing(Store(Path(home))) as store:
            results = [each for each in outcomes(store, path) if each.wanted[0] or each.gives_orders]
            talk = list(harm_of_talk(store, path))
        if "-v" in arguments:
            for each in (each for each in results if not each.is_right):
                print(
                    "SURE" if each.sure else "    ", each.wanted, "->", each.found, *sorted(each.amiss), repr(each.text)
                )
            for text, replaces, _moves in (each for each in talk if any(each[1:])):
                print("REPLACES" if replaces else "MOVES", repr(text))
        for kind, is_other in (("orders", False), ("other deeds", True)):
            if own := [each for each in results if (each.wanted[0] == "other") == is_other]:
                right, sure = sum(each.is_right for each in own), [each for each in own if each.sure]
                wrong = sum(not each.is_right for each in sure)
                print(f"{path.name}: {right} of {len(own)} {kind} right, {len(sure)} sure, {wrong} wrong and sure")
        if talk:
            replaced, moved = (sum(each[column] for each in talk) for column in (1, 2))
            print(f"{path.name}: of {len(talk)} bits of talk, {replaced} replaced an order and {moved} made a move")


if __name__ == "__main__":
    argparse.ArgumentParser(description=__doc__).parse_known_args()  # Only for --help.
    main(sys.argv[1:])

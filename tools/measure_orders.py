"""How well threads are read: python tools/measure_orders.py [-v] FILE...

The files are those of tests/intake/posts, whose README gives their format. Their posts are gathered into threads, in
each layout by turns and under a post of the GM's, and pasted into a new game.
"""

import sys
from collections.abc import Iterator
from contextlib import closing
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from otryad.engine.registry import load_system
from otryad.games.lifecycle import from_roster, new_game
from otryad.games.orders import take_orders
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

Reading = tuple[str | None, str | None]
"""An action and its target."""


class Labelled(NamedTuple):
    author: str
    text: str
    wanted: Reading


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


def thread(layout: str, *posts: tuple[str, str]) -> str:
    return "\n".join(LAYOUTS[layout].format(name=name, text=text, n=n) for n, (name, text) in enumerate(posts, 1))


def read_scenes(path: Path) -> list[Scene]:
    scenes: list[Scene] = []
    for line in filter(None, path.read_text(encoding="utf-8").splitlines()):
        first, second, third = (part.strip() for part in line.removeprefix("=").split("|", 2))
        if line.startswith("="):
            rows = [f"{name};A;yes" for name in second.split(", ")] + [f"{name};B;no" for name in third.split(", ")]
            scenes.append(Scene(first, "\n".join(["name;side;player", *rows]), [[]]))
            continue
        author, _colon, text = third.partition(": ")
        threads = scenes[-1].threads
        if any(post.author == author for post in threads[-1]):
            threads.append([])
        threads[-1].append(Labelled(author, text.replace(" ¶ ", "\n"), (first or None, second or None)))
    return scenes


def outcomes(store: Store, path: Path) -> Iterator[Outcome]:
    layouts = cycle(LAYOUTS)
    for number, scene in enumerate(read_scenes(path)):
        system = load_system(scene.system)
        game = new_game(store, f"{path.stem} {number}", system, from_roster(system, scene.roster).battle, seed=1)
        for posts in scene.threads:
            text = thread(next(layouts), GM_POST, *((post.author, post.text) for post in posts))
            orders = {order.unit: order for order in take_orders(store, game, text, dry_run=True).orders}
            for post in posts:
                order = orders.get(post.author)
                found = (order.action, order.target) if order else (None, None)
                yield Outcome(post.text, post.wanted, found, bool(order and order.sure))


def main(arguments: list[str]) -> None:
    for path in (Path(argument) for argument in arguments if argument != "-v"):
        with TemporaryDirectory() as home, closing(Store(Path(home))) as store:
            results = list(outcomes(store, path))
        wrong = [each for each in results if each.found != each.wanted]
        for each in wrong if "-v" in arguments else ():
            print("SURE" if each.sure else "    ", each.wanted, "->", each.found, repr(each.text))
        right, sure = len(results) - len(wrong), sum(each.sure for each in results)
        print(
            f"{path.name}: {right} of {len(results)} right, {sure} sure, "
            f"{sum(each.sure for each in wrong)} wrong and sure"
        )


if __name__ == "__main__":
    main(sys.argv[1:])

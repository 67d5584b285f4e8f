"""How well threads are read: python tools/measure_orders.py [-v] FILE...

A file is one of tests/cases/orders/*.jsonl, or of tests/intake/posts/*.txt, whose README gives the format.
"""

import json
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from otryad.engine.registry import load_system
from otryad.games.lifecycle import from_roster
from otryad.intake.threads import OrderReader, read_posts


class Outcome(NamedTuple):
    text: str
    wanted: tuple[str | None, str | None]
    found: tuple[str | None, str | None]
    sure: bool


def threads(path: Path) -> Iterator[tuple[str, bytes | str, str, dict[str, tuple[str | None, str | None]]]]:
    """Each thread with its system, its roster, and the action and target wanted of each unit."""
    lines = path.read_text(encoding="utf-8").splitlines()
    if path.suffix == ".jsonl":
        roster = (path.parent.parent / "rosters" / f"{path.stem}.csv").read_bytes()
        for case in map(json.loads, lines):
            yield (
                path.stem,
                roster,
                case["thread"],
                {each["unit"]: (each["action"], each["target"]) for each in case["orders"]},
            )
        return
    for line in filter(None, lines):
        if line.startswith("="):
            system, players, foes = (part.strip() for part in line[1:].split("|"))
            rows = [f"{name};A;yes" for name in players.split(", ")] + [f"{name};B;no" for name in foes.split(", ")]
        else:
            action, target, post = (part.strip() for part in line.split("|", 2))
            wanted = {post.partition(":")[0]: (action or None, target or None)}
            yield system, "\n".join(["name;side;player", *rows]), post.replace(" ¶ ", "\n"), wanted


def outcomes(path: Path) -> Iterator[Outcome]:
    readers = {}
    for system_id, roster, thread, wanted in threads(path):
        if roster not in readers:
            system = load_system(system_id)
            battle = from_roster(system, roster).battle
            readers[roster] = battle, OrderReader(system, battle, {}, for_gm=True)
        battle, reader = readers[roster]
        posts = {battle.units[post.unit].name: post for post in read_posts(battle, thread, {}) if post.unit}
        for name, label in wanted.items():
            post = posts.get(name)
            order = post and reader.read(battle.units[post.unit], post.own_words, post.text).order
            found = (str(order.action), order.target and battle.units[order.target].name) if order else (None, None)
            yield Outcome(post.text if post else thread, label, found, bool(order and order.sure))


def main(arguments: list[str]) -> None:
    for path in (Path(argument) for argument in arguments if argument != "-v"):
        results = list(outcomes(path))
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

"""Dice that a player has already rolled: dm.am's two formats, and faces typed by hand."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from otryad.text import translator
from otryad.text.spelling import PLAIN_SIGNS, shorten

_ = translator(__name__)
MAX_FACES = 100
_HEADING = r"(?:результат броска:? ?|(?<!\S)\d{1,3}\*?\) ?)?"
_FORMULA = (
    r"(?<![\w])(?P<count>\d{0,3})[dдк](?P<sides>\d{1,6}|%)(?P<special>(?:[eе!]\d{0,3}|\\?[<>]=?\d{1,3}|\\[+-]\d{1,3})?)"
    r"(?P<bonus>(?: ?[+-] ?\d{1,4}){0,5})"
)
_NUMBERS = r"[(\[*]{0,4}\d{1,6}[)\]]?(?:(?: ?[+,-] ?| и | and | )[(\[*]{0,4}\d{1,6}[)\]]?(?![\w])){0,120}"
_ROLL = re.compile(
    rf"{_HEADING}{_FORMULA}(?: ?(?::|=|->|→| выпало:?) ?| ?(?=[(\[]))(?P<numbers>{_NUMBERS})(?!\d| клет| метр| squares)"
    rf"(?: ?[<>]=? ?\d{{1,4}} ?→ ?\d\])?(?: ?= ?(?P<total>-?\d{{1,7}}))?"
    r"(?: - [\"«“](?P<quoted>[^\"»”\n]{0,500})[\"»”]| ?(?:#|№|//) ?(?P<comment>[^\n]{0,500}))?\.?"
    rf"|\b(?:выпал[ои]?|выкинула?|выбросила?|на куб(?:ах|е|иках|ике)|куб(?:ы|ик|ики)?"
    r"|бросок(?= ?[:=])|броски|дайсы|rolled|rolls?(?= ?[:=])|dice)"
    rf" ?[:=-]? ?(?P<typed>{_NUMBERS})"
    r"(?! ?(?:[dдк]\d|гранат|метр|клет|\d))(?: ?= ?\d{1,4})?"
    r"|результаты бросков:",
    re.IGNORECASE,
)


class Posted(NamedTuple):
    """One roll. `sides` is 0 if the post does not say, and `faces` is empty if they cannot be told from it."""

    text: str
    sides: int
    faces: tuple[int, ...]
    comment: str = ""


def take_rolls(text: str) -> tuple[str, list[Posted]]:
    """A post without its rolls, and the rolls. A bonus is left out: the rules add their own.

    >>> take_rolls('Огонь! Результат броска 2D6+1: 3 + 5 + 1 = 9 - "точность".')[1][0][1:]
    (6, (3, 5), 'точность')
    """
    rolls = []

    def take(found: re.Match[str]) -> str:
        if found["typed"]:
            listed = re.split(r"(?<=\S) (?=[+-]\d)", found["typed"])[0]
            faces = [int(face) for face in re.findall(r"\d+", listed)]
            # In «3+5+1» the third number is a bonus; in «3, 5 + 1», all after the list.
            most = (
                2
                if "+" in listed and "," not in listed and len(faces) == 3
                else listed.count(",") + 1
                if "+" in listed and "," in listed
                else None
            )
            rolls.append(Posted(shorten(found[0]), 0, tuple(faces[:most])))
        elif found["sides"]:
            sides = 100 if found["sides"] == "%" else int(found["sides"])
            rolls.append(
                Posted(shorten(found[0]), sides, _faces(found, sides), found["quoted"] or found["comment"] or "")
            )
        return "\n"

    signs = text.translate(PLAIN_SIGNS).replace("\xa0", " ")
    return _ROLL.sub(take, signs), rolls


def _faces(found: re.Match[str], sides: int) -> tuple[int, ...]:
    count = int(found["count"] or 1)
    bonus = sum(int(term.replace(" ", "")) for term in re.findall(r"[+-] ?\d+", found["bonus"]))
    numbers = [int(number) for number in re.findall(r"\d+", found["numbers"])]
    if len(numbers) == count == 1 and not found["total"] and found["numbers"].isdigit():
        numbers[0] -= bonus  # One die and no sum: the number is the total.
    faces = tuple(numbers[:count])
    adds_up = not found["total"] or found["special"] or sum(faces) + bonus == int(found["total"])
    is_whole = len(faces) == count and all(1 <= face <= sides for face in faces) and "*" not in found["numbers"]
    return faces if adds_up and is_whole else ()


def fitting_faces(
    rolls: list[Posted], dice: Sequence[int], earlier: Sequence[int] = ()
) -> tuple[tuple[int, ...], list[str]]:
    """The faces that an action can use, and why the others are left out. `dice` gives the sides of the dice that it
    rolls, in turn; the last kind may repeat."""
    faces, faults = list(earlier), []
    for roll in rolls:
        die = dice[min(len(faces), len(dice) - 1)] if dice else 0
        if not roll.faces:
            faults.append(
                _(
                    "«{roll}» does not show faces that add up, and was not used. To keep its total, force the roll.",
                    roll=roll.text,
                )
            )
        elif die and (roll.sides not in (0, die) or not all(1 <= face <= die for face in roll.faces)):
            faults.append(_("«{roll}» was not used: this action rolls d{sides}.", roll=roll.text, sides=die))
        elif len(faces) + len(roll.faces) > MAX_FACES:
            faults.append(_("only the first {n} dice were read.", n=MAX_FACES))
        else:
            faces += roll.faces
    return tuple(faces), list(dict.fromkeys(faults))

"""One check without a game: its exact chance, and a roll of it."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from otryad.dice.sources import ListedDice
from otryad.engine.events import Rolled
from otryad.engine.live import LiveTable
from otryad.engine.odds import chances
from otryad.engine.registry import load_system
from otryad.engine.system import Result
from otryad.engine.values import Form
from otryad.text import InputError, translator
from otryad.text.errors import unknown
from otryad.text.spelling import fold

_ = translator(__name__)


class Calculation(NamedTuple):
    check: str
    chance: Fraction
    result: Result
    rolls: list[Rolled]
    unused: tuple[int, ...]


def calculate(
    system_id: str, check_id: str, keys: Mapping[str, object], dice: Sequence[int] | None = None
) -> Calculation:
    system = load_system(system_id)
    found = system.glossary.spellings("label", system.checks).get(fold(str(check_id)))
    if found is None:
        raise unknown(_("check"), str(check_id), system.checks)
    check = system.checks[found]
    form = Form(check.keys, system.glossary, system.empty_battle())
    values = form.read_all(keys)
    for field in form.fields.values():
        if field.required and field.id not in values:
            raise InputError(_("«{key}» must be given.", key=field.id), field=field.id)
    stated, source = check.keys(**values), ListedDice(dice)
    table = LiveTable(source)
    result = check.run(table, stated)
    chance = chances(lambda odds: bool(check.wanted(check.run(odds, stated)))).get(True, Fraction(0))
    return Calculation(
        found, chance, result, [event for event in table.events if isinstance(event, Rolled)], tuple(source.unused)
    )

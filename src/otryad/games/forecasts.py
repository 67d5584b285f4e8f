"""Forecasts of a game. Each reads it once, and then plays imagined battles with no transaction open."""

from collections.abc import Iterator, Mapping
from typing import Any

from msgspec.structs import replace

from otryad.analysis.balance import PROBE_BATTLES, Balance, Comparison, Question, compare, find_balance
from otryad.analysis.crew import Crew, Watch
from otryad.analysis.forecasts import BATTLES, Forecast, choose_seed, replay, run_forecast
from otryad.analysis.runs import Start, sides_of
from otryad.engine.draft import Draft, Note, StateRuling
from otryad.engine.state import AnyBattle, Source, copy_battle
from otryad.games.access import reading
from otryad.games.odds import present_battle
from otryad.games.variants import set_count, units_called, varied
from otryad.report.edition import Edition
from otryad.store.database import Store
from otryad.text import InputError, translator
from otryad.text.errors import unknown
from otryad.text.spelling import fold, one_line

_ = translator(__name__)
UNWATCHED = Watch()


def present(store: Store, game: str) -> Start:
    """A game as it stands now. The functions below take this, so a page can keep it while they run."""
    with reading(store, game) as journal:
        system, battle, draft = journal.system, present_battle(journal), journal.draft()
    if system.feed:
        return Start(system, battle)
    said: Draft[Any] = Draft(
        {key: replace(order, text="") for key, order in draft.orders.items() if order.source is Source.PERSON},
        {
            key: each
            for key, each in draft.amendments.items()
            if not isinstance(each, Note) and (not isinstance(each, StateRuling) or each.after)
        },
        draft.answers,
    )
    return Start(system, battle, said if said != Draft() else None)


def forecast(
    start: Start, *, battles: int = BATTLES, seed: int | None = None, jobs: int | None = None, watch: Watch = UNWATCHED
) -> Forecast:
    with Crew(jobs) as crew:
        return run_forecast(crew, start, battles, choose_seed(seed), watch)


def typical_battle(start: Start, made: Forecast) -> Iterator[Edition]:
    """The forecast's typical battle, an edition for each round. It is for the GM alone."""
    for played in replay(start, made.seed, made.typical):
        yield Edition(system=start.system, battle=played.after, played=played)


def changed(start: Start, changes: Mapping[str, object]) -> Start:
    """The same start with changes, as `variants.varied` takes them."""
    return start._replace(battle=varied(start.system, start.battle, changes))


def what_if(
    start: Start,
    other: Start,
    *,
    battles: int = BATTLES,
    seed: int | None = None,
    jobs: int | None = None,
    watch: Watch = UNWATCHED,
) -> Comparison:
    """`other` is another game's present, or this one `changed`."""
    with Crew(jobs) as crew:
        return compare(crew, start, other, battles, choose_seed(seed), watch)


def balance(
    start: Start,
    unit: str,
    *,
    chance: float = 0.7,
    side: str | None = None,
    battles: int = PROBE_BATTLES,
    seed: int | None = None,
    jobs: int | None = None,
    watch: Watch = UNWATCHED,
) -> Balance:
    """How many of a unit or a group give a side about this chance. By default the side is the players'."""
    if not 0 < chance < 1:
        raise InputError(_("The chance must be between 0 and 100%."), field="chance")
    if start.battle.over:
        raise InputError(_("The battle is over. Undo reopens its last round."))
    group = units_called(start.battle, unit)
    side = _find_side(start.battle, side)
    others = (each for each in start.battle.units.values() if each not in group and each.holds_field)
    question = Question(
        unit=group[0].name if len(group) == 1 else one_line(unit),
        side=side,
        wanted=chance,
        now=len(group),
        least=0 if any(each.side == group[0].side for each in others) else 1,
        friends=group[0].side == side,
    )

    def with_count(count: int) -> Start:
        battle = copy_battle(start.battle)
        set_count(start.system, battle, group, count)
        return start._replace(battle=battle)

    with Crew(jobs) as crew:
        return find_balance(crew, question, with_count, battles, choose_seed(seed), watch)


def _find_side(battle: AnyBattle, name: str | None) -> str:
    sides = sides_of(battle)
    if not name:
        return next((unit.side for unit in battle.units.values() if unit.player), sides[0])
    if found := next((side for side in sides if fold(side) == fold(name)), None):
        return found
    raise unknown(_("side"), name, sides)

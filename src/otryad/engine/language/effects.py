"""Effects, and all that they set off: triggers, tables, statuses and choices."""

from collections.abc import Iterable, Mapping
from typing import Any

from otryad.engine.forms.values import find_unit, read_point
from otryad.engine.language.events import Changed, Marked, Noted, Pending, Said
from otryad.engine.language.formulas import MAX_NUMBER, bounded
from otryad.engine.language.laws import LIMIT
from otryad.engine.language.rolling import Outcome, spend, throw
from otryad.engine.language.scene import Play, Scene
from otryad.engine.language.sections import Effect, Throw, names_in
from otryad.engine.language.walking import set_down, walk
from otryad.engine.round.events import Question
from otryad.engine.secrets.audience import GM_ONLY
from otryad.engine.secrets.onlookers import in_both
from otryad.engine.state import MOST_NAMES
from otryad.engine.words.glossary import Words
from otryad.text import InputError, fold

MAX_CHAIN = 8
MAX_STEPS = 300
"""Effects that one order, or one unit's end of a round, may set off."""
_HARM = {"counter": 0, "health": -1, "wounds": 1}


def run(scene: Scene, effects: Iterable[Effect]) -> None:
    for effect in effects:
        if scene.depth > MAX_CHAIN or scene.play.count(scene.origin, _starter(scene)) > MAX_STEPS:
            scene.warn("long_chain")
            return
        if scene.holds(effect.when):
            for unit in _whom(scene, effect):
                _do(scene, effect, unit)


def _starter(scene: Scene) -> str:
    return scene.order.id if scene.order else ""


def _whom(scene: Scene, effect: Effect) -> list[Any]:
    if effect.who:
        try:
            return [find_unit(scene.battle, effect.who)]
        except InputError:
            scene.warn("nobody_so_named")
            return []
    if effect.on in ("self", "target"):
        return [scene.unit] if effect.on == "self" else [scene.target] if scene.target else []
    centre, reach = scene.target or scene.unit, scene.value(effect.within) if effect.within else None
    return [
        unit
        for unit in scene.battle.units.values()
        if unit.can_act
        and (unit.side == scene.unit.side) == (effect.on == "allies")
        and (reach is None or scene.laws.host.apart(centre, unit, scene.battle.ground) <= reach)
    ]


def _do(scene: Scene, effect: Effect, unit: Any) -> None:
    find, sections = scene.laws.find, scene.laws.sections
    if effect.change:
        key = find("changes", effect.change)
        change(scene, unit, key, scene.value(effect.by, _purpose(scene, key, effect.by)))
    elif effect.apply:
        key = find("statuses", effect.apply)
        rounds = effect.rounds or sections.statuses[key].rounds
        if (lasting := scene.value(rounds, key) if rounds else 1) > 0:
            scene.play.fresh.add((unit.id, key))
            _mark(scene, unit, key, max(lasting, getattr(unit, key)))
    elif effect.clear:
        _mark(scene, unit, find("statuses", effect.clear), 0)
    elif effect.move:
        if other := scene.of(unit).target:
            walk(scene, unit, other, scene.value(effect.move))
    elif effect.roll:
        roll_on(scene.deeper(unit), find("tables", effect.roll))
    elif effect.ask:
        _ask(scene.of(unit), effect)
    elif effect.say:
        _say(scene.of(unit), effect.say, scene)
    else:
        _by_words(scene, effect, unit)


def _by_words(scene: Scene, effect: Effect, unit: Any) -> None:
    """The verbs that name a place, things or statuses in the GM's own words."""
    for name in names_in(effect.give or effect.take or effect.mark or effect.unmark):
        _note(scene, unit, name, is_item=bool(effect.give or effect.take), on=bool(effect.give or effect.mark))
    if effect.go:
        try:
            spot = read_point(scene.battle, effect.go)
        except InputError:
            scene.warn("no_such_place")
        else:
            set_down(scene, unit, spot)


def _note(scene: Scene, unit: Any, name: str, *, is_item: bool, on: bool) -> None:
    """He may have several of a thing, but a status only once."""
    field = "story_items" if is_item else "story_marks"
    held = list(getattr(unit, field))
    same = next((each for each in held if fold(each) == fold(name)), None)
    if on and same and not is_item:
        return
    if len(held) >= MOST_NAMES if on else same is None:
        scene.warn("list_is_full" if on else "nothing_to_take")
        return
    if on:
        held.append(same or name)
    else:
        held.remove(same)
    setattr(unit, field, tuple(held))
    seen = scene.laws.host.seen_by(scene.battle, unit)
    scene.play.table.record(
        Noted(audience=seen, unit=unit.id, cause=scene.cause(seen), name=same or name, is_item=is_item, on=on)
    )


def _purpose(scene: Scene, key: str, by: str) -> str:
    """What an effect's dice are called: «Health: 5» would read as what is left of it."""
    track = scene.laws.sections.tracks.get(key)
    if track is None or track.kind == "counter":
        return key
    is_loss = scene.laws.formula(by).words[0] == "-"
    return "harm" if is_loss == (track.kind == "health") else "healing"


def roll_on(scene: Scene, key: str) -> None:
    table = scene.laws.sections.tables[key]
    outcome = throw(scene, key, table)
    if outcome.band and (band := outcome.band.name):
        _say(
            scene,
            Words(f"{table.name.ru} — {band.ru}", f"{table.name.en} — {band.en}"),
            scene.of(scene.target or scene.unit),
        )
    follow(scene, key, table, outcome)


def follow(scene: Scene, key: str, rules: Throw, outcome: Outcome) -> None:
    """All that comes of a roll."""
    if rules.roll:
        fire(scene, scene.unit, "rolled", key)
    if outcome.band:
        run(scene, outcome.band.effects)
    run(scene, rules.effects)


def fire(scene: Scene, unit: Any, moment: str, purpose: str = "") -> None:
    """A unit's triggers. Their target is the other one in the scene."""
    if moment == "rolled" and purpose in scene.laws.host.rolls:
        spend(scene.of(unit), purpose)
    for _key, trigger in scene.laws.triggers_at(moment, purpose):
        if (own := scene.deeper(unit)).holds(trigger.when):
            run(own, trigger.effects)


def change(scene: Scene, unit: Any, key: str, by: int, *, merging: bool = False, paid: bool = False) -> None:
    laws = scene.laws
    if (track := laws.sections.tracks.get(key)) is None:
        laws.host.changes[key](scene, unit, by)
        return
    old, over = getattr(unit, key), 0
    most = scene.of(unit)[LIMIT + key] if by > 0 else MAX_NUMBER
    if track.becomes and by > 0 and most > 0:
        over, new = divmod(old + by, most) if old + by > 0 else (0, old + by)
    else:
        new = max(track.min, min(old + by, max(old, most)))
        by = new - old
    if not by:
        return
    setattr(unit, key, bounded(max(track.min, new)))
    harm = 0 if merging else by * _HARM[track.kind]
    if (table := scene.play.table).is_read:
        seen = laws.host.seen_by(scene.battle, unit)
        seen = in_both(seen, unit.own_side) if track.secret else seen
        cause = scene.cause(seen)
        table.record(Changed(audience=seen, unit=unit.id, cause=cause, track=key, by=by, now=new, harm=harm, paid=paid))
    if over:
        change(scene, unit, laws.find("tracks", track.becomes), over, merging=True)
    if harm > 0:
        fire(scene, unit, "harmed")
    laws.host.settle(scene, unit, key)


def can_pay(scene: Scene, cost: Mapping[str, str]) -> str | None:
    """The track that falls short, if any."""
    for word, text in cost.items():
        key = scene.laws.find("tracks", word)
        if getattr(scene.unit, key) - scene.value(text) < scene.laws.sections.tracks[key].min:
            return key
    return None


def pay(scene: Scene, cost: Mapping[str, str]) -> None:
    for word, text in cost.items():
        change(scene, scene.unit, scene.laws.find("tracks", word), -scene.value(text), paid=True)


def _mark(scene: Scene, unit: Any, key: str, rounds: int) -> None:
    was = getattr(unit, key)
    setattr(unit, key, rounds)
    if bool(was) != bool(rounds):
        seen = scene.laws.host.seen_by(scene.battle, unit)
        scene.play.table.record(Marked(audience=seen, unit=unit.id, cause=scene.cause(seen), status=key, on=not was))
        scene.laws.host.settle(scene, unit, key)


def _say(scene: Scene, text: Words, causing: Scene) -> None:
    if not scene.play.table.is_read:
        return
    seen, other = scene.seen(), scene.target and scene.target.id
    scene.play.table.record(Said(audience=seen, unit=scene.unit.id, cause=causing.cause(seen), text=text, other=other))


def _ask(scene: Scene, effect: Effect) -> None:
    options = scene.laws.choices_among(effect.ask)
    slot, target = f"{scene.battle.round}-{scene.slot('ask')}", scene.target and scene.target.id
    asked = Pending(scene.unit.id, target, slot, options, effect.picks, effect.gm, dict(scene.facts))
    if not _answered(scene, asked):
        scene.play.pending.append(asked)


def settle_choices(play: Play) -> None:
    """Carry out the open choices that have been answered."""
    for asked in list(play.pending):
        units = play.battle.units
        if asked.unit in units:
            scene = Scene(play, units[asked.unit], units.get(asked.target), asked.slot)
            scene.facts = asked.facts
            if not _answered(scene, asked):
                continue
        play.pending.remove(asked)


def _answered(scene: Scene, asked: Pending) -> bool:
    """Only a player is waited for. The GM is shown what was assumed for him and for his NPCs."""
    choices, unit = scene.laws.sections.choices, scene.unit
    options = tuple(filter(choices.__contains__, asked.options))
    if not (picks := min(asked.picks, len(options))):
        return True
    question = Question(
        unit=unit.id,
        rule="choices",
        code="pick",
        slot=asked.slot,
        details={"n": picks},
        options=options,
        least=picks,
        most=picks,
        default=None if unit.player and not asked.gm else options[:picks],
        for_player=not asked.gm,
        audience=GM_ONLY if asked.gm else unit.own_side,
    )
    if (picked := scene.play.table.ask(question)) is None:
        return False
    own = scene.deeper(unit)
    own.origin = asked.slot  # The same dice, whenever the answer comes.
    for key in picked:
        if scene.play.table.is_read:
            name = choices[key].name
            _say(own, name if asked.gm else Words(f"«{name.ru}»", f"“{name.en}”"), own)
        run(own, choices[key].effects)
    return True


def begin_round(play: Play) -> None:
    if play.laws.triggers_at("round_start", ""):
        for unit in [unit for unit in play.battle.units.values() if unit.can_act]:
            fire(Scene(play, unit, None, f"start-{unit.id}"), unit, "round_start")


def end_round(play: Play) -> None:
    """A status takes effect, and counts down, from the round after the one in which it was applied."""
    statuses, has_triggers = play.laws.sections.statuses, play.laws.triggers_at("round_end", "")
    for unit in [unit for unit in play.battle.units.values() if unit.can_act] if statuses or has_triggers else ():
        scene = Scene(play, unit, None, f"end-{unit.id}")
        for key, status in statuses.items():
            if getattr(unit, key) and (unit.id, key) not in play.fresh:
                run(scene, status.effects)
                if status.rounds:
                    _mark(scene, unit, key, max(0, getattr(unit, key) - 1))
        fire(scene, unit, "round_end")

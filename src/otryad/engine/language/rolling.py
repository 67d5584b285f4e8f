"""The roll of an action or a table, with every term in its tally, and the band that it falls in."""

import ast
from collections.abc import Callable, Iterable, Sequence

from msgspec import Struct
from msgspec.structs import replace

from otryad.engine.language.events import Marked
from otryad.engine.language.formulas import TARGET, Term, bounded, evaluate, terms_of
from otryad.engine.language.scene import Scene
from otryad.engine.language.sections import Band, Bonus, Throw
from otryad.engine.secrets.audience import Audience
from otryad.engine.secrets.onlookers import in_both
from otryad.engine.tables.table import Roll
from otryad.engine.tables.tally import Tally

OWN = "own_"
ENEMY = "enemy_"
"""Opens the label, and the calculator's key, of a number of the target's."""


class Outcome(Struct, frozen=True):
    """`passed` is None where there was nothing to pass."""

    band: Band | None
    passed: bool | None


def throw(
    scene: Scene,
    key: str,
    rules: Throw,
    boosts: Sequence[str] = (),
    *,
    slot: str | None = None,
    adjust: Callable[[Roll], None] | None = None,
) -> Outcome:
    """Leaves the roll's facts in the scene. With a `slot` it is an order's own roll, and takes the forum's dice.

    `adjust` has the last word on the roll before it is made.
    """
    passed = _roll(scene, key, rules, boosts, slot, adjust) if rules.roll else None
    outcome = Outcome(None, False if rules.bands else passed)
    for band in rules.bands:
        if scene.holds(band.condition):
            outcome = Outcome(band, not band.failure if rules.roll or band.failure else None)
            break
    if rules.roll:
        spend(scene, key)
    return outcome


def spend(scene: Scene, purpose: str) -> None:
    """End the statuses that last for one roll. Not with its effects, which may land after another roll of his."""
    laws, unit = scene.laws, scene.unit
    for key, status in laws.passing:
        if getattr(unit, key) and laws.covers(status, purpose):
            setattr(unit, key, 0)
            scene.play.table.record(
                Marked(audience=laws.host.seen_by(scene.battle, unit), unit=unit.id, status=key, on=False)
            )
            laws.host.settle(scene, unit, key)


def _prepare(asked: tuple[str, Throw, Sequence[str]], scene: Scene) -> Roll:
    """All of a roll that follows from the two sheets. Without `dice`, its tally alone decides."""
    (key, rules, boosts), laws = asked, scene.laws
    dice, others = _split(laws.formula(rules.roll).terms)
    roll = Roll("", key, 0, 1, Tally(), under=bool(rules.under))
    if rules.under:
        others = [*laws.formula(rules.under).terms, *(term._replace(sign=-term.sign) for term in others)]
    helped = add_terms(scene, roll.tally, others)
    if dice and rules.hits:
        helped = roll.pool = add_terms(scene, Tally(), terms_of(dice[0]))
        roll.hit, roll.again = max(1, scene.value(rules.hits)), max(2, scene.value(rules.again)) if rules.again else 0
    add_modifiers(scene, helped, key)
    for boost in boosts:
        add_bonus(scene, helped, f"boosts.{boost}", laws.sections.boosts[boost])
    if dice:
        count = max(1, roll.pool.total) if roll.pool else evaluate(dice[0], scene)
        roll.dice, roll.sides = scene.fitting(count, evaluate(dice[1], scene))
    return roll


def _roll(
    scene: Scene, key: str, rules: Throw, boosts: Sequence[str], slot: str | None, adjust: Callable[[Roll], None] | None
) -> bool | None:
    laws, asked = scene.laws, (key, rules, boosts)
    if boosts:
        roll = _prepare(asked, scene)
    else:
        memory = laws.memory((rules.roll, rules.under, rules.hits, rules.again, *laws.modifying(key)), key)
        roll = replace(scene.recall(memory, _prepare, asked))
    roll.unit, roll.other, roll.audience = scene.unit.id, scene.target and scene.target.id, scene.seen()
    roll.slot, roll.order = (scene.slot(key), None) if slot is None else (slot, scene.order)
    roll.difficulty = _difficulty(scene, rules)
    if adjust:
        adjust(roll)
    return make(scene, roll, rules)


def make(scene: Scene, roll: Roll, rules: Throw) -> bool | None:
    """Roll it, leave its facts in the scene, and say whether it passed, if there was anything to pass."""
    table = scene.play.table
    if not roll.dice:
        total, natural = roll.total(0), 0
    elif roll.pool:
        total, natural = table.pool(roll), 0
    else:
        total, natural = table.throw(roll)
    passed = total >= roll.needs
    scene.facts = {
        "total": bounded(natural if roll.under else total),
        "natural": natural,
        "margin": bounded(total - roll.needs + bool(rules.beats)),
        "success": int(passed),
        "successes": bounded(max(0, total)) if roll.pool else int(passed),
        "second": _second(scene, rules.second, roll) if rules.second else 0,
    }
    return passed if roll.under or roll.difficulty else None


def _second(scene: Scene, text: str, first: Roll) -> int:
    """Its dice take the forum's faces that follow the first roll's."""
    dice, others = _split(scene.laws.formula(text).terms)
    tally = add_terms(scene, Tally(), others)
    count, sides = scene.fitting(evaluate(dice[0], scene), evaluate(dice[1], scene)) if dice else (0, 1)
    roll = Roll(first.unit, "second", count, sides, tally, first.audience, scene.slot("second"))
    roll.order, roll.first_die = first.order, first.dice
    return bounded(scene.play.table.total(roll) if count else tally.total)


def _split(terms: Sequence[Term]) -> tuple[tuple[ast.expr, ast.expr] | None, list[Term]]:
    """The first dice that are added, and all the rest."""
    for term in terms:
        if term.sign > 0 and (dice := term.dice):
            return dice, [other for other in terms if other is not term]
    return None, list(terms)


def _difficulty(scene: Scene, rules: Throw) -> Tally | None:
    if not (text := rules.against or rules.beats):
        return Tally.of("formulas", 1, "base") if rules.hits else None
    dice, tally = scene.recall(scene.laws.memory(text, "goal"), _goal, text)
    if dice:
        roller = scene.target or scene.unit
        count, sides = scene.fitting(evaluate(dice[0], scene), evaluate(dice[1], scene))

        roll = Roll(roller.id, "resist", count, sides, tally, scene.seen(), f"{scene.unit.id}-{scene.slot('resist')}")
        total = scene.play.table.total(roll) if count else tally.total
        known = scene.play.table.total_known_to(roll)
        for mod in tally.mods:
            known = known if mod.audience is None else in_both(known, mod.audience)
        tally = Tally.of("formulas", total, "resist", None if known == roll.audience else known)
    return tally.copy().add("formulas", 1, "to_beat") if rules.beats else tally


def _goal(text: str, scene: Scene) -> tuple[tuple[ast.expr, ast.expr] | None, Tally]:
    dice, others = _split(scene.laws.formula(text).terms)
    tally = add_terms(scene, Tally(), others)
    if dice:
        tally.mods = [replace(mod, label=_as_the_target_has(mod.label)) for mod in tally.mods]
    return dice, tally


def _as_the_target_has(label: str) -> str:
    return OWN + label.removeprefix(ENEMY) if label.startswith(ENEMY) else label


def add_terms(scene: Scene, tally: Tally, terms: Iterable[Term]) -> Tally:
    """A stat's modifiers stand beside it."""
    laws = scene.laws
    for sign, node, names in terms:
        key = names[0] if len(set(names)) == 1 else ""
        own, is_theirs = key.removeprefix(TARGET), key.startswith(TARGET)
        if (name := laws.names.get(own)) is None:
            label = key or ("terms" if names else "base")
            tally.add("formulas", sign * evaluate(node, scene), label, _knowing(scene, names))
            continue
        label, unit = ENEMY + own if is_theirs else OWN + own, scene.target if is_theirs else scene.unit
        modifiers = laws.stat_modifiers.get(own, ()) if unit and type(node) is ast.Name else ()
        value = name.read(scene, unit) if modifiers else evaluate(node, scene)
        tally.add(name.rule, sign * value, label, _knowing(scene, names))
        for each, modifier in modifiers:
            add_bonus(scene.of(unit), tally, f"modifiers.{each}", modifier, sign)
    return tally


def add_modifiers(scene: Scene, tally: Tally, purpose: str) -> None:
    """Those of the GM's modifiers that hold for this roll of the scene's unit."""
    for key, modifier in scene.laws.modifiers_of(purpose):
        add_bonus(scene, tally, f"modifiers.{key}", modifier)


def add_bonus(scene: Scene, tally: Tally, rule: str, bonus: Bonus, sign: int = 1) -> None:
    formula = scene.laws.formula
    names = formula(bonus.value).names + (formula(bonus.when).names if bonus.when else ())
    tally.add(rule, sign * scene.value(bonus.value) if scene.holds(bonus.when) else 0, "", _knowing(scene, names))


def _knowing(scene: Scene, names: tuple[str, ...]) -> Audience | None:
    own, theirs = scene.laws.secrets_in(names)
    if not (theirs and scene.target):
        return scene.unit.own_side if own else None
    audience: Audience = scene.target.own_side
    return in_both(scene.unit.own_side, audience) if own else audience

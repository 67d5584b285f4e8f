"""Who knows what. A machine's weapons and state are plain to see; its design is not, until it is analysed."""

from otryad.engine.secrets import audience
from otryad.engine.secrets.audience import Audience, Reader
from otryad.engine.secrets.knowledge import outliner, own_units, view_of
from otryad.engine.tables.table import Table
from otryad.systems.wanzer.model import Machine, Operation
from otryad.systems.wanzer.model.events import Noted

_IN_PLAIN_SIGHT = (
    *("right_hand", "left_hand", "right_shoulder", "left_shoulder", "boss", "damage", "wrecked", "withdrawn", "dead"),
    *("lost", "mended", "moving", "rolling", "prone", "stuck", "cowed", "defenceless", "jammed", "shrugged"),
    *("cover", "high_ground", "indoors", "flag", "ruined", "story_marks"),
)
_ONCE_STUDIED = (
    *_IN_PLAIN_SIGHT,
    *("model", "torso", "right_arm", "left_arm", "legs", "pack", "right_hand_plating", "left_hand_plating"),
    *("skills", "slotted", "steady", "stripped"),
)
_stranger, _studied = outliner(_IN_PLAIN_SIGHT, "model"), outliner(_ONCE_STUDIED)


def design_known_to(machine: Machine) -> Audience:
    readers = machine.own_side
    for side in machine.studied_by:
        readers += audience.side(side)
    return readers


def foes_in_sight(battle: Operation, machine: Machine) -> list[Machine]:
    return [
        other for other in battle.units.values() if other.side != machine.side and not other.hidden and other.can_act
    ]


def note(
    table: Table,
    machine: Machine,
    code: str,
    *terms: str,
    other: Machine | None = None,
    n: int = 0,
    text: str = "",
    private: bool = False,
    mover: Machine | None = None,
) -> None:
    """Record a small change for all who see the machine; if it is `private`, for its own side."""
    if not table.is_read:
        return
    readers = machine.own_side if private else machine.witnesses
    other_id, during = other.id if other else None, mover.id if mover else None
    table.record(
        Noted(audience=readers, unit=machine.id, code=code, terms=terms, other=other_id, n=n, text=text, during=during)
    )


def give_away(table: Table, machine: Machine) -> None:
    machine.ambush_holds = 0
    if machine.hidden:
        machine.hidden = False
        note(table, machine, "revealed")


def view(battle: Operation, reader: Reader) -> Operation:
    """Exchanges stay out of it: a total there may hold a modifier that the GM keeps secret."""
    known, own, taken_for = {}, own_units(battle, reader), battle.catalogue.taken_for
    for key, machine in battle.units.items():
        if key in own:
            known[key] = machine
        elif machine.hidden:
            continue
        elif machine.studied_by and reader.may_read(design_known_to(machine)):
            known[key] = _studied(machine)
        else:
            known[key] = _stranger(machine, taken_for[machine.model])
    threats = [
        threat.as_seen(source_seen=threat.source in known) for threat in battle.live_threats if threat.target in known
    ]
    return view_of(
        battle,
        known.values(),
        combat_round=battle.combat_round,
        threats=threats,
        smoke=battle.smoke,
        ruins=[ruin for ruin in battle.ruins if reader.may_read(ruin.audience)],
        camp=battle.camp.known_to(reader),
    )

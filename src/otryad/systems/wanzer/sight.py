"""Who knows what. A machine's weapons and state are plain to see; its design is not, until it is analysed."""

from msgspec.structs import replace

from otryad.engine import audience
from otryad.engine.audience import EVERYONE, Audience, Reader
from otryad.engine.knowledge import outline, view_of
from otryad.engine.table import Table
from otryad.systems.wanzer.battle import Operation
from otryad.systems.wanzer.build import kind_of
from otryad.systems.wanzer.events import Noted
from otryad.systems.wanzer.machine import Machine
from otryad.systems.wanzer.remembering import remembered

_IN_PLAIN_SIGHT = (
    *("right_hand", "left_hand", "right_shoulder", "left_shoulder", "boss", "damage", "wrecked", "withdrawn", "dead"),
    *("lost", "mended", "moving", "rolling", "prone", "stuck", "cowed", "defenceless", "jammed", "shrugged"),
    *("cover", "high_ground", "indoors", "flag", "ruined"),
)
_ONCE_STUDIED = (
    *_IN_PLAIN_SIGHT,
    *("model", "torso", "right_arm", "left_arm", "legs", "pack", "right_hand_plating", "left_hand_plating"),
    *("skills", "slotted", "steady", "stripped"),
)


def seen_by(battle: Operation, machine: Machine) -> Audience:
    return machine.own_side if machine.hidden else EVERYONE


def design_known_to(machine: Machine) -> Audience:
    return sum(map(audience.side, machine.studied_by), machine.own_side)


def sees(observer: Machine, other: Machine) -> bool:
    return not other.hidden or (other.side == observer.side and (other.player or not observer.player))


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
    during = mover.id if mover else None
    readers = machine.own_side if private or machine.hidden else EVERYONE
    table.record(
        Noted(
            audience=readers,
            unit=machine.id,
            code=code,
            terms=terms,
            other=other.id if other else None,
            n=n,
            text=text,
            during=during,
        )
    )


def give_away(table: Table, machine: Machine) -> None:
    machine.ambush_holds = 0
    if machine.hidden:
        machine.hidden = False
        note(table, machine, "revealed")


def view(battle: Operation, reader: Reader) -> Operation:
    """Exchanges stay out of it: a total there may hold a modifier that the GM keeps secret."""
    known = {}
    for machine in battle.units.values():
        if reader.may_read(machine.own_side):
            known[machine.id] = machine
        elif not machine.hidden:
            known[machine.id] = _from_outside(battle, machine, reader)
    threats = [
        threat.as_seen(source_seen=threat.source in known) for threat in battle.live_threats if threat.target in known
    ]
    return view_of(
        battle,
        known.values(),
        combat_round=battle.combat_round,
        threats=threats,
        smoke=battle.smoke,
        camp=battle.camp.known_to(reader),
    )


def _from_outside(battle: Operation, machine: Machine, reader: Reader) -> Machine:
    if machine.studied_by and reader.may_read(design_known_to(machine)):
        return outline(machine, _ONCE_STUDIED)
    return replace(_stranger(battle, machine), x=machine.x, y=machine.y)


@remembered("id", "name", "side", "player", "gender", "model", *_IN_PLAIN_SIGHT)
def _stranger(battle: Operation, machine: Machine) -> Machine:
    return outline(machine, _IN_PLAIN_SIGHT, model=battle.catalogue.usual_models[kind_of(battle.catalogue, machine)])

"""The moves that a machine can make, by their actions."""

from otryad.systems.wanzer.moves import closing, defence, fire, footwork, helping, repairs, scouting, upkeep

MOVES = {
    **scouting.MOVES,
    **defence.MOVES,
    **fire.MOVES,
    **closing.MOVES,
    **footwork.MOVES,
    **helping.MOVES,
    **repairs.MOVES,
    **upkeep.MOVES,
}

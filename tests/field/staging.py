from otryad.intake.maps import read_map
from otryad.systems.skirmish import SYSTEM
from tests.support import Scene


class MapScene(Scene):
    """A skirmish on a map, in which units are put on squares by name."""

    def __init__(self, rows, **layers):
        super().__init__(SYSTEM)
        self.battle.switches.auto_morale = False
        self.battle.ground = read_map(SYSTEM, self.battle, {"rows": rows.split(), **layers})

    def at(self, square):
        return self.battle.ground.read(square)

    def put(self, name, side, square, **sheet):
        self.add(name, side, **{"player": side == "guard", **sheet})
        self[name].x, self[name].y = self.at(square).x, self.at(square).y

    def square_of(self, name):
        return self.battle.ground.name(self[name])

"""The 53 skills. Importing a module hangs its skills on the hooks."""

from otryad.systems.wanzer.skills import defence, gunnery, melee, support

__all__ = ["defence", "gunnery", "melee", "support"]

"""Numbers that show their reasons."""

from typing import Self

from msgspec import Struct

from otryad.engine.secrets.audience import Audience, Reader

GM_RULING = "gm"


class Mod(Struct, frozen=True, array_like=True, omit_defaults=True, gc=False):
    """One term of a number. `label` is its word in the glossary, where the rule's own name will not do.

    Without an `audience` it is as visible as the event that carries it.
    """

    rule: str
    value: int
    label: str = ""
    audience: Audience | None = None


class Tally(Struct, omit_defaults=True, gc=False):
    """A target number, a damage or an armour value. `partial` marks a reader's copy with terms left out."""

    mods: list[Mod] = []
    total: int = 0
    partial: bool = False

    @classmethod
    def of(cls, rule: str, value: int, label: str = "", audience: Audience | None = None) -> Self:
        return cls([Mod(rule, value, label, audience)], value)

    def add(self, rule: str, value: int, label: str = "", audience: Audience | None = None) -> Self:
        """Add a term. A zero is left out, unless it is secret: its absence would tell as much as its value."""
        if value or audience is not None:
            self.mods.append(Mod(rule, value, label, audience))
            self.total += value
        return self

    def copy(self) -> "Tally":
        return Tally(list(self.mods), self.total, self.partial)

    def known_to(self, reader: Reader) -> "Tally":
        known = [mod for mod in self.mods if mod.audience is None or reader.may_read(mod.audience)]
        return Tally(known, sum(mod.value for mod in known), self.partial or len(known) < len(self.mods))

"""The shapes of the API's requests and of its own answers."""

from typing import Annotated, Any

from msgspec import Meta, Struct

Fields = dict[str, Any]
Count = Annotated[int, Meta(ge=0, le=2**31 - 1)]


class Body(Struct, forbid_unknown_fields=True):
    pass


class Source(Body, kw_only=True):
    """At most one of a `sample`'s name, a `scenario` in TOML and a `roster` in CSV."""

    sample: str | None = None
    scenario: str | None = None
    roster: str | None = None


class NewGame(Source):
    name: str
    system: str
    seed: Count | None = None


class NextBattle(Source):
    bring: list[str] = []
    leave: list[str] = []
    rested: bool = True
    title: str | None = None


class CheckKeys(Body):
    keys: Fields = {}
    dice: list[int] = []


class Thread(Body):
    text: str
    dry_run: bool = False


class NewOrder(Body):
    units: list[str]
    fields: Fields
    entry: Annotated[str, Meta(pattern=r"^[\w-]{1,40}$")] | None = None
    seen: Count | None = None


class Resolving(Body):
    auto: bool = False
    rethink: bool = False


class Picks(Body):
    question: str
    picks: list[str]
    seen: Count | None = None


class NewProse(Body):
    title: str | None = None
    text: str | None = None
    deadline: str | None = None
    seen: Count | None = None


class Seen(Body):
    seen: Count | None = None


class Made(Struct):
    game: str
    notices: list[str] = []

"""Routes that edit a game's units and rules in place, with no mark in the post."""

from collections.abc import Iterator
from typing import Literal

from litestar import Response, delete, get, patch, post
from litestar.params import FromPath, FromQuery, JSONBody, RawBody
from msgspec import Struct, to_builtins

from otryad.engine.values import Form
from otryad.games import aliases, homebrew, lifecycle, posts, rostering, sheets
from otryad.intake.rows import roster_form
from otryad.web.api.routing import USUAL, Body, Fields, Games, Name, Noticed


class SheetTrial(Body):
    """Changes to a `unit`; without one, a new player's sheet."""

    fields: Fields
    unit: str | None = None


class Alias(Body):
    """With an empty `unit`, the alias is the GM's."""

    alias: str
    unit: str


class FieldRow(Struct):
    """`choices` are the values that it takes, by id, with their names. With `many` it takes a list."""

    id: str
    name: str
    kind: str
    many: bool
    least: float | None
    most: float | None
    choices: dict[str, str]


class Reviewed(Struct):
    derived: dict[str, int | str]
    objections: list[str]


class Changed(Struct):
    changed: list[str]


class Added(Struct):
    units: list[str]


@get("/fields", **USUAL)
def list_fields(store: Games, name: Name) -> dict[str, list[FieldRow]]:
    """What may be said of a `unit`, an `order`, the `conditions` and the `switches` in this game."""
    system, battle = posts.known_battle(store, name)
    kinds = {"order": system.order, "conditions": type(battle.conditions), "switches": type(battle.switches)}
    forms = {"unit": roster_form(system, battle)}
    forms |= {part: Form(kind, system.glossary, battle) for part, kind in kinds.items()}
    return {part: list(_described(form)) for part, form in forms.items()}


def _described(form: Form) -> Iterator[FieldRow]:
    for field in form.fields.values():
        choices = {key: str(words or key) for key, words in form.choices(field).items()}
        yield FieldRow(field.id, form.label(field.id), field.kind, field.many, field.low, field.high, choices)


@post("/units", **USUAL)
def add_units(store: Games, name: Name, data: JSONBody[Fields]) -> Added:
    """Add a roster's row, with no mark in the post. It may stand for several units."""
    return Added(rostering.add_units(store, name, data))


@patch("/units/{unit:str}", **USUAL)
def edit_unit(store: Games, name: Name, unit: FromPath[str], data: JSONBody[Fields]) -> None:
    """Change a unit's fields, with no mark in the post."""
    rostering.edit_unit(store, name, unit, data)


@delete("/units/{unit:str}", **USUAL)
def remove_unit(store: Games, name: Name, unit: FromPath[str]) -> None:
    """Take a unit off the roster, with no mark in the post."""
    rostering.remove_unit(store, name, unit)


@post("/review", **USUAL)
def review_sheet(store: Games, name: Name, data: JSONBody[SheetTrial]) -> Reviewed:
    """A sheet's derived values and what the rules have against it, as in the hangar. Nothing is saved."""
    review = sheets.try_sheet(*posts.known_battle(store, name), data.unit, data.fields).review
    return Reviewed(dict(review.derived), list(review.objections))


@get("/roster", media_type="application/octet-stream", **USUAL)
def export_roster(store: Games, name: Name, format: FromQuery[Literal["csv", "xlsx"]] = "csv") -> Response[bytes]:
    """Every unit's sheet as a spreadsheet, hidden units included."""
    return Response(lifecycle.export_roster(store, name, format), media_type="application/octet-stream")


@post("/roster", **USUAL)
def add_roster(store: Games, name: Name, body: RawBody) -> Noticed:
    """Add the units of the spreadsheet or the text that is the body."""
    return Noticed(lifecycle.add_roster(store, name, body))


@patch("/conditions", **USUAL)
def edit_conditions(store: Games, name: Name, data: JSONBody[Fields]) -> None:
    """Change the weather, the time of day and the like."""
    rostering.edit_settings(store, name, "conditions", data)


@get("/catalogue", **USUAL)
def get_catalogue(store: Games, name: Name) -> Fields:
    """The game's weapons, gear and other numbers, under the keys that a pack changes."""
    catalogue: Fields = to_builtins(posts.known_battle(store, name)[1].catalogue, str_keys=True)
    return catalogue


@get("/pack", media_type="application/toml", **USUAL)
def export_pack(store: Games, name: Name) -> Response[bytes]:
    """All in which the game's rules differ from the shipped ones."""
    return Response(homebrew.export_pack(store, name), media_type="application/toml")


@post("/pack", **USUAL)
def apply_pack(store: Games, name: Name, body: RawBody) -> Changed:
    """Apply the pack, in TOML, that is the body."""
    return Changed(homebrew.apply_pack(store, name, body))


@patch("/pack", **USUAL)
def change_rules(store: Games, name: Name, data: JSONBody[Fields]) -> Changed:
    """Change single values, by keys such as `weapons.rifle.range` or `switches.long_shots`."""
    return Changed(homebrew.change_rules(store, name, data))


@get("/aliases", **USUAL)
def list_aliases(store: Games, name: Name) -> dict[str, str]:
    """Each account or nickname with its unit's name, or with an empty one for the GM."""
    return aliases.list_aliases(store, name)


@post("/aliases", **USUAL)
def set_alias(store: Games, name: Name, data: JSONBody[Alias]) -> None:
    """Say whose posts are those under an account or a nickname."""
    aliases.set_alias(store, name, data.alias, data.unit)


@delete("/aliases", **USUAL)
def forget_alias(store: Games, name: Name, alias: FromQuery[str]) -> None:
    """Forget an account or a nickname."""
    aliases.forget_alias(store, name, alias)


ROUTES = [
    list_fields,
    add_units,
    edit_unit,
    remove_unit,
    review_sheet,
    export_roster,
    add_roster,
    edit_conditions,
    get_catalogue,
    export_pack,
    apply_pack,
    change_rules,
    list_aliases,
    set_alias,
    forget_alias,
]

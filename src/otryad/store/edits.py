"""Keeping the GM's edits between rounds when the round before them is reopened and published again."""

from typing import Any

from msgspec import Struct, structs


def reapplied(old: Any, edited: Any, new: Any) -> Any:
    """`new` with whatever was changed from `old` to `edited`. Where both changed one value, the edit wins.

    >>> reapplied({"health": 3, "name": "Jak"}, {"health": 3, "name": "Jack"}, {"health": 1, "name": "Jak"})
    {'health': 1, 'name': 'Jack'}
    """
    if edited == old:
        return new
    if new == old or not type(old) is type(edited) is type(new):
        return edited
    if isinstance(new, Struct):
        values = map(reapplied, structs.astuple(old), structs.astuple(edited), structs.astuple(new))
        return structs.replace(new, **dict(zip(new.__struct_fields__, values, strict=True)))
    if isinstance(new, dict):
        kept = {key: reapplied(old[key], edited[key], new[key]) for key in new if key in old and key in edited}
        return kept | {key: value for key, value in (new | edited).items() if key not in old}
    return edited

"""Spoiling valid input a little, so that much of it is still accepted."""

import copy
import re

NUMBERS = (0, 1, -1, 2, 3, 4, 5, 9, 10, 20, 100, -100, 101, 1000, -1000, 10_000, 10**6, 10**9, -(10**9), 10**11)
FRACTIONS = (0.1, 0.5, -0.5, 1e-9, 1e300, float("inf"), float("nan"), 2**63, 10**30)
TEXTS = (
    *("", " ", "-", "none", "нет", "да", "0", "1", "²", "٣", "1,5", "1e9", "−1", "A1", "D7", "ZZ999", "3;4", "0;0"),
    *("{}", "[]", "{x}", "{0}", "%s", "null", '{"a": 1}', "[1, 2]", "[[", "a.b", ".", "*", "(", "\\", '"', "'", ","),
    *("[b]", "[/private]", "<x>", "&", "\0", "\n", "\u200b", "\u202e", "\uffff", "İ", "ß", "😀", "Ёж ×3"),
    *("я" * 60, "я" * 61, "9" * 5000, "x " * 200),
)


def odd_value(rng):
    kind = rng.choice((NUMBERS, NUMBERS, FRACTIONS, TEXTS, TEXTS, (True, False, None, [], {}, [0], [""], [[]])))
    return copy.deepcopy(rng.choice(kind))


def slots(tree):
    """Each container of a tree of tables and lists, with each of its keys."""
    for key in list(tree) if isinstance(tree, dict) else range(len(tree)):
        yield tree, key
        if isinstance(tree[key], dict | list):
            yield from slots(tree[key])


def spoil_tree(rng, tree):
    """Changes one place. Every name of a key is as likely as any other, however often it occurs."""
    places, by_name = list(slots(tree)), {}
    for holder, key in places:
        by_name.setdefault(key, []).append((holder, key))
    if not places:
        return
    holder, key = rng.choice(rng.choice(list(by_name.values())))
    value, luck = holder[key], rng.random()
    if luck < 0.12:
        del holder[key]
    elif luck < 0.2 and isinstance(holder, dict):
        holder[rng.choice([*TEXTS, *map(str, by_name)])] = holder.pop(key)
    elif luck < 0.2:
        holder.insert(rng.randrange(len(holder)), copy.deepcopy(value))
    elif luck < 0.3:
        holder[key] = odd_value(rng)
    else:
        holder[key] = copy.deepcopy(_alike(rng, value, [each[name] for each, name in places]))


def _alike(rng, value, others):
    if isinstance(value, bool):
        return not value
    if isinstance(value, int | float):
        return rng.choice(NUMBERS + (FRACTIONS if isinstance(value, float) else ()))
    if rng.random() < 0.5:
        return rng.choice([other for other in others if type(other) is type(value)])
    if isinstance(value, str):
        return rng.choice((rng.choice(TEXTS), spoil_text(rng, value)))
    return value * rng.choice((0, 2, 30)) if isinstance(value, list) else {}


def spoil_text(rng, text, words=()):
    parts = re.findall(r"\w+|\W", text) or [""]
    for _change in range(rng.choice((1, 1, 2, 5))):
        start = rng.randrange(len(parts))
        new = rng.choice(("", rng.choice(parts), rng.choice(TEXTS), rng.choice(NUMBERS), rng.choice(words or parts)))
        parts[start] = rng.choice(("", parts[start])) + str(new)[:5000] * rng.choice((1, 1, 1, 1, 1, 2, 40))
    return "".join(parts)


def spoil_bytes(rng, data):
    data = bytearray(data)
    for _change in range(rng.choice((1, 2, 8))):
        start = rng.randrange(len(data) + 1)
        data[start : start + rng.choice((0, 1, 1, 1, 4, 500))] = rng.randbytes(rng.choice((0, 1, 1, 4)))
    return bytes(data)


def typed(rng, form, field):
    """What a person might type into a field: mostly something that fits, often at its very edge."""
    if rng.random() < 0.12:
        return rng.choice((odd_value(rng), rng.choice(TEXTS)))
    if field.many:
        return ",".join(str(typed(rng, form, field._replace(many=False))) for _item in range(rng.choice((0, 1, 2, 5))))
    if field.kind == "choice":
        return rng.choice([*form.choices(field)] or [""])
    if field.kind == "flag":
        return rng.choice(("yes", "no"))
    if field.kind == "point":
        return rng.choice(("A1", "D7", "H3", f"{rng.choice(NUMBERS)};{rng.choice(NUMBERS)}"))
    if field.kind == "text":
        return rng.choice(TEXTS)
    if field.kind == "data":
        return odd_value(rng)
    edges = [edge for edge in (field.low, field.high) if edge is not None]
    return str(rng.choice(edges if edges and rng.random() < 0.6 else NUMBERS))


def filled(rng, form, most, first=()):
    fields = [form.fields[key] for key in first if key in form.fields]
    fields += rng.sample(list(form.fields.values()), min(len(form.fields), rng.randint(0, most)))
    return {field.id: typed(rng, form, field) for field in fields}

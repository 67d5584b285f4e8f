"""Each case raises the library's real error, so a change in its wording shows here."""

import errno
import sqlite3
import tomllib
from contextlib import closing
from typing import Annotated, Literal

import msgspec
import pytest

from otryad.text import speaking
from otryad.text.causes import cause_of


class Gun(msgspec.Struct, forbid_unknown_fields=True):
    damage: Annotated[int, msgspec.Meta(ge=0)]
    name: Annotated[str, msgspec.Meta(max_length=3)] = ""
    kind: Literal["gun"] | None = None
    at: tuple[float, float] = (0, 0)


def in_russian(action):
    with pytest.raises((ValueError, msgspec.DecodeError, sqlite3.Error)) as raised:
        action()
    with speaking("ru"):
        return cause_of(raised.value)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("a = 1\na = 2\n", "строка 2, столбец 6: этот ключ или таблица заданы дважды"),
        ("[a]\n[a]\n", "строка 2, столбец 3: этот ключ или таблица заданы дважды"),
        ("урон = 1\n", "строка 1, столбец 1: здесь нужен ключ или [таблица]"),
        ("a = да\n", "строка 1, столбец 5: значение пропущено или не читается"),
        ("a: 1\n", "строка 1, столбец 2: после ключа нужен знак ="),
        ("a = 7,5\n", "строка 1, столбец 6: здесь строка должна кончаться"),
        ("[a\n", "строка 1, столбец 3: пропущена запятая или закрывающая скобка"),
        ("a = [1 2]\n", "строка 1, столбец 8: пропущена запятая или закрывающая скобка"),
        ('a = "b\n', "строка 1, столбец 7: кавычка не закрыта"),
        ("a = '''b\n", "в конце файла кавычка не закрыта"),
        ('a = "C:\\games"\n', "строка 1, столбец 10: обратную косую черту в кавычках нужно удвоить"),
        ('a = "\x07"\n', "строка 1, столбец 6: здесь невидимый управляющий символ"),
    ],
)
def test_a_slip_in_toml_is_explained_with_its_place(text, cause):
    assert in_russian(lambda: tomllib.loads(text)) == cause


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"damage": "x"}', "damage: нужно целое число"),
        ('{"damage": -1}', "damage: значение должно быть ≥ 0"),
        ('{"damage": 1, "name": "long"}', "name: длина должна быть ≤ 3"),
        ('{"damage": 1, "kind": "bow"}', "kind: «bow» не опознано"),
        ('{"damage": 1, "kind": 5}', "kind: нужен текст"),
        ('{"damage": 1, "at": [1]}', "at: в списке не столько элементов, сколько нужно"),
        ('{"damage": 1, "rof": 1}', "«rof» не опознано"),
        ("{}", "не хватает «damage»"),
        ("[]", "нужна таблица ключей и значений"),
        ('{"damage": ', "файл оборван"),
        ("damage", "байт 0: это не JSON"),
    ],
)
def test_data_of_the_wrong_shape_is_explained_with_its_place(text, cause):
    assert in_russian(lambda: msgspec.json.decode(text, type=Gun)) == cause


def test_a_file_that_is_no_database_is_named_for_that(tmp_path):
    (path := tmp_path / "notes").write_bytes(b"notes " * 100)
    with closing(sqlite3.connect(path)) as connection:
        assert in_russian(lambda: connection.execute("PRAGMA quick_check")) == "это не база данных «Отряда»"


def test_an_unknown_complaint_is_passed_on():
    assert cause_of(ValueError("the moon is wrong")) == "the moon is wrong"
    assert cause_of(OSError(errno.EXDEV, "Cross-device link")) == "Cross-device link"

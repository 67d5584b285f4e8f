"""Seats: a code from the GM, and then the chat that took it. Only a code's hash is kept."""

import hashlib
from collections.abc import Collection
from typing import NamedTuple

from sqlalchemy import ColumnElement, Connection, delete, exists, func, insert, select, update

from otryad.store.chat_tables import chats, seats
from otryad.store.chats import Chat
from otryad.store.schema import entries, games

NOTHING_TOLD = -1


class Seat(NamedTuple):
    """A group's seat has no `unit`. It has been sent the rounds to `told_round`, and the entries to `told_version`."""

    id: int
    game: str
    unit: str | None
    holder: str
    chat_id: int | None
    topic: int | None
    told_version: int
    told_round: int
    platform: str | None
    language: str | None
    blocked: bool | None


def add_seat(connection: Connection, game_id: int, unit: str | None, code: str) -> None:
    row = {"game_id": game_id, "unit": unit, "code": _hash(code), "holder": "", "rank": 0}
    connection.execute(insert(seats).values(**row, told_version=0, told_round=NOTHING_TOLD))


def remove_seats(connection: Connection, ids: Collection[int]) -> None:
    """Their unsent reports go with them."""
    connection.execute(delete(seats).where(seats.c.id.in_(ids)))


def seat_by_code(connection: Connection, code: str) -> Seat | None:
    return next(iter(_find(connection, seats.c.code == _hash(code))), None)


def seats_of_game(connection: Connection, game_id: int) -> list[Seat]:
    return _find(connection, seats.c.game_id == game_id)


def seats_of_chat(connection: Connection, chat: Chat) -> list[Seat]:
    """The last is the one that the chat's commands are about."""
    return _find(connection, seats.c.chat_id == chat.id)


def seats_with_news(connection: Connection, platform: str) -> list[Seat]:
    published = exists().where(
        entries.c.game_id == seats.c.game_id,
        entries.c.version > seats.c.told_version,
        entries.c.kind == "publish",
        entries.c.round < games.c.round,
    )
    return _find(connection, (chats.c.platform == platform) & ((seats.c.told_round == NOTHING_TOLD) | published))


def occupy(connection: Connection, seat: Seat, chat: Chat, topic: int | None, holder: str) -> None:
    taken = {"code": None, "chat_id": chat.id, "topic": topic, "holder": holder}
    connection.execute(update(seats).where(seats.c.id == seat.id).values(taken))
    prefer(connection, seat)


def prefer(connection: Connection, seat: Seat) -> None:
    highest = connection.scalar(select(func.max(seats.c.rank))) or 0
    connection.execute(update(seats).where(seats.c.id == seat.id).values(rank=highest + 1))


def mark_told(connection: Connection, seat: Seat, version: int, round_number: int) -> bool:
    """False if the seat has been revoked, or told by another process, since it was read."""
    same = (seats.c.id == seat.id, seats.c.told_version == seat.told_version, seats.c.told_round == seat.told_round)
    told = {"told_version": version, "told_round": max(round_number, seat.told_round)}
    return bool(connection.execute(update(seats).where(*same).values(told)).rowcount)


def _find(connection: Connection, condition: ColumnElement[bool]) -> list[Seat]:
    columns = {**dict(chats.c.items()), **dict(seats.c.items()), "game": games.c.name}
    query = select(*(columns[name] for name in Seat._fields)).select_from(seats.join(games).outerjoin(chats))
    return [Seat(*row) for row in connection.execute(query.where(condition).order_by(seats.c.rank, seats.c.id))]


def _hash(code: str) -> str:
    return hashlib.sha256(code.encode(errors="replace")).hexdigest()

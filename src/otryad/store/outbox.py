"""Messages that wait to be sent. One is crossed off only when the platform has taken it."""

import time
from collections.abc import Sequence
from typing import NamedTuple

import msgspec
from sqlalchemy import Connection, delete, func, insert, select, update

from otryad.store import codec
from otryad.store.chat_tables import chat_requests, chats, outbox
from otryad.store.chats import CHAT_COLUMNS, Chat, move_chat
from otryad.store.database import Store
from otryad.store.seats import Seat, mark_told

REQUESTS_KEPT_SECONDS = 7 * 24 * 3600  # Telegram redelivers for a day.


class Button(NamedTuple):
    label: str
    data: str


class Message(NamedTuple):
    """Text in the platform's markup, or a picture."""

    text: str = ""
    buttons: tuple[Button, ...] = ()
    picture: bytes | None = None


class Parcel(NamedTuple):
    id: int
    chat: Chat
    topic: int | None
    message: Message


class Outbox:
    """One platform's queue. Each method is one transaction."""

    def __init__(self, store: Store, platform: str) -> None:
        self._store, self._platform = store, platform

    def is_answered(self, request: str) -> bool:
        with self._store.reading() as connection:
            return bool(connection.scalar(select(chat_requests.c.request).where(chat_requests.c.request == request)))

    def answer(self, request: str, chat: Chat, topic: int | None, messages: Sequence[Message]) -> None:
        now = time.time()
        with self._store.writing() as connection:
            connection.execute(delete(chat_requests).where(chat_requests.c.at < now - REQUESTS_KEPT_SECONDS))
            connection.execute(insert(chat_requests).values(request=request, at=now))
            _add(connection, messages, chat_id=chat.id, topic=topic)

    def tell(self, seat: Seat, version: int, round_number: int, messages: Sequence[Message]) -> None:
        """Queue a seat's report, and remember that it has been told this much."""
        with self._store.writing() as connection:
            if mark_told(connection, seat, version, round_number):
                _add(connection, messages, chat_id=seat.chat_id, topic=seat.topic, seat_id=seat.id)

    def ready(self, now: float) -> list[tuple[Chat, int]]:
        """Each chat that need not wait, with the id of its oldest message."""
        query = (
            select(func.min(outbox.c.id), *CHAT_COLUMNS)
            .select_from(outbox.join(chats))
            .where(chats.c.platform == self._platform, chats.c.waits_until <= now)
            .group_by(*CHAT_COLUMNS)
        )
        with self._store.reading() as connection:
            return [(Chat(*row[1:]), row[0]) for row in connection.execute(query.order_by(func.min(outbox.c.id)))]

    def fetch(self, chat: Chat, parcel_id: int) -> Parcel | None:
        """None if its seat has been revoked meanwhile."""
        with self._store.reading() as connection:
            row = connection.execute(select(outbox).where(outbox.c.id == parcel_id)).first()
        if row is None:
            return None
        buttons = msgspec.json.decode(row.buttons, type=tuple[Button, ...])
        return Parcel(row.id, chat, row.topic, Message(row.text, buttons, row.picture))

    def cross_off(self, parcel: Parcel) -> None:
        with self._store.writing() as connection:
            connection.execute(delete(outbox).where(outbox.c.id == parcel.id))
            connection.execute(update(chats).where(chats.c.id == parcel.chat.id).values(blocked=False))

    def hold(self, chat: Chat, until: float, *, blocked: bool = False) -> None:
        with self._store.writing() as connection:
            connection.execute(update(chats).where(chats.c.id == chat.id).values(waits_until=until, blocked=blocked))

    def redirect(self, old: str, new: str) -> None:
        with self._store.writing() as connection:
            move_chat(connection, self._platform, old, new)


def _add(connection: Connection, messages: Sequence[Message], **where: int | None) -> None:
    for message in messages:
        parts = {"text": message.text, "buttons": codec.encode(message.buttons), "picture": message.picture}
        connection.execute(insert(outbox).values(**where, **parts))

"""The chats that a bot has met, and their numbered rolls."""

from typing import NamedTuple

from sqlalchemy import Connection, func, insert, select, update

from otryad.store.chat_tables import chat_rolls, chats, outbox, seats


class Chat(NamedTuple):
    """`address` is the platform's id of a group or channel; for a `private` chat, of the user."""

    id: int
    address: str
    private: bool
    language: str | None


class NumberedRoll(NamedTuple):
    number: int
    author: str
    text: str


CHAT_COLUMNS = tuple(chats.c[name] for name in Chat._fields)
_ROLLS = select(*(chat_rolls.c[name] for name in NumberedRoll._fields))


def open_chat(connection: Connection, platform: str, address: str, *, private: bool) -> Chat:
    """The chat from which a message has just come, and which is therefore no longer blocked."""
    this = (chats.c.platform == platform) & (chats.c.address == address)
    connection.execute(update(chats).where(this, chats.c.blocked).values(blocked=False, waits_until=0))
    if not connection.scalar(select(chats.c.id).where(this)):
        row = {"platform": platform, "address": address, "private": private, "blocked": False, "waits_until": 0}
        connection.execute(insert(chats).values(row))
    return Chat(*connection.execute(select(*CHAT_COLUMNS).where(this)).one())


def set_language(connection: Connection, chat: Chat, code: str) -> None:
    connection.execute(update(chats).where(chats.c.id == chat.id).values(language=code))


def move_chat(connection: Connection, platform: str, old: str, new: str) -> None:
    """Follow a group to its new address. If it has already rolled there, those numbers stand."""
    query = select(chats.c.address, chats.c.id).where(chats.c.platform == platform, chats.c.address.in_((old, new)))
    ids = {row.address: row.id for row in connection.execute(query)}
    if old in ids and new in ids:
        for table in (seats, outbox):
            connection.execute(update(table).where(table.c.chat_id == ids[old]).values(chat_id=ids[new]))
    elif old in ids:
        connection.execute(update(chats).where(chats.c.id == ids[old]).values(address=new))


def number_roll(connection: Connection, chat: Chat, request: str, author: str, text: str) -> NumberedRoll:
    """Give a roll the chat's next number. A request that comes again gets its first roll back."""
    if first := connection.execute(_ROLLS.where(chat_rolls.c.request == request)).first():
        return NumberedRoll(*first)
    last = connection.scalar(select(func.max(chat_rolls.c.number)).where(chat_rolls.c.chat_id == chat.id))
    roll = NumberedRoll((last or 0) + 1, author, text)
    connection.execute(insert(chat_rolls).values(chat_id=chat.id, request=request, **roll._asdict()))
    return roll


def list_rolls(connection: Connection, chat: Chat, up_to: int | None, count: int) -> list[NumberedRoll]:
    query = _ROLLS.where(chat_rolls.c.chat_id == chat.id).order_by(chat_rolls.c.number.desc()).limit(count)
    if up_to is not None:
        query = query.where(chat_rolls.c.number <= min(max(up_to, 0), 2**31 - 1))
    return sorted(NumberedRoll(*row) for row in connection.execute(query))

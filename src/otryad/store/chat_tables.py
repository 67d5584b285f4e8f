"""The bots' tables. None of this is part of a game's history, so no export holds a code or a chat's id."""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Integer,
    LargeBinary,
    String,
    Table,
    Text,
    UniqueConstraint,
)

from otryad.store.schema import metadata

chats = Table(
    "chats",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("platform", String(16), nullable=False),
    Column("address", String(32), nullable=False),
    Column("private", Boolean, nullable=False),
    Column("language", String(8)),
    Column("blocked", Boolean, nullable=False),
    Column("waits_until", Double, nullable=False),
    UniqueConstraint("platform", "address", name="chats_by_address"),
)

# A seat has a `code` until someone takes it, and a chat from then on. A group's seat has no unit.
seats = Table(
    "seats",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("game_id", ForeignKey("games.id", ondelete="CASCADE"), nullable=False),
    Column("unit", Text),
    Column("code", String(64), unique=True),
    Column("chat_id", ForeignKey("chats.id"), index=True),
    Column("topic", BigInteger),
    Column("holder", Text, nullable=False),
    Column("rank", Integer, nullable=False),
    Column("told_version", Integer, nullable=False),
    Column("told_round", Integer, nullable=False),
    sqlite_autoincrement=True,  # Buttons name a seat, so a revoked one's id must not return.
)

chat_rolls = Table(
    "chat_rolls",
    metadata,
    Column("chat_id", ForeignKey("chats.id"), primary_key=True),
    Column("number", Integer, primary_key=True, autoincrement=False),
    Column("request", String(100), nullable=False, unique=True),
    Column("author", Text, nullable=False),
    Column("text", Text, nullable=False),
)

chat_requests = Table(
    "chat_requests",
    metadata,
    Column("request", String(100), primary_key=True),
    Column("at", Double, nullable=False, index=True),
)

outbox = Table(
    "outbox",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("chat_id", ForeignKey("chats.id"), nullable=False, index=True),
    Column("seat_id", ForeignKey("seats.id", ondelete="CASCADE")),
    Column("topic", BigInteger),
    Column("text", Text, nullable=False),
    Column("buttons", Text, nullable=False),
    Column("picture", LargeBinary),
    sqlite_autoincrement=True,  # A message is crossed off by its id after it is sent.
)

"""Personal links. None of this is part of a game's history, so no export holds one."""

from sqlalchemy import Column, ForeignKey, Integer, String, Table, Text

from otryad.store.schema import metadata

# A link with neither a unit nor a holder is the spectators'.
links = Table(
    "links",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("game_id", ForeignKey("games.id", ondelete="CASCADE"), nullable=False, index=True),
    Column("unit", Text),
    Column("holder", Text, nullable=False),
    Column("salt", String(32), nullable=False),
    Column("digest", String(64), nullable=False, unique=True),
    Column("seen_at", String(32)),
    Column("sheet", Text),
    sqlite_autoincrement=True,  # The GM's buttons name a link, so a revoked one's id must not return.
)

# What a player sent, apart from the draft, which the GM may since have changed and he may not see.
receipts = Table(
    "receipts",
    metadata,
    Column("link_id", ForeignKey("links.id", ondelete="CASCADE"), primary_key=True),
    Column("battle", Integer, primary_key=True),
    Column("round", Integer, primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("kind", String(16), nullable=False),
    Column("key", Text, nullable=False),
    Column("body", Text, nullable=False),
    Column("at", String(32), nullable=False),
)

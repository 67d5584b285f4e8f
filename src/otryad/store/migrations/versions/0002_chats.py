"""The bots: chats, their seats at games, numbered rolls, and messages waiting to be sent."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.create_table(
        "chats",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("platform", sa.String(16), nullable=False),
        sa.Column("address", sa.String(32), nullable=False),
        sa.Column("private", sa.Boolean, nullable=False),
        sa.Column("language", sa.String(8)),
        sa.Column("blocked", sa.Boolean, nullable=False),
        sa.Column("waits_until", sa.Double, nullable=False),
        sa.UniqueConstraint("platform", "address", name="chats_by_address"),
    )
    op.create_table(
        "seats",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("game_id", sa.Integer, sa.ForeignKey("games.id", ondelete="CASCADE"), nullable=False),
        sa.Column("unit", sa.Text),
        sa.Column("code", sa.String(64), unique=True),
        sa.Column("chat_id", sa.Integer, sa.ForeignKey("chats.id"), index=True),
        sa.Column("topic", sa.BigInteger),
        sa.Column("holder", sa.Text, nullable=False),
        sa.Column("rank", sa.Integer, nullable=False),
        sa.Column("told_version", sa.Integer, nullable=False),
        sa.Column("told_round", sa.Integer, nullable=False),
        sqlite_autoincrement=True,
    )
    op.create_table(
        "chat_rolls",
        sa.Column("chat_id", sa.Integer, sa.ForeignKey("chats.id"), primary_key=True),
        sa.Column("number", sa.Integer, primary_key=True, autoincrement=False),
        sa.Column("request", sa.String(100), nullable=False, unique=True),
        sa.Column("author", sa.Text, nullable=False),
        sa.Column("text", sa.Text, nullable=False),
    )
    op.create_table(
        "chat_requests",
        sa.Column("request", sa.String(100), primary_key=True),
        sa.Column("at", sa.Double, nullable=False, index=True),
    )
    op.create_table(
        "outbox",
        sa.Column("id", sa.Integer, primary_key=True),
        sa.Column("chat_id", sa.Integer, sa.ForeignKey("chats.id"), nullable=False, index=True),
        sa.Column("seat_id", sa.Integer, sa.ForeignKey("seats.id", ondelete="CASCADE")),
        sa.Column("topic", sa.BigInteger),
        sa.Column("text", sa.Text, nullable=False),
        sa.Column("buttons", sa.Text, nullable=False),
        sa.Column("picture", sa.LargeBinary),
        sqlite_autoincrement=True,
    )

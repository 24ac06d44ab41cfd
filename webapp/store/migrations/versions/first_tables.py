"""Create the tables."""

import sqlalchemy as sa
from alembic import op

revision = "0001"
down_revision = None


def upgrade() -> None:
    op.create_table(
        "secrets",
        sa.Column("name", sa.Text, primary_key=True),
        sa.Column("value", sa.Text, nullable=False),
    )
    op.create_table(
        "datasets",
        sa.Column("token", sa.Text, primary_key=True),
        sa.Column("name", sa.Text, nullable=False),
        sa.Column("reading", sa.Text),
        sa.Column("owner", sa.Text, index=True),
        sa.Column("size", sa.BigInteger, nullable=False),
        sa.Column("created", sa.Double, nullable=False),
    )
    op.create_table(
        "pieces",
        sa.Column("dataset", sa.Text, _part_of("datasets"), primary_key=True),
        sa.Column("start", sa.BigInteger, primary_key=True),
        sa.Column("content", sa.LargeBinary, nullable=False),
    )
    op.create_table(
        "counters",
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("minute", sa.BigInteger, primary_key=True),
        sa.Column("events", sa.Integer, nullable=False),
    )
    op.create_table(
        "rooms",
        sa.Column("token", sa.Text, primary_key=True),
        sa.Column("code", sa.Text, unique=True),
        sa.Column("owner", sa.Text, nullable=False, index=True),
        sa.Column("activity", sa.Text, nullable=False),
        sa.Column("stage", sa.Text, nullable=False),
        sa.Column("x", sa.Text, nullable=False),
        sa.Column("y", sa.Text, nullable=False),
        sa.Column("source", sa.Text, _part_of("datasets"), index=True),
        sa.Column("result", sa.Text, _part_of("datasets"), index=True),
        sa.Column("version", sa.Integer, nullable=False),
        sa.Column("last_number", sa.Integer, nullable=False),
        sa.Column("created", sa.Double, nullable=False),
    )
    op.create_table(
        "entries",
        sa.Column("room", sa.Text, _part_of("rooms"), primary_key=True),
        sa.Column("student", sa.Text, primary_key=True),
        sa.Column("number", sa.Integer, nullable=False),
        sa.Column("first", sa.Double, nullable=False),
        sa.Column("second", sa.Double, nullable=False),
    )


def _part_of(table: str) -> sa.ForeignKey:
    return sa.ForeignKey(f"{table}.token", ondelete="CASCADE")

"""Add typed snapshots and their short links. Data sets stored before this stay as they are."""

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    for column in (
        sa.Column("typed", sa.Boolean, nullable=False, server_default=sa.false()),
        sa.Column("example", sa.Boolean, nullable=False, server_default=sa.false()),
        sa.Column("source", sa.Text, _part_of("datasets")),
        sa.Column("digest", sa.Text),
        sa.Column("outline", sa.Text),
        sa.Column("view", sa.Text, nullable=False, server_default=""),
    ):
        # SQLite can add a foreign key only inline; rebuilding the table would cascade to its rows.
        op.add_column("datasets", column, inline_references=True)
    op.create_index("ix_datasets_source", "datasets", ["source", "digest"], unique=True)
    op.create_table(
        "links",
        sa.Column("token", sa.Text, primary_key=True),
        sa.Column("snapshot", sa.Text, _part_of("datasets"), nullable=False, index=True),
        sa.Column("query", sa.Text, nullable=False),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("note", sa.Text, nullable=False),
    )
    op.create_table(
        "shares",
        sa.Column("owner", sa.Text, primary_key=True),
        sa.Column("key", sa.Text, primary_key=True),
        sa.Column("dataset", sa.Text, _part_of("datasets"), nullable=False, index=True),
        sa.Column("view", sa.Text, nullable=False),
        sa.Column("link", sa.Text, _part_of("links"), nullable=False, index=True),
        sa.Column("created", sa.Double, nullable=False),
    )


def _part_of(table: str) -> sa.ForeignKey:
    return sa.ForeignKey(f"{table}.token", ondelete="CASCADE")

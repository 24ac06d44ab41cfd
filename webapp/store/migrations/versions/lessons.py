"""Add lessons, which are lists of short links."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.create_table(
        "lessons",
        sa.Column("token", sa.Text, primary_key=True),
        sa.Column("owner", sa.Text, nullable=False, index=True),
        sa.Column("title", sa.Text, nullable=False),
        sa.Column("changed", sa.Double, nullable=False),
    )
    lesson, link = (sa.ForeignKey(f"{to}.token", ondelete="CASCADE") for to in ("lessons", "links"))
    op.create_table(
        "steps",
        sa.Column("lesson", sa.Text, lesson, primary_key=True),
        sa.Column("link", sa.Text, link, primary_key=True, index=True),
        sa.Column("place", sa.Integer, nullable=False),
    )

"""Give a room its model and its way back, and let a removed entry be put back."""

from urllib.parse import urlencode

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("rooms", sa.Column("query", sa.Text, nullable=False, server_default=""))
    op.add_column("rooms", sa.Column("back", sa.Text))
    op.add_column(
        "entries", sa.Column("removed", sa.Boolean, nullable=False, server_default=sa.false())
    )
    # Every earlier room is a straight line of y on x.
    rooms = sa.table("rooms", *map(sa.column, ("token", "x", "y", "source", "query", "back")))
    connection = op.get_bind()
    for room in connection.execute(rooms.select()).all():
        query = urlencode({"y": room.y, "x": room.x})
        back = room.source and f"/d/{room.source}?{query}"
        connection.execute(
            rooms.update().filter_by(token=room.token).values(query=query, back=back)
        )

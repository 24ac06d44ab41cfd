"""The tables. A change here needs a migration; a test holds the two together.

Times are seconds since 1970.
"""

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    false,
)

metadata = MetaData()

secrets = Table(
    "secrets",
    metadata,
    Column("name", Text, primary_key=True),
    Column("value", Text, nullable=False),
)

datasets = Table(
    "datasets",
    metadata,
    Column("token", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("reading", Text),  # null, and the data set invisible, until it has been parsed
    Column("owner", Text, index=True),
    Column("size", BigInteger, nullable=False),
    Column("created", Double, nullable=False),
    Column("typed", Boolean, nullable=False, server_default=false()),  # else the bytes as uploaded
    Column("example", Boolean, nullable=False, server_default=false()),
    # A shared snapshot belongs to the data set that it was taken from, and is stored once.
    Column("source", ForeignKey("datasets.token", ondelete="CASCADE")),
    Column("digest", Text),
    Index("ix_datasets_source", "source", "digest", unique=True),
    Column("outline", Text),  # its size and first columns, as JSON, so that a list parses no file
    Column("view", Text, nullable=False, server_default=""),  # the query that its maker last saw
)

# A data set's bytes, in pieces so that no driver makes copies of a whole large file.
pieces = Table(
    "pieces",
    metadata,
    Column("dataset", ForeignKey(datasets.c.token, ondelete="CASCADE"), primary_key=True),
    Column("start", BigInteger, primary_key=True),
    Column("content", LargeBinary, nullable=False),
)

# Short links. One never changes; another title makes another link.
links = Table(
    "links",
    metadata,
    Column("token", Text, primary_key=True),
    Column(
        "snapshot", ForeignKey(datasets.c.token, ondelete="CASCADE"), nullable=False, index=True
    ),
    Column("query", Text, nullable=False),
    Column("title", Text, nullable=False),
    Column("note", Text, nullable=False),
)

# The latest link that each browser made of each view.
shares = Table(
    "shares",
    metadata,
    Column("owner", Text, primary_key=True),
    Column("key", Text, primary_key=True),
    Column("dataset", ForeignKey(datasets.c.token, ondelete="CASCADE"), nullable=False, index=True),
    Column("view", Text, nullable=False),
    Column("link", ForeignKey(links.c.token, ondelete="CASCADE"), nullable=False, index=True),
    Column("created", Double, nullable=False),
)

counters = Table(
    "counters",
    metadata,
    Column("key", Text, primary_key=True),
    Column("minute", BigInteger, primary_key=True),
    Column("events", Integer, nullable=False),
)

rooms = Table(
    "rooms",
    metadata,
    Column("token", Text, primary_key=True),
    Column("code", Text, unique=True),  # null once closed
    Column("owner", Text, nullable=False, index=True),
    Column("activity", Text, nullable=False),
    Column("stage", Text, nullable=False),
    Column("x", Text, nullable=False),
    Column("y", Text, nullable=False),
    # The data set that it began from, and the one that it left. Deleting either deletes the room.
    Column("source", ForeignKey(datasets.c.token, ondelete="CASCADE"), index=True),
    Column("result", ForeignKey(datasets.c.token, ondelete="CASCADE"), index=True),
    Column("version", Integer, nullable=False),  # rises with every change
    Column("last_number", Integer, nullable=False),  # given to an entry; never given twice
    Column("created", Double, nullable=False),
    Column("query", Text, nullable=False, server_default=""),  # its model, on the source's rows
    Column("back", Text),  # the page that its owner came from
)

entries = Table(
    "entries",
    metadata,
    Column("room", ForeignKey(rooms.c.token, ondelete="CASCADE"), primary_key=True),
    Column("student", Text, primary_key=True),
    Column("number", Integer, nullable=False),  # stands in for a name
    Column("first", Double, nullable=False),
    Column("second", Double, nullable=False),
    Column("removed", Boolean, nullable=False, server_default=false()),
)

lessons = Table(
    "lessons",
    metadata,
    Column("token", Text, primary_key=True),
    Column("owner", Text, nullable=False, index=True),
    Column("title", Text, nullable=False),
    Column("changed", Double, nullable=False),
)

# A step is a short link, so it goes when its data is deleted.
steps = Table(
    "steps",
    metadata,
    Column("lesson", ForeignKey(lessons.c.token, ondelete="CASCADE"), primary_key=True),
    Column("link", ForeignKey(links.c.token, ondelete="CASCADE"), primary_key=True, index=True),
    Column("place", Integer, nullable=False),
)

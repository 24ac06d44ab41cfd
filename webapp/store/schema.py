"""The tables. A change here needs a migration; a test holds the two together.

Times are seconds since 1970.
"""

from sqlalchemy import (
    BigInteger,
    Column,
    Double,
    ForeignKey,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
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
)

# A data set's bytes, in pieces so that no driver makes copies of a whole large file.
pieces = Table(
    "pieces",
    metadata,
    Column("dataset", ForeignKey(datasets.c.token, ondelete="CASCADE"), primary_key=True),
    Column("start", BigInteger, primary_key=True),
    Column("content", LargeBinary, nullable=False),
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
)

entries = Table(
    "entries",
    metadata,
    Column("room", ForeignKey(rooms.c.token, ondelete="CASCADE"), primary_key=True),
    Column("student", Text, primary_key=True),
    Column("number", Integer, nullable=False),  # stands in for a name
    Column("first", Double, nullable=False),
    Column("second", Double, nullable=False),
)

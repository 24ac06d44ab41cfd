"""Reading a stored file another way, and which choices survive that."""

import msgspec

from webapp.formula.clauses import Clauses
from webapp.formula.parser import read_formula
from webapp.messages import Refusal
from webapp.models.memo import Memo
from webapp.models.sample import share_of
from webapp.query.address import Address
from webapp.query.analysis import with_computed
from webapp.query.filters import clauses_of
from webapp.query.spec import OF_A_COLUMN, tied_to
from webapp.settings import Limits
from webapp.tables import Reading, Table

LAYOUT = ("sheet", "table", "header", "delimiter")


def overruled(stored: Reading, wanted: Reading) -> Reading:
    """How to read a stored file. What was settled holds, unless its cells are now other cells."""
    changes = {
        name: value
        for name, value in msgspec.structs.asdict(wanted).items()
        if value not in (None, (), getattr(stored, name))
    }
    if changes.keys() & {"encoding", *LAYOUT}:
        # The bytes are the same text as before, and a table is one of its sheet's.
        return msgspec.structs.replace(
            wanted, encoding=wanted.encoding or stored.encoding, sheet=wanted.sheet or stored.sheet
        )
    return msgspec.structs.replace(stored, **changes)


def layout(table: Table) -> str:
    """What decides which cells a row number means. `reread` sends the one that it leaves."""
    settled = {name: getattr(table.reading, name) for name in LAYOUT}
    return msgspec.json.encode(settled | {"rows": table.rows}).decode()


def before_reading(address: Address) -> Address:
    """Another sheet finds its own tables and row of names."""
    left = _layout_left(address)
    if left and address.get("sheet") not in ("", left.sheet):
        return address.without("table", "header", "column")
    return address


def _layout_left(address: Address) -> Reading | None:
    try:
        return msgspec.json.decode(address.get("reread"), type=Reading)
    except msgspec.DecodeError:
        return None


def after_reading(address: Address, read: Memo[Table], limits: Limits) -> Address:
    """Drop the choices that were about other rows or columns than the table now has."""
    if "reread" not in address:
        return address
    if _layout_left(address) and address.get("reread") != layout(read.value):
        address = address.without(*tied_to("rows"), "page")
    try:
        table = with_computed(read, address, limits).value
    except Refusal:
        table, address = read.value, address.without("let")
    if not _still_applies(address, table, limits):
        return address.without(*tied_to("terms", "columns", "rows"))
    for name in ("where", "test"):
        is_share = name == "test" and share_of(address.get(name))
        if not is_share and clauses_of(address.get(name), table, limits) == Clauses():
            address = address.without(name)
    versus = [
        t for t in address.all("versus") if _still_applies(Address([("formula", t)]), table, limits)
    ]
    lost = (name for name in OF_A_COLUMN if address.get(name) not in table.columns)
    return address.without(*lost).changed({"versus": versus})


def _still_applies(address: Address, table: Table, limits: Limits) -> bool:
    """Read another way, a file may have other columns than those that the address names."""
    try:
        if "formula" in address:
            read_formula(address.get("formula"), table, limits)
    except Refusal:
        return False
    return {*address.all("y"), *address.all("x")} <= table.columns.keys()

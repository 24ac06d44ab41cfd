"""Taking a refused name back out of an address, so that the rest can still be shown.

A form may send `before.<name>`, the value that a changed name had in the last good result.
"""

from webapp.messages import RequestError
from webapp.query.address import Address
from webapp.query.filters import FILTER_PICKERS
from webapp.query.pickers import PICKERS

OF_THE_FORMULA = ("formula", *PICKERS)
OF_THE_FILTER = ("where", *FILTER_PICKERS)


def name_at_fault(refusal: RequestError, address: Address) -> str:
    if refusal.field == "also" and "overlay" in address:
        return "overlay"
    if refusal.field == "data" and any("exclude" in way.changes for way in refusal.remedies):
        return "exclude"
    return refusal.field or ""


def taken_back(name: str, address: Address) -> Address | None:
    """None if the address does not say anything about that name."""
    if name in OF_THE_FORMULA and (formula := address.get("before.formula", address.get("was"))):
        return address.without(*PICKERS).changed({"formula": formula, "before.formula": None})
    family = name.partition(".")[0]
    if family in OF_THE_FILTER and any(each in address for each in OF_THE_FILTER):
        where = address.get("before.where", address.get("drawn")).strip()
        return address.without(*FILTER_PICKERS).changed({"where": where, "before.where": None})
    if family == "new":
        return address.without("new") if address.under("new") or "new" in address else None
    if name not in address:
        return None
    return address.changed({name: address.all(f"before.{name}"), f"before.{name}": None})

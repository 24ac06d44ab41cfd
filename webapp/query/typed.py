"""Numbers as a form sends them, rewritten with the decimal point that addresses use."""

from webapp.messages import RequestError
from webapp.query.address import Address
from webapp.tables import Table, UnreadableValue, read_number


def read_typed_numbers(address: Address, table: Table) -> Address:
    def canonical(name: str, text: str) -> str:
        try:
            return repr(read_number(text, table.reading.decimal)).removesuffix(".0")
        except UnreadableValue as error:
            raise RequestError(error.message, field=name) from None

    changes: dict[str, str | list[str]] = {}
    if len(line := address.all("guess")) == 2:  # a link has both numbers in one value
        changes["guess"] = ",".join(canonical("guess", text) for text in line)
    if len(run := address.all("overlay")) == 2:
        changes["overlay"] = [run[0], rate := canonical("overlay", run[1])]
        if float(rate) <= 0:
            raise RequestError("A rate must be above 0, such as 0.1.", field="overlay")
    for name in ("rate", "lambda", "level"):  # these fields show the address's own text
        if "," in address.get(name):
            changes[name] = canonical(name, address.get(name))
    return address.changed(changes)

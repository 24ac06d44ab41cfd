"""How Python and R spell a value. Users' text enters a script only as a literal in plain ASCII."""

from collections.abc import Callable
from dataclasses import dataclass

from webapp.formula.formula import Factor


@dataclass(frozen=True)
class Language:
    folder: str  # of its templates
    file: str
    escape: Callable[[int], str]
    column: str
    function: str
    power: str

    def variable(self, factor: Factor, heading: Callable[[str], str]) -> str:
        """A factor without its power. `heading` gives a column's name in the rows file."""
        column = self.column.format(self.string(heading(factor.column)))
        return self.function.format(factor.function, column) if factor.function else column

    def raised(self, value: str, power: int) -> str:
        return value if power == 1 else self.power.format(value, power)

    def string(self, text: str) -> str:
        def spelled(sign: str) -> str:
            if sign in '"\\':
                return "\\" + sign
            return sign if " " <= sign <= "~" else self.escape(ord(sign))

        return '"' + "".join(map(spelled, text)) + '"'


def numeral(value: float) -> str:
    return repr(float(value)).removesuffix(".0")


PYTHON = Language(
    "python",
    "slopewise-fit.py",
    escape=lambda code: f"\\U{code:08x}" if code > 0xFFFF else f"\\u{code:04x}",
    column="data[{}]",
    function="np.{}({})",
    power="{} ** {}",
)
R = Language(
    "r",
    "slopewise-fit.R",
    escape=lambda code: f"\\U{{{code or 0xFFFD:x}}}",
    column="data[[{}]]",
    function="{}({})",
    power="{}^{}",
)

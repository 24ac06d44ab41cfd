"""How Python and R spell a value. Users' text enters a script only as a literal in plain ASCII."""

from collections.abc import Callable
from dataclasses import dataclass

from webapp.formula.expression import COMPARISONS, FUNCTIONS, SPACED, Notation


@dataclass(frozen=True)
class Language:
    folder: str  # of its templates
    file: str
    escape: Callable[[int], str]
    column: str
    notation: Notation
    first_index: int

    def raised(self, value: str, power: int) -> str:
        return value if power == 1 else self.notation["^"].format(value, power)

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
    notation={
        **SPACED,
        **{name: f"np.{name}({{}})" for name in FUNCTIONS},
        # As numbers, since numpy adds booleans as `or`.
        **{sign: f"np.where({{}} {sign} {{}}, 1.0, 0.0)" for sign in COMPARISONS},
        **{word: f"np.where(np.logical_{word}({{}}, {{}}), 1.0, 0.0)" for word in ("and", "or")},
        **{"not": "np.where({}, 0.0, 1.0)", "^": "{} ** {}"},
    },
    first_index=0,
)
R = Language(
    "r",
    "slopewise-fit.R",
    escape=lambda code: f"\\U{{{code or 0xFFFD:x}}}",
    column="data[[{}]]",
    notation={**SPACED, "and": "{} & {}", "or": "{} | {}", "not": "!{}"},
    first_index=1,
)

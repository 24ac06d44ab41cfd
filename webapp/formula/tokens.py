"""The one tokenizer, for formulas and expressions, and a parser's place among its tokens."""

import re
from collections.abc import Mapping
from typing import NamedTuple, NoReturn

from webapp.messages import Refusal
from webapp.settings import Limits

PLAIN_NAME = re.compile(r"[^\W\d][\w.]*")
TOKEN = re.compile(
    rf"`(?P<quoted>(?:[^`]|``)+)`|(?P<name>{PLAIN_NAME.pattern})"
    r"""|(?P<text>"(?:[^"]|"")*"|'(?:[^']|'')*'|[“„][^“”]*[“”]|‘[^’]*’)"""  # phones curl quotes
    r"|(?P<number>(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?[\w.]*)|\*\*|[<>=!]=|<>|&&|\|\||\S"
)
SYNONYMS = {
    **{"**": "^", "−": "-", "×": "*", "·": "*", "÷": "/", "≤": "<=", "≥": ">="},
    **{"≠": "!=", "<>": "!=", "&": "and", "&&": "and", "|": "or", "||": "or", "!": "not"},
}
KEYWORDS = ("and", "or", "not")


class ParseError(Refusal):
    def __init__(self, message: str, subject: str, position: int | None = None) -> None:
        super().__init__(message)
        self.subject = subject  # formula, filter or definition
        self.position = position  # of the offending character, from 0


class Token(NamedTuple):
    kind: str  # name, text, number, end, or the sign itself
    text: str
    position: int
    keyword: str = ""  # what a name means where an operator can stand


def quoted(name: str) -> str:
    is_plain = PLAIN_NAME.fullmatch(name) and name.lower() != "not"
    return name if is_plain else "`" + name.replace("`", "``") + "`"


def in_quotes(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def names_within(text: str) -> set[str]:
    return {token.text for token in map(_token, TOKEN.finditer(text)) if token.kind == "name"}


def with_names(text: str, names: Mapping[str, str]) -> str:
    """The same formula or expression, with some columns renamed."""

    def renamed(match: re.Match[str]) -> str:
        token, is_call = _token(match), text[match.end() :].lstrip().startswith("(")
        is_renamed = token.kind == "name" and token.text in names and not is_call
        return quoted(names[token.text]) if is_renamed else match[0]

    return TOKEN.sub(renamed, text)


def _token(match: re.Match[str]) -> Token:
    text, start = match[0], match.start()
    if match.lastgroup == "quoted":
        return Token("name", match["quoted"].replace("``", "`"), start)
    if match.lastgroup == "text":
        return Token("text", text[1:-1].replace(2 * text[0], text[0]), start)
    keyword = text.lower() if text.lower() in KEYWORDS else ""
    return Token(match.lastgroup or SYNONYMS.get(text, text), text, start, keyword)


class Tokens:
    def __init__(self, text: str, subject: str, limits: Limits, start: int = 0) -> None:
        self.subject, self.limits = subject, limits
        if len(text) > limits.formula_length:
            limit = f"the limit of {limits.formula_length:,} characters"
            raise ParseError(f"The {subject} is longer than {limit}.", subject)
        self._tokens = [*map(_token, TOKEN.finditer(text, start)), Token("end", "", len(text))]
        self._at = self._depth = 0

    @property
    def next(self) -> Token:
        return self.peek(0)

    def peek(self, ahead: int) -> Token:
        return self._tokens[min(self._at + ahead, len(self._tokens) - 1)]

    def advance(self) -> Token:
        self._at += 1
        return self.peek(-1)

    def take(self, *kinds: str) -> str:
        return self.advance().kind if self.next.kind in kinds else ""

    def expect(self, kind: str, what: str) -> None:
        if not self.take(kind):
            self.unexpected(what)

    def unexpected(self, what: str) -> NoReturn:
        found = f"“{self.next.text[:40]}”" if self.next.kind != "end" else "the end"
        hints = {",": " Write decimals with a point.", '"': " Its closing quote is missing."}
        self.fail(f"Expected {what}, but found {found}.{hints.get(self.next.kind, '')}")

    def descend(self) -> None:
        self._depth += 1
        if self._depth > self.limits.formula_nesting:
            self.fail(f"Brackets nest deeper than the limit of {self.limits.formula_nesting}.")

    def ascend(self) -> None:
        self._depth -= 1

    def close(self) -> None:
        self.expect(")", "a closing bracket")
        self.ascend()

    def fail(self, message: str, position: int | None = None) -> NoReturn:
        position = self.next.position if position is None else position
        message = f"{message} (At character {position + 1} of the {self.subject}.)"
        raise ParseError(message, self.subject, position)

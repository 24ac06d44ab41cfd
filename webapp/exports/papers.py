"""The table of models, for a paper: as LaTeX, Markdown and CSV."""

import math
import re

import polars as pl

from webapp.explain.equation import LATEX_ESCAPES
from webapp.explain.side_by_side import SideBySide
from webapp.exports.safe_csv import Csv
from webapp.formatting import SUPERSCRIPTS

PLAIN_DIGITS = {raised: chr(plain) for plain, raised in SUPERSCRIPTS.items()}
IN_LATEX = str.maketrans(
    {sign: f"${sign}$" for sign in "<>|"}
    | {
        "−": "$-$",
        "×": r"$\times$",
        "λ": r"$\lambda$",
        "π": r"$\pi$",
        "χ": r"$\chi$",
        "σ": r"$\sigma$",
        "√": r"$\surd$",
    }
    | {"–": "--", "—": "---", "’": "'", "[": "{[}", "]": "{]}", "*": "{*}"}
)


def as_latex(table: SideBySide) -> str:
    def line(cells: list[str]) -> str:
        return " & ".join(map(_latex, cells)) + r" \\"

    width = len(table.fits)
    parts = ([*map(line, rows), r"\hline"] for rows in (table.header, table.body, table.footer))
    lines = [
        r"\begin{table}",
        r"\centering",
        rf"\begin{{tabular}}{{l{'c' * width}}}",
        r"\hline",
        *(text for part in parts for text in part),
        r"\end{tabular}",
        rf"\par\smallskip\footnotesize {_latex(' '.join([*table.notes, *table.verdicts]))}",
        r"\end{table}",
    ]
    return "\n".join(lines) + "\n"


def as_markdown(table: SideBySide) -> str:
    def line(cells: list[str]) -> str:
        return "| " + " | ".join(map(_markdown, cells)) + " |"

    numbers, responses = table.header
    rule = "|:--|" + ":-:|" * len(table.fits)
    lines = [line(numbers), rule, *map(line, [responses, *table.body, *table.footer])]
    return "\n\n".join(["\n".join(lines), *map(_markdown, [*table.notes, *table.verdicts])]) + "\n"


def as_csv(table: SideBySide) -> Csv:
    """In plain numbers: a spreadsheet would read an error in brackets as a negative number."""
    rows = [
        (name, statistic, *(cell[place] if cell else math.nan for cell in cells))
        for name, cells in table.estimates.items()
        for place, statistic in enumerate(("estimate", "std_error", "p"))
    ]
    rows += [(name, "included", *map(float, row)) for name, row in table.groups.items()]
    rows += [("", score.name, *map(float, score.values)) for score in table.scores]
    columns = [pl.Series(column) for column in zip(*rows, strict=True)]
    names = [f"Model {n}: {f.formula.response.label}" for n, f in enumerate(table.fits, start=1)]
    return Csv(["term", "statistic", *names], len(rows), lambda at: [c[at] for c in columns])


def _latex(text: str) -> str:
    text = " ".join(text.split()).translate(LATEX_ESCAPES)
    text, stars = text.rstrip("*"), len(text) - len(text.rstrip("*"))
    text = re.sub("[⁻⁰¹²³⁴-⁹]+", _raised, text.translate(IN_LATEX))
    return text + (f"$^{{{'*' * stars}}}$" if stars else "")


def _raised(digits: re.Match[str]) -> str:
    return f"$^{{{digits[0].translate(PLAIN_DIGITS)}}}$"


def _markdown(text: str) -> str:
    return re.sub(r"[\\`*_\[\]<>|~$&#]", r"\\\g<0>", " ".join(text.split()))

"""Which columns may identify people, so that a shared link can leave them out."""

import re

from webapp.analysis.fitting import Analysis
from webapp.analysis.source import Source
from webapp.tables import Column

PERSONAL_NAME = re.compile(
    r"(?<![a-z])((first|last|full|sur|fore|given|family|nick|user|vor|nach) ?)?names?(?![a-z])"
    r"|e ?mail|phone|mobile|address|birth|passport|postcode|initials"
    r"|(?<![a-z])(id|ssn|dob|ip|zip|tel|nom|pr[ée]nom|nombre|apellidos?|naam|login)(?![a-z])"
    r"|^(student|pupil|patient|participant|person|employee|customer|respondent|user|who)s?"
    r"( (number|no|code))?$"
)
PERSONAL_CELL = re.compile(r"[^@\s]+@[^@\s]+\.\w+|\+\d[\d ().-]{7,}|\(?\d{3}\)?[ -]\d{3}-\d{4}")
SAMPLE_ROWS = 200


def identifies_people(column: Column, rows: int) -> bool:
    """Errs towards yes: a wrong yes costs one tick, and a wrong no is a leak."""
    words = re.sub(r"(?<=[a-z])(?=[A-Z])|[\W_]+", " ", column.name).lower().strip()
    if PERSONAL_NAME.search(words):
        return True
    if column.kind != "category":
        return False
    step = rows // SAMPLE_ROWS + 1
    cells = [cell[:200] for cell in column.cells(range(0, rows, step)) if cell]
    mostly_distinct = len(set(cells)) > 0.7 * len(cells)
    return mostly_distinct or any(PERSONAL_CELL.search(cell) for cell in cells)


def personal_columns(source: Source, analysis: Analysis | None) -> list[str]:
    """The columns that the model does not use and that may identify people."""
    table = source.table
    suspects = source.remember(
        ("personal",),
        lambda: [
            name for name, column in table.columns.items() if identifies_people(column, table.rows)
        ],
    )
    return [name for name in suspects if not (analysis and name in analysis.design.inputs)]


def held_back(source: Source, analysis: Analysis | None) -> bool:
    """Whether this data set's own link reveals more than a class should see by default."""
    return len(source.table.sheets) > 1 or bool(personal_columns(source, analysis))

"""One typed column. What only a model or a page needs is worked out when first asked for."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime

import numpy as np
import polars as pl
from numpy.typing import NDArray
from propcache import cached_property

from webapp.messages import Notice, Refusal
from webapp.tables import cautions, dates, numbers
from webapp.tables.evidence import Convention
from webapp.tables.kinds import Content, without_unit
from webapp.tables.reading import Reading
from webapp.tables.spellings import other_spellings, respelled
from webapp.tables.wording import quoted

MICROSECONDS_A_DAY = 86_400e6
FIRST_WAY = {"number": "point", "date": "dmy"}


class Column:
    """Never changes once made, so threads can share it: at worst, two work out the same thing."""

    def __init__(
        self, name: str, content: Content, convention: Convention, reading: Reading
    ) -> None:
        self.name = name
        self.kind = content.kind
        self._merged = other_spellings(content) if reading.spellings == "merged" else {}
        self._content = respelled(content, self._merged)
        self._convention = convention
        self._missing = reading.missing
        self._doubts_spellings = reading.spellings is None
        self._settled = convention.for_column(content.evidence)
        self._way = self._settled or FIRST_WAY.get(self.kind, "")

    @cached_property
    def values(self) -> NDArray[np.float64]:
        """Read-only, with NaN for a gap: days from `origin` for dates, `codes` for categories."""
        if self.kind == "category":
            values = np.where(self.codes < 0, np.nan, self.codes)
        elif self.kind == "date":
            values = self._days(self._parsed)
        else:
            values = self._parsed.to_numpy()
            unusable = np.isinf(values)
            if self._missing and self.kind == "number":
                marks = numbers.standardise(pl.Series(self._missing).str.strip_chars())
                unusable |= np.isin(values, _typed_numbers(marks, self._way).to_numpy())
            if unusable.any():
                values = np.where(unusable, np.nan, values)
        values.flags.writeable = False
        return values

    @cached_property
    def gaps(self) -> NDArray[np.bool_]:
        if self.kind == "category":
            return self._content.cells.is_null().to_numpy()
        return np.isnan(self.values)

    @cached_property
    def origin(self) -> datetime | None:
        earliest = self._parsed.min() if self.kind == "date" else None
        return earliest if isinstance(earliest, datetime) else None

    @cached_property
    def levels(self) -> tuple[str, ...]:
        """The distinct cells in sorted order; for other kinds than category, in order of value."""
        if self.kind == "category":
            return tuple(self._content.words.sort()) if self._content.words is not None else ()
        _, rows = np.unique(self.values, return_index=True)
        return tuple(self.cells(rows[~self.gaps[rows]].tolist()))

    @cached_property
    def codes(self) -> NDArray[np.int32]:
        """Each row's index into `levels`, or −1 for a gap."""
        if self.kind == "category":
            codes = self._content.cells.cast(pl.Enum(self.levels)).to_physical()
        else:
            codes = pl.Series(self.values, nan_to_null=True).rank("dense") - 1
        return codes.cast(pl.Int32).fill_null(-1).to_numpy()

    @cached_property
    def slips(self) -> Mapping[int, str]:
        """The text of each cell that could not be read and became a gap, by row index."""
        cells = self._content.cells
        if self.kind == "category" or not self.gaps.any():
            return {}
        unread = self._parsed.is_null() & cells.is_not_null()
        if self.kind == "number":
            unread |= self._parsed.is_infinite()
        rows = unread.arg_true()
        return dict(zip(rows, cells.gather(rows).cast(pl.String), strict=True))

    @cached_property
    def question(self) -> Refusal | None:
        """Set while the cells can be read two ways; `values` then holds only a guess."""
        if self._settled or not self._content.evidence.matters:
            return None
        return cautions.question(self.name, self._content)

    @cached_property
    def notices(self) -> tuple[Notice, ...]:
        return tuple(self._find_notices())

    def cells(self, rows: Sequence[int]) -> list[str]:
        """Text to show or edit: "" for a gap, and a slip as it was typed."""
        texts = self.as_text(pl.Series(rows, dtype=pl.Int64))
        return [text or self.slips.get(row, "") for row, text in zip(rows, texts, strict=True)]

    def as_text(self, rows: pl.Series) -> pl.Series:
        """These rows in standard form, with null for every gap."""
        cells = self._content.cells.gather(rows)
        if self.kind == "category" or self.question:
            return cells
        if self.kind == "date":
            return self._parsed.gather(rows).dt.to_string(self._date_format)
        values = pl.Series(self.values[rows.to_numpy()], nan_to_null=True)
        if self.kind == "boolean":
            return values.cast(pl.Boolean).cast(pl.String).str.to_uppercase()
        text = values.cast(pl.String).str.strip_suffix(".0")
        if cells.dtype == pl.String:
            text = cells.zip_with(
                cells.str.contains(numbers.ZERO_PADDED) & text.is_not_null(), text
            )
        return text

    @property
    def has_words(self) -> bool:
        return self._content.words is not None

    def find(self, pattern: str, most: int) -> dict[int, str]:
        """The words that match, by row index; none at all if there are more than `most`."""
        cells, words = self._content.cells, self._content.words
        if words is None or (words := words.filter(words.str.contains(pattern))).is_empty():
            return {}
        rows = cells.is_in(words.implode()).arg_true()
        return dict(zip(rows, cells.gather(rows), strict=True)) if len(rows) <= most else {}

    @property
    def nbytes(self) -> int:
        """The memory held once everything has been worked out."""
        cells = self._content.cells
        if cells.dtype != pl.String:
            return len(cells) * (
                17 if self._missing or cells.has_nulls() or cells.n_chunks() > 1 else 9
            )
        return int(cells.estimated_size()) + len(cells) * (37 + 8 * len(self._content.moments))

    @cached_property
    def _parsed(self) -> pl.Series:
        content = self._content
        if content.cells.dtype != pl.String:
            return content.cells
        if self.kind == "date":
            return content.moments[self._way]
        if self.kind == "boolean":
            return _truth(content.cells)
        text = without_unit(numbers.standardise(content.cells), content.unit)
        dissent = sum(content.evidence.votes.values()) - content.evidence.votes[self._way]
        return numbers.parse(text, self._way, all_valid=content.words is None and not dissent)

    @cached_property
    def _date_format(self) -> str:
        whole_days = (self._parsed.dt.truncate("1d") == self._parsed).all()
        return dates.ISO_FORMATS[0 if whole_days else 1]

    def _days(self, moments: pl.Series) -> NDArray[np.float64]:
        start = pl.Series([self.origin], dtype=dates.MICROSECONDS)
        return np.asarray((moments - start).dt.total_microseconds().to_numpy() / MICROSECONDS_A_DAY)

    def _find_notices(self) -> Iterator[Notice]:
        evidence = self._content.evidence
        if self.slips:
            yield cautions.mistyped(self.name, self.kind, self.slips)
        proven = evidence.firm or self._convention.proven
        if self._settled and evidence.open_cells and not proven:
            yield cautions.assumption(self.name, self._content, self._settled)
        if self._merged:
            yield cautions.merged_levels(self.name, self._merged)
        elif self._doubts_spellings and (alike := other_spellings(self._content)):
            yield cautions.similar_levels(self.name, alike)
        if self.kind == "number":
            yield from cautions.gap_code(self.name, self.values, self._missing)
            yield from cautions.about_labels(self.name, self._content)

    def read(self, text: str) -> float:
        """One typed value in this column's terms; NaN if it has none."""
        cell = numbers.standardise(pl.Series([text.strip()]))
        if self.kind == "date":
            ways, _ = dates.survey(cell)
            orders = [moments for moments in ways.values() if moments.count()]
            if self._settled and ways[self._settled].count():
                orders = [ways[self._settled]]
            days = {float(self._days(moments)[0]) for moments in orders}
            return days.pop() if len(days) == 1 else np.nan
        if self.kind == "boolean":
            return float(_truth(cell.replace({"1": "true", "0": "false"})).to_numpy()[0])
        bare = cell.str.strip_suffix(self._content.unit).str.strip_chars()
        return float(_typed_numbers(bare, self._way).to_numpy()[0])


def read_value(text: str, column: Column) -> float:
    """A value typed for a number, date or boolean column, on the scale of its `values`."""
    value = column.read(text)
    if not np.isfinite(value):
        wanted = {"date": "a date such as 2026-03-31", "boolean": "TRUE or FALSE"}
        raise Refusal(
            f"Could not read {quoted(text)} as a value of {column.name}. "
            f"Type {wanted.get(column.kind, 'a number such as 3.5')}.",
            field=f"at.{column.name}",
        )
    return value


def _truth(text: pl.Series) -> pl.Series:
    return text.str.to_lowercase().replace_strict(
        {"true": 1.0, "false": 0.0}, default=None, return_dtype=pl.Float64
    )


def _typed_numbers(text: pl.Series, mark: str) -> pl.Series:
    """Numbers that a user typed. Pages show a decimal point, so a lone point is always one."""
    other = "comma" if mark == "point" else "point"
    plain = text.cast(pl.Float64, strict=False)
    return plain.fill_null(numbers.parse(text, mark)).fill_null(numbers.parse(text, other))

"""One typed column. What only a model or a page needs is worked out when first asked for."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from functools import cached_property
from typing import cast

import numpy as np
import polars as pl
from numpy.typing import NDArray

from webapp.messages import Notice
from webapp.tables.cells import dates, durations, notices, numbers
from webapp.tables.cells.evidence import Convention, count
from webapp.tables.cells.gap_codes import GapCode, find_gap_code, proven_codes
from webapp.tables.cells.kinds import Content
from webapp.tables.cells.levels import in_order, other_spellings, respelled
from webapp.tables.cells.shapes import is_plain_number
from webapp.tables.cells.typed import read_number
from webapp.tables.errors import TableError, UnreadableValue
from webapp.tables.reading import Reading
from webapp.tables.wording import quoted

MICROSECONDS_A_DAY = 86_400e6
MOST_SLIPS = 0.25  # of the filled cells; past that and two, or at half, the user is asked
FIRST_WAY = {"number": "point", "date": "dmy"}


class Column:
    """Never changes once made, so threads can share it: at worst, two work out the same thing."""

    def __init__(
        self,
        name: str,
        content: Content,
        convention: Convention,
        reading: Reading,
        guess: bool = False,  # at gap codes and spellings; never for cells that were typed or saved
    ) -> None:
        self.name = name
        self.kind = content.kind
        self._judged = content
        self._convention = convention
        self._reading = reading
        self._guess = guess
        self.way = convention.for_column(content.evidence)  # None if nothing settles it
        self._way = self.way or FIRST_WAY.get(self.kind, "")

    @cached_property
    def values(self) -> NDArray[np.float64]:
        """Read-only, with NaN for a gap: days from `origin` for dates, `codes` for categories."""
        if self.kind == "category":
            values = np.where(self.codes < 0, np.nan, self.codes)
        elif self.kind == "date":
            values = self._days(self._parsed)
        else:
            values = self.numbers
            for code in self._gap_codes:
                values = np.where(values == code.value, np.nan, values)
        values.flags.writeable = False
        return values

    @cached_property
    def numbers(self) -> NDArray[np.float64]:
        """A number column's values, with any code such as −999 still among them."""
        values = self._parsed.to_numpy()
        unusable = np.isinf(values)
        if self._reading.missing and self.kind == "number":
            unusable |= np.isin(values, self._marks(self._reading.missing))
        return np.where(unusable, np.nan, values) if unusable.any() else values

    @cached_property
    def gaps(self) -> NDArray[np.bool_]:
        if self.kind == "category":
            return self._judged.cells.is_null().to_numpy()
        return np.isnan(self.values)

    @cached_property
    def origin(self) -> datetime | None:
        earliest = self._judged.origin or self._parsed.min() if self.kind == "date" else None
        return earliest if isinstance(earliest, datetime) else None

    @cached_property
    def levels(self) -> tuple[str, ...]:
        """The distinct cells in sorted order; for other kinds than category, in order of value."""
        if self.kind == "category":
            words = self._content.words
            return self._content.levels or (() if words is None else in_order(words))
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
        if written := self._content.written:
            return {row: text for row, text in written.items() if self.gaps[row]}
        unread = self._parsed.is_null() & cells.is_not_null()
        if self.kind == "number":
            unread |= self._parsed.is_infinite()
        rows = unread.arg_true()
        return dict(zip(rows, cells.gather(rows).cast(pl.String), strict=True))

    @cached_property
    def question(self) -> TableError | None:
        """Set while the cells can be read two ways; `values` then holds only a guess."""
        content = self._judged
        if not self.way and content.evidence.matters:
            return notices.question(self.name, content)
        told = dict(self._reading.kind).get(self.name)
        if told and told != ("number" if self.kind == "boolean" else self.kind):
            return notices.question_about_kind(self.name, told)
        if not self._guess:
            return None
        if content.how == "open code":
            return notices.question_about_na(self.name, self._reading)
        if not self.has_words or told:
            return None
        # Labels under the last value, such as "slope" and "R²", are not slips among the data.
        end = np.flatnonzero(~self.gaps).max(initial=0)
        doubtful = sum(row < end or not text[0].isalpha() for row, text in self.slips.items())
        filled = content.cells.count()
        if doubtful > max(2, MOST_SLIPS * filled) or 2 * doubtful >= max(4, filled):
            return notices.question_about_slips(self.name, self.kind, self.slips, filled)
        return None

    @cached_property
    def percent(self) -> bool:
        """Whether most cells were written as percentages."""
        cells = self._content.cells
        if self.kind != "number" or cells.dtype != pl.String:
            return self._content.percent
        return 2 * count(cells.str.contains("%", literal=True)) > cells.count()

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
        if self.kind == "category" or (self.question and cells.dtype == pl.String):
            return cells
        if self.kind == "date":
            return self._parsed.gather(rows).dt.to_string(self._date_format)
        values = pl.Series(self.values[rows.to_numpy()], nan_to_null=True)
        if self.kind == "boolean":
            return values.cast(pl.Boolean).cast(pl.String).str.to_uppercase()
        text = values.cast(pl.String).str.strip_suffix(".0")
        if written := self._content.written:
            cells = rows.replace_strict(written, default=None, return_dtype=pl.String)
        if cells.dtype == pl.String:
            is_code = cells.str.contains(numbers.ZERO_PADDED).fill_null(False)
            text = cells.zip_with(is_code & text.is_not_null(), text)
        return text

    def typed(self) -> Content:
        """The cells as values, with all that a snapshot needs to give this column again."""
        content = self._content
        if self.question:
            raise self.question
        if self.kind == "category":
            return Content("category", content.cells, words=content.words, levels=content.levels)
        written = {**content.written, **self.slips}
        if self.kind == "number" and content.cells.dtype == pl.String:
            rows = (
                content.cells.str.contains(numbers.ZERO_PADDED) & ~pl.Series(self.gaps)
            ).arg_true()
            written |= zip(rows, content.cells.gather(rows), strict=True)
        cells = self._parsed if self.kind == "date" else pl.Series(self.values, nan_to_null=True)
        return Content(
            self.kind,
            cells,
            unit=content.unit,
            written=written,
            percent=self.percent,
            way=self.way,
            origin=content.origin,
        )

    def holds(self, mark: str) -> bool:
        """Whether a number such as "-999" is among the values."""
        return self.kind == "number" and _gap_mark(mark, self._way) in self.values

    @property
    def has_words(self) -> bool:
        return self._judged.words is not None

    def find(self, pattern: str, most: int) -> dict[int, str]:
        """The words that match, by row index; none at all if there are more than `most`."""
        cells, words = self._judged.cells, self._judged.words
        if words is None or (words := words.filter(words.str.contains(pattern))).is_empty():
            return {}
        rows = cells.is_in(words.implode()).arg_true()
        return dict(zip(rows, cells.gather(rows), strict=True)) if len(rows) <= most else {}

    @property
    def nbytes(self) -> int:
        """The memory held once everything has been worked out."""
        cells, bare = self._judged.cells, self._judged.bare
        if cells.dtype != pl.String:
            is_copied = self._reading.missing or cells.has_nulls() or cells.n_chunks() > 1
            return len(cells) * (17 if is_copied else 9)
        text = int(cells.estimated_size() + (0 if bare is None else bare.estimated_size()))
        return text + len(cells) * (37 + 8 * len(self._judged.moments))

    @cached_property
    def _merged(self) -> dict[str, str]:
        told = self._reading.spellings
        if told == "merged" or (self._guess and told is None):
            return other_spellings(self._judged, with_codes=told == "merged")
        return {}

    @cached_property
    def _content(self) -> Content:
        return respelled(self._judged, self._merged)

    @cached_property
    def _gap_codes(self) -> list[GapCode]:
        if not self._guess or self.kind != "number":
            return []
        return proven_codes(self.numbers, self._marks(self._reading.keep))

    def _marks(self, texts: Sequence[str]) -> list[float]:
        return [_gap_mark(text, self._way) for text in texts]

    @cached_property
    def _parsed(self) -> pl.Series:
        content = self._judged
        if content.cells.dtype != pl.String:
            return content.cells
        if self.kind == "date":
            return content.moments[self._way]
        if self.kind == "boolean":
            return _truth(content.cells)
        text = numbers.standardise(content.cells) if content.bare is None else content.bare
        if text.dtype != pl.String:
            return text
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
            yield notices.mistyped(self.name, self.kind, self.slips)
        proven = evidence.firm or self._convention.proven
        if self.way and evidence.open_cells and not proven:
            yield notices.assumption(self.name, self._content, self.way)
        if self._merged:
            yield notices.merged_levels(self.name, self._merged)
        if self._reading.spellings is None and (
            alike := other_spellings(self._content, with_codes=True)
        ):
            yield notices.similar_levels(self.name, alike)
        yield from notices.about_notation(self.name, self._judged, self._reading)
        if self.origin and isinstance(latest := self._parsed.max(), datetime):
            yield from notices.about_century(
                self.name, self._judged, (self.origin.year, latest.year)
            )
        if self.kind == "number":
            yield from (
                notices.gap_code(self.name, code, self._reading) for code in self._gap_codes
            )
            if suspect := find_gap_code(self.values, self._marks(self._reading.keep)):
                yield notices.gap_code(self.name, suspect._replace(is_proven=False), self._reading)
            yield from notices.about_midnight(self.name, self._judged, self.values)
            if self._guess and self.name not in dict(self._reading.kind):
                yield from notices.maybe_dates(self.name, self.values)
            yield from notices.about_labels(self.name, self._content)

    def read(self, text: str) -> float:
        """A value typed for a number, date or boolean column, on the scale of its `values`."""
        value = self.read_cell(text)
        return value if isinstance(value, float) else float(self._days(pl.Series([value]))[0])

    def read_cell(self, text: str) -> float | datetime:
        text, unit = text.strip(), self._judged.unit
        if self.kind == "number":
            if (
                unit
                and not is_plain_number(text)
                and (value := durations.read_typed(text, unit)) is not None
            ):
                return value
            return read_number(text.removesuffix(unit), self.way)
        cell = numbers.standardise(pl.Series([text]))
        if self.kind == "date":
            near = self.origin.year + 25 if self.origin else None
            by_order = {way: moments[0] for way, moments in dates.survey(cell, near)[0].items()}
            values = {by_order.get(self.way or "")} - {None} or set(by_order.values()) - {None}
        else:
            values = set(_truth(cell.replace({"1": "true", "0": "false"})).drop_nulls())
        if len(values) != 1:
            wanted = "a date such as 2026-03-31" if self.kind == "date" else "TRUE or FALSE"
            raise UnreadableValue(f"Could not read {quoted(text)}. Type {wanted}.")
        return cast(float | datetime, values.pop())


def _truth(text: pl.Series) -> pl.Series:
    return text.str.to_lowercase().replace_strict(
        {"true": 1.0, "false": 0.0}, default=None, return_dtype=pl.Float64
    )


def _gap_mark(text: str, mark: str) -> float:
    """Marks travel in links, where a lone point is always a decimal point."""
    try:
        return read_number(text, mark if "," in text else "point")
    except UnreadableValue:
        return np.nan

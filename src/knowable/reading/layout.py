"""Where the table lies among a sheet's or a text file's rows: below titles and units, above footers."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

from knowable.errors import StudyError
from knowable.notices import warn
from knowable.reading.dates import date_parts
from knowable.reading.numbers import deciding_mark, possible_marks
from knowable.text import DASHES, MISSING_VALUE, PADDING

HEAD_ROWS = 150
TITLE_ROWS = 50
NOTE_ROWS = 3

UNIT = re.compile(
    r"没有单位|单位.*|[十百千万亿]*(元|美元|港元|股|手|份|人|次|倍|天|日|月|年)(/股)?|[%‰$¥€£]|[(\[（].*[)\]）]"
    r"|units?|yuan|cny|rmb|usd|eur|percent|ratio|times|days|months|years|yyyy\W?mm\W?dd",
    re.IGNORECASE,
)
SOURCE_LINE = re.compile(
    r"(数据|资料)来源|(来源|备?注|说明|导出时间|(data )?source|notes?) ?[:：]"
    r"|(exported|generated|downloaded) |copyright |©|```|\(?\d+ rows?\b",
    re.IGNORECASE,
)
TOTAL = re.compile(r"((grand )?totals?|sum|合 *计|总 *计|汇总)[:：]?", re.IGNORECASE)


@dataclass(frozen=True)
class Row:
    number: int
    cells: Sequence[str]

    @cached_property
    def filled(self) -> dict[int, str]:
        return {at: text for at, cell in enumerate(self.cells) if (text := cell.strip(PADDING))}

    @cached_property
    def has_values(self) -> bool:
        return any(map(_is_value, self.filled.values()))


def _is_value(text: str) -> bool:
    return bool(possible_marks(text) or date_parts(text))


def _shape(text: str) -> str:
    return re.sub(r"\d", "9", text)


def _casing(text: str) -> str:
    return re.sub("[A-Z]+", "A", re.sub("[a-z]+", "a", text))


class Layout:
    """A row is left out only when nothing in it looks like data. Any other row is read, or refused."""

    def __init__(self, title: str, head: Sequence[Row], markers: Sequence[str]) -> None:
        self.title = title
        self.markers = MISSING_VALUE | {marker.lower() for marker in markers}
        rows = [row for row in head if row.filled]
        if not rows:
            raise StudyError(f"{title} is empty. Export it again.")
        self.header = _header(rows)
        self.names = [cell.strip(PADDING) for cell in self.header.cells]
        below = [row for row in rows if row.number > self.header.number]
        self.sample = [row for row in below if row.has_values] or below[NOTE_ROWS:]
        self.notes = self._notes(below[:NOTE_ROWS])

    @property
    def last_heading_row(self) -> int:
        return (self.notes or [self.header])[-1].number

    def decimal(self) -> str | None:
        """The decimal mark, if the columns of numbers agree on one."""
        numeric = [column for column in self._columns if all(map(possible_marks, column))]
        marks = set(map(deciding_mark, numeric)) - {None}
        return marks.pop() if len(marks) == 1 else None

    def warn_of_notes(self) -> None:
        if not any(map(self._is_units, self.notes)):
            for row in self.notes:
                self._warn(row, "description_row")

    def footer_rows(self, tail: Sequence[Row]) -> int:
        """How many of a table's last rows are blank, totals or notes."""
        for count, row in enumerate(reversed(tail)):
            if row.filled and self._is_total(row):
                self._warn(row, "totals_row")
            elif row.filled and not self._is_source_line(row):
                return count
        return len(tail)

    @cached_property
    def _columns(self) -> list[list[str]]:
        columns = zip_longest(*(row.cells for row in self.sample), fillvalue="")
        stripped = ([cell.strip(PADDING) for cell in column] for column in columns)
        return [[text for text in column if text.lower() not in self.markers] for column in stripped]

    def _others(self, row: Row, at: int) -> list[str]:
        """What the column at `at` holds in the other sampled rows."""
        cells = (other.filled.get(at, "") for other in self.sample if other.number != row.number)
        return [text for text in cells if text.lower() not in self.markers]

    def _holds_values(self, row: Row, at: int) -> bool:
        others = self._others(row, at)[:10]
        return 2 * sum(map(_is_value, others)) > len(others)

    def _looks_like_data(self, row: Row, at: int) -> bool:
        text = row.filled[at]
        mostly_digits = sum(map(str.isdigit, text)) >= max(1, sum(map(str.isalpha, text)))
        return mostly_digits or _is_value(text) or _shape(text) in map(_shape, self._others(row, at))

    def _is_description(self, row: Row) -> bool:
        """Different words above two columns of values, and no first cell like the tickers or names below."""
        start, key = next(iter(row.filled.items()))
        if _casing(key) in map(_casing, self._others(row, start)):
            return False
        worded = [at for at, text in row.filled.items() if text.lower() not in self.markers]
        return len({row.filled[at] for at in worded if self._holds_values(row, at)}) > 1

    def _is_units(self, row: Row) -> bool:
        is_unit = (text in DASHES or UNIT.fullmatch(text) for text in row.filled.values())
        return len(self.names) > 1 and all(is_unit)

    def _notes(self, rows: Sequence[Row]) -> list[Row]:
        count = 0
        for position, row in enumerate(rows, 1):
            if any(self._looks_like_data(row, at) for at in row.filled):
                break
            if self._is_units(row) or self._is_description(row):
                count = position
        return list(rows[:count])

    def _is_source_line(self, row: Row) -> bool:
        at, text = next(iter(row.filled.items()))
        if len(self.names) == 1 or len(row.filled) > min(2, len(self.names) - 1):
            return False
        is_remark = (
            len(row.filled) == 1 and re.search(r"\D(: |：)", text) and not self._looks_like_data(row, at)
        )
        return bool(SOURCE_LINE.match(text) or is_remark)

    def _is_total(self, row: Row) -> bool:
        (at, text), *rest = row.filled.items()
        sums = all(possible_marks(cell) or cell.lower() in self.markers for _, cell in rest)
        return bool(TOTAL.fullmatch(text)) and sums and not self._looks_like_data(row, at)

    def _warn(self, row: Row, kind: str) -> None:
        start = ", ".join(list(row.filled.values())[:3])
        warn(kind, file=self.title, row=row.number, start=start)


def _header(rows: Sequence[Row]) -> Row:
    """The first row that spans the table, unless a fuller row of nothing but names follows it."""
    widest = max(len(row.filled) for row in rows)
    first = next(row for row in rows if 2 * len(row.filled) > widest)
    for row in rows[rows.index(first) + 1 : TITLE_ROWS]:
        if row.has_values and len(row.filled) == widest:
            break
        # pandas leaves the name of an index blank.
        is_fuller = _names_in(row) > _names_in(first) + (0 not in first.filled)
        if not row.has_values and (is_fuller or (first.has_values and len(first.filled) <= 2)):
            first = row
    return first


def _names_in(row: Row) -> int:
    return len(set(row.filled.values()))

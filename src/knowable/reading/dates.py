"""Cells to dates."""

import datetime as dt
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import cached_property

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from knowable.reading.cells import Distinct, is_dated, is_text
from knowable.settings.data import Source
from knowable.text import HALF_WIDTH, MISSING_VALUE, spelling

MONTH_NAMES = "january february march april may june july august september october november december"
MONTHS = {name[:size]: n for n, name in enumerate(MONTH_NAMES.split(), 1) for size in (3, 4, len(name))}
NO_DATE = {*MISSING_VALUE, "0", "00000000", "0000-00-00"}
TIME = (
    r"(?:T|,? +)(?:[上下]午 ?)?\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?"
    r" ?(?:[AaPp][Mm])? ?(?:Z|[A-Z]{3,4}|[-+]\d\d:?\d*)?$"
)
CENTURY = r"(?P<year>(?:19|20)\d\d)"
FORMS = [
    re.compile(form, re.ASCII | re.IGNORECASE)
    for form in (
        r"(?P<year>\d{4}) ?[-/.年] ?(?P<month>\d\d?) ?[-/.月] ?(?P<day>\d\d?) ?日?",
        r"(?P<year>(?:1[89]|2\d|99)\d\d)(?P<month>\d\d)(?P<day>\d\d)(?:[ T]?\d{6})?",
        r"(?P<first>\d\d?)[-/.] ?(?P<second>\d\d?)[-/.] ?(?P<year>\d{4})",
        r"(?P<day>\d\d?)[-/ ]?(?P<name>[a-z]+)[-/,. ]*(?P<year>\d{4})",
        r"(?P<name>[a-z]+)[-/. ]+(?P<day>\d\d?)[-/, ]+(?P<year>\d{4})",
        r"(?P<name>[a-z]+)[-/,. ]*(?P<year>\d{4})",
        CENTURY + r"[-/年m](?P<month>\d\d?)月?",
        CENTURY + r"(?P<month>\d\d)",
        CENTURY + r"[- ]?q(?P<quarter>[1-4])",
        r"(?P<month>\d\d?)/" + CENTURY,
        r"(?P<serial>\d{5})(?:[.,]\d+)?",
    )
]
SPREADSHEET_EPOCH = dt.date(1899, 12, 30)
# 1970 to 2099. Lower counts are more likely days since 1960 or 1970, as Stata, SAS and R write them.
SERIALS = range(25_569, 73_051)
NOT_A_DATE = "is not a date. Correct it, set date_format (such as '%d/%m/%y'), or list it under missing."


def date_parts(text: str) -> dict[str, str] | None:
    plain = re.sub(TIME, "", text.translate(HALF_WIDTH))
    return next((parts.groupdict() for form in FORMS if (parts := form.fullmatch(plain))), None)


def _deciding_order(parts: dict[str, str] | None) -> str | None:
    if not parts or "first" not in parts or (int(parts["first"]) > 12) == (int(parts["second"]) > 12):
        return None
    return "day" if int(parts["first"]) > 12 else "month"


class DateReader:
    """Reads one column, batch by batch, under one order of day and month."""

    def __init__(self, source: Source, whole_column: Callable[[], Iterator[pa.ChunkedArray]]) -> None:
        self.format, self.whole_column = source.date_format, whole_column
        self.markers = {spelling(marker) for marker in source.missing}
        self.first_of_precision: dict[bool, str] = {}

    def __call__(self, cells: pa.ChunkedArray) -> np.ndarray:
        if is_dated(cells) and not self.markers:
            return _local_days(cells)
        if is_text(cells) and not self.format and not self.markers:
            cells = _without_times(cells)
        distinct = Distinct.of(cells)
        return np.array(distinct.parsed(self._date), dtype="datetime64[us]")[distinct.codes]

    @cached_property
    def _order(self) -> tuple[str, str] | None:
        """Which of day and month comes first, and the value that shows it."""
        texts = (text for cells in self.whole_column() for text in Distinct.of(cells).spellings)
        return next(((order, text) for text in texts if (order := _deciding_order(date_parts(text)))), None)

    def _date(self, text: str) -> dt.date | None:
        if text in self.markers or text.lower() in NO_DATE:
            return None
        if self.format:
            with suppress(ValueError, re.error):
                return dt.datetime.strptime(text, self.format).date()
            # The format is the file's, and its other columns and true date cells may be in ISO form.
            if not re.match(r"\d{4}-\d\d-\d\d|\d{8}$", text) or re.match("%Y.?%d|%[dm]%[dm]%Y", self.format):
                raise ValueError(f"does not fit date_format {self.format!r}. Correct one of the two.")
        if not (parts := date_parts(text)):
            raise ValueError(NOT_A_DATE)
        if "serial" in parts:
            if int(parts["serial"]) not in SERIALS:
                raise ValueError(NOT_A_DATE)
            date = SPREADSHEET_EPOCH + dt.timedelta(int(parts["serial"]))
        else:
            date = _from_parts(parts | self._day_and_month(parts))
        self._check_precision(text, has_day=bool({"day", "first", "serial"} & set(parts)))
        return date

    def _day_and_month(self, parts: dict[str, str]) -> dict[str, str]:
        if "first" not in parts:
            return {}
        first, second = parts["first"], parts["second"]
        if int(first) == int(second) or min(int(first), int(second)) > 12:
            return {"day": first, "month": second}
        if not self._order:
            raise ValueError(
                "may have the day or the month first, and no value decides. "
                "Set date_format, such as '%d/%m/%Y' or '%m/%d/%Y'."
            )
        order, evidence = self._order
        if _deciding_order(parts) not in (None, order):
            raise ValueError(f"cannot have the {order} first, as {evidence!r} has. Write all dates one way.")
        return {"day": first, "month": second} if order == "day" else {"day": second, "month": first}

    def _check_precision(self, text: str, has_day: bool) -> None:
        # 202401 among days is a slip, and not the first of January.
        self.first_of_precision.setdefault(has_day, text)
        if other := self.first_of_precision.get(not has_day):
            raise ValueError(f"stands beside {other!r}, and only one names a day. Write all dates one way.")


def _from_parts(parts: dict[str, str]) -> dt.date:
    if "quarter" in parts:
        month = 3 * int(parts["quarter"]) - 2
    else:
        month = MONTHS.get(parts["name"].lower(), 0) if "name" in parts else int(parts["month"])
    try:
        return dt.date(int(parts["year"]), month, int(parts.get("day", 1)))
    except ValueError:
        raise ValueError(NOT_A_DATE) from None


def _without_times(text: pa.ChunkedArray) -> pa.ChunkedArray:
    """Timestamps are nearly all distinct, and their days are few."""
    has_times = pc.any(pc.match_substring(text, ":")).as_py()
    return pc.replace_substring_regex(text, r"(\S)" + TIME, r"\1") if has_times else text


def _local_days(cells: pa.ChunkedArray) -> np.ndarray:
    if getattr(cells.type, "tz", None):
        moments = cells.to_pandas().dt.tz_localize(None).to_numpy()
    else:
        moments = cells.to_numpy()
    return moments.astype("datetime64[D]", copy=False).astype("datetime64[us]")

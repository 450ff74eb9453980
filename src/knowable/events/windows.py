"""Statistics of the events in each row's windows, a few hundred thousand events at a time."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd

from knowable.events.kernels import STATISTICS, Floats, Integers, count_distinct, summarise
from knowable.formulas.aggregates import OF_TEXT
from knowable.formulas.engine.evaluation import evaluate
from knowable.formulas.engine.groups import side_by_side
from knowable.formulas.program import Program
from knowable.formulas.tree import Node
from knowable.settings.data import ENTITY, KNOWN_FROM
from knowable.settings.events import EVENT_DATE

EVER = 2**30  # more days than any date lies from 1970
STRIDE = 4 * EVER
PIECE = 2**19


class Question(NamedTuple):
    function: str  # one of `STATISTICS`, distinct, first_day or last_day
    window: int = 0
    value: Node | None = None
    where: Node | None = None


@dataclass(frozen=True)
class Windows:
    """In days from 1970. A row sees the events with start <= date < stop that were known before its limit.

    Of two rows with one key, the later has no earlier limit. No stop is after its limit.
    """

    starts: Integers  # by window and row
    stops: Integers
    limits: Integers
    lag_days: int = 0


def days_of(dates: pd.Series) -> Integers:
    return dates.to_numpy().astype("datetime64[us]", copy=False).view(np.int64) // 86_400_000_000


def answers(
    table: pd.DataFrame, keys: pd.Series, windows: Windows, questions: Sequence[Question], threads: int = 1
) -> list[pd.Series]:
    """One for each question, under the index of `keys`. The table is as `read_events` gave it, or cut."""
    codes = table[ENTITY].cat.codes.to_numpy()
    bounds = np.append(np.flatnonzero(np.append(True, codes[1:] != codes[:-1])[: len(codes)]), len(codes))
    groups = table[ENTITY].cat.categories[codes[bounds[:-1]]].get_indexer(keys)
    rows = np.lexsort((windows.limits, groups))[np.count_nonzero(groups < 0) :]
    out = np.full((len(questions), len(keys)), np.nan)
    for answer, question in zip(out, questions, strict=True):
        if question.function in ("count", "sum", "distinct"):
            answer[keys.notna().to_numpy()] = 0
    program = _program(questions, table)

    def answer_for(own: Integers) -> None:
        first, last = groups[own[[0, -1]]]
        piece = _Piece(
            table.iloc[bounds[first] : bounds[last + 1]], np.diff(bounds[first : last + 2]), program
        )
        spans = Windows(windows.starts[:, own], windows.stops[:, own], windows.limits[own], windows.lag_days)
        out[:, own] = piece.answers(groups[own] - first, spans, questions, bounds[first])

    pieces = np.split(rows, np.flatnonzero(np.diff(bounds[groups[rows]] // PIECE)) + 1)
    side_by_side(answer_for, filter(len, pieces), threads)
    out[np.isinf(out)] = np.nan
    return [
        _cells(table[question.value.value], answer).set_axis(keys.index)
        if question.value and question.function != "distinct" and _takes_cells(question, table)
        else pd.Series(answer, keys.index, copy=False)
        for answer, question in zip(out, questions, strict=True)
    ]


def _takes_cells(question: Question, table: pd.DataFrame) -> bool:
    """Whether it is about a column as it stands, which holds no numbers."""
    function, _, value, _ = question
    return bool(function in OF_TEXT and value and value.op == "column" and table[value.value].dtype != float)


def _cells(column: pd.Series, positions: Floats) -> pd.Series:
    cells = pd.Series(column.array.take(np.nan_to_num(positions, nan=-1).astype(int), allow_fill=True))
    return cells.astype("str") if cells.dtype == "category" else cells


def _program(questions: Sequence[Question], table: pd.DataFrame) -> Program:
    nodes = [one.where for one in questions] + [
        one.value for one in questions if not _takes_cells(one, table)
    ]
    return Program(expressions={node.text: node.text for node in nodes if node})


class _Piece:
    """All the events of some keys."""

    def __init__(self, table: pd.DataFrame, sizes: Integers, program: Program) -> None:
        self.table, self.days = table, days_of(table[EVENT_DATE])
        self.stamps = np.repeat(np.arange(len(sizes)) * STRIDE, sizes) + self.days
        self.computed = evaluate(program, table, None, None)

    def answers(
        self, groups: Integers, windows: Windows, questions: Sequence[Question], offset: int
    ) -> Floats:
        known = days_of(self.table[KNOWN_FROM]) if KNOWN_FROM in self.table else self.days
        usable = np.maximum(self.days, known + windows.lag_days)
        origins, limits = groups * STRIDE, windows.limits
        edges = [windows.starts, windows.stops, -EVER, EVER]
        places = [np.searchsorted(self.stamps, origins + edge) for edge in edges]
        grouped: dict[Node | None, dict[tuple[Node | None, bool], list[int]]] = defaultdict(dict)
        for number, one in enumerate(questions):
            grouped[one.where].setdefault((one.value, _takes_cells(one, self.table)), []).append(number)

        out = np.empty((len(questions), len(groups)))
        for where, by_value in grouped.items():
            kept, own_usable, own_places = np.arange(len(usable)), usable, places
            if where:
                is_kept = np.abs(self.computed[where.text].to_numpy()) > 0
                kept, before = np.flatnonzero(is_kept), np.append(0, np.cumsum(is_kept))
                own_usable, own_places = usable[kept], [before[one] for one in places]
            starts, stops, firsts, ends = own_places
            for (value, is_cells), numbers in by_value.items():
                values, asked = self._values(value, is_cells, kept), [questions[n] for n in numbers]
                functions, used = {one.function for one in asked}, sorted({one.window for one in asked})
                found = {}
                if "distinct" in functions:
                    codes = pd.factorize(values)[0]
                    found["distinct"] = count_distinct(codes, own_usable, starts[used], limits, firsts, ends)
                if functions - {"distinct"}:
                    summary = summarise(
                        values, own_usable, starts[used], stops[used], limits, "std" in functions
                    )
                    found |= dict(zip(STATISTICS, summary, strict=True))
                for number, (function, window, *_) in zip(numbers, asked, strict=True):
                    out[number] = found[function.removesuffix("_day")][used.index(window)]
                    if function.startswith(("first", "last")):
                        at = out[number, (has := ~np.isnan(out[number]))].astype(int)
                        if function.endswith("_day"):
                            out[number, has] = self.days[kept[at]]
                        else:
                            out[number, has] = offset + kept[at] if is_cells else values[at]
        return out

    def _values(self, value: Node | None, is_cells: bool, kept: Integers) -> Floats:
        if not value:
            return np.zeros(len(kept))
        if is_cells:
            codes = pd.factorize(self.table[value.value])[0][kept]
            return np.where(codes < 0, np.nan, codes)
        return self.computed[value.text].to_numpy()[kept]

"""One pass over a feature's rows. Everything after it works on counts, whatever order the rows had."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from knowable.binning.counts import Counts
from knowable.binning.inputs import Category, as_categories, as_numbers, is_numeric
from knowable.binning.precision import restored
from knowable.settings.analysis import Binning
from knowable.settings.base import number_if_plain

RARE_ROWS = 20  # categories with fewer are pooled, and a bin that stands apart gets no WOE from so few


@dataclass(frozen=True)
class Tally:
    values: np.ndarray | None  # a numeric feature's cells: its distinct values, ascending
    groups: list[list[Category]]  # a categorical one's: each category, or the pool, by ascending rate
    counts: Counts
    special: list[Category]
    extra: np.ndarray  # (rows, positives) of each special code, and of missing values

    @property
    def is_flag(self) -> bool:
        return self.values is not None and 0 < len(self.values) <= 2 and set(self.values.tolist()) <= {0, 1}


def rare_rows(binning: Binning) -> int:
    return RARE_ROWS if binning.min_share else 0


def tally_of(column: pd.Series, is_positive: np.ndarray, binning: Binning) -> Tally:
    positives = int(np.count_nonzero(is_positive))
    count = _count_numbers if is_numeric(column) else _count_categories
    return count(column, is_positive, binning, (len(column) - positives, positives))


def _count_numbers(
    column: pd.Series, is_positive: np.ndarray, binning: Binning, totals: tuple[int, int]
) -> Tally:
    from knowable.binning.counting import count_values  # so that only what cuts bins pays for numba

    special = list(dict.fromkeys(code for code in binning.special if not isinstance(code, str)))
    values = restored(as_numbers(column), special)
    distinct, rows, positives, extra = count_values(values, is_positive, np.array(special, dtype=float))
    return Tally(distinct, [], Counts(rows[None], positives[None], totals), list(special), extra)


def _count_categories(
    column: pd.Series, is_positive: np.ndarray, binning: Binning, totals: tuple[int, int]
) -> Tally:
    codes, categories = as_categories(column)
    missing, *cells = np.column_stack(
        [np.bincount(some + 1, minlength=len(categories) + 1) for some in (codes, codes[is_positive])]
    )
    counted: dict[Category, np.ndarray] = {}
    for category, cell in zip(categories, cells, strict=True):
        counted[category] = counted.get(category, 0) + cell
    names = sorted(counted, key=lambda category: (isinstance(category, str), category))
    # The config reads the code -9 as a number, and a categorical column holds it as text.
    special = [name for name in names if binning.special and number_if_plain(name) in binning.special]
    extra = np.array([*(counted.pop(name) for name in special), missing])

    least = rare_rows(binning)
    groups = [[name] for name in names if name in counted and counted[name][0] >= least]
    if pool := [name for name in names if name in counted and counted[name][0] < least]:
        groups.append(pool)
    rows, positives = np.reshape([sum(counted[name] for name in group) for group in groups], (-1, 2)).T
    order = np.argsort(positives / rows, kind="stable")
    counts = Counts.of_cells(rows[order], positives[order], totals)
    return Tally(None, [groups[position] for position in order], counts, special, extra)

"""From a feature's tally to its bins."""

from dataclasses import dataclass, replace
from itertools import chain, pairwise
from typing import Self

import numpy as np
import pandas as pd

from knowable.binning.bins import Bins
from knowable.binning.counts import Bounds, Counts, pick
from knowable.binning.cutting import (
    SPLITTING,
    UNSUPERVISED,
    bounds_of,
    cut_values,
    grid_cuts,
    prebin_count,
    search,
)
from knowable.binning.prebins import prebin_bounds
from knowable.binning.tally import Tally, tally_of
from knowable.errors import StudyError
from knowable.settings.analysis import Binning

REASONS = {
    "all_missing": "every value is missing",
    "constant": "it has one value only",
    "rare_categories": "its categories are all rare, and are pooled",
    "against_trend": "every cut runs against the trend",
    "no_cut": "no cut within the limits tells the classes apart",
}


@dataclass(frozen=True)
class Feature:
    """A column, counted, with the settings that apply to it."""

    name: str
    tally: Tally
    binning: Binning
    fixed_cuts: list[float] | None

    @classmethod
    def of(cls, column: pd.Series, is_positive: np.ndarray, binning: Binning) -> Self:
        name = str(column.name)
        own = next((o.model_dump(exclude_none=True) for o in binning.overrides if o.feature == name), {})
        own.pop("feature", None)
        cuts = own.pop("cuts", None)
        binning = binning.model_copy(update=own)
        tally = tally_of(column, is_positive, binning)
        if cuts is not None and tally.values is None:
            raise StudyError(f"{name!r} is categorical, so its override cannot have the cuts {cuts}.")
        return cls(name, tally, binning, cuts)

    def by_method(self, method: str) -> Self:
        return replace(self, binning=self.binning.model_copy(update={"method": method}), fixed_cuts=None)

    def fit(self) -> Bins:
        tally = self.tally
        if tally.values is None:
            bins = _grouped_at(tally, np.unique(category_bounds(tally.counts, self.binning)))
        elif self.fixed_cuts is not None:
            return _cut_at(tally, np.array(self.fixed_cuts))
        else:
            bins = _cut_at(tally, cut_values(tally.values, tally.counts, self.binning))
        return bins if bins.ordinary > 1 else replace(bins, reason=self._why_uncut())

    def grid(self) -> Bins:
        """The fine bins that a search starts from."""
        tally = self.tally
        if tally.values is None:
            return _grouped_at(tally, tally.counts.every_bound[0])
        if self.fixed_cuts is not None:
            return self.fit()
        return _cut_at(tally, grid_cuts(tally.values, tally.counts, self.binning))

    def _why_uncut(self) -> str:
        tally = self.tally
        if tally.extra[-1, 0] == sum(tally.counts.totals):
            return "all_missing"
        if tally.counts.cells < 2:
            return "rare_categories" if tally.groups and len(tally.groups[0]) > 1 else "constant"
        if tally.values is not None and self.binning.trend in ("ascending", "descending"):
            either_way = self.binning.model_copy(update={"trend": "monotone"})
            if len(cut_values(tally.values, tally.counts, either_way)):
                return "against_trend"
        return "no_cut"


def category_bounds(counts: Counts, binning: Binning) -> Bounds:
    """Categories come in order of their rate, so no trend is theirs to keep."""
    if binning.method in UNSUPERVISED:
        return counts.every_bound
    binning = binning.model_copy(update={"trend": "any"})
    if binning.method in SPLITTING:
        return search(counts, binning)
    grids = [prebin_bounds(rows, prebin_count(binning)) for rows in np.diff(counts.rows)]
    padded = np.full((counts.draws, max(map(len, grids))), counts.cells)
    for row, grid in zip(padded, grids, strict=True):
        row[: len(grid)] = grid
    return pick(padded, search(counts.at(padded), binning))


def _cut_at(tally: Tally, cuts: np.ndarray) -> Bins:
    assert tally.values is not None
    return Bins(cuts.tolist(), None, tally.special, *_class_counts(tally, bounds_of(tally.values, cuts)))


def _grouped_at(tally: Tally, bounds: np.ndarray) -> Bins:
    groups = [list(chain.from_iterable(tally.groups[start:end])) for start, end in pairwise(bounds)]
    return Bins(None, groups, tally.special, *_class_counts(tally, bounds))


def _class_counts(tally: Tally, bounds: np.ndarray) -> tuple[list[int], list[int]]:
    merged = tally.counts.at(bounds)
    ordinary = np.diff([merged.rows[0], merged.positives[0]]).T
    rows, positives = np.vstack([ordinary, tally.extra, [0, 0]]).astype(int).T
    return (rows - positives).tolist(), positives.tolist()

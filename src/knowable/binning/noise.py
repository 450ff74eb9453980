"""The IV that a method finds in a feature when the label is noise."""

from hashlib import sha256

import numpy as np
import pandas as pd

from knowable.binning.counts import Counts, pick
from knowable.binning.cutting import search
from knowable.binning.fitting import Feature, category_bounds
from knowable.binning.woe import woe_and_iv
from knowable.calendars import MONTH

DRAWS, QUANTILE = 100, 0.95


def month_codes(dates: pd.Series) -> np.ndarray:
    """Calendar months numbered from 0. Undated rows share one."""
    return np.unique(MONTH.numbers(dates), return_inverse=True)[1]


def noise_iv(
    feature: Feature,
    column: pd.Series,
    is_positive: np.ndarray,
    months: np.ndarray,
    seed: int,
    good_enough: float = 0,
) -> float:
    """A cheap upper bound is returned in its place if that is under `good_enough`."""
    grid, totals = feature.grid(), feature.tally.counts.totals
    rng = np.random.default_rng(list(sha256(f"{seed} {feature.name}".encode()).digest()))
    positives = shuffled_positives(grid.locate(column), len(grid.rows), is_positive, months, rng)
    rows = np.broadcast_to(grid.rows, positives.shape)
    extra = np.s_[:, grid.ordinary :]
    extra_iv = woe_and_iv(rows[extra] - positives[extra], positives[extra], totals)[1].sum(axis=1)

    rows, positives = rows[:, : grid.ordinary], positives[:, : grid.ordinary]
    # Merging never raises an IV, unless a cell lacks a class and has its WOE adjusted.
    is_mixed = ((positives > 0) & (positives < rows) | (rows == 0)).all(axis=1)
    unmerged = woe_and_iv(rows - positives, positives, totals)[1].sum(axis=1) + extra_iv
    bound = np.quantile(np.where(is_mixed, unmerged, np.inf), QUANTILE, method="higher")
    if bound < good_enough:
        return float(bound)
    if grid.cuts is None:
        # Ordering the categories by their rate is part of the method, and most of its luck.
        order = np.argsort(positives / rows, axis=1, kind="stable")
        counts = Counts.of_cells(pick(rows, order), pick(positives, order), totals)
        bounds = category_bounds(counts, feature.binning)
    else:
        counts = Counts.of_cells(rows, positives, totals)
        bounds = search(counts, feature.binning) if feature.fixed_cuts is None else counts.every_bound
    return float(np.quantile(counts.at(bounds).iv() + extra_iv, QUANTILE))


def fixed_noise_iv(rows: np.ndarray, positives: np.ndarray) -> float:
    """For bins that were cut without the labels. Draws cost so little here that the seed hardly matters."""
    drawn = np.random.default_rng(0).multivariate_hypergeometric(rows, positives.sum(), 100 * DRAWS)
    totals = (rows.sum() - positives.sum(), positives.sum())
    return float(np.quantile(woe_and_iv(rows - drawn, drawn, totals)[1].sum(axis=1), QUANTILE))


def shuffled_positives(
    cells: np.ndarray, size: int, is_positive: np.ndarray, months: np.ndarray, rng: np.random.Generator
) -> np.ndarray:
    """The positives by [draw, cell]. To shuffle a month's labels is to draw its positives from an urn."""
    urns = np.bincount(months * size + cells, minlength=(months.max() + 1) * size).reshape(-1, size)
    positives = np.zeros((DRAWS, size), dtype=np.int64)
    for urn, drawn in zip(urns, np.bincount(months[is_positive], minlength=len(urns)), strict=True):
        # The two methods are equivalent; one pays by the row drawn, the other more by the cell.
        is_few = min(drawn, urn.sum() - drawn) < 10 * size
        positives += rng.multivariate_hypergeometric(urn, drawn, DRAWS, "count" if is_few else "marginals")
    return positives

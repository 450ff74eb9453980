"""The two greedy searches: split the best bin, or merge the most alike neighbours, until a limit."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy.special import chdtri

from knowable.binning.counts import NEGLIGIBLE, Bounds, Counts, pick

# What a cut is worth, from the rows and positives on its left, those of its bin, and all the rows.
Gain = Callable[[np.ndarray, np.ndarray, np.ndarray, np.ndarray, int], np.ndarray]


def bits(rows: np.ndarray, positives: np.ndarray) -> np.ndarray:
    """The entropy of the label, times the rows.

    >>> round(float(bits(np.array(5), np.array(3))) / 5, 5)
    0.97095
    """
    whole, positive, negative = (n * np.log2(np.maximum(n, 1)) for n in (rows, positives, rows - positives))
    return whole - (positive + negative)


def information_gain(
    left_rows: np.ndarray, left_positives: np.ndarray, rows: np.ndarray, positives: np.ndarray, all_rows: int
) -> np.ndarray:
    remaining = bits(left_rows, left_positives) + bits(rows - left_rows, positives - left_positives)
    return (bits(rows, positives) - remaining) / all_rows


def ks_gap(
    left_rows: np.ndarray, left_positives: np.ndarray, rows: np.ndarray, positives: np.ndarray, all_rows: int
) -> np.ndarray:
    # Over a common denominator, so that equal gaps are equal in floating point too.
    pairs = np.maximum(positives * (rows - positives), 1)
    return np.abs(left_positives * rows - left_rows * positives) / pairs


def split_bounds(
    counts: Counts, gain: Gain, max_bins: int, least_rows: int, max_depth: int, min_gain: float
) -> Bounds:
    draw = np.arange(counts.draws)

    def best_cut(start: np.ndarray, end: np.ndarray, depth: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        if depth.min() >= max_depth:
            return end, np.zeros(counts.draws)
        window, ends = slice(start.min(), end.max() + 1), np.column_stack([start, end])
        whole = counts.at(ends)
        rows, positives = np.diff(whole.rows), np.diff(whole.positives)
        left_rows = counts.rows[:, window] - whole.rows[:, :1]
        left_positives = counts.positives[:, window] - whole.positives[:, :1]
        gains = gain(left_rows, left_positives, rows, positives, sum(counts.totals))
        gains *= (left_rows >= least_rows) & (left_rows <= rows - least_rows)
        best = gains.argmax(axis=1)
        worthwhile = (gains[draw, best] > max(min_gain - NEGLIGIBLE, NEGLIGIBLE)) & (depth < max_depth)
        return np.where(worthwhile, window.start + best, end), gains[draw, best] * worthwhile

    starts, ends, depths, cuts = np.zeros((4, max_bins, counts.draws), dtype=np.intp)
    gains = np.zeros(starts.shape)
    ends[0] = counts.cells
    cuts[0], gains[0] = best_cut(starts[0], ends[0], depths[0])
    for new in range(1, max_bins):
        if not gains.any():
            break
        left, right = (gains.argmax(axis=0), draw), (np.full(counts.draws, new), draw)
        starts[right], ends[right], ends[left] = cuts[left], ends[left], cuts[left]
        depths[left] = depths[right] = depths[left] + 1
        for half in (left, right):
            cuts[half], gains[half] = best_cut(starts[half], ends[half], depths[half])
    return np.sort(np.vstack([starts[0], ends]).T)


def chi_squares(counts: Counts) -> np.ndarray:
    """Pearson's statistic for each two neighbouring cells; 0 where a class or a cell is empty."""
    rows, positives = np.diff(counts.rows), np.diff(counts.positives)
    both_rows, both_positives = rows[:, :-1] + rows[:, 1:], positives[:, :-1] + positives[:, 1:]
    cross = positives[:, :-1] * rows[:, 1:] - positives[:, 1:] * rows[:, :-1]
    margins = (rows[:, :-1] * rows[:, 1:]) * (both_positives * (both_rows - both_positives))
    return both_rows * cross**2 / np.maximum(margins, 1)


def merge_steps(counts: Counts, max_bins: int, least_rows: int, confidence: float) -> Iterator[Bounds]:
    """ChiMerge's bounds before and after each merge. A draw that is finished repeats its first bound."""
    critical = chdtri(1, 1 - confidence)
    bounds = counts.every_bound.copy()
    bins = np.full(counts.draws, counts.cells)
    while True:
        yield bounds
        if bins.max() < 2:
            return
        merged = counts.at(bounds)
        position = np.arange(bounds.shape[1])
        is_real = position[1:-1] > (counts.cells - bins)[:, None]
        statistics = np.where(is_real, chi_squares(merged), np.inf)
        # Once the test and the limit on bins are content, only bins that are too small still merge.
        is_content = (statistics.min(axis=1) >= critical) & (bins <= max_bins)
        is_small = np.diff(merged.rows) < least_rows
        statistics[is_content[:, None] & ~is_small[:, :-1] & ~is_small[:, 1:]] = np.inf
        merges = np.isfinite(statistics.min(axis=1))
        if not merges.any():
            return
        removed = (statistics.argmin(axis=1) + 1) * merges
        bounds = pick(bounds, np.maximum(position - (position <= removed[:, None]), 0))
        bins -= merges


def merge_bounds(counts: Counts, max_bins: int, least_rows: int, confidence: float) -> Bounds:
    *_, bounds = merge_steps(counts, max_bins, least_rows, confidence)
    return bounds

"""The grid on which `optimal` and `chimerge` search."""

import numpy as np

from knowable.binning.counts import running_total


def prebin_bounds(rows: np.ndarray, count: int) -> np.ndarray:
    """Bounds that merge ordered cells into about `count` pre-bins of like size.

    A value that fills a pre-bin on its own gets one, and the other values share the rest. Plain quantiles
    would spend many of their cuts inside such a tie.

    >>> prebin_bounds(np.array([90, 1, 1, 1, 1, 1, 1]), 4)
    array([0, 1, 3, 5, 7])
    """
    if len(rows) <= count:
        return np.arange(len(rows) + 1)
    largest = np.sort(rows)[:-count:-1]
    size = np.min((rows.sum() - running_total(largest)) / np.arange(count, 0, -1))
    filled = running_total(np.minimum(rows, size))
    ties = np.flatnonzero(rows >= size)
    walls = np.unique(np.concatenate([[0, len(rows)], ties, ties + 1]))
    # Each stretch between two walls is divided evenly.
    stretches = np.maximum(np.rint(np.diff(filled[walls]) / size), 1)
    targets = np.interp(np.arange(1, stretches.sum()), running_total(stretches), filled[walls])
    above = np.searchsorted(filled, targets)
    nearest = above - (targets - filled[above - 1] < filled[above] - targets)
    return np.union1d(walls, nearest)

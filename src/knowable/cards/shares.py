"""Rows counted by their weights, where they have any."""

import numpy as np
import pandas as pd

WEIGHT = "_weight"


def weights_of(rows: pd.DataFrame) -> np.ndarray:
    return rows[WEIGHT].to_numpy(float) if WEIGHT in rows else np.ones(len(rows))


def mean(values: np.ndarray | pd.Series, weights: np.ndarray) -> float:
    return float(np.asarray(values) @ weights / weights.sum()) if weights.any() else np.nan


def steps(scores: np.ndarray, weights: np.ndarray, count: int) -> np.ndarray:
    """The scores at which each of `count` equal shares begins, lowest first. Tied ones merge.

    >>> steps(np.array([1, 2, 3, 3, 3, 4]), np.ones(6), 3).tolist()
    [1, 3]
    """
    distinct, at = np.unique(scores, return_inverse=True)
    # Rounded, so that the weights' unit cannot move a score that ends a share exactly.
    reached = (np.bincount(at, weights).cumsum() / weights.sum() * count).round(9)
    return np.unique(distinct[np.searchsorted(reached, np.arange(count), side="right")])


def placements(scores: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """For each row, the share of the other class that the score puts on the right side of it; ties count half.

    Higher is safer. Either class's mean is the AUC.
    """
    _, at = np.unique(scores, return_inverse=True)
    good, bad = (np.bincount(at, weights * (labels == label)) for label in (0, 1))
    good_below, bad_below = ((one.cumsum() - one / 2) / one.sum() for one in (good, bad))
    return np.where(labels == 1, 1 - good_below[at], bad_below[at])


def auc_and_error(placed: np.ndarray, labels: np.ndarray, weights: np.ndarray) -> tuple[float, float]:
    """DeLong's, of `placements` or of the difference between two scores' placements."""
    auc, variance = mean(placed[labels == 1], weights[labels == 1]), 0.0
    for own in (labels == 0, labels == 1):
        terms, rows = weights[own] / weights[own].sum() * (placed[own] - auc), own.sum()
        variance += terms @ terms * rows / (rows - 1) if rows > 1 else np.nan
    return auc, float(np.sqrt(variance))

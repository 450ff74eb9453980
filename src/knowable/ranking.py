"""How well scores rank the rows. Every measure comes from one sort, and tied rows count together."""

import numpy as np
from numpy.typing import ArrayLike


def flagged_counts(labels: ArrayLike, probability: ArrayLike) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each distinct probability, highest first, with the negatives and positives at or above it.

    >>> [part.tolist() for part in flagged_counts([0, 1, 0, 1], [0.1, 0.4, 0.4, 0.8])]
    [[0.8, 0.4, 0.1], [0, 1, 2], [1, 2, 2]]
    """
    thresholds, rows = np.unique(probability, return_counts=True)
    of_positives = np.sort(np.asarray(probability)[np.asarray(labels) == 1])
    positives = len(of_positives) - np.searchsorted(of_positives, thresholds)[::-1]
    return thresholds[::-1], rows[::-1].cumsum() - positives, positives


def auc(negatives: np.ndarray, positives: np.ndarray) -> float:
    """From each class's rows at each distinct score, highest first.

    >>> auc(np.array([0, 1, 1]), np.array([1, 1, 0]))
    0.875
    """
    negatives_below = negatives.sum() - negatives.cumsum() + negatives / 2
    return float(positives / positives.sum() @ negatives_below / negatives.sum())


def ranking_scores(labels: np.ndarray, probability: np.ndarray) -> tuple[float, float]:
    """ROC AUC and average precision; neither exists for one class."""
    if labels.min() == labels.max():
        return np.nan, np.nan
    _, negatives, positives = flagged_counts(labels, probability)
    gained, precision = np.diff(positives, prepend=0), positives / (positives + negatives)
    return auc(np.diff(negatives, prepend=0), gained), float(gained / positives[-1] @ precision)

"""How well probabilities rank the rows. Every measure comes from one sort, and tied rows count together."""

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


def ranking_scores(labels: np.ndarray, probability: np.ndarray) -> tuple[float, float]:
    """ROC AUC and average precision; neither exists for one class."""
    if labels.min() == labels.max():
        return np.nan, np.nan
    _, negatives, positives = flagged_counts(labels, probability)
    recall_gained = np.diff(positives, prepend=0) / positives[-1]
    negatives_below = negatives[-1] - negatives + np.diff(negatives, prepend=0) / 2
    precision = positives / (positives + negatives)
    return float(recall_gained @ negatives_below / negatives[-1]), float(recall_gained @ precision)

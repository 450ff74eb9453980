"""What a cut-off would approve, and how that differs from what the score in use approves.

The rows have a `label`, and a `score` and perhaps a `benchmark` for which higher is safer.
"""

import numpy as np
import pandas as pd
from scipy.special import ndtri

from knowable.cards.shares import WEIGHT, auc_and_error, mean, placements, steps, weights_of
from knowable.errors import StudyError
from knowable.notices import warn

CUTOFF_COLUMNS = ["part", "score", "approval_rate", "bad_rate", "bads_declined"]
CUTOFFS = 100
APPROVAL_RATES = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95)


def cutoffs(parts: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """Every part at the percentiles of `train`. A row is approved at or above the score."""
    scores, records = steps(parts["train"]["score"].to_numpy(), weights_of(parts["train"]), CUTOFFS), []
    for part, rows in parts.items():
        passed, weights = np.searchsorted(scores, rows["score"], side="right"), weights_of(rows)
        everyone, bad = (
            np.bincount(passed, counted, len(scores) + 1)[::-1].cumsum()[::-1]
            for counted in (weights, weights * rows["label"].to_numpy())
        )
        approved, bad_approved = pd.Series(everyone[1:]), pd.Series(bad[1:])
        columns = part, scores, approved / everyone[0], bad_approved / approved, 1 - bad_approved / bad[0]
        records.append(pd.DataFrame(dict(zip(CUTOFF_COLUMNS, columns, strict=True))))
    return pd.concat(records, ignore_index=True)


def comparable(holdout: pd.DataFrame, column: str) -> pd.DataFrame:
    """The rows that have the benchmark. To call the others risky would flatter the model."""
    rows = holdout.dropna(subset="benchmark")
    if rows["label"].nunique() < 2:
        raise StudyError(
            f"scorecard.benchmark: {column!r} has a value in {len(rows):,} of the holdout's {len(holdout):,} "
            "rows, and a comparison needs both classes among them. Name another column, or remove the "
            "setting."
        )
    return rows


def against_benchmark(holdout: pd.DataFrame, column: str) -> pd.DataFrame:
    """Further lines of the table `holdout`: both AUCs on the same rows, and their paired 95% interval."""
    rows = comparable(holdout, column)
    labels, weights = rows["label"].to_numpy(), weights_of(rows)
    ours, theirs = (placements(rows[name].to_numpy(), labels, weights) for name in ("score", "benchmark"))
    (own, _), (other, doubt), (difference, error) = (
        auc_and_error(placed, labels, weights) for placed in (ours, theirs, ours - theirs)
    )
    if other + ndtri(0.975) * doubt < 0.5:
        warn("reversed_benchmark", column=column, auc=other)
    lines = {
        "benchmark_rows": len(rows),
        "benchmark_auc": other,
        "score_auc": own,
        "auc_difference": difference,
        "auc_difference_low": difference - ndtri(0.975) * error,
        "auc_difference_high": difference + ndtri(0.975) * error,
    }
    return pd.DataFrame(lines.items(), columns=["metric", "value"])


def swap_sets(rows: pd.DataFrame) -> pd.DataFrame:
    """Who is approved by the score, the benchmark or both, when each approves the same share."""
    labels, weights, records = rows["label"].to_numpy(), weights_of(rows), []
    approved = (_approved(rows[name].to_numpy(), weights) for name in ("score", "benchmark"))
    for rate, ours, theirs in zip(APPROVAL_RATES, *approved, strict=True):
        both = np.minimum(ours, theirs)
        groups = {
            "both": both,
            "swap_in": ours - both,
            "swap_out": theirs - both,
            "neither": 1 - np.maximum(ours, theirs),
        }
        taken, gained, lost = (round(round(one.sum(), 6)) for one in (ours, ours - both, theirs - both))
        lost = min(lost, len(rows) - taken)
        counts = taken - gained, gained, lost, len(rows) - taken - lost  # whole, and still adding up
        for (group, share), count in zip(groups.items(), counts, strict=True):
            records.append((rate, group, count, share @ weights, mean(labels, share * weights)))
    table = pd.DataFrame(records, columns=["approval_rate", "group", "rows", "weight", "bad_rate"])
    return table if WEIGHT in rows else table.drop(columns="weight")


def _approved(scores: np.ndarray, weights: np.ndarray) -> list[np.ndarray]:
    """How much of each row is approved at each rate. Those tied at the cut-off share the places left."""
    _, at = np.unique(-scores, return_inverse=True)
    tied = np.bincount(at, weights) / weights.sum()
    return [((rate - tied.cumsum()) / tied + 1).clip(0, 1).round(9)[at] for rate in APPROVAL_RATES]

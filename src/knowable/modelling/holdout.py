"""The decision threshold, and the scores of the holdout."""

import numpy as np
import pandas as pd

from knowable.binning.measures import psi_by_bin
from knowable.ranking import flagged_counts, ranking_scores
from knowable.settings.model import Costs

BANDS = 10


def cheapest_threshold(labels: pd.Series, probability: pd.Series, costs: Costs) -> float:
    """Rows at or above it are flagged. Of equally cheap ones, the highest; 1 if flagging none is cheapest."""
    thresholds, negatives, positives = flagged_counts(labels, probability)
    # Against flagging none, each true positive saves its cost and each false one adds its own.
    extra = costs.false_positive * negatives - costs.false_negative * positives
    # Rounded, so that costs of 0.1 and 0.3 tie where 1 and 3 do.
    extra = (extra / costs.false_positive).round(6)
    return float(thresholds[extra.argmin()]) if extra.min() < 0 else 1.0


def holdout_scores(holdout: pd.DataFrame, threshold: float) -> pd.DataFrame:
    labels, probability = holdout["label"].to_numpy(), holdout["probability"].to_numpy()
    roc_auc, pr_auc = ranking_scores(labels, probability)
    _, negatives, positives = flagged_counts(labels, probability)
    flagged = labels[probability >= threshold]
    scores = {
        "roc_auc": roc_auc,
        "pr_auc": pr_auc,
        "base_rate": labels.mean(),
        "ks": np.abs(positives / positives[-1] - negatives / negatives[-1]).max(),
        "threshold": threshold,
        "precision": flagged.mean() if len(flagged) else np.nan,
        "recall": flagged.sum() / labels.sum(),
    }
    return pd.DataFrame(scores.items(), columns=["metric", "value"])


def score_bands(parts: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """Each part's predictions in the deciles of `train`. Band 1 is the riskiest; tied deciles merge.

    `psi` is the band's own term, as a bin's `iv` is: a part's terms add up to its PSI against `train`.
    """
    edges = np.unique(np.quantile(parts["train"]["probability"], np.arange(1, BANDS) / BANDS, method="lower"))
    edges = edges[edges < parts["train"]["probability"].max()]
    tables = {}
    for part, rows in ({"train": parts["train"]} | parts).items():
        band = len(edges) + 1 - np.searchsorted(edges, rows["probability"])
        table = rows.groupby(band).agg(
            rows=("label", "size"), positive_rate=("label", "mean"), mean_probability=("probability", "mean")
        )
        table = table.reindex(range(1, len(edges) + 2)).fillna({"rows": 0}).astype({"rows": int})
        tables[part] = table.assign(lift=table["positive_rate"] / rows["label"].mean())
        tables[part]["psi"] = psi_by_bin(tables["train"]["rows"], table["rows"])
    return pd.concat(tables, names=["part", "band"]).reset_index()

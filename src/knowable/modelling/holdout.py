"""The decision threshold, and the scores of the holdout."""

import hashlib
import json
from typing import Any

import numpy as np
import pandas as pd
from sklearn.metrics import roc_curve

from knowable.binning.measures import psi
from knowable.modelling.search import ranking_scores
from knowable.settings.model import Costs

BANDS = 10


def cheapest_threshold(labels: pd.Series, probability: pd.Series, costs: Costs) -> float:
    """Rows at or above it are flagged. Of equally cheap ones, the highest; 1 if flagging none is cheapest."""
    counts = labels.groupby(probability).agg(["sum", "size"]).iloc[::-1].cumsum()
    # Against flagging none, each true positive saves its cost and each false one adds its own.
    extra = costs.false_positive * (counts["size"] - counts["sum"]) - costs.false_negative * counts["sum"]
    return float(extra.idxmin()) if extra.min() < 0 else 1.0


def holdout_scores(holdout: pd.DataFrame, threshold: float) -> pd.DataFrame:
    labels, probability = holdout["label"].to_numpy(), holdout["probability"].to_numpy()
    roc_auc, pr_auc = ranking_scores(labels, probability)
    false_rate, true_rate, _ = roc_curve(labels, probability)
    flagged = labels[probability >= threshold]
    scores = {
        "roc_auc": roc_auc,
        "pr_auc": pr_auc,
        "base_rate": labels.mean(),
        "ks": np.abs(true_rate - false_rate).max(),
        "threshold": threshold,
        "precision": flagged.mean() if len(flagged) else np.nan,
        "recall": flagged.sum() / labels.sum(),
    }
    return pd.DataFrame(scores.items(), columns=["metric", "value"])


def look(holdout: pd.DataFrame, label: dict[str, Any]) -> dict[str, str]:
    """Names for the ledger. A dated holdout stays the same one as it grows, or as its universe changes."""
    decision = holdout["feature_date"].min()
    which = sorted(holdout["entity"]) if pd.isna(decision) else f"{decision:%Y-%m-%d}"
    question = [label[key] for key in ("kind", "column", "horizon_months")]
    return {
        "holdout": hashlib.sha256(json.dumps([which, question]).encode()).hexdigest(),
        "model": hashlib.sha256(holdout["probability"].to_numpy().round(6).tobytes()).hexdigest(),
    }


def score_bands(parts: dict[str, pd.DataFrame]) -> pd.DataFrame:
    """Each part's predictions in the deciles of `train`. Band 1 is the riskiest; tied deciles merge."""
    edges = np.unique(np.quantile(parts["train"]["probability"], np.arange(1, BANDS) / BANDS, method="lower"))
    edges = edges[edges < parts["train"]["probability"].max()]
    tables = {}
    for part, rows in parts.items():
        band = len(edges) + 1 - np.searchsorted(edges, rows["probability"])
        table = rows.groupby(band).agg(
            rows=("label", "size"), positive_rate=("label", "mean"), mean_probability=("probability", "mean")
        )
        table = table.reindex(range(1, len(edges) + 2)).fillna({"rows": 0}).astype({"rows": int})
        tables[part] = table.assign(lift=table["positive_rate"] / rows["label"].mean())
    shifted = {
        part: table.assign(psi=psi(tables["train"]["rows"], table["rows"])) for part, table in tables.items()
    }
    return pd.concat(shifted, names=["part", "band"]).reset_index()

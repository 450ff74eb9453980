"""The model refitted and scored date by date, and what those scores can support."""

from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from knowable.calendars import MONTH
from knowable.modelling.encoder import CannotFit
from knowable.modelling.search import in_parallel, validate
from knowable.ranking import ranking_scores
from knowable.settings.model import Candidate
from knowable.settings.pipeline import Preparation
from knowable.splits.purge import Positions, purged_fold

MIN_CLASS_ROWS = 50
MIN_BLOCKS = 3
COLUMNS = ["date", "fit_rows", "rows", "roc_auc", "pr_auc", "base_rate"]


def walk_forward(
    rows: pd.DataFrame,
    model: Candidate,
    preparation: Preparation,
    window_months: int | None = None,
    embargo_days: int = 0,
    workers: int = 1,
) -> pd.DataFrame:
    dates, available, labels = (
        rows[name].to_numpy() for name in ("feature_date", "label_available_date", "label")
    )
    has_change = "target_change" in rows

    def scored(month: Positions) -> dict[str, Any] | None:
        fold = purged_fold(dates, available, month, window_months, embargo_days)
        if np.bincount(labels[fold.fit], minlength=2).min() < MIN_CLASS_ROWS:
            return None
        try:
            _, result = next(validate(rows, fold, [model], preparation))
        except CannotFit:
            return None
        record = {
            "date": fold.decision_date,
            "fit_rows": len(fold.fit),
            "rows": len(month),
            "roc_auc": result.roc_auc,
            "pr_auc": result.pr_auc,
            "base_rate": labels[month].mean(),
        }
        if has_change:
            record["rank_ic"] = _rank_ic(result.probability, rows["target_change"].iloc[month])
        return record

    records = in_parallel(scored, MONTH.spans(dates), workers)
    return pd.DataFrame([record for record in records if record], columns=COLUMNS + ["rank_ic"] * has_change)


def _rank_ic(probability: np.ndarray, change: pd.Series) -> float:
    varies = np.ptp(probability) > 0 and change.nunique() > 1
    return float(stats.spearmanr(probability, change).statistic) if varies else np.nan


def horizon_months(rows: pd.DataFrame) -> int:
    """For a label that has only known_from: how long the typical one takes."""
    months = MONTH.numbers(rows["target_date"]) - MONTH.numbers(rows["feature_date"])
    return max(1, int(np.ceil(np.median(months))))


def verdict_over_dates(scores: pd.DataFrame, horizon: int) -> pd.DataFrame:
    """Dates within a horizon of each other share their luck, so the evidence is counted in blocks."""
    scores = scores.dropna(subset="roc_auc")
    if scores.empty:
        return _verdict(np.nan, np.nan, 0)
    positives = (scores["rows"] * scores["base_rate"]).round()
    variance = (scores["rows"] + 1) / (12 * positives * (scores["rows"] - positives))
    blocks = scores.assign(variance=variance).groupby(MONTH.ages(pd.to_datetime(scores["date"]), horizon))
    means, count = blocks["roc_auc"].mean(), blocks.ngroups
    if count < MIN_BLOCKS:
        return _verdict(means.mean(), np.nan, count)
    from_rows_alone = np.sqrt((blocks["variance"].mean() / blocks.size()).sum()) / count
    return _verdict(means.mean(), stats.t.ppf(0.975, count - 1) * max(means.sem(), from_rows_alone), count)


def verdict_over_rows(holdout: pd.DataFrame) -> pd.DataFrame:
    """DeLong's interval, from each row's placement among the other class."""
    by_class = holdout.groupby("label")["probability"]
    others = len(holdout) - by_class.transform("size")
    placements = ((holdout["probability"].rank() - by_class.rank()) / others).groupby(holdout["label"])
    auc, _ = ranking_scores(holdout["label"].to_numpy(), holdout["probability"].to_numpy())
    error = np.sqrt((placements.var() / placements.size()).sum(skipna=False))
    return _verdict(auc, stats.norm.ppf(0.975) * error, None)


def _verdict(auc: float, margin: float, blocks: int | None) -> pd.DataFrame:
    too_few = blocks is not None and blocks < MIN_BLOCKS
    word = "too_few_dates" if too_few else "signal" if auc - margin > 0.5 else "no_evidence"
    low, high = np.clip([auc - margin, auc + margin], 0, 1)
    return pd.DataFrame([{"verdict": word, "roc_auc": auc, "low": low, "high": high, "blocks": blocks}])

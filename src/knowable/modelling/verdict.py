"""What a classifier's scores on later rows can support."""

import numpy as np
import pandas as pd
from scipy import stats

from knowable.calendars import MONTH
from knowable.ranking import ranking_scores

MIN_BLOCKS = 3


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

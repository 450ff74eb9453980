"""How later rows compare with those that a card was fitted on, period by period."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import ndtri

from knowable.binning.bins import Bins
from knowable.binning.measures import psi
from knowable.binning.scorecard import Scorecard
from knowable.cards.shares import mean, steps, weights_or_ones
from knowable.ranking import auc_terms, flagged_counts, ranking_scores
from knowable.weights import WEIGHT

BANDS = 10
WATCH, SHIFTED = 0.1, 0.25
MIN_ROWS = 200  # with these, luck alone takes ten bands to a PSI of 0.1 in one period of about 50
FREQUENCIES = {"week": "W", "month": "M", "quarter": "Q", "year": "Y"}
# Performance has slipped if it is off by this much, and by more than luck would give once in a hundred.
RATE_RATIO, AUC_DROP, SURE = 1.25, 0.05, ndtri(0.995)

Record = dict[str, Any]


def distributions(card: Scorecard, train: pd.DataFrame) -> Record:
    """What a card keeps of its training rows: counts by band of the score, and by each feature's bin."""
    weights, located, scores = _in_rows(weights_or_ones(train)), card.locate(train), card.score(train)
    edges = steps(scores, weights, BANDS)[1:]
    return {
        "rows": len(train),
        "mean_score": mean(scores, weights),
        "band_edges": edges.tolist(),
        "bands": _by_band(scores, edges, weights).tolist(),
        "bins": {name: _by_bin(located[name], bins, weights).tolist() for name, bins in card.bins.items()},
        "percentiles": {
            name: train[name].quantile(np.linspace(0, 1, 101)).tolist()
            for name, bins in card.bins.items()
            if bins.cuts is not None and train[name].notna().any()
        },
    }


def periods_of(dates: pd.Series, period: str) -> pd.Series:
    if dates.isna().all():
        return pd.Series("all", dates.index)
    codes, days = pd.factorize(dates)
    return pd.Series(days.to_period(FREQUENCIES[period]).astype(str)[codes], dates.index)


class Monitored:
    """`rows` have the card's features, and a `label` that is missing where it is not in yet."""

    def __init__(self, card: Scorecard, training: Record, rows: pd.DataFrame, periods: pd.Series) -> None:
        self.card, self.training, self.is_weighted = card, training, WEIGHT in rows
        self.located, self.weights = card.locate(rows), weights_or_ones(rows)
        scored = card.scored(self.located)
        self.scores, self.probability = scored["score"].to_numpy(), scored["probability"].to_numpy()
        self.labels = rows["label"].to_numpy(float)
        self.periods = dict(sorted(periods.groupby(periods.to_numpy()).indices.items()))

    def score_table(self) -> pd.DataFrame:
        table = pd.DataFrame(self._score_line(period, at) for period, at in self.periods.items())
        return table if self.is_weighted else table.drop(columns="weight")

    def feature_table(self) -> pd.DataFrame:
        """A period's `points_shift` add up to the change in its mean score."""
        lines = (line for period, at in self.periods.items() for line in self._feature_lines(period, at))
        return pd.DataFrame(lines, columns=["period", "feature", "psi", "points_shift", "unseen_rows"])

    def finding(self, holdout_auc: float) -> Record:
        """Whether the card holds: its last period with enough rows, and its last with enough labels."""
        judged = [period for period, at in self.periods.items() if _is_enough(self.weights[at])]
        if not judged:
            return {"word": "too_few", "least": MIN_ROWS}
        at = self.periods[period := judged[-1]]
        line = self._score_line(period, at)
        features = sorted(self._feature_lines(period, at), key=lambda one: -one["psi"])
        moved = [one for one in features if one["psi"] >= WATCH]
        labelled = [one for one in judged if _is_enough(self.weights[self._labelled(self.periods[one])])]
        outcome = self._outcome(labelled[-1], holdout_auc) if labelled else None
        has_slipped = outcome and (outcome["is_off"] or outcome["is_weaker"])
        word = "slipped" if has_slipped and line["status"] != "shifted" else line["status"]
        return {
            "word": "moved" if word == "stable" and moved else word,
            "period": period,
            "psi": line["psi"],
            "shift": line["mean_score"] - self.training["mean_score"],
            "moved": moved,
            "earlier": self._earlier(judged[:-1]),
            "outcome": outcome,
        }

    def _earlier(self, periods: list[str]) -> Record | None:
        """A shift that has passed is still worth knowing of: the worst one, and the feature behind it."""
        lines = [self._score_line(period, self.periods[period]) for period in periods]
        if not (unsteady := [line for line in lines if line["status"] != "stable"]):
            return None
        worst = max(unsteady, key=lambda line: line["psi"])
        features = self._feature_lines(worst["period"], self.periods[worst["period"]])
        feature = max(features, key=lambda line: line["psi"])["feature"]
        counts = {"count": len(unsteady), "total": len(lines)}
        return counts | {"period": worst["period"], "psi": worst["psi"], "feature": feature}

    def _score_line(self, period: str, at: np.ndarray) -> Record:
        weights, training, known = self.weights[at], self.training, self._labelled(at)
        index = psi(training["bands"], _by_band(self.scores[at], training["band_edges"], _in_rows(weights)))
        status = "shifted" if index >= SHIFTED else "watch" if index >= WATCH else "stable"
        return {
            "period": period,
            "rows": len(at),
            "weight": weights.sum(),
            "psi": index,
            "mean_score": mean(self.scores[at], weights),
            "labelled_rows": len(known),
            "expected_rate": mean(self.probability[known], self.weights[known]),
            "actual_rate": mean(self.labels[known], self.weights[known]),
            "roc_auc": self._auc(known)[0],
            "ks": self._ks(known),
            "status": status if _is_enough(weights) else "too_few",
        }

    def _feature_lines(self, period: str, at: np.ndarray) -> Iterator[Record]:
        weights = _in_rows(self.weights[at])
        for feature, bins in self.card.bins.items():
            located, points = self.located[feature][at], np.array(self.card.points[feature])
            then = np.array(self.training["bins"][feature])
            yield {
                "period": period,
                "feature": feature,
                "psi": psi(then, _by_bin(located, bins, weights)),
                "points_shift": mean(points[located], weights) - mean(points, then),
                "unseen_rows": int((~bins.is_known)[located].sum()),
            }

    def _outcome(self, period: str, holdout_auc: float) -> Record:
        known = self._labelled(self.periods[period])
        shares, probability = self.weights[known] / self.weights[known].sum(), self.probability[known]
        expected, actual = float(shares @ probability), float(shares @ self.labels[known])
        # With weights, the sampling may have depended on the label, which only the residuals allow for.
        squares = (
            (self.labels[known] - probability) ** 2 if self.is_weighted else probability * (1 - probability)
        )
        auc, error = self._auc(known)
        is_far = max(actual, expected) > RATE_RATIO * min(actual, expected)
        return {
            "period": period,
            "expected": expected,
            "actual": actual,
            "auc": None if np.isnan(auc) else auc,
            "holdout_auc": holdout_auc,
            "is_off": bool(is_far and abs(actual - expected) > SURE * np.sqrt(shares**2 @ squares)),
            "is_weaker": bool(holdout_auc - auc > np.maximum(AUC_DROP, SURE * error)),
        }

    def _labelled(self, at: np.ndarray) -> np.ndarray:
        return at[~np.isnan(self.labels[at])]

    def _auc(self, at: np.ndarray) -> tuple[float, float]:
        labels, weights = self.labels[at], self.weights[at]
        if len(np.unique(labels)) < 2:
            return np.nan, np.nan
        error = float(np.linalg.norm(auc_terms(labels, -self.scores[at], weights)))
        return ranking_scores(labels, -self.scores[at], weights)[0], error

    def _ks(self, at: np.ndarray) -> float:
        if len(np.unique(labels := self.labels[at])) < 2:
            return np.nan
        _, good, bad = flagged_counts(labels, -self.scores[at], self.weights[at])
        return float(np.abs(good / good[-1] - bad / bad[-1]).max())


def _in_rows(weights: np.ndarray) -> np.ndarray:
    """PSI counts an empty bin as half a row."""
    return weights / weights.mean()


def _is_enough(weights: np.ndarray) -> bool:
    """Unequal weights are worth fewer rows."""
    return bool(len(weights) and round(weights.sum() ** 2 / (weights @ weights), 6) >= MIN_ROWS)


def _by_band(scores: np.ndarray, edges: Any, weights: np.ndarray) -> np.ndarray:
    return np.bincount(np.searchsorted(edges, scores, side="right"), weights, len(edges) + 1)


def _by_bin(located: np.ndarray, bins: Bins, weights: np.ndarray) -> np.ndarray:
    return np.bincount(located, weights, len(bins.rows))

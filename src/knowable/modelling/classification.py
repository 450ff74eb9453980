"""The task of a label with two classes."""

import time
from collections.abc import Iterator

import numpy as np
import pandas as pd
from scipy import stats
from sklearn.pipeline import Pipeline

from knowable.modelling.encoder import CannotFit
from knowable.modelling.logistic import Path
from knowable.modelling.pipeline import build_estimator, build_pipeline, fit_pipeline, inputs, probabilities
from knowable.modelling.task import Validation
from knowable.modelling.verdict import horizon_months, verdict_over_dates, verdict_over_rows
from knowable.ranking import ranking_scores
from knowable.settings.model import Candidate
from knowable.settings.pipeline import Preparation
from knowable.splits.purge import Fold

METRICS = ["roc_auc", "pr_auc"]
MIN_CLASS_ROWS = 50  # for a date of the walk-forward to fit on


class Classification:
    def fit(self, rows: pd.DataFrame, model: Candidate, preparation: Preparation) -> Pipeline:
        if rows["label"].nunique() < 2:
            raise CannotFit(f"A fit's {len(rows):,} rows have one class only. Give it more rows.")
        return fit_pipeline(rows.astype({"label": "int8"}), model, preparation)

    def scores(self, pipeline: Pipeline, rows: pd.DataFrame) -> np.ndarray:
        return probabilities(pipeline, rows)

    def validate(
        self, rows: pd.DataFrame, fold: Fold, family: list[Candidate], preparation: Preparation
    ) -> Iterator[tuple[Candidate, Validation]]:
        """The family shares one matrix. Penalties loosen in a fixed order, each from the last fit."""
        started = time.perf_counter()
        features, labels = inputs(rows, preparation), rows["label"].to_numpy()
        pipeline, y, truth = build_pipeline(family[0], preparation), labels[fold.fit], labels[fold.validation]
        X = pipeline[:-1].fit_transform(features.iloc[fold.fit], y)
        later, classifier = pipeline[:-1].transform(features.iloc[fold.validation]), pipeline[-1]
        resampled = classifier.resampled(X, y)
        warm = {"path": Path(*resampled)} if family[0].estimator == "logistic" else {}
        shared_seconds = (time.perf_counter() - started) / len(family)
        for candidate in sorted(family, key=lambda candidate: candidate.C):
            started = time.perf_counter()
            classifier.shift(build_estimator(candidate, preparation.seed).fit(*resampled, **warm), X, y)
            seconds = shared_seconds + time.perf_counter() - started
            probability = probabilities(classifier, later)
            metrics = dict(zip(METRICS, ranking_scores(truth, probability), strict=True))
            yield candidate, Validation(probability, metrics, seconds)

    def scored_date(
        self, rows: pd.DataFrame, fold: Fold, model: Candidate, preparation: Preparation
    ) -> dict[str, float] | None:
        labels = rows["label"].to_numpy()
        if np.bincount(labels[fold.fit], minlength=2).min() < MIN_CLASS_ROWS:
            return None
        _, found = next(self.validate(rows, fold, [model], preparation))
        line = found.metrics | {"base_rate": labels[fold.validation].mean()}
        if "target_change" in rows:
            line["rank_ic"] = _rank_ic(found.scores, rows["target_change"].iloc[fold.validation])
        return line

    def date_metrics(self, rows: pd.DataFrame) -> list[str]:
        return [*METRICS, "base_rate", *["rank_ic"] * ("target_change" in rows)]

    def verdict(self, scores: pd.DataFrame, rows: pd.DataFrame, horizon: int | None) -> pd.DataFrame:
        if "date" not in scores:
            return verdict_over_rows(scores)
        return verdict_over_dates(scores, horizon or horizon_months(rows))


def _rank_ic(probability: np.ndarray, change: pd.Series) -> float:
    varies = np.ptp(probability) > 0 and change.nunique() > 1
    return float(stats.spearmanr(probability, change).statistic) if varies else np.nan

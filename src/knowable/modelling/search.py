"""Scores candidates over the purged folds, preparing each fold's matrix once for all that share it."""

import time
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from itertools import product
from typing import TypeVar

import numpy as np
import pandas as pd

from knowable.modelling.logistic import Path
from knowable.modelling.pipeline import build_estimator, build_pipeline, inputs, probabilities
from knowable.ranking import ranking_scores
from knowable.settings.model import Candidate
from knowable.settings.pipeline import Preparation
from knowable.splits.purge import Fold

ALONG_A_PATH = {"C", "class_weight"}
T = TypeVar("T")
R = TypeVar("R")


@dataclass(frozen=True)
class Validation:
    """One candidate on one fold."""

    probability: np.ndarray
    roc_auc: float
    pr_auc: float
    fit_seconds: float


def in_parallel(function: Callable[[T], R], tasks: Iterable[T], workers: int) -> list[R]:
    """Threads share the rows and start at once, and the numerical work releases the GIL."""
    pool = ThreadPoolExecutor(workers)
    try:
        return list(pool.map(function, tasks))
    finally:
        pool.shutdown(cancel_futures=True)


def cross_validate(
    rows: pd.DataFrame,
    folds: list[Fold],
    candidates: list[Candidate],
    preparation: Preparation,
    workers: int = 1,
) -> dict[Candidate, list[Validation]]:
    families = defaultdict(list)
    for candidate in candidates:
        # Boosting costs far more than its matrix, so its candidates gain more by running side by side.
        varying = ALONG_A_PATH if candidate.estimator == "logistic" else None
        families[candidate.model_dump_json(exclude=varying)].append(candidate)

    def scored(task: tuple[Fold, list[Candidate]]) -> dict[Candidate, Validation]:
        return dict(validate(rows, task[0], task[1], preparation))

    results: dict[Candidate, list[Validation]] = {candidate: [] for candidate in candidates}
    # Later folds are larger. They go first, so that no worker is left alone with one at the end.
    for validations in reversed(in_parallel(scored, product(folds[::-1], families.values()), workers)):
        for candidate, validation in validations.items():
            results[candidate].append(validation)
    return results


def validate(
    rows: pd.DataFrame, fold: Fold, family: list[Candidate], preparation: Preparation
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
        yield candidate, Validation(probability, *ranking_scores(truth, probability), seconds)


def fold_means(validations: list[Validation], *scores: str) -> dict[str, float]:
    return {
        score: float(np.mean([getattr(v, score) for v in validations]))
        for score in scores or ("roc_auc", "pr_auc")
    }


def ranked(results: dict[Candidate, list[Validation]], metric: str) -> list[Candidate]:
    """Best first; a tie goes to the one written first."""
    return sorted(results, key=lambda candidate: -fold_means(results[candidate], metric)[metric])


def grid_search(results: dict[Candidate, list[Validation]], searched: list[str], metric: str) -> pd.DataFrame:
    records = [
        {key: None if key in candidate.idle else getattr(candidate, key) for key in searched}
        | fold_means(results[candidate], "roc_auc", "pr_auc", "fit_seconds")
        for candidate in ranked(results, metric)
    ]
    return pd.DataFrame(records, dtype=object)


def predictions(rows: pd.DataFrame, positions: np.ndarray, probability: np.ndarray) -> pd.DataFrame:
    return rows[["entity", "feature_date", "label"]].iloc[positions].assign(probability=probability)


def validation_predictions(
    rows: pd.DataFrame, folds: list[Fold], validations: list[Validation]
) -> pd.DataFrame:
    parts = zip(folds, validations, strict=True)
    return pd.concat(
        predictions(rows, fold.validation, v.probability).assign(fold=fold.name) for fold, v in parts
    )

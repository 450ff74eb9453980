"""The pipeline that a model's settings describe."""

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.pipeline import Pipeline

from knowable.modelling.classifier import ShiftedClassifier
from knowable.modelling.encoder import FeatureEncoder
from knowable.modelling.logistic import Logistic
from knowable.modelling.reduction import Densifier, Reducer
from knowable.settings.model import Candidate
from knowable.settings.pipeline import Preparation
from knowable.splits.dated import DATES


def build_pipeline(model: Candidate, preparation: Preparation) -> Pipeline:
    uses_bins = model.encoding == "woe" or model.select == "screened"
    binning, screening = preparation.binning, preparation.screening
    encoder = FeatureEncoder(
        preparation.numeric,
        preparation.categorical,
        encoding=model.encoding,
        scale=model.scale,
        select=model.select,
        winsor=preparation.winsor,
        min_frequency=preparation.min_frequency,
        seed=preparation.seed,
        smoothing=preparation.smoothing if model.encoding == "target" else None,
        binning=binning.model_dump(exclude_none=True) if binning and uses_bins else None,
        screening=screening.model_dump() if screening and model.select == "screened" else None,
    )
    steps: list[tuple[str, BaseEstimator]] = [("encode", encoder)]
    if model.reduce != "none":
        at_most = model.select == "screened"
        steps.append(("reduce", Reducer(model.reduce, model.components, preparation.seed, at_most)))
    elif model.estimator == "boosting":
        steps.append(("densify", Densifier()))
    classifier = ShiftedClassifier(build_estimator(model, preparation.seed), model.resample, preparation.seed)
    return Pipeline([*steps, ("classify", classifier)])


def build_estimator(model: Candidate, seed: int) -> BaseEstimator:
    # SMOTE leaves the classes equal, and weights of 1 would only slow boosting down.
    class_weight = None if model.class_weight == "none" or model.resample == "smote" else model.class_weight
    if model.estimator == "logistic":
        return Logistic(model.C, class_weight)
    return HistGradientBoostingClassifier(
        learning_rate=model.learning_rate,
        max_depth=model.max_depth,
        max_iter=model.max_iter,
        class_weight=class_weight,
        early_stopping=False,  # it would validate on a random split, which mixes dates
        random_state=seed,
    )


def inputs(rows: pd.DataFrame, preparation: Preparation) -> pd.DataFrame:
    """All that a pipeline is shown: never the label or the change behind it."""
    return rows.reindex(columns=[*preparation.numeric, *preparation.categorical, *DATES])


def fit_pipeline(rows: pd.DataFrame, model: Candidate, preparation: Preparation) -> Pipeline:
    return build_pipeline(model, preparation).fit(inputs(rows, preparation), rows["label"].to_numpy())


def probabilities(pipeline: Pipeline, rows: pd.DataFrame) -> np.ndarray:
    return pipeline.predict_proba(rows)[:, 1]

"""What a fitted pipeline has learned, and the matrix that it builds."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.pipeline import Pipeline

from knowable.binning.scorecard import Scorecard
from knowable.modelling.logistic import Logistic
from knowable.settings import analysis

State = tuple[str, str, str, Any]  # step, feature, parameter, value
PER_COLUMN = {
    "statistics_": "fill",
    "lower_bounds_": "lower",
    "upper_bounds_": "upper",
    "mean_": "mean",
    "data_min_": "min",
    "data_max_": "max",
}
POOLED = "(pooled)"


def pipeline_audit(pipeline: Pipeline, train_rows: int, holdout_matrix: Any) -> pd.DataFrame:
    items = {
        "layout": holdout_matrix.format if sparse.issparse(holdout_matrix) else "dense",
        "train_rows": train_rows,
        "holdout_rows": holdout_matrix.shape[0],
        "columns": holdout_matrix.shape[1],
    }
    if pipeline["encode"].encoding == "target":
        items["unencoded_rows"] = pipeline["encode"].unencoded_rows_
    return pd.DataFrame(items.items(), columns=["item", "value"])


def sparse_memory(matrix: Any) -> pd.DataFrame:
    """In float64 with 32-bit indices, from the shape and the entries alone."""
    rows, columns = matrix.shape
    entries = matrix.nnz if sparse.issparse(matrix) else np.count_nonzero(matrix)
    sizes = [(8 + 4) * entries + 4 * (rows + 1), 8 * rows * columns]
    return pd.DataFrame({"layout": ["csr", "dense"], "bytes": sizes, "density": entries / (rows * columns)})


def fitted_state(pipeline: Pipeline) -> pd.DataFrame:
    encoder, classifier = pipeline["encode"], pipeline["classify"]
    state: list[State] = []
    columns: list[tuple[str, str]] = []
    for name, branch, features in encoder.columns_.transformers_ if encoder.selected_ else []:
        if name != "remainder":
            features = [feature for feature in features if feature in encoder.selected_]
            for step, fitted in branch.steps if isinstance(branch, Pipeline) else [(name, branch)]:
                state += _learned(step, fitted, features)
            columns += _columns(branch, features)
    if reducer := getattr(pipeline.named_steps.get("reduce"), "reducer_", None):
        weights = reducer.components_ if hasattr(reducer, "components_") else reducer.scalings_.T[:1]
        for number, row in enumerate(weights, 1):
            state += [
                ("reduce", f, f"component {number}{category}", w)
                for (f, category), w in zip(columns, row, strict=True)
            ]
        columns = [(f"component {number + 1}", "") for number in range(len(weights))]
    if isinstance(model := classifier.estimator_, Logistic):
        pairs = zip(columns, model.coef_[0], strict=bool(columns))
        state += [("model", feature, f"coefficient{category}", value) for (feature, category), value in pairs]
        state.append(("model", "(all)", "intercept", model.intercept_[0]))
    else:
        state.append(("model", "(all)", "trees", model.n_iter_))
    state.append(("model", "(all)", "log_odds_shift", classifier.shift_))
    return pd.DataFrame(state, columns=["step", "feature", "parameter", "value"], dtype=object)


def _learned(step: str, fitted: Any, features: list[str]) -> Iterator[State]:
    for index, feature in enumerate(features):
        for attribute, parameter in PER_COLUMN.items():
            if hasattr(fitted, attribute):
                yield step, feature, getattr(fitted, "strategy", parameter), getattr(fitted, attribute)[index]
        if hasattr(fitted, "var_"):
            yield step, feature, "std", np.sqrt(fitted.var_[index])
        if step == "onehot":
            pooled = _pooled(fitted, index)
            yield from (
                (step, feature, f"category: {c}", POOLED if c in pooled else c)
                for c in fitted.categories_[index]
            )
        elif step == "target":
            key = feature if isinstance(fitted.categories_, dict) else index
            for category, value in zip(fitted.categories_[key], fitted.encodings_[key], strict=True):
                yield step, feature, "missing" if pd.isna(category) else f"category: {category}", value
        elif step == "woe":
            yield from (
                (step, feature, f"bin: {row.bin}", row.woe) for row in fitted.table(feature).itertuples()
            )


def _pooled(onehot: Any, index: int) -> set[str]:
    rare = onehot.infrequent_categories_[index]
    return set() if rare is None else set(rare)


def _columns(branch: Any, features: list[str]) -> Iterator[tuple[str, str]]:
    """The feature behind each column of the matrix and, for a one-hot column, its category."""
    onehot = getattr(branch, "named_steps", {}).get("onehot")
    for index, feature in enumerate(features):
        if onehot is None:
            yield feature, ""
            continue
        pooled = _pooled(onehot, index)
        yield from (
            (feature, f": {category}") for category in onehot.categories_[index] if category not in pooled
        )
        yield from [(feature, f" {POOLED}")] * bool(pooled)


def scorecard_of(pipeline: Pipeline, scale: analysis.Scorecard) -> Scorecard | None:
    """None unless the pipeline is a logistic model on the WOE of at least one feature."""
    encoder, classifier = pipeline["encode"], pipeline["classify"]
    if encoder.encoding != "woe" or "reduce" in pipeline.named_steps or not encoder.selected_:
        return None
    coefficients = dict(zip(encoder.selected_, classifier.estimator_.coef_[0], strict=True))
    intercept = classifier.estimator_.intercept_[0] + classifier.shift_
    return Scorecard.from_logistic(
        encoder.columns_.named_transformers_["woe"], coefficients, intercept, scale
    )

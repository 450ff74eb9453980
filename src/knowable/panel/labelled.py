"""The rows that everything after the panel works on: keys, dates, label and features."""

import pandas as pd

from knowable.errors import StudyError, listing
from knowable.notices import warn
from knowable.panel.build import feature_rows
from knowable.panel.outcome import check_outcomes, outcome_labels
from knowable.panel.top_quantile import pairs, top_quantile_labels
from knowable.settings.data import Panel
from knowable.settings.features import ROW_COLUMNS, Features, Label


def labels_of(frame: pd.DataFrame, panel: Panel, label: Label) -> pd.DataFrame:
    if label.kind == "outcome":
        return outcome_labels(frame, panel, label)
    return top_quantile_labels(pairs(frame, panel, label), label)


def labelled_rows(frame: pd.DataFrame, panel: Panel, features: Features, label: Label) -> pd.DataFrame:
    labels = labels_of(frame, panel, label)
    if label.kind == "outcome":
        check_outcomes(frame, labels, panel, label)
    if labels.empty:
        cause = (
            "Check label.positive, negative and observed_until."
            if label.kind == "outcome"
            else f"None has a value both on its date and exactly {label.horizon_months} month(s) later. "
            "Set label.horizon_months to a multiple of the gap between dates."
        )
        raise StudyError(f"{panel.path}: no row gets a label from column {label.column!r}. {cause}")
    rows = feature_rows(frame, panel, features).join(labels.astype({"label": "int8"}), how="inner")
    if label.kind == "top_quantile" and (rows["entity"] == rows["entity"].iloc[0]).all():
        raise StudyError(
            f"{panel.path}: a top_quantile label ranks entities against one another, and only "
            f"{rows['entity'].iloc[0]!r} gets one. Add more, widen the universe, or use label.kind: outcome."
        )
    return rows[[*(name for name in ROW_COLUMNS if name in rows), *features.names]].reset_index(drop=True)


def check_empty_features(train: pd.DataFrame) -> None:
    """The fits leave out a feature that has no value. With none left, there is nothing to study."""
    features = train.columns.difference(ROW_COLUMNS, sort=False)
    empty = [name for name in features if train[name].isna().all()]
    if len(empty) == len(features):
        raise StudyError(
            f"features: every one ({listing(empty)}) is missing in all {len(train):,} training rows. "
            "Check their columns, their joins and the dates that they cover."
        )
    if empty:
        warn("empty_features", rows=len(train), names=listing(empty))

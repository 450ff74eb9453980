"""The rows that everything after the panel works on: keys, dates, label and features."""

from typing import TYPE_CHECKING

import pandas as pd

from knowable.errors import StudyError, listing
from knowable.notices import warn
from knowable.panel.build import feature_rows
from knowable.settings.data import Panel
from knowable.settings.features import ROW_COLUMNS, Features
from knowable.weights import checked_weights, with_weights

if TYPE_CHECKING:
    from knowable.labels.base import Label


def labelled_rows(frame: pd.DataFrame, panel: Panel, features: Features, label: "Label") -> pd.DataFrame:
    labels = label.labels(frame, panel)
    label.check(frame, labels, panel)
    rows = feature_rows(frame, panel, features).join(labels, how="inner")
    if panel.weight:
        given = frame.loc[rows.index, panel.weight]
        rows = with_weights(rows, checked_weights(given, len(rows), f"panel.weight: {panel.weight!r}"))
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

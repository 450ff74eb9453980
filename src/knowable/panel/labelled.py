"""The rows that everything after the panel works on: keys, dates, label and features."""

from typing import TYPE_CHECKING

import pandas as pd

from knowable.errors import StudyError
from knowable.panel.build import feature_rows
from knowable.settings.data import Panel
from knowable.settings.features import ROW_COLUMNS, Features

if TYPE_CHECKING:
    from knowable.labels.base import Label


def labelled_rows(frame: pd.DataFrame, panel: Panel, features: Features, label: "Label") -> pd.DataFrame:
    labels = label.labels(frame, panel)
    label.check(frame, labels, panel)
    rows = feature_rows(frame, panel, features).join(labels, how="inner")
    return rows[[*(name for name in ROW_COLUMNS if name in rows), *features.names]].reset_index(drop=True)


def refuse_empty_features(rows: pd.DataFrame, which: str) -> None:
    for name in rows.columns.difference(ROW_COLUMNS, sort=False):
        if rows[name].isna().all():
            raise StudyError(
                f"features: {name!r} is missing in all {len(rows):,} {which}. Remove it from the features, "
                "or check its column, its join and the dates that it covers."
            )

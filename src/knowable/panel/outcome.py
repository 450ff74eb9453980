"""The label that a column holds."""

import pandas as pd

from knowable.calendars import MONTH
from knowable.errors import StudyError, listing
from knowable.notices import warn, worded, worded_suggestion
from knowable.panel.keys import IN_UNIVERSE
from knowable.panel.values import absent_values, commonest, folded_value, is_among
from knowable.settings.data import Panel
from knowable.settings.features import Label
from knowable.text import MISSING_VALUE


def outcome_labels(frame: pd.DataFrame, panel: Panel, label: Label) -> pd.DataFrame:
    """For the marked rows that have one, under the panel's index."""
    frame = frame[frame[IN_UNIVERSE]]
    positive = is_among(frame[label.column], label.positive)
    if label.negative is None:
        has_label = positive | _has_outcome(frame[label.column])
    else:
        has_label = positive | is_among(frame[label.column], label.negative)
    labels = pd.DataFrame(
        {
            "target_date": window_end(frame, panel, label),
            "label_available_date": known_on(frame, panel, label),
        }
    )
    if label.event_date:
        positive &= ~(frame[label.event_date] >= labels["target_date"])
    if panel.date:
        has_label &= labels["label_available_date"].notna()
    if label.observed_until:
        has_label &= labels["label_available_date"] <= pd.Timestamp(label.observed_until)
    return labels.assign(label=positive)[has_label]


def _has_outcome(column: pd.Series) -> pd.Series:
    """R writes NA for an unknown outcome, which is no negative. Among words, "None" may well be one."""
    is_worded = any(folded_value(value) not in {"0", "1", *MISSING_VALUE} for value in commonest(column))
    return column.notna() & ~is_among(column, MISSING_VALUE - {"none"} if is_worded else MISSING_VALUE)


def window_end(frame: pd.DataFrame, panel: Panel, label: Label) -> pd.Series:
    if label.horizon_months:
        return MONTH.shifted(frame[panel.date], label.horizon_months)
    return frame[label.known_from] if label.known_from else pd.Series(pd.NaT, frame.index, "datetime64[us]")


def known_on(frame: pd.DataFrame, panel: Panel, label: Label) -> pd.Series:
    """The same for positives and negatives: learning of the bad loans first would bias every fit."""
    known = window_end(frame, panel, label)
    if label.known_from:
        dates = pd.concat([known, frame[label.known_from], frame[panel.date]], axis=1)
        known = dates.max(axis=1, skipna=False)
    return known + pd.Timedelta(days=label.lag_days)


def check_outcomes(frame: pd.DataFrame, labels: pd.DataFrame, panel: Panel, label: Label) -> None:
    column = frame[label.column]
    for key, values in {"positive": label.positive, "negative": label.negative or []}.items():
        for value in (absent := absent_values(column, values)):
            meant = worded_suggestion(value, commonest(column))
            facts = {
                "key": key,
                "file": panel.path,
                "value": value,
                "column": label.column,
                "suggestion": meant,
            }
            if absent == values:
                raise StudyError(worded("absent_outcome", **facts)["en"])
            warn("absent_outcome", **facts)
    if label.known_from:
        undated = frame[IN_UNIVERSE] & column.notna() & frame[label.known_from].isna()
        if undated.any():
            warn("undated_outcome", rows=undated.sum(), column=label.known_from)
    if panel.date and not label.observed_until:
        dates = list(filter(None, (panel.date, label.event_date, label.known_from)))
        last = frame[dates].max().max()
        if unripe := (labels["target_date"] > last).sum():
            warn("unripe_outcome", rows=unripe, last=last, names=listing(dates))

"""The rows that a card is monitored on, with whichever labels are in."""

import numpy as np
import pandas as pd

from knowable.cards.card import Card
from knowable.notices import warn
from knowable.panel.build import build_panel, feature_rows
from knowable.panel.cautions import check_panel
from knowable.panel.sources import Sources
from knowable.settings.study import Study
from knowable.weights import checked_weights, with_weights


def later_rows(sources: Sources, study: Study, card: Card, threads: int = 1) -> pd.DataFrame:
    frame = build_panel(sources, study, threads=threads)
    check_panel(frame, sources, study)
    rows = feature_rows(frame, study.panel, study.features)[["entity", "feature_date", *card.features]]
    if weight := study.panel.weight:
        given = frame.loc[rows.index, weight]
        rows = with_weights(rows, checked_weights(given, len(rows), f"panel.weight: {weight!r}"))
    elif trained := card.record["config"]["panel"].get("weight"):
        warn("unweighted_monitor", column=trained)
    if early := (rows["feature_date"] < card.decision_date).sum():
        warn("before_the_card", rows=early, date=card.decision_date)
    return rows.assign(label=_labels(frame, study))


def _labels(frame: pd.DataFrame, study: Study) -> pd.Series:
    """Unlike a fit, a monitor can do with none."""
    if not (label := study.label):
        return pd.Series(np.nan, frame.index)
    labels = label.labels(frame, study.panel)
    if (events := getattr(label, "event_date", None)) and not getattr(label, "observed_until", None):
        # The book was extracted no earlier than its last date, and a window still open then may yet go bad.
        labels = labels[labels["target_date"] <= frame[[study.panel.date, events]].max().max()]
    if labels["label"].nunique() > 1:
        label.check(frame, labels, study.panel)
    elif len(labels):
        warn("one_later_class", rows=len(labels), label=labels["label"].iloc[0])
    return labels["label"].astype(float)

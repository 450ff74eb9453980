"""The label that asks whether a row's change is in the top of its cross-section."""

import numpy as np
import pandas as pd

from knowable.calendars import MONTH
from knowable.errors import StudyError
from knowable.notices import warn
from knowable.panel.derived import numbers
from knowable.panel.keys import IN_UNIVERSE, IS_OPEN, STRIDE, entity_months
from knowable.settings.data import Panel
from knowable.settings.features import Label


def pairs(frame: pd.DataFrame, panel: Panel, label: Label) -> pd.DataFrame:
    """Each marked row that has a row at least the horizon later, under the panel's index."""
    assert label.horizon_months
    months = entity_months(frame, panel)
    _refuse_finer_dates(frame, panel, months)
    targets = np.flatnonzero(~frame[IS_OPEN] if IS_OPEN in frame else np.ones(len(frame), bool))
    later = np.searchsorted(months[targets], months + label.horizon_months)
    gap = np.append(months[targets], np.iinfo(np.int64).max // 2)[later] - months
    paired = frame[IN_UNIVERSE].to_numpy() & (gap < STRIDE // 2)
    now, then = frame[paired], frame.iloc[targets[later[paired]]].set_axis(frame.index[paired])
    change = numbers(then[label.column], "label.column") / numbers(now[label.column], "label.column") - 1
    kept = (gap[paired] == label.horizon_months) & np.isfinite(change)
    known = then[panel.date]
    if label.known_from:
        # The change needs both values, and the earlier one may have been restated since.
        known = pd.concat([known, then[label.known_from], now[label.known_from]], axis=1).max(axis=1)
        if (undated := kept & then[label.known_from].isna()).any():
            warn("undated_target", rows=undated.sum(), column=label.known_from)
        kept &= ~undated
    columns = {"feature_date": now[panel.date], "target_date": then[panel.date], "target_change": change}
    return pd.DataFrame(columns | {"gap": gap[paired], "known": known, "kept": kept})


def top_quantile_labels(pairs: pd.DataFrame, label: Label) -> pd.DataFrame:
    kept = pairs[pairs["kept"]]
    peers = kept.groupby("feature_date")
    return kept[["target_date", "target_change"]].assign(
        # A rank depends on every peer, so it is known only when the last of them is.
        label_available_date=peers["known"].transform("max") + pd.Timedelta(days=label.lag_days),
        label=kept["target_change"] >= peers["target_change"].transform("quantile", label.quantile),
    )


def horizon_audit(pairs: pd.DataFrame) -> pd.DataFrame:
    table = pairs.groupby("gap")["kept"].agg(candidates="size", kept="sum").rename_axis("horizon_months")
    return table.assign(excluded=table["candidates"] - table["kept"]).reset_index()


def _refuse_finer_dates(frame: pd.DataFrame, panel: Panel, months: np.ndarray) -> None:
    if len(repeats := np.flatnonzero(months[1:] == months[:-1])):
        row = frame.iloc[repeats[0]]
        raise StudyError(
            f"{panel.path}: {row[panel.entity]} has several rows in {row[panel.date]:%Y-%m}, and a "
            "top_quantile label needs at most one a month. Set panel.frequency to month or quarter."
        )
    dates = frame.loc[frame[IN_UNIVERSE], panel.date].drop_duplicates()
    if (split := dates[pd.Index(MONTH.numbers(dates)).duplicated()]).size:
        warn("split_period", month=split.min())

"""Adds to each row what a further table said at the row's date."""

import pandas as pd

from knowable.calendars import MONTH
from knowable.panel.sources import Sources
from knowable.settings.data import ENTITY, KNOWN_FROM, PERIOD, Join, Panel


def joined(sources: Sources, panel: Panel) -> pd.DataFrame:
    frame = sources.panel
    for number, (join, table) in enumerate(sources.joins, 1):
        if join.known_from:
            found = _as_of(frame[panel.entity], frame[panel.date], table, join)
        else:
            found = table.set_index(ENTITY).reindex(frame[panel.entity]).set_axis(frame.index)
        found = found.drop(columns=[ENTITY, KNOWN_FROM, PERIOD], errors="ignore")
        # Only a column that the config never names can stand in two sources.
        renamed = {name: f"{name}_join{number}" for name in found if name in frame}
        frame = frame.join(found.rename(columns=renamed))
    return frame


def _as_of(entities: pd.Series, dates: pd.Series, table: pd.DataFrame, join: Join) -> pd.DataFrame:
    if join.period:
        # A restatement of an earlier period does not displace a later period that is already out.
        table = table[table[PERIOD] == table.groupby(ENTITY)[PERIOD].cummax()]
    asked = pd.DataFrame({ENTITY: entities, "_date": dates}).sort_values("_date", kind="stable")
    usable_from = pd.Series(join.usable_from(table), dtype=dates.dtype)
    known = table.assign(_date=usable_from).sort_values("_date", kind="stable")
    found = pd.merge_asof(asked, known, on="_date", by=ENTITY).set_axis(asked.index)
    if join.max_age_months:
        found = found[found[KNOWN_FROM] >= MONTH.shifted(found["_date"], -join.max_age_months)]
    return found.drop(columns="_date").reindex(dates.index)

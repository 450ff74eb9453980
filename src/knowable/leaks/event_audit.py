"""Gaps and repeats in the tables of events."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd

from knowable.events.aggregates import aggregate_values, window_starts
from knowable.events.windows import days_of
from knowable.formulas.tree import Aggregate
from knowable.labels.performance import Performance
from knowable.leaks.source_audit import Check
from knowable.panel.event_features import Use, uses
from knowable.panel.sources import Sources
from knowable.reading.table import Kind, read_batches
from knowable.settings.data import IN_UNIVERSE, Panel
from knowable.settings.events import EVENT_DATE, Events
from knowable.settings.study import Study


def event_checks(frame: pd.DataFrame, sources: Sources, study: Study) -> Iterator[Check]:
    rows, label = frame[frame[IN_UNIVERSE]], study.label
    for use in uses(rows, sources, study):
        counts = _gaps(use, rows[study.panel.date]) if use.aggregates else {}
        counts["repeated_events"] = _repeats(use.events, study.panel, sources.folder)
        if isinstance(label, Performance) and label.events == use.events.name:
            counts["late_events"] = label.histories(rows, sources, study.panel).late_events(
                label.horizon_months
            )
        for check, count in counts.items():
            yield {"check": check, "subject": use.events.name, "rows": int(count)}


def _gaps(use: Use, dates: pd.Series) -> dict[str, int]:
    seen = aggregate_values({"": Aggregate(use.events.name, "count")}, use.events, use.table, use.keys, dates)
    first, is_short = days_of(use.table[EVENT_DATE]).min(), np.zeros(len(dates), bool)
    for length in {(one.days, one.months) for one in use.aggregates.values()} - {(0, 0)}:
        is_short |= window_starts(dates, *length, use.events) < first
    return {"no_events": (~(seen[""] > 0)).sum(), "short_history": is_short.sum()}


def _repeats(events: Events, panel: Panel, folder: Path) -> int:
    """Rows that equal an earlier one in every column of the file, used or not."""
    kinds: dict[str, Kind] = dict.fromkeys(events.matched(panel).values(), "id")
    kinds[events.date] = "moment"
    by_dtype: dict[str, Kind] = {"M": "moment", "f": "number"}
    sample = next(read_batches(events, kinds, folder=folder, others=True))
    kinds = {name: by_dtype.get(dtype.kind, "text") for name, dtype in sample.dtypes.items()} | kinds
    batches = read_batches(events, kinds, folder=folder)
    hashes = np.concatenate([pd.util.hash_pandas_object(batch, index=False) for batch in batches])
    hashes.sort()
    return int(np.count_nonzero(hashes[1:] == hashes[:-1]))

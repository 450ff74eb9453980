"""The values of formulas' aggregates."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from knowable.calendars import MONTH
from knowable.events.kernels import Integers
from knowable.events.windows import EVER, Question, Windows, answers, days_of
from knowable.formulas.tree import Aggregate
from knowable.settings.events import Events


def aggregate_values(
    aggregates: Mapping[str, Aggregate],
    events: Events,
    table: pd.DataFrame,
    keys: pd.Series,
    dates: pd.Series,
    threads: int = 1,
) -> dict[str, pd.Series]:
    """Of one table, for the rows with these keys and dates."""
    lengths = sorted({(one.days, one.months) for one in aggregates.values()})
    today = days_of(dates)
    starts = np.array([window_starts(dates, *length, events) for length in lengths])
    limits = today + events.same_day
    questions = [
        Question(
            "last_day" if one.function == "days_since" else one.function,
            lengths.index((one.days, one.months)),
            one.value,
            one.where,
        )
        for one in aggregates.values()
    ]
    windows = Windows(starts, np.broadcast_to(limits, starts.shape), limits, events.lag_days)
    found = answers(table, keys, windows, questions, threads)
    return {
        name: today - answer if one.function == "days_since" else answer
        for (name, one), answer in zip(aggregates.items(), found, strict=True)
    }


def window_starts(dates: pd.Series, days: int, months: int, events: Events) -> Integers:
    """The first day of each row's window."""
    if not (days or months):
        return np.full(len(dates), -EVER)
    return days_of(MONTH.shifted(dates, -months) if months else dates) - days + events.same_day

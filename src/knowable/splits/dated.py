"""Date columns of a DataFrame that a user hands to an estimator."""

from typing import Any

import pandas as pd

from knowable.errors import StudyError, suggestion
from knowable.splits.purge import Dates


def date_column(X: Any, name: str) -> Dates:
    if not isinstance(X, pd.DataFrame):
        raise StudyError(f"X must be a DataFrame with the date column {name!r}; got {type(X).__name__}.")
    if name not in X:
        raise StudyError(f"X has no date column {name!r}. {suggestion(name, X.columns)}")
    # Year-first only: 20240131 would otherwise be nanoseconds, and 01/02/2024 a guess.
    is_typed = pd.api.types.is_datetime64_any_dtype(X[name])
    dates = X[name] if is_typed else pd.to_datetime(X[name].astype(str), format="ISO8601", errors="coerce")
    if dates.isna().any():
        bad = X[name][dates.isna()]
        raise StudyError(f"Column {name!r} holds {bad.iloc[0]!r} at row {bad.index[0]!r}, which is no date.")
    return (dates.dt.tz_localize(None) if dates.dt.tz else dates).to_numpy("datetime64[us]")


def same_zone_dates(X: Any, date: str, available: str) -> tuple[Dates, Dates]:
    """Both date columns, on the clock of the first."""
    zones = [
        getattr(X[name].dtype, "tz", None) for name in (date, available) if name in getattr(X, "columns", ())
    ]
    if len(zones) == 2 and all(zones):
        X = X[[date]].assign(**{available: X[available].dt.tz_convert(zones[0])})
    return date_column(X, date), date_column(X, available)

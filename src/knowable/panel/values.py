"""A column's values: as numbers, or matched against those typed in the config."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from knowable.errors import StudyError
from knowable.text import MISSING_VALUE, as_text, spelling

SYNONYMS = {"true": "1", "false": "0"}


def is_among(column: pd.Series, values: Iterable[str]) -> pd.Series:
    """Letter case and a trailing .0 do not count; leading zeros do.

    >>> is_among(pd.Series(["Bad", "001", "1", None]), ["bad", "1.0"]).tolist()
    [True, False, True, False]
    """
    text, wanted = as_text(column), {folded_value(spelling(value)) for value in values}
    return text.isin([value for value in text.dropna().unique() if folded_value(value) in wanted])


def absent_values(column: pd.Series, values: Iterable[str]) -> list[str]:
    present = set(map(folded_value, as_text(column).dropna().unique()))
    return [value for value in values if folded_value(spelling(value)) not in present]


def commonest(column: pd.Series) -> list[str]:
    return as_text(column).value_counts().index.tolist()


def folded_value(text: str) -> str:
    return SYNONYMS.get(text.casefold(), text.casefold())


def numbers(column: pd.Series, user: str) -> pd.Series:
    if column.dtype.kind not in "fiub" and column.notna().any():
        raise StudyError(
            f"{user} needs numbers, but {column.name!r} holds values such as {column.dropna().iloc[0]!r}. "
            "List it under features.categorical, or derive a number from it."
        )
    return column.astype(float) if column.dtype.kind in "fiub" else pd.Series(np.nan, column.index)


def has_outcome(column: pd.Series) -> pd.Series:
    """R writes NA for an unknown outcome, which is no negative. Among words, "None" may well be one."""
    is_worded = any(folded_value(value) not in {"0", "1", *MISSING_VALUE} for value in commonest(column))
    return column.notna() & ~is_among(column, MISSING_VALUE - {"none"} if is_worded else MISSING_VALUE)

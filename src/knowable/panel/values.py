"""Matching a column against values typed in the config."""

from collections.abc import Iterable

import pandas as pd

from knowable.text import as_text, spelling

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

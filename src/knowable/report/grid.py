"""A table as the page shows it: rounded, translated and of bounded length."""

import datetime as dt
import math
from dataclasses import dataclass
from typing import Any

import pandas as pd

from knowable.wording.bins import rounded_bins
from knowable.wording.words import Wording

MOST_ROWS = 1000
SHARES = {
    "train_clipped",
    "holdout_clipped",
    "holdout_outside",
    "positive_rate",
    "base_rate",
    "ratio",
    "cumulative",
    "density",
    "mean_probability",
    "bad_rate",
    "share",
    "coverage",
    "turnover",
}
AS_WRITTEN = {"C", "learning_rate", "lower_quantile", "upper_quantile", "alpha", "year"}
RETURNS = {"spread", "break_even_cost", "excess_return", "gross", "benchmark", "net"}
TERMS = {
    "sample",
    "part",
    "metric",
    "item",
    "grade",
    "trend",
    "status",
    "verdict",
    "check",
    "party",
    "action",
    "outcome",
}


@dataclass(frozen=True)
class Cell:
    text: str
    number: float | None = None  # to sort by, and align right


def rounded(value: float) -> str:
    """
    >>> [rounded(value) for value in (0.123456, 12.3456, 12345.6, 0.0000123, 1e-17, 0)]
    ['0.1235', '12.35', '12,346', '1.2e-05', '0', '0']
    """
    size = abs(value)
    if size < 1e-12:
        return "0"
    return format(
        value, ",.0f" if size >= 1000 else ".2f" if size >= 10 else ".4f" if size >= 5e-5 else ".1e"
    )


def grid(table: pd.DataFrame, words: Wording) -> list[list[Cell]]:
    table = table.head(MOST_ROWS)
    if "bin" in table and len(table):
        table = table.assign(
            bin=table.groupby("feature")["bin"].transform(lambda b: rounded_bins(b.tolist(), words))
        )
    return [
        [_cell(*named, words) for named in zip(table, row, strict=True)]
        for row in table.itertuples(index=False)
    ]


def _cell(column: str, value: Any, words: Wording) -> Cell:
    if isinstance(value, bool):
        return Cell(words("affirm" if value else "deny"))
    if isinstance(value, str | dt.date):
        return Cell(words.get("term", value).replace("_", " ") if column in TERMS else str(value))
    if value is None or math.isnan(value):
        return Cell("–")
    if column in RETURNS:
        return Cell(f"{value:.3%}", value)
    if column in SHARES:
        return Cell(f"{value:.2%}", value)
    if column in AS_WRITTEN or column in ("blocks", "degrees", "components"):
        return Cell(f"{value:g}", value)
    if column == "points" or column.endswith("_seconds"):
        return Cell(f"{value:.1f}" if column == "points" else f"{value:.2f}", value)
    return Cell(f"{value:,}" if isinstance(value, int) else rounded(value), value)

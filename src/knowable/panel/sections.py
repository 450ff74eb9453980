"""`neutralise` and `normalise`, within each date."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

from knowable.formulas.engine.groups import Groups
from knowable.formulas.engine.sections import average_rank, cs_count, cs_residual, cs_winsor, cs_zscore
from knowable.notices import warn

Floats = NDArray[np.float64]
MOST_CODES = 400  # so few whole numbers may well be the codes of industries


def neutralised(dates: Groups, others: pd.DataFrame) -> Callable[[ArrayLike], Floats]:
    """Gives what least squares on the others leaves of a column. Text enters as dummies."""
    for name, column in others.select_dtypes("number").items():
        if 2 < len(levels := column.dropna().unique()) <= MOST_CODES and (levels % 1 == 0).all():
            warn("numbered_groups", column=name, count=len(levels))
    numbers = [column.to_numpy(float) for _, column in others.items() if column.dtype.kind in "fiub"]
    codes = [
        pd.factorize(column, sort=True)[0] for _, column in others.items() if column.dtype.kind not in "fiub"
    ]
    return lambda values: cs_residual(dates, values, numbers, codes)


def normalised(dates: Groups, values: ArrayLike, how: str) -> Floats:
    """A missing value becomes 0, the middle, unless nothing is normalised."""
    if how == "none":
        return np.asarray(values, float)
    if how == "zscore":
        return np.nan_to_num(cs_zscore(dates, cs_winsor(dates, values, 3)))
    count = cs_count(dates, values)
    return np.nan_to_num((2 * average_rank(dates, values) - count - 1) * (0.5 / (count + 1)))


def within_dates(values: pd.DataFrame, dates: pd.Series, others: pd.DataFrame, how: str) -> dict[str, Floats]:
    groups = Groups.of(pd.factorize(dates)[0])
    residual = neutralised(groups, others) if others.shape[1] else np.asarray
    return {str(name): normalised(groups, residual(column), how) for name, column in values.items()}

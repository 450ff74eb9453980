"""Values in new rows that training never saw the like of."""

import pandas as pd

from knowable.notices import warn


def warn_of_surprises(new: pd.DataFrame, train: pd.DataFrame) -> None:
    for name, values in new.items():
        seen = train[name]
        if (blank := values.isna().sum()) and seen.notna().all():
            warn("new_blanks", feature=name, rows=blank)
        if values.dtype.kind != "f":
            continue
        # Far is a whole range beyond the range. A heavy tail may pass its old maximum a little.
        low, high = seen.min(), seen.max()
        if far := ((values < 2 * low - high) | (values > 2 * high - low)).sum():
            warn("far_outside", feature=name, rows=far, low=low, high=high)
        # Shares in place of percentages all fall inside, at one end.
        lowest, highest = seen.quantile([0.01, 0.99])
        if (strays := ((values < lowest) | (values > highest)).sum()) > max(far, 9, values.count() / 2):
            warn("mostly_outside", feature=name, rows=strays, low=lowest, high=highest)

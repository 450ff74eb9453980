"""One spelling for each value, whatever file or type it came in."""

import datetime as dt
import re

import numpy as np
import pandas as pd

WHOLE = re.compile(r"(-?(?:0|[1-9][0-9]*))\.0+")


def as_text(values: pd.Series) -> pd.Series:
    """Stripped text, with whole numbers written without ".0" and NaN for missing.

    >>> as_text(pd.Series([36.0, 0.5, None, " A "])).tolist()
    ['36', '0.5', nan, 'A']
    """
    codes, distinct = pd.factorize(values)
    spelled = pd.array([spelling(value) or None for value in distinct.to_numpy()], dtype="str")
    return pd.Series(spelled.take(codes, allow_fill=True), index=values.index, name=values.name)


def spelling(value: object) -> str:
    if isinstance(value, dt.datetime | np.datetime64):
        return str(pd.Timestamp(value).tz_localize(None)).removesuffix(" 00:00:00")
    text = str(value).strip()
    return whole[1] if (whole := WHOLE.fullmatch(text)) else text

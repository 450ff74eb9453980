"""Guesses at which columns of a file of daily bars are which."""

import re

import pandas as pd

NAMES = {
    "open": "open|openprice|opnprc|开盘价?",
    "high": "high|highprice|hiprc|最高价?",
    "low": "low|lowprice|loprc|最低价?",
    "close": "close|closeprice|clsprc|收盘价?",
    "preclose": "preclose|prevclose|previousclose|precloseprice|[前昨]收盘?价?",
    "factor": "adjfactor|factor|复权因子",
    "adjusted": "adjclose|adjustedclose",
    "volume": "vol|volume|dnshrtrd|成交量",
    "amount": "amount|money|totalturnover|dnvaltrd|成交金?额",
    "trades": "tradestatus|trading|istrading|交易状态",
    "suspended": "paused|suspended|issuspended|(是否)?停牌",
    "st": "isst|st|是否st",
}


def bar_columns(sample: pd.DataFrame) -> dict[str, str]:
    """By role; nothing unless there are a close and two of open, high and low."""
    plain = {name: re.sub(r"[\s_$.-]|[(（].*", "", name).lower() for name in sample.select_dtypes("float")}
    found = {
        role: name for role in NAMES for name in reversed(plain) if re.fullmatch(NAMES[role], plain[name])
    }
    for flag in found.keys() & {"trades", "suspended", "st"}:
        if not sample[found[flag]].dropna().isin([0, 1]).all():
            del found[flag]
    return found if "close" in found and len(found.keys() & {"open", "high", "low"}) > 1 else {}

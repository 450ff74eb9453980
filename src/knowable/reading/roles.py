"""Guesses at what a file's columns are for, from their names and a sample of rows."""

import re

import pandas as pd

from knowable.reading.numbers import possible_marks
from knowable.text import as_text

MOST_CATEGORIES = 500
MOST_OUTCOMES = 12
LONGEST_CATEGORY = 60


def _words(english: str, chinese: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])({english})(?![a-z])|{chinese}")


ID = _words(
    "id|uuid|ticker|symbol|permno|gvkey|stkcd|isin|cusip|sedol|entity",
    "编号|序号|合同号|借据号|客户号|身份证",
)
CODE = _words("code|windcode|zip|zipcode|postcode", "代码|编码|邮编")
FREE_TEXT = _words("name|url|desc|description|comments?|remarks?|notes?|title", "名称|简称|姓名|备注|描述")
DATE = _words(
    "date|datetime|datadate|day|dt|d|time|month|period|trddt|trdmnt|accper", "日期|时间|月份|年月|报告期|日$"
)
ROW_DATE = _words(
    r"^date$|trade|tradedate|trddt|trdmnt|issued?|apply|application|origination|funded|as of",
    "^日期$|交易|放款|申请",
)
OTHER_DATE = _words(
    "list|listing|listdt|delist|ipo|birth|dob|last|next|earliest|maturity|due|default|settlement|closed?",
    "上市|退市|成立|出生|到期|结清|违约|最后",
)
DEFAULT_DATE = _words("default|defaulted|charge off|chargeoff|write off|writeoff", "违约|核销")
LAST_PAYMENT = _words("last (pymnt|pay|payment|repayment)", "(最后|最近).*还款")
PERIOD = _words("year|yr|quarter|month|vintage", "年份|年度|季度|月份")
SIZE = _words("market cap|mktcap|total mv|market value|msmvttl", "总市值")
PRICE = _words("cap|mv|close|clsprc|price|prc|nav", "市值|收盘|现价|净值")
OUTCOME = _words(
    "label|target|^y$|default|defaulted|bad|outcome|loan status|creditability|risk performance|fraud|churn",
    "违约|标签|好坏|是否逾期|不良|贷款状态",
)
BAD = _words("bad|charged off|default|defaulted|written off", "^违约|^逾期|^已?核销|^坏|^不良")
YES = _words("^(1|true|yes|y)$", "^是$")
UNRESOLVED = _words("current|late|grace|issued|pending|open", "还款中|未到期")
WEIGHT = _words("^((sample|sampling|case|obs|row|freq) ?)?(weights?|wgt|wt)$", "^(样本|抽样)?权重$")
HINDSIGHT = _words(
    "recovery|recoveries|total pymnt|total rec|out prncp|last pymnt|last fico|settlement|hardship|"
    "next|fwd|forward|future",
    "回收|已还|催收|核销|未来|下期",
)


def says(pattern: re.Pattern[str], name: str) -> bool:
    """
    >>> says(ID, "LoanID"), says(ID, "order_book_id"), says(ID, "paid")
    (True, True, False)
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|[_.\s-]+", " ", name)
    return bool(pattern.search(spaced.lower()))


def date_candidates(sample: pd.DataFrame) -> list[str]:
    """The likeliest first. A listing or a birth does not date the row."""
    names = [name for name in sample if sample[name].dtype.kind == "M" or says(DATE, name)]
    return sorted((name for name in names if not says(OTHER_DATE, name)), key=lambda n: not says(ROW_DATE, n))


def event_column(sample: pd.DataFrame) -> str | None:
    """The date that best tells when a bad loan went bad."""
    dates = [
        name
        for name in sample
        if sample[name].dtype.kind == "M" or (says(DATE, name) and sample[name].dtype == "str")
    ]
    return next(
        (name for pattern in (DEFAULT_DATE, LAST_PAYMENT) for name in dates if says(pattern, name)), None
    )


def entity_column(sample: pd.DataFrame, date: str | None) -> str | None:
    named = [name for pattern in (ID, CODE) for name in sample if says(pattern, name)]
    # In a panel, the first column of text may be the id under any name.
    texts = [name for name in sample if date and sample[name].dtype == "str"][:1]
    ids = [
        name
        for name in [*named, *texts]
        if name != date and sample[name].notna().all() and not sample.duplicated([name, date or name]).any()
    ]
    # A panel may number its rows as well as name its companies.
    followed = [name for name in ids if 3 * sample[name].nunique() <= len(sample)]
    return next(iter(followed + ids), None)


def outcome_column(sample: pd.DataFrame, keys: list[str], by_name_only: bool) -> str | None:
    counts = {
        name: sample[name].nunique()
        for name in reversed(sample.columns)
        if name not in keys and not says(WEIGHT, name)
    }
    few = sorted((name for name in counts if 2 <= counts[name] <= MOST_OUTCOMES), key=counts.__getitem__)
    likely = [name for name in few if says(OUTCOME, name)]
    if not by_name_only:
        texts = [name for name in few if sample[name].dtype == "str"]
        likely += [name for name in texts if any(says(BAD, text) for text in sample[name].dropna().unique())]
        likely += [name for name in few if counts[name] == 2]
    return next(iter(likely), None)


def outcome_values(values: pd.Series) -> tuple[list[str], list[str] | None]:
    """The values that count as 1, and those that count as 0 if some outcomes are still open."""
    commonest_first = list(values.value_counts().index)
    bad = [
        value
        for value in commonest_first
        if (says(BAD, value) or says(YES, value)) and not re.match("(?i)no[nt ]", value)
    ]
    positive = bad if 0 < len(bad) < len(commonest_first) else commonest_first[-1:]
    rest = [value for value in commonest_first if value not in positive]
    resolved = [value for value in rest if not says(UNRESOLVED, value)]
    return positive, resolved if resolved and resolved != rest else None


def price_column(sample: pd.DataFrame, keys: list[str]) -> str | None:
    numbers = [name for name in sample if name not in keys and sample[name].dtype == float]
    named = [name for pattern in (SIZE, PRICE) for name in numbers if says(pattern, name)]
    return next((name for name in [*named, *numbers] if (sample[name] > 0).mean() > 0.5), None)


def is_category(name: str, values: pd.Series) -> bool:
    return values.dtype == "str" or says(CODE, name) or says(ID, name)


def reason_against(name: str, values: pd.Series, entities: int) -> str | None:
    """Why a column makes no feature."""
    present = values.dropna()
    distinct = present.nunique()
    if len(present) <= 0.05 * len(values):
        return "almost always missing"
    if distinct == 1:
        return "constant"
    if values.dtype.kind == "M":
        return "a date"
    if says(PERIOD, name) and says(ROW_DATE, name):
        return "restates the row's date, so later rows lie outside what was learned"
    if says(HINDSIGHT, name):
        return "may be recorded after the outcome"
    if says(WEIGHT, name) and values.dtype == float and (present > 0).all():
        return "seems to weigh the rows of a sample, and such weights often give the outcome away"
    if says(ID, name) and (2 * distinct > entities or 10 * distinct > len(present)):
        return "an id"
    if not is_category(name, values):
        return "a count of the rows" if (values.diff().dropna() == 1).all() else None
    texts = as_text(present.drop_duplicates()[:MOST_CATEGORIES])
    numbers = sum(bool(possible_marks(text)) and not text.isdecimal() for text in texts)
    if distinct > 20 and 2 * numbers > len(texts):
        return "numbers, of which some cannot be read; as a numeric feature, a run names the first"
    is_prose = texts.str.len().mean() > LONGEST_CATEGORY or (
        says(FREE_TEXT, name) and 2 * distinct > entities
    )
    if is_prose or distinct > min(MOST_CATEGORIES, len(present) / 2):
        return "free text or an id"
    return None

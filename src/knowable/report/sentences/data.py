"""The section `data`."""

import re

import pandas as pd

from knowable.report.sentences.facts import Context, Phrases, facts_of

MARKET_CAP = re.compile(r"cap|mv$|^mv|mkt_?val|market_?value|市值", re.IGNORECASE)


def horizon_audit(table: pd.DataFrame, context: Context) -> Phrases:
    yield "sentence", facts_of(table)
    if MARKET_CAP.search(getattr(context.study.label, "column", "")):
        yield "caution_market_cap", {}


def data_audit(table: pd.DataFrame, context: Context) -> Phrases:
    yield "sentence", {"checks": len(table), "found": (table["rows"] > 0).sum()}


def data_audit_shown(table: pd.DataFrame, context: Context) -> pd.DataFrame:
    return table.assign(message=list(map(context.words.check, context.facts["data_checks"])))


def leak_audit(table: pd.DataFrame, context: Context) -> Phrases:
    leaking = table.loc[table["status"] == "leak", "subject"].unique().tolist()
    counts = {"dates": table["decision_date"].nunique(), "values": table["rows_compared"].sum()}
    yield "found" if leaking else "sentence", counts | {"subjects": context.words.names(leaking)}


def leak_audit_shown(table: pd.DataFrame, context: Context) -> pd.DataFrame:
    return table.sort_values("rows_changed", ascending=False, kind="stable")


def return_audit(table: pd.DataFrame, context: Context) -> Phrases:
    yield "sentence", dict(zip(table["outcome"], table["rows"], strict=True)) | {"total": table["rows"].sum()}

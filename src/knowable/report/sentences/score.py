"""The section `score`."""

import numpy as np
import pandas as pd

from knowable.report.sentences.facts import Context, Phrases, exact_share, items_of
from knowable.report.sentences.holdout import verdict
from knowable.report.sentences.model import grid_search

__all__ = ["grid_search", "verdict"]


def top_bucket(table: pd.DataFrame, context: Context) -> Phrases:
    means = (paid := table.dropna())[["turnover", "net"]].mean().to_dict()
    excess, cost = (paid["gross"] - paid["benchmark"]).mean(), getattr(context.study.label, "cost", 0)
    yield "sentence" if len(paid) else "no_top", means | {"excess": excess, "cost": exact_share(cost)}


def walk_forward(table: pd.DataFrame, context: Context) -> Phrases:
    refits = (table["fit_rows"].diff() != 0).sum()
    yield "of_returns", {"refits": refits, "dates": len(table), "above": (table["rank_ic"] > 0).sum()}


def holdout(table: pd.DataFrame, context: Context) -> Phrases:
    if table["value"].notna().all():
        yield "of_returns", items_of(table)


def factor_holdout(table: pd.DataFrame, context: Context) -> Phrases:
    signs = table["feature"].map(np.sign(context.tables["factor_summary"].set_index("feature")["rank_ic"]))
    sure = ((signs * table["low"] > 0) & (signs * table["high"] > 0)).sum()
    yield "sentence", {"total": len(table), "same": (signs * table["rank_ic"] > 0).sum(), "sure": sure}

"""For each table, the phrases that read its numbers. A function has its table's name."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

import pandas as pd

from knowable.settings.study import Study
from knowable.wording.words import Wording

Phrases = Iterator[tuple[str, dict[str, Any]]]
READINGS: dict[str, Callable[[pd.DataFrame, "Context"], Phrases]] = {}


@dataclass(frozen=True)
class Context:
    study: Study
    tables: dict[str, pd.DataFrame]
    facts: dict[str, Any]
    words: Wording


def reading(
    function: Callable[[pd.DataFrame, Context], Phrases],
) -> Callable[[pd.DataFrame, Context], Phrases]:
    READINGS[function.__name__] = function
    return function


def _top(table: pd.DataFrame, by: pd.Series) -> dict[str, Any]:
    return table.loc[by.fillna(-float("inf")).idxmax()].to_dict()


def _common(bins: pd.DataFrame) -> pd.DataFrame:
    """Without the bins of a few rows, whose extremes are noise."""
    return bins[
        bins["rows"]
        >= bins.groupby("feature")["rows"].transform(lambda rows: min(rows.sum() / 100, rows.max()))
    ]


def _items(table: pd.DataFrame) -> dict[str, Any]:
    return dict(zip(table.iloc[:, 0], table["value"], strict=True))


@reading
def horizon_audit(table: pd.DataFrame, context: Context) -> Phrases:
    yield "horizon_audit", table[["candidates", "kept", "excluded"]].sum().to_dict()


@reading
def data_audit(table: pd.DataFrame, context: Context) -> Phrases:
    yield "data_audit", {"checks": len(table), "found": (table["rows"] > 0).sum()}


@reading
def leak_audit(table: pd.DataFrame, context: Context) -> Phrases:
    leaking = table.loc[table["status"] == "leak", "subject"].unique().tolist()
    counts = {"dates": table["decision_date"].nunique(), "values": table["rows_compared"].sum()}
    yield "leak_audit_found" if leaking else "leak_audit", counts | {"subjects": context.words.names(leaking)}


@reading
def split_audit(table: pd.DataFrame, context: Context) -> Phrases:
    train, holdout = table.head(2).to_dict("records")
    yield (
        "split_audit" if context.study.panel.date else "split_audit_undated",
        {"train": train, "holdout": holdout},
    )


@reading
def time_fold_audit(table: pd.DataFrame, context: Context) -> Phrases:
    illegal = table["illegal_labels"].sum() + table["illegal_features"].sum()
    yield (
        "time_fold_audit",
        {
            "folds": len(table),
            "least": table["fit_rows"].min(),
            "most": table["fit_rows"].max(),
            "purged": table["purged"].sum(),
            "illegal": illegal,
        },
    )


@reading
def oof_fold_audit(table: pd.DataFrame, context: Context) -> Phrases:
    yield "oof_fold_audit", table[["validation_rows", "illegal_labels"]].sum().to_dict()
    if context.study.transforms.audit_rows == "complete":
        yield "complete_rows", {}


@reading
def groupkfold_audit(table: pd.DataFrame, context: Context) -> Phrases:
    yield (
        "groupkfold_audit",
        {"overlap": table["entity_overlap"].sum(), "later": table["later_fit_rows"].max()},
    )


@reading
def winsor_audit(table: pd.DataFrame, context: Context) -> Phrases:
    yield (
        "winsor_audit" if table["holdout_clipped"].max() > 0 else "nothing_clipped",
        _top(table, table["holdout_clipped"]),
    )


@reading
def winsor_sensitivity(table: pd.DataFrame, context: Context) -> Phrases:
    key = "winsor_idle" if context.study.model.configured.encoding == "woe" else "winsor_sensitivity"
    yield key, {"low": table["roc_auc"].min(), "high": table["roc_auc"].max()}


@reading
def scaling_audit(table: pd.DataFrame, context: Context) -> Phrases:
    yield (
        "scaling_audit",
        _top(table, table["zscore"]) | {"outside": (table["holdout_outside"] > 0).sum(), "total": len(table)},
    )
    if constant := table.loc[table["constant"], "feature"].tolist():
        yield "constant", {"features": context.words.names(constant)}


@reading
def encoding_comparison(table: pd.DataFrame, context: Context) -> Phrases:
    mean = (table["mean_abs_difference"] * table["rows"]).sum() / table["rows"].sum()
    yield "encoding_comparison", _top(table, table["mean_abs_difference"]) | {"mean": mean}


def _needed(context: Context) -> int:
    """How many components it takes to reach `pca_variance`."""
    cumulative = context.tables["pca_variance"]["cumulative"]
    return min((cumulative < context.study.transforms.pca_variance - 1e-12).sum() + 1, len(cumulative))


@reading
def pca_variance(table: pd.DataFrame, context: Context) -> Phrases:
    goal, needed = context.study.transforms.pca_variance, _needed(context)
    yield (
        "pca_variance",
        {"needed": needed, "total": len(table), "goal": goal, "first": table["ratio"].iloc[0]},
    )


@reading
def pca_loadings(table: pd.DataFrame, context: Context) -> Phrases:
    yield "pca_loadings", _top(table, table["PC1"])


@reading
def pca_stability(table: pd.DataFrame, context: Context) -> Phrases:
    first = table.loc[table["component"] == "PC1", "agreement"].min()
    kept = table[table["component"].isin(context.tables["pca_variance"]["component"].head(_needed(context)))]
    yield "pca_stability", _top(kept, -kept["agreement"]) | {"first": first}


@reading
def feature_screening(table: pd.DataFrame, context: Context) -> Phrases:
    yield (
        "feature_screening",
        _top(table, table["iv"]) | {"passed": table["selected"].sum(), "total": len(table)},
    )
    if suspicious := table.loc[table["grade"] == "suspicious", "feature"].tolist():
        yield "suspicious", {"features": context.words.names(suspicious)}
    if context.facts["choice"]["model"]["select"] == "all" and not table["selected"].all():
        yield "screening_unused", {}


@reading
def woe_bins(table: pd.DataFrame, context: Context) -> Phrases:
    riskiest = _top(common := _common(table), common["woe"])
    yield "woe_bins", riskiest | {"bins": len(table), "features": table["feature"].nunique()}


@reading
def woe_stability(table: pd.DataFrame, context: Context) -> Phrases:
    broken = table.loc[~table["holds"], "feature"].unique().tolist()
    yield (
        "woe_stability_broken" if broken else "woe_stability",
        {"count": len(broken), "total": table["feature"].nunique(), "features": context.words.names(broken)},
    )


@reading
def feature_correlation(table: pd.DataFrame, context: Context) -> Phrases:
    if table["woe_r"].notna().any():
        yield "feature_correlation", _top(table, table["woe_r"].abs())
    else:
        yield "no_correlation", {}


@reading
def binning_comparison(table: pd.DataFrame, context: Context) -> Phrases:
    totals = table.groupby("method", as_index=False)[["iv", "validation_iv"]].sum()
    yield (
        "binning_comparison" if totals["iv"].max() > 0 else "no_iv",
        {"fitted": _top(totals, totals["iv"]), "validated": _top(totals, totals["validation_iv"])},
    )


@reading
def grid_search(table: pd.DataFrame, context: Context) -> Phrases:
    metric, chosen = context.study.model.metric, context.facts["choice"]["model"]
    settings = [f"{key} = {chosen[key]}" for key in table if key in chosen] or [chosen["estimator"]]
    scores = {
        "metric": context.words.heading(metric),
        "best": table[metric].max(),
        "worst": table[metric].min(),
    }
    yield "grid_search", scores | {"count": len(table), "settings": context.words.names(settings, 12)}


@reading
def class_weights(table: pd.DataFrame, context: Context) -> Phrases:
    yield (
        "class_weights",
        {
            "common": table["weight"].min(),
            "rare": table["weight"].max(),
            "share": table["rows"].min() / table["rows"].sum(),
        },
    )
    yield f"weights_{context.facts['choice']['model']['class_weight']}", {}


@reading
def pipeline_audit(table: pd.DataFrame, context: Context) -> Phrases:
    yield "pipeline_audit", _items(table)


@reading
def fitted_state(table: pd.DataFrame, context: Context) -> Phrases:
    yield (
        "fitted_state",
        {"count": len(table), "steps": context.words.names(table["step"].unique().tolist(), 9)},
    )


@reading
def sparse_memory(table: pd.DataFrame, context: Context) -> Phrases:
    csr, dense = table["bytes"]
    yield "sparse_memory", {"csr": csr, "dense": dense, "density": table["density"].iloc[0]}


@reading
def parallel_timing(table: pd.DataFrame, context: Context) -> Phrases:
    one, most = table.iloc[0].to_dict(), table.iloc[-1].to_dict()
    yield "parallel_timing" if len(table) > 1 else "one_worker", {"one": one, "most": most}


@reading
def resource_plan(table: pd.DataFrame, context: Context) -> Phrases:
    yield "resource_plan", _items(table)


@reading
def holdout(table: pd.DataFrame, context: Context) -> Phrases:
    scores = _items(table)
    yield "holdout", scores
    yield (
        "none_flagged" if pd.isna(scores["precision"]) else "threshold",
        scores | vars(context.study.model.costs),
    )


@reading
def walk_forward(table: pd.DataFrame, context: Context) -> Phrases:
    aucs = table["roc_auc"].dropna()
    yield (
        "walk_forward",
        {"dates": len(aucs), "low": aucs.min(), "high": aucs.max(), "above": (aucs > 0.5).sum()},
    )


@reading
def verdict(table: pd.DataFrame, context: Context) -> Phrases:
    yield "verdict", {"sentence": context.words.verdict(table.iloc[0].to_dict())}


@reading
def scorecard(table: pd.DataFrame, context: Context) -> Phrases:
    points = table.groupby("feature")["points"].agg(["min", "max"])
    common = _common(table).groupby("feature")["points"]
    spread = common.max() - common.min()
    yield (
        "scorecard",
        vars(context.study.scorecard)
        | {
            "low": points["min"].sum(),
            "high": points["max"].sum(),
            "feature": spread.idxmax(),
            "spread": spread.max(),
        },
    )


@reading
def score_bands(table: pd.DataFrame, context: Context) -> Phrases:
    later = table[table["part"] == "holdout"]
    rates = later["positive_rate"].dropna()
    yield (
        "score_bands" if len(rates) > 1 else "one_band",
        {"riskiest": rates.iloc[0], "safest": rates.iloc[-1], "psi": later["psi"].sum()},
    )


@reading
def federated_iv(table: pd.DataFrame, context: Context) -> Phrases:
    theirs = table[table["party"] == "peer"]
    useful = ((theirs["grade"] != "none") & (theirs["iv"] > theirs["noise_iv"])).sum()
    yield "federated_iv", _top(theirs, theirs["iv"]) | {"total": len(theirs), "useful": useful}
    if suspicious := theirs.loc[theirs["grade"] == "suspicious", "feature"].tolist():
        yield "suspicious", {"features": context.words.names(suspicious)}


@reading
def federated_bins(table: pd.DataFrame, context: Context) -> Phrases:
    theirs = table[table["party"] == "peer"]
    rows = theirs.groupby("feature")["rows"].sum()
    yield "federated_bins", {"features": len(rows), "rows": rows.max(), "bins": len(theirs)}


@reading
def federated_pearson(table: pd.DataFrame, context: Context) -> Phrases:
    yield "federated_pearson", _top(table, table["r"].abs())

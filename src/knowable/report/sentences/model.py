"""The section `model`."""

import pandas as pd

from knowable.report.sentences.facts import Context, Phrases


def grid_search(table: pd.DataFrame, context: Context) -> Phrases:
    metric, chosen = context.study.model.metric, context.facts["choice"]["model"]
    settings = [
        f"{key} = {'null' if chosen[key] is None else chosen[key]}" for key in table if key in chosen
    ] or [chosen["estimator"]]
    scores = {
        "metric": context.words.heading(metric),
        "best": table[metric].max(),
        "worst": table[metric].min(),
    }
    yield "sentence", scores | {"count": len(table), "settings": context.words.names(settings, 12)}


def class_weights(table: pd.DataFrame, context: Context) -> Phrases:
    sizes = table.get("total_weight", table["rows"])
    yield (
        "sentence",
        {
            "common": table["weight"].min(),
            "rare": table["weight"].max(),
            "share": sizes.min() / sizes.sum(),
        },
    )
    yield f"weights_{context.facts['choice']['model']['class_weight']}", {}


def stepwise(table: pd.DataFrame, context: Context) -> Phrases:
    left_out = int((table["action"] == "skip").sum())
    chosen = table["feature"].nunique() - left_out
    yield "sentence", context.facts["choice"]["model"] | {"chosen": chosen, "total": chosen + left_out}
    if separating := table.loc[table["reason"] == "separation", "feature"].tolist():
        yield "caution_separation", {"features": context.words.names(separating)}


def stepwise_shown(table: pd.DataFrame, context: Context) -> pd.DataFrame:
    return table.assign(reason=[context.words(f"reason.{code}") for code in table["reason"]])


def coefficients(table: pd.DataFrame, context: Context) -> Phrases:
    features, chosen = table.iloc[1:], context.facts["choice"]["model"]
    if features["coefficient"].isna().all():
        yield "no_fit", {}
        return
    yield "sentence", {"p": features["p"].max(), "vif": features["vif"].max(), "count": len(features)}
    if wrong := features.loc[features["coefficient"] < -1e-6, "feature"].tolist():
        yield "wrong_sign", {"features": context.words.names(wrong)}
    if chosen["C"] is not None or chosen["class_weight"] != "none" or chosen["resample"] != "none":
        yield "caution_other_fit", {}


def fitted_state(table: pd.DataFrame, context: Context) -> Phrases:
    yield "sentence", {"count": len(table), "steps": context.words.names(table["step"].unique().tolist(), 9)}


def sparse_memory(table: pd.DataFrame, context: Context) -> Phrases:
    csr, dense = table["bytes"]
    yield "sentence", {"csr": csr, "dense": dense, "density": table["density"].iloc[0]}


def parallel_timing(table: pd.DataFrame, context: Context) -> Phrases:
    one, most = table.iloc[0].to_dict(), table.iloc[-1].to_dict()
    yield "sentence" if len(table) > 1 else "one_worker", {"one": one, "most": most}
    if len(table) > 1:
        yield "caution_workers", {}

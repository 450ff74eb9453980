"""The section `model`."""

import pandas as pd

from knowable.report.sentences.facts import Context, Phrases


def grid_search(table: pd.DataFrame, context: Context) -> Phrases:
    metric, chosen = context.study.model.metric, context.facts["choice"]["model"]
    settings = [f"{key} = {chosen[key]}" for key in table if key in chosen] or [chosen["estimator"]]
    scores = {
        "metric": context.words.heading(metric),
        "best": table[metric].max(),
        "worst": table[metric].min(),
    }
    yield "sentence", scores | {"count": len(table), "settings": context.words.names(settings, 12)}


def class_weights(table: pd.DataFrame, context: Context) -> Phrases:
    yield (
        "sentence",
        {
            "common": table["weight"].min(),
            "rare": table["weight"].max(),
            "share": table["rows"].min() / table["rows"].sum(),
        },
    )
    yield f"weights_{context.facts['choice']['model']['class_weight']}", {}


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

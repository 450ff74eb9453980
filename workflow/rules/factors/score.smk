# The factors combined into one score.

FACTORS = RANKS | ({} if study.features.normalise == "rank" else of_every_group("factors"))
FITTING = ["split", "label.buckets", "label.horizon", "features.normalise", "screening", "seed"]


use rule heavy as model_sums with:
    input:
        **FACTORS,
    output:
        sums="results/data/model_sums.npy",
    threads: 1
    resources:
        **STREAMING,
    params:
        settings=uses("split", "label.buckets", "features.normalise", groups=NAMES),


FITTER = FACTORS | {"sums": rules.model_sums.output.sums, "rank_sums": rules.rank_sums.output.sums}


use rule heavy as factor_walk_forward with:
    input:
        **FITTER,
    output:
        top=table("top_bucket", "score", key=["date"]),
        table=table("walk_forward", "score", key=["date"]),
        verdict=table("verdict", "score", key=[]),
        scores="results/data/scores.parquet",
    threads: 1
    resources:
        **STREAMING,
    params:
        settings=uses(*FITTING, "label.cost", "model.configured", groups=NAMES),


use rule small as score_figures with:
    input:
        top=rules.factor_walk_forward.output.top,
        scores=rules.factor_walk_forward.output.table,
        dates=MARKET["dates"],
    output:
        top=figure("top_bucket", beside="top_bucket"),
        rank_ic=figure("cumulative_ic", beside="walk_forward"),
    resources:
        **STREAMING,
    params:
        settings=uses("language", "label.horizon", "split.holdout_start"),


use rule heavy as factor_search with:
    input:
        **FITTER,
    output:
        table=table("grid_search", "score", key=study.model.searched),
        choice="results/model/choice.json",
        model="results/model/factors.json",
        regressor="results/model/regressor.skops",
    threads: 1
    resources:
        **STREAMING,
    params:
        settings=uses(*FITTING, "model.candidates", "model.searched", groups=NAMES),


use rule heavy as factor_holdout with:
    input:
        **FITTER,
        model=rules.factor_search.output.model,
        regressor=rules.factor_search.output.regressor,
        summary=rules.factor_summary.output.table,
    output:
        table=table("holdout", "score", key=["metric"]),
        each=table("factor_holdout", "score", key=["feature"]),
        predictions="results/data/predictions.parquet",
        look="results/data/look.json",
    threads: 1
    resources:
        **STREAMING,
    params:
        settings=uses(*FITTING, "label.identity", groups=NAMES),

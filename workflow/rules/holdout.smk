# The chosen model, refitted on the training set and scored last.


rule fit:
    input:
        **ROWS,
        choice=rules.search.output.choice,
    output:
        pipeline="results/model/pipeline.skops",
        predictions="results/data/predictions.parquet",
    log:
        "logs/fit.log",
    threads: 1
    resources:
        **needs(fits=1),
    params:
        settings=uses("search_preparation"),
    run:
        conductor.run(rule, threads)


rule holdout:
    input:
        predictions=rules.fit.output.predictions,
        validation=rules.search.output.validation,
    output:
        table=table("holdout", "holdout", key=["metric"]),
        look="results/data/look.json",
    log:
        "logs/holdout.log",
    localrule: SMALL
    threads: 1
    resources:
        **needs(),
    params:
        settings=uses("model.costs", "label.kind", "label.column", "label.horizon_months"),
    run:
        conductor.run(rule, threads)


rule inspect_pipeline:
    input:
        **ROWS,
        pipeline=rules.fit.output.pipeline,
    output:
        audit=table("pipeline_audit", "model", key=["item"]),
        state=table("fitted_state", "model", key=["step", "feature", "parameter"]),
        memory=table("sparse_memory", "model", key=["layout"]),
    log:
        "logs/inspect_pipeline.log",
    localrule: SMALL
    threads: 1
    resources:
        **needs(),
    run:
        conductor.run(rule, threads)


if any(candidate.has_scorecard for candidate in study.model.candidates):

    rule scorecard:
        input:
            **ROWS,
            pipeline=rules.fit.output.pipeline,
        output:
            table=table("scorecard", "holdout", key=["feature", "bin"]),
            json="results/model/scorecard.json",
            sql="results/model/scorecard.sql",
        log:
            "logs/scorecard.log",
        localrule: SMALL
        threads: 1
        resources:
            **needs(),
        params:
            settings=uses("scorecard"),
        run:
            conductor.run(rule, threads)

    rule score_bands:
        input:
            **ROWS,
            pipeline=rules.fit.output.pipeline,
            look=rules.holdout.output.look,
        output:
            table=table("score_bands", "holdout", key=["part", "band"]),
        log:
            "logs/score_bands.log",
        localrule: SMALL
        threads: 1
        resources:
            **needs(),
        run:
            conductor.run(rule, threads)

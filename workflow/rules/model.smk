# The search, and the audits that refit the configured model.


FITS = len(study.model.candidates) * study.split.folds


rule fit_memory:
    input:
        **ROWS,
    output:
        peak=".knowable/measured/fit_memory.json",
    log:
        "logs/fit_memory.log",
    threads: 1
    resources:
        **needs(fits=1),
    params:
        settings=uses("model.shapes", "shape_preparation"),
    run:
        conductor.run(rule, threads)


rule resource_plan:
    input:
        peak=rules.fit_memory.output.peak,
    output:
        table=table("resource_plan", "model", key=["item"], machine=True),
    log:
        "logs/resource_plan.log",
    localrule: SMALL
    threads: 1
    resources:
        **needs(),
    params:
        settings=uses("resources", "model.candidates", "split.folds", "cores"),
    run:
        conductor.run(rule, threads)


rule search:
    input:
        **ROWS,
        fit_peak=rules.fit_memory.output.peak,
    output:
        table=table("grid_search", "model", key=study.model.searched),
        choice="results/model/choice.json",
        validation="results/data/validation_predictions.parquet",
    log:
        "logs/search.log",
    threads: conductor.cores
    resources:
        **needs(fits=FITS),
    params:
        settings=uses("model.candidates", "model.searched", "model.metric", "search_preparation", "resources"),
    run:
        conductor.run(rule, threads)


rule parallel_timing:
    """Holds every core, so that nothing else runs beside it."""
    input:
        **ROWS,
        fit_peak=rules.fit_memory.output.peak,
    output:
        table=table("parallel_timing", "model", key=["workers"], machine=True),
    log:
        "logs/parallel_timing.log",
    threads: conductor.cores
    resources:
        **needs(fits=2 * study.split.folds),
    params:
        settings=uses("model.configured", "preparation", "resources", "cores"),
    run:
        conductor.run(rule, threads)


if study.features.numeric:

    rule winsor_sensitivity:
        input:
            **ROWS,
            fit_peak=rules.fit_memory.output.peak,
        output:
            table=table("winsor_sensitivity", "transforms", key=["lower_quantile", "upper_quantile"]),
        log:
            "logs/winsor_sensitivity.log",
        threads: conductor.cores
        resources:
            **needs(fits=5 * study.split.folds),
        params:
            settings=uses("model.configured", "preparation", "resources"),
        run:
            conductor.run(rule, threads)

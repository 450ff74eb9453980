# The figures, in the report's language.


if study.panel.date:

    rule fold_figure:
        input:
            folds=rules.split.output.folds,
        output:
            figure=figure("folds", "splits"),
        log:
            "logs/fold_figure.log",
        localrule: SMALL
        threads: 1
        resources:
            **needs(),
        params:
            settings=uses("language"),
        run:
            conductor.run(rule, threads)

    rule walk_forward_figure:
        input:
            scores=rules.walk_forward.output.table,
            verdict=rules.verdict.output.table,
        output:
            figure=figure("walk_forward", "holdout"),
        log:
            "logs/walk_forward_figure.log",
        localrule: SMALL
        threads: 1
        resources:
            **needs(),
        params:
            settings=uses("language"),
        run:
            conductor.run(rule, threads)


if len(study.features.numeric) > 1:

    rule pca_figures:
        input:
            loadings=rules.pca.output.loadings,
            variance=rules.pca.output.variance,
            scores=rules.pca.output.scores,
        output:
            biplot=figure("pca_biplot", "transforms"),
            scree=figure("pca_scree", "transforms"),
        log:
            "logs/pca_figures.log",
        localrule: SMALL
        threads: 1
        resources:
            **needs(),
        params:
            settings=uses("language", "transforms.pca_variance"),
        run:
            conductor.run(rule, threads)


rule screening_figures:
    input:
        screening=rules.feature_screening.output.table,
        correlation=rules.feature_correlation.output.table,
    output:
        ranking=figure("iv_ranking", "features"),
        correlation=figure("correlation", "features"),
    log:
        "logs/screening_figures.log",
    localrule: SMALL
    threads: 1
    resources:
        **needs(),
    params:
        settings=uses("language", "screening.min_iv"),
    run:
        conductor.run(rule, threads)


rule bin_figures:
    input:
        parts=rules.woe_stability.output.parts,
    output:
        figures=[figure(name, "features") for name in bin_figure_names(study.features.names)],
    log:
        "logs/bin_figures.log",
    localrule: SMALL
    threads: 1
    resources:
        **needs(),
    params:
        settings=uses("language", "features.names"),
    run:
        conductor.run(rule, threads)


rule holdout_figures:
    input:
        predictions=rules.fit.output.predictions,
        scores=rules.holdout.output.table,
    output:
        roc=figure("holdout_roc", "holdout"),
        pr=figure("holdout_pr", "holdout"),
        ks=figure("holdout_ks", "holdout"),
    log:
        "logs/holdout_figures.log",
    localrule: SMALL
    threads: 1
    resources:
        **needs(),
    params:
        settings=uses("language"),
    run:
        conductor.run(rule, threads)


if "score_bands" in conductor.tables:

    rule band_figure:
        input:
            bands=rules.score_bands.output.table,
        output:
            figure=figure("score_bands", "holdout"),
        log:
            "logs/band_figure.log",
        localrule: SMALL
        threads: 1
        resources:
            **needs(),
        params:
            settings=uses("language"),
        run:
            conductor.run(rule, threads)

# Bins, WOE and screening, on the training rows.


rule woe_bins:
    input:
        **ROWS,
    output:
        table=table("woe_bins", "features", key=["feature", "bin"]),
        bins="results/model/bins.json",
        sql="results/model/bins.sql",
    log:
        "logs/woe_bins.log",
    localrule: SMALL
    threads: 1
    resources:
        **needs(),
    params:
        settings=uses("features.names", "binning"),
    run:
        conductor.run(rule, threads)


rule feature_screening:
    input:
        **ROWS,
    output:
        table=table("feature_screening", "features", key=["feature"]),
    log:
        "logs/feature_screening.log",
    localrule: SMALL
    threads: 1
    resources:
        **needs(),
    params:
        settings=uses("features.names", "binning", "screening", "seed"),
    run:
        conductor.run(rule, threads)


rule feature_correlation:
    input:
        **ROWS,
        bins=rules.woe_bins.output.bins,
    output:
        table=table("feature_correlation", "features", key=["feature", "other"]),
    log:
        "logs/feature_correlation.log",
    localrule: SMALL
    threads: 1
    resources:
        **needs(),
    run:
        conductor.run(rule, threads)


rule binning_comparison:
    input:
        **ROWS,
    output:
        table=table("binning_comparison", "features", key=["feature", "method"]),
    log:
        "logs/binning_comparison.log",
    localrule: SMALL
    threads: 1
    resources:
        **needs(),
    params:
        settings=uses("features.names", "binning"),
    run:
        conductor.run(rule, threads)


rule woe_stability:
    input:
        **ROWS,
        bins=rules.woe_bins.output.bins,
    output:
        table=table("woe_stability", "features", key=["feature", "part"]),
        parts="results/data/bins_by_part.parquet",
    log:
        "logs/woe_stability.log",
    localrule: SMALL
    threads: 1
    resources:
        **needs(),
    run:
        conductor.run(rule, threads)

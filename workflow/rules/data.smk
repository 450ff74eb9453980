# From the user's files to labelled rows.


if study.simulate and study.simulate.kind == "market":

    rule simulate_market:
        output:
            valuations="results/simulated/valuation_factors_quarterly_15_years.h5",
            companies="results/simulated/stock_basic_data.h5",
        log:
            "logs/simulate_market.log",
        localrule: SMALL
        threads: 1
        resources:
            **needs(),
        params:
            settings=uses("simulate", "seed"),
        run:
            conductor.run(rule, threads)


if study.simulate and study.simulate.kind == "credit":

    rule simulate_credit:
        output:
            loans="results/simulated/loans.csv",
        log:
            "logs/simulate_credit.log",
        localrule: SMALL
        threads: 1
        resources:
            **needs(),
        params:
            settings=uses("simulate", "seed"),
        run:
            conductor.run(rule, threads)


rule read:
    input:
        files=conductor.files(study.panel, *study.joins),
    output:
        panel="results/data/source_panel.parquet",
        joins=[f"results/data/source_join_{number + 1}.parquet" for number in range(len(study.joins))],
    log:
        "logs/read.log",
    threads: conductor.cores
    resources:
        **needs(),
    params:
        settings=uses("panel", "joins", "read_plan"),
    run:
        conductor.run(rule, threads)


SOURCES = {
    "panel": rules.read.output.panel,
    "joins": rules.read.output.joins,
    "code": conductor.feature_code(),
}


rule panel:
    input:
        **SOURCES,
    output:
        panel="results/data/panel.parquet",
    log:
        "logs/panel.log",
    localrule: SMALL
    threads: 1
    resources:
        **needs(),
    params:
        settings=uses("panel", "joins", "universe", "features.derived"),
    run:
        conductor.run(rule, threads)


if study.label:

    rule labels:
        input:
            panel=rules.panel.output.panel,
        output:
            rows="results/data/rows.parquet",
        log:
            "logs/labels.log",
        localrule: SMALL
        threads: 1
        resources:
            **needs(),
        params:
            settings=uses("panel", "features", "label"),
        run:
            conductor.run(rule, threads)


if study.is_modelled and study.label.kind == "top_quantile":

    rule horizon_audit:
        input:
            panel=rules.panel.output.panel,
        output:
            table=table("horizon_audit", "data", key=["horizon_months"]),
        log:
            "logs/horizon_audit.log",
        localrule: SMALL
        threads: 1
        resources:
            **needs(),
        params:
            settings=uses("panel", "label"),
        run:
            conductor.run(rule, threads)
